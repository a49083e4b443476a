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
    name = _("{name} (you)", name=name) if is_own else name
    remarks = [_("Retired") if player.has_resigned else "", handicap(player.who.handicap)]
    if record.is_race and player.who.handicap:
        remarks.append(_("counts as {result}", result=_result(record, player, player.who.handicap)))
    return Item(
        f"{player.place}.  {name}" if player.place else name,
        value=_result(record, player),
        detail=f"{NO_BREAK}· ".join(figures),
        aside=" · ".join(filter(None, remarks)),
        value_tone="text",
        tone="accent" if is_own else "quiet",
    )


def _result(record: Record, player: Standing, handicap: int = 0) -> str:
    assert player.figures
    share = (100 - handicap) / 100
    if not record.is_race:
        return plural("{count} round won", "{count} rounds won", count=player.wins)
    if record.rank_by == "time" and player.has_finished:
        return texts.clock(round(player.time / share), 2)
    if record.rank_by == "score":
        return f"{round(player.score * share):,}"
    return wording.rows(round(player.figures.lines * share))
