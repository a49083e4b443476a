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
    change: tuple[str, Tone] | None = None
    is_wanted: bool = False
    """Whether a minor figure shows on a narrow screen too."""


class Callout(NamedTuple):
    """A label for a clear. Each line has a tone and a size: 0 is small and 2 is large."""

    lines: tuple[tuple[str, Tone, int], ...]
    since: int


class Hint(NamedTuple):
    keys: str
    label: str
    button: str = ""
    """The command of a touch button, whose icon then stands for the keys."""


class Volley(NamedTuple):
    """An attack, among the events of the field that sends it."""

    target: int
    """The key of a field."""
    rows: int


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
    warning: Piece | None = None
    """While the stack is high, where the next piece will appear."""
    stage: int = 0
    """How many levels it is past the first, which the backdrop follows."""
    panels: Panels | None = None
    callout: Callout | None = None
    incoming: int = 0
    danger: bool = False
    lost: bool = False
    caption: str = ""
    short_caption: str = ""
    flying: int = 0
    """Rows that are on their way to it."""
    is_target: bool = False
    """Whether the first field's next attack goes here, or in a race, whether it leads the others."""


@dataclass(eq=False)
class Item:
    """Something that can have the focus."""

    label: str
    choose: Callable[[], Next | None] | None = None
    value: str = ""
    detail: str = ""
    """A second, quieter line."""
    aside: str = ""
    """Quieter words just after the label."""
    value_tone: Tone = "quiet"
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
    arrows: bool = False
    """Whether a slider has arrows too, for steps that are finer than a finger."""
    focused: Callable[[], object] | None = None
    half: bool = False
    """Two such in a row stand side by side."""
    tabs: tuple[str, ...] = ()
    """The labels that `adjust` steps through."""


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
    note: str = ""


class Bar(NamedTuple):
    label: str
    value: str
    share: float
    change: tuple[str, Tone] | None


class Graph(NamedTuple):
    title: str
    note: str
    points: tuple[tuple[float, float], ...] = ()
    """Across and up, each from 0 to 1."""
    ticks: tuple[str, ...] = ()
    """Labels at even steps from the bottom to the top."""
    bars: tuple[Bar, ...] = ()
    """In place of the line."""


class Ranking(NamedTuple):
    title: str
    rows: tuple[tuple[str, str, str], ...]
    """A name, the result, and details that a narrow screen may leave out."""
    highlight: int | None = None


class Leaderboard(NamedTuple):
    """Side by side where there is room."""

    graph: Graph | None
    ranking: Ranking
    tabs: Item | None = None


class KeyList(NamedTuple):
    hints: tuple[Hint, ...]


class TextField(NamedTuple):
    """A text field. While one shows, typed text goes to `App.type` or to the screen's `retype`."""

    text: str
    caret: int
    composing: str = ""
    """What an input method is working on, at the caret."""


class Invitation(NamedTuple):
    """It stands beside the rest of a page where there is room."""

    qr: tuple[str, ...]
    """Rows of "1" for dark and "0" for light, or none."""
    link: str
    title: str
    text: str


Block = Item | Heading | Paragraph | Card | Tiles | Leaderboard | KeyList | TextField | Invitation


def item_of(block: Block) -> Item | None:
    return block if isinstance(block, Item) else block.tabs if isinstance(block, Leaderboard) else None


def _is_half(block: Block) -> bool:
    return isinstance(block, Item) and block.half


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
    style: Literal["list", "home", "report", "study", "bar", "room"] = "list"
    """A list is one column, with any field beside it as decoration, and home is a grid under the logo.
    A report is wide. In a study the field matters most. A bar is a slider and buttons, under a game.
    A room is a list with an invitation."""

    pinned: int = 0
    """How many blocks stay at the top with the title, where there is room."""
    has_back: bool = True
    """Whether a mouse or a finger needs a way back, which calls the screen's `back`."""

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return (*filter(None, map(item_of, self.body)), *self.buttons)

    @cached_property
    def rows(self) -> tuple[tuple[Block, ...], ...]:
        """The body, with the items that stand side by side together."""
        rows: list[tuple[Block, ...]] = []
        for block in self.body:
            pairs = _is_half(block) and rows and len(rows[-1]) == 1 and _is_half(rows[-1][0])
            rows.append((*rows.pop(), block) if pairs else (block,))
        return tuple(rows)

    @cached_property
    def stops(self) -> list[list[int]]:
        """The items' numbers, row by row. The buttons are the last row."""
        rows = ([*filter(None, map(item_of, row))] for row in (*self.rows, self.buttons))
        return [[self.items.index(item) for item in row] for row in rows if row]

    @cached_property
    def invitation(self) -> Invitation | None:
        return next((block for block in self.body if isinstance(block, Invitation)), None)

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
