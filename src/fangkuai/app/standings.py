"""The results of a match in a room: everyone's place and figures, the same on every screen."""

from ..match.match import Standing
from ..storage.history import Record
from . import measures, texts, wording
from .measures import Played
from .texts import _, plural
from .view import Item, Tone

NO_BREAK = "\xa0"
OF_A_RACE = (measures.PACE, measures.LINES, measures.FINESSE, measures.QUADS)


def own_place(record: Record) -> tuple[str, Tone] | None:
    if record.watched or not (place := record.players[record.seat].place):
        return None
    words = _("You: no. {place} of {total}", place=place, total=len(record.players))
    return words, "accent" if place == 1 else "quiet"


def rows(record: Record) -> list[Item]:
    """The best first."""
    names, players = wording.players(record), record.players
    seats = sorted(range(len(players)), key=lambda seat: players[seat].place or -players[seat].wins)
    return [_row(record, players[n], names[n], is_own=n == record.seat and not record.watched) for n in seats]


def handicap(percent: int) -> str:
    return _("Handicap {percent}%", percent=percent) if percent else ""


def _row(record: Record, player: Standing, name: str, is_own: bool) -> Item:
    assert player.figures
    played = Played(player.figures, player.time)
    figures = (
        f"{_(measure.label)} {measure.show(value)}".replace(" ", NO_BREAK)
        for measure in (OF_A_RACE if record.is_race else measures.OF_A_MATCH)
        if (value := measure.of(played)) is not None
    )
    return Item(
        f"{player.place}.  {name}" if player.place else name,
        value=_result(record, player),
        detail=f"{NO_BREAK}· ".join(figures),
        aside=handicap(player.who.handicap),
        value_tone="text",
        tone="accent" if is_own else "quiet",
    )


def _result(record: Record, player: Standing) -> str:
    assert player.figures
    if not record.is_race:
        return plural("{count} round won", "{count} rounds won", count=player.wins)
    if record.rank_by == "time":
        return texts.clock(player.time, 2) if player.has_finished else _("Not finished")
    return wording.rows(player.figures.lines) if record.rank_by == "lines" else f"{player.score:,}"
