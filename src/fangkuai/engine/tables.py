"""Rules worked out into integers and tuples, which is all that the engine's small functions read."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from .board import LETTERS, Cell
from .errors import FangkuaiError
from .schema import Between, refuse, suggest

if TYPE_CHECKING:
    from .rules import Rules, Shape

Bits = Annotated[int, Between(0, math.inf)]
"""A bit for each cell of the board, so wider than a machine word."""

NEVER = 2**52
"""A time that no game reaches, in microseconds."""
BAG, UNIFORM, NO_REPEAT, REROLL = range(4)
FIXED, BY_LINES, BY_SCORE, DELAYED = range(4)
FLAT, TIMES, PLUS, TIMES_NEXT = range(4)
NO_CELL, ANY_CELL, ALL_CELLS = range(3)
MOST_CARDS = 60


@dataclass(slots=True, eq=False)
class Kick:
    dx: int
    dy: int
    sources: Bits
    """The positions from which it stays on the board."""


@dataclass(slots=True, eq=False)
class Turn:
    target: int
    kicks: tuple[Kick, ...]
    """Empty where the rules forbid the turn, and for a shape with one state."""


@dataclass(slots=True, eq=False)
class Form:
    """One state of one shape. Its position is that of its leftmost column and lowest row."""

    kind: int
    turn: int
    same: int
    """The first form of this kind with the same cells."""
    mask: Bits
    offsets: tuple[int, ...]
    width: int
    height: int
    room: Bits
    """The positions at which it lies within the walls, floor and ceiling."""
    box_x: int
    box_y: int
    """Where it lies in the box that it turns in."""
    box_width: int
    box_height: int
    spawn_x: int
    spawn_y: int
    turns: tuple[Turn, ...]
    """By clockwise quarters, 0 to 3."""
    point_x: int
    point_y: int
    """Which way a T that scores spins points. Both are 0 for other shapes."""


@dataclass(slots=True, eq=False)
class Stamp:
    """What the colour layer needs of a form. The small functions never read it."""

    letter: str
    code: int
    outline: tuple[Cell, ...]
    stencil: int
    """A 1 in the byte of each cell."""


@dataclass(slots=True, eq=False)
class Tables:
    width: int
    height: int
    rows: int
    stride: int
    left: Bits
    walls: Bits
    row: Bits
    forms: tuple[Form, ...]
    first_form: tuple[int, ...]
    """By kind, with one more at the end, so that a kind's forms run up to the next entry."""
    longest_kick: int
    deck: tuple[int, ...]
    """Each kind, as often as its weight."""
    randomizer: int
    queue_length: int
    spawn_drop: bool
    spawn_random: bool
    hold: bool
    lock_resets: int
    counts_resets: bool
    lock_out: int
    goal_lines: int
    level_up: int
    level_step: int
    first_level: int
    last_level: int
    level_score: int
    clear_scores: tuple[tuple[int, ...], ...]
    """By spin, then by lines."""
    perfect_scores: tuple[int, ...]
    perfect_chain_score: int
    combo_score: int
    back_to_back: bool
    clear_bonus: int
    soft_drop_score: int
    hard_drop_score: int
    clear_attack: tuple[tuple[int, ...], ...]
    combo_attack: tuple[int, ...]
    chain_attack: int
    perfect_attack: int
    gravity: tuple[int, ...]
    """Microseconds a row, from the first level up."""
    letters: str
    stamps: tuple[Stamp, ...]


def build(rules: "Rules") -> Tables:
    if not rules.shapes:
        raise FangkuaiError("shapes: there are none; add some, or extend a mode with extends = 'marathon'")
    letters = "".join(rules.shapes).upper()
    if len(set(letters)) < len(letters):
        raise FangkuaiError("shapes: one letter names two shapes")
    deck = tuple(kind for kind, shape in enumerate(rules.shapes.values()) for _ in range(shape.weight))
    if len(deck) > MOST_CARDS:
        raise refuse("shapes", f"weights that add up to at most {MOST_CARDS}", len(deck))
    if rules.randomizer == "no_repeat" and len(letters) < 2:
        raise FangkuaiError("randomizer: 'no_repeat' needs at least two shapes")
    forms: list[Form] = []
    first_form = [0]
    for kind, (letter, shape) in enumerate(zip(letters, rules.shapes.values(), strict=True)):
        forms += _forms(rules, shape, f"shapes.{letter}", kind, len(forms))
        first_form.append(len(forms))
    stride, rows = rules.width + 1, rules.height + rules.hidden_rows
    left = _area(stride, 0, 0, 0, rows - 1)
    return Tables(
        width=rules.width,
        height=rules.height,
        rows=rows,
        stride=stride,
        left=left,
        walls=left << rules.width,
        row=(1 << rules.width) - 1,
        forms=tuple(forms),
        first_form=tuple(first_form),
        longest_kick=max(
            [1, *(abs(kick.dy) for form in forms for turn in form.turns for kick in turn.kicks)]
        ),
        deck=deck,
        randomizer=("bag", "uniform", "no_repeat", "reroll").index(rules.randomizer),
        queue_length=max(rules.previews, 1),
        spawn_drop=rules.spawn_drop,
        spawn_random=rules.spawn_random,
        hold=rules.hold,
        lock_resets=rules.lock_resets,
        counts_resets=rules.lock == "delay",
        lock_out=("never", "any", "all").index(rules.lock_out),
        goal_lines=rules.goal_lines,
        level_up=("never", "lines", "score", "delayed").index(rules.level_up),
        level_step=rules.level_step,
        first_level=rules.first_level,
        last_level=rules.last_level,
        level_score=("none", "times", "plus", "times_next").index(rules.level_score),
        clear_scores=(rules.line_scores, rules.mini_scores, rules.spin_scores),
        perfect_scores=rules.perfect_scores,
        perfect_chain_score=rules.perfect_chain_score,
        combo_score=rules.combo_score,
        back_to_back=rules.back_to_back,
        clear_bonus=rules.clear_bonus,
        soft_drop_score=rules.soft_drop_score,
        hard_drop_score=rules.hard_drop_score,
        clear_attack=(rules.line_attack, rules.mini_attack, rules.spin_attack),
        combo_attack=rules.combo_attack,
        chain_attack=rules.chain_attack,
        perfect_attack=rules.perfect_attack,
        gravity=tuple(map(microseconds, rules.gravity_ms)) or (NEVER,),
        letters=letters,
        stamps=tuple(_stamp(letters[form.kind], form, stride) for form in forms),
    )


