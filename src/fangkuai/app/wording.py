"""How modes, options and records are put into words, for screens and commands alike."""

import re
from typing import TYPE_CHECKING

from ..engine.handling import Action
from ..engine.routes import Key
from ..engine.rules import Rules
from ..records.history import Record
from . import texts
from .texts import _, later
from .view import Tone

if TYPE_CHECKING:
    from ..bot.phrase import Phrase
    from ..bot.review import Mark


VERDICTS: dict[str, tuple[str, Tone]] = {
    "mistake": (later("Mistake"), "bad"),
    "keys": (later("Wasted keys"), "accent"),
    "good": (later("Good move"), "good"),
}


def phrase(said: "Phrase") -> str:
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
        if not defaults or defaults.chosen.get(name) != value:
            # A switch is known by its label, a number needs one, and a word speaks for itself.
            words.append(
                label
                if value == "on"
                else choice(value)
                if value.isalpha() and value != "off"
                else f"{label} {choice(value)}"
            )
    return " · ".join(words)


def table(record: Record, defaults: Rules | None) -> str:
    return mode(record.title, record.options, defaults)


def amount(value: int, rank_by: str) -> str:
    return texts.clock(value, 2) if rank_by == "time" else f"{value:,}"


def result(record: Record) -> str:
    return amount(record.result, record.rank_by)


def best(record: Record | None) -> str:
    return _("Best {result}", result=result(record)) if record else ""


def difference(record: Record, other: Record) -> str:
    change = record.result - other.result
    return texts.gap(change) if record.rank_by == "time" else f"{change:+,}".replace("-", "−")


def name(typed: str) -> str:
    return texts.printable(typed) or _("You")


def player(record: Record) -> str:
    return _("Bot") if record.by_bot else name(record.name)


def details(record: Record) -> str:
    """All that a ranking shows beside the name and the result."""
    parts = (
        [] if record.rank_by == "time" else [_("Level {level}", level=record.level), texts.clock(record.time)]
    )
    return " · ".join([*parts, texts.date(record.date)])


def too_small(columns: int, rows: int) -> str:
    return _(
        "Paused: the window is too small. Make it at least {columns}×{rows}.", columns=columns, rows=rows
    )


LOADING = later("Loading...")
CANNOT_START = later("The game could not start. Check the connection, then reload the page.")
"""A browser shows these two before any Python runs."""
