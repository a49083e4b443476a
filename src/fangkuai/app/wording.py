"""How modes, options and records are put into words, for screens and commands alike."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..engine.handling import Action
from ..engine.routes import Key
from ..errors import FangkuaiError
from ..match.participants import Participant
from ..modes import Rules
from ..modes.identity import fingerprint
from ..storage.history import Record
from ..storage.store import Problem
from . import texts
from .measures import shows_level
from .texts import _, later, plural
from .view import Tone

if TYPE_CHECKING:
    from ..coach.phrase import Phrase
    from ..coach.review import Mark
    from ..storage.exporting import Exported
    from ..storage.importing import Imported


VERDICTS: dict[str, tuple[str, Tone]] = {
    "mistake": (later("Mistake"), "bad"),
    "keys": (later("Wasted keys"), "accent"),
    "good": (later("Good move"), "good"),
}


def phrase(said: "Phrase") -> str:
    if said.plural:
        return plural(said.template, said.plural, **said.values)
    return _(said.template, **said.values)


def advice(mark: "Mark") -> str:
    sentences = [phrase(mark.advice)] if mark.advice else []
    if mark.better and mark.better.kind != mark.played.kind:
        holds = mark.keys[:1] == (Key(Action.HOLD),)
        sentences.append(
            _("Hold brings that piece.") if holds else _("It was the piece that you put on hold.")
        )
    return " ".join(sentences).replace("。 ", "。")


def choice(name: str) -> str:
    return _(re.sub(r"(?<=\d)x(?=\d)", "×", name[:1].upper() + name[1:]))


def mode(title: str, chosen: dict[str, str], defaults: Rules | None) -> str:
    """A mode's title, and the options that are not as its file has them."""
    words = [_(title)]
    for name, value in chosen.items():
        label = _(defaults.options[name].label) if defaults and name in defaults.options else choice(name)
        if name == "lines" and value.isdecimal():
            words.append(plural("{count} line", "{count} lines", count=int(value)))
        elif not defaults or defaults.chosen.get(name) != value:
            # A switch is known by its label, a number needs one, and a word speaks for itself.
            words.append(
                label
                if value == "on"
                else choice(value)
                if value.isalpha() and value != "off"
                else f"{label} {choice(value)}"
            )
    return texts.printable(" · ".join(words))


def table(record: Record, defaults: Rules | None) -> str:
    if record.in_room:
        return _("Play together")
    words = mode(record.title, record.options, defaults)
    return " · ".join([words, _("Earlier rules")]) if defaults and _was_edited(record, defaults) else words


def _was_edited(record: Record, defaults: Rules) -> bool:
    """Whether a player's rule file no longer gives the game that was played."""
    if not record.rules:
        return False
    with suppress(FangkuaiError, ValueError):
        now = defaults.choose(
            **{name: c for name, c in record.options.items() if name in defaults.options and name != "level"}
        )
        return record.rules != fingerprint(now, int(record.options.get("level", now.level)))
    return True


def amount(value: int, rank_by: str) -> str:
    return texts.clock(value, 2) if rank_by == "time" else f"{value:,}"


def result(record: Record) -> str:
    return amount(record.result, record.rank_by)


def best(record: Record | None) -> str:
    return _("Best {result}", result=result(record)) if record else ""


def difference(record: Record, other: Record) -> str:
    """How far apart two results are, in their unit."""
    gap = abs(record.result - other.result)
    if record.rank_by == "time":
        return _("{seconds} s", seconds=format(gap / 1e6, ".2f"))
    return (
        rows(gap) if record.rank_by == "lines" else plural("{count:,} point", "{count:,} points", count=gap)
    )


def name(typed: str) -> str:
    return texts.printable(typed) or _("You")


def player(record: Record) -> str:
    return _("Bot") if record.by_bot else name(record.name)


def names(participants: Sequence[Participant], own: str = "") -> list[str]:
    """`own` is for the one person among bots."""
    bots = sum(who.bot is not None for who in participants)

    def of(number: int, who: Participant) -> str:
        if who.bot is not None and who.name:
            return texts.printable(who.name)
        if who.bot is not None:
            return _("Bot") if bots == 1 and not who.number else _("Bot {number}", number=number)
        if who.number and who.name and [other.name for other in participants].count(who.name) > 1:
            return f"{texts.printable(who.name)} {number}"
        is_alone = len(participants) - bots == 1
        return own * is_alone or texts.printable(who.name) or _("Player {number}", number=number)

    return [of(who.number or seat, who) for seat, who in enumerate(participants, 1)]