def microseconds(milliseconds: float) -> int:
    return round(milliseconds * 1000)


def _area(stride: int, left: int, bottom: int, right: int, top: int) -> Bits:
    """A rectangle of bits, edges included."""
    if right < left or top < bottom:
        return 0
    column = ((1 << stride * (top - bottom + 1)) - 1) // ((1 << stride) - 1)
    return column * ((1 << right - left + 1) - 1) << bottom * stride + left


def _stamp(letter: str, form: Form, stride: int) -> Stamp:
    outline = sorted((offset % stride, offset // stride) for offset in form.offsets)
    return Stamp(letter, LETTERS.index(letter), tuple(outline), sum(1 << 8 * at for at in form.offsets))


def _forms(rules: "Rules", shape: "Shape", key: str, kind: int, first: int) -> list[Form]:
    grids = [state.split("/") for state in shape.states]
    box_width = max(len(row) for grid in grids for row in grid)
    box_height = max(map(len, grids))
    if box_width > rules.width:
        raise FangkuaiError(f"{key}: cannot spawn: it is {box_width} wide and the board is {rules.width}")
    stride, rows = rules.width + 1, rules.height + rules.hidden_rows
    rubble = min(rules.rubble, rules.rubble_shown)
    forms: list[Form] = []
    for turn, grid in enumerate(grids):
        cells = {(x, box_height - 1 - n) for n, row in enumerate(grid) for x, c in enumerate(row) if c == "#"}
        if not cells:
            raise FangkuaiError(f"{key}.states[{turn}]: expected at least one '#'")
        xs, ys = zip(*cells, strict=True)
        x, y, width, height = min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
        if len(set(ys)) < height:
            raise FangkuaiError(f"{key}.states[{turn}]: has an empty row in its middle")
        offsets = tuple(sorted((cy - y) * stride + cx - x for cx, cy in cells))
        point_x, point_y = _point(cells, key) if shape.spins else (0, 0)
        form = Form(
            kind=kind,
            turn=turn,
            same=next((other.same for other in forms if other.offsets == offsets), first + turn),
            mask=sum(1 << offset for offset in offsets),
            offsets=offsets,
            width=width,
            height=height,
            room=_area(stride, 0, 0, rules.width - width, rows - height),
            box_x=x,
            box_y=y,
            box_width=box_width,
            box_height=box_height,
            spawn_x=(rules.width - box_width) // 2 + rules.spawn_shift + x,
            spawn_y=rules.height + rules.spawn_above - box_height + y,
            turns=(),
            point_x=point_x,
            point_y=point_y,
        )
        inside = 0 <= form.spawn_x <= rules.width - width and rubble <= form.spawn_y <= rows - height
        if not inside and (turn == 0 or rules.spawn_random):
            raise FangkuaiError(f"{key}: cannot spawn there; see spawn_above, spawn_shift and rubble_shown")
        forms.append(form)
    if shape.kicks and shape.kicks not in rules.kicks:
        raise FangkuaiError(f"{key}.kicks: no such table; {suggest(shape.kicks, rules.kicks)}")
    for form in forms:
        form.turns = tuple(_turn(rules, shape, forms, form, quarters, first) for quarters in range(4))
    return forms


def _turn(rules: "Rules", shape: "Shape", forms: list[Form], form: Form, quarters: int, first: int) -> Turn:
    target = forms[(form.turn + (0, 1, 2, -1)[quarters]) % len(forms)]
    kicks = []
    if len(forms) > 1 and (False, True, rules.half_turn, rules.ccw)[quarters]:
        last_y = rules.height + rules.hidden_rows - target.height
        for x, y in ((0, 0), *rules.kicks.get(shape.kicks, {}).get(f"{form.turn}>{target.turn}", ())):
            dx, dy = x + target.box_x - form.box_x, y + target.box_y - form.box_y
            right = min(rules.width - 1, rules.width - target.width - dx)
            sources = _area(rules.width + 1, max(0, -dx), max(0, -dy), right, last_y - dy)
            kicks.append(Kick(dx, dy, sources & form.room))
    return Turn(first + target.turn, tuple(kicks))


def _point(cells: set[Cell], key: str) -> Cell:
    for x, y in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if cells == {(1, 1), (1 + x, 1 + y), (1 + y, 1 + x), (1 - y, 1 - x)}:
            return x, y
    raise FangkuaiError(f"{key}.spins: only a T that turns about the middle of a 3x3 box can score spins")
