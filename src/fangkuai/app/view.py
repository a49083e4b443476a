"""What is on screen, as data. A renderer turns it into pixels, or into character cells.

All texts here are translated already. Tones name a colour of the theme.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ..engine.board import Board, Piece
from ..modes import Rules
from .navigation import Next

CALLOUT_TIME = 1_500_000

Tone = Literal["text", "quiet", "accent", "good", "bad", "special"]


class Stat(NamedTuple):
    label: str
    value: str
    tone: Tone = "text"
    progress: float | None = None


class Callout(NamedTuple):
    """A label for a clear. Each line has a tone and a size: 0 is small and 2 is large."""

    lines: tuple[tuple[str, Tone, int], ...]
    since: int


class Hint(NamedTuple):
    keys: str
    label: str


class Panels(NamedTuple):
    """What stands around a well."""

    hold_label: str
    """Empty in a mode without hold."""
    held: Piece | None
    can_hold: bool
    next_label: str
    previews: tuple[Piece, ...]
    main: tuple[Stat, ...]
    """The most important first. A small screen shows only these."""
    minor: tuple[Stat, ...]


class Field(NamedTuple):
    """A well with all that is in it."""

    key: int
    """The same from frame to frame, and the key of its events in a `Frame`."""
    rules: Rules
    board: Board
    piece: Piece | None = None
    ghost: Piece | None = None
    outlines: tuple[tuple[Piece, Tone], ...] = ()
    """Landings that a hint, the trainer or the review points to."""
    panels: Panels | None = None
    callout: Callout | None = None
    incoming: int = 0
    danger: bool = False
    lost: bool = False
    caption: str = ""
    short_caption: str = ""


@dataclass(eq=False)
class Item:
    """Something that can have the focus."""

    label: str
    choose: Callable[[], Next | None] | None = None
    value: str = ""
    detail: str = ""
    """A second, quieter line."""
    primary: bool = False
    leads_on: bool = False
    """Whether to show that it opens a page of more choices."""
    icon: tuple[Rules, Piece] | None = None
    tone: Tone | None = None
    """A dot before the label."""
    adjust: Callable[[int], object] | None = None
    """Steps the value by -1 or 1."""
    fraction: float | None = None
    slide: Callable[[float], object] | None = None
    """With `fraction`, it makes the item a slider."""
    marks: tuple[tuple[float, Tone], ...] = ()
    """Dots along a slider."""
    focused: Callable[[], object] | None = None


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    tone: Tone = "quiet"


class Card(NamedTuple):
    """A verdict with its reasons."""

    badge: str
    tone: Tone
    title: str
    text: str


class Tiles(NamedTuple):
    stats: tuple[Stat, ...]


class Graph(NamedTuple):
    title: str
    points: tuple[float, ...]
    """The oldest first, each from 0 at the bottom to 1 at the top."""
    ticks: tuple[str, ...]
    """Labels at even steps from the bottom to the top."""


class Ranking(NamedTuple):
    title: str
    rows: tuple[tuple[str, str, str], ...]
    """A name, the result, and details that a narrow screen may leave out."""
    highlight: int | None = None


class Leaderboard(NamedTuple):
    """Side by side where there is room."""

    graph: Graph
    ranking: Ranking


class KeyList(NamedTuple):
    hints: tuple[Hint, ...]


class TextField(NamedTuple):
    """A text field. While one shows, typed text goes to `App.type` or to the screen's `retype`."""

    text: str


Block = Item | Heading | Paragraph | Card | Tiles | Leaderboard | KeyList | TextField


@dataclass(eq=False)
class Page:
    """A screen of words and choices. The same object comes back until something in it changes."""

    title: str = ""
    body: tuple[Block, ...] = ()
    buttons: tuple[Item, ...] = ()
    """A row that stays at the foot while the body scrolls."""
    kicker: str = ""
    """A small line above the title."""
    badge: tuple[str, Tone] | None = None
    style: Literal["list", "home", "report", "study", "bar"] = "list"
    """A list is one column, with any field beside it as decoration, and home is a list under the logo.
    A report is wide. In a study the field matters most. A bar is a slider and buttons, under a game."""

    pinned: int = 0
    """How many blocks stay at the top with the title, where there is room."""
    has_back: bool = True
    """Whether a mouse or a finger needs a way back, which calls the screen's `back`."""

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return (*(block for block in self.body if isinstance(block, Item)), *self.buttons)

    @cached_property
    def entry(self) -> TextField | None:
        return next((block for block in self.body if isinstance(block, TextField)), None)


class Control(NamedTuple):
    """A button for a finger. It is pressed through the screen's `control`."""

    command: str
    label: str


class View(NamedTuple):
    page: Page | None = None
    """None while a game fills the screen."""
    focus: int = 0
    """An index into `page.items`."""
    scroll: int = 0
    """How far the page has scrolled, in the units of its `Extent`."""
    fields: tuple[Field, ...] = ()
    hints: tuple[Hint, ...] = ()
    controls: tuple[Control, ...] = ()
    banner: str = ""
    """Large words over the wells, such as the countdown."""
    note: str = ""
    """A line of coaching for the game in play."""
    toast: str = ""