def own_name(record: Record) -> str:
    """In a room, each has the name that all the others saw."""
    return "" if record.in_room else name(record.name)


def players(record: Record) -> list[str]:
    return names([standing.who for standing in record.players], own_name(record))


def score(wins: Sequence[int]) -> str:
    return " : ".join(map(str, wins))


def round_name(index: int) -> str:
    return _("Round {number}", number=index + 1)


def round_won(names: Sequence[str], winner: int | None, is_last: bool) -> str:
    words = _("Winner: {name}") if is_last else _("Round to {name}")
    return _("Draw") if winner is None else words.format(name=names[winner])


def outcome(record: Record) -> str:
    """Of a match."""
    if record.winner is None:
        return _("Draw") if record.players[0].place else _("Not finished")
    return _("Winner: {name}", name=players(record)[record.winner])


def rows(count: int) -> str:
    return plural("{count:,} row", "{count:,} rows", count=count)


def details(record: Record, mode: Rules | None) -> str:
    """All that a ranking shows beside the name and the result."""
    level = [_("Level {level}", level=record.level)] if shows_level(record, mode) else []
    return " · ".join(
        [*([] if record.rank_by == "time" else [*level, texts.clock(record.time)]), texts.date(record.date)]
    )


def problem(found: Problem) -> str:
    words = {
        "cannot_write": _("Saving failed, so games and settings may not be kept."),
        "cannot_read": _("Your records could not be read."),
        "damaged": _("Damaged data was set aside, untouched."),
        "newer": _("Some data is from a newer Fangkuai. It will be back when you update."),
    }
    return f"{words[found.kind]} {found.detail}".rstrip()


def exported(summary: "Exported") -> list[str]:
    lines = [
        (True, _("Games: {games}. Unfinished: {saves}. Files: {files}.", **vars(summary))),
        (summary.without_replay, _("Games with no replay: {count}.", count=summary.without_replay)),
        (
            summary.left_out,
            _("Left out, as the game cannot use them: {names}", names=", ".join(summary.left_out)),
        ),
        (summary.follows_damage, _("Damaged data that was set aside earlier is not in it.")),
    ]
    return [texts.printable(line) for applies, line in lines if applies]


def imported(summary: "Imported", settings_taken: int, settings_kept: list[str]) -> list[str]:
    counts = [
        (summary.known, _("Here already: {count}.")),
        (summary.replays, _("Replays restored: {count}.")),
        (summary.without_replay, _("Games whose replay is missing or damaged in the file: {count}.")),
        (summary.damaged_saves, _("Unfinished games that are damaged in the file: {count}.")),
        (summary.further, _("Unfinished games that now go further: {count}.")),
        (summary.finished, _("Unfinished games that turned out to be finished: {count}.")),
        (summary.twins, _("Games that went two ways, with both kept: {count}.")),
        (settings_taken, _("Settings taken: {count}.")),
    ]
    lines = [_("Added. Games: {games}. Unfinished: {saves}. Files: {files}.", **vars(summary))]
    lines += [words.format(count=f"{count:,}") for count, words in counts if count]
    lines += [_("{name} came in as {other}.", name=old, other=new) for old, new in summary.renamed.items()]
    if any(old.startswith("modes/") for old in summary.renamed):
        lines.append(_("Games of a renamed mode stay in Records under its old name."))
    if settings_kept:
        lines.append(_("Kept as you have them here: {names}.", names=", ".join(map(_, settings_kept))))
    return [texts.printable(line) for line in lines]


def too_small(columns: int, rows: int, is_paused: bool) -> str:
    if not is_paused:
        return _("The window is too small. Make it at least {columns}×{rows}.", columns=columns, rows=rows)
    return _(
        "Paused: the window is too small. Make it at least {columns}×{rows}.", columns=columns, rows=rows
    )


LOADING = later("Loading...")
CANNOT_START = later("The game could not start. Check the connection, then reload the page.")
PAGE_IS_COMING = later("The host is getting the game ready. This page reloads by itself.")
NO_PAGE = later("The host could not fetch what a browser needs. Join from the game's window or terminal.")
"""A browser shows these four before any Python runs."""
