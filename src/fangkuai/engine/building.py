"""Working physics out into the kernel's tables."""

from functools import lru_cache

from ..errors import FangkuaiError
from ..schema import invalid, suggest
from .board import LETTERS, Cell
from .kernel.tables import NEVER, Bits, Imprint, Kick, Orientation, Tables, Turn
from .physics import Physics, Shape

MOST_CARDS = 60
SHAPE_KEYS = {
    *("shapes", "kicks", "randomizer", "width", "height", "hidden_rows"),
    *("spawn_above", "spawn_shift", "spawn_random", "rubble", "rubble_shown"),
}
"""The keys that decide whether the shapes can be played."""


@lru_cache(maxsize=64)
def tables_of(physics: Physics) -> Tables:
    """Raises if a shape cannot be played on this board."""
    if not physics.shapes:
        raise FangkuaiError("shapes: there are none; add some, or extend a mode with extends = 'marathon'")
    letters = "".join(physics.shapes).upper()
    if len(set(letters)) < len(letters):
        raise FangkuaiError("shapes: one letter names two shapes")
    deck = tuple(kind for kind, shape in enumerate(physics.shapes.values()) for _ in range(shape.weight))
    if len(deck) > MOST_CARDS:
        raise invalid("shapes", f"weights that add up to at most {MOST_CARDS}", len(deck))
    if physics.randomizer == "no_repeat" and len(letters) < 2:
        raise FangkuaiError("randomizer: 'no_repeat' needs at least two shapes")
    orientations: list[Orientation] = []
    first_orientation = [0]
    for kind, (letter, shape) in enumerate(zip(letters, physics.shapes.values(), strict=True)):
        orientations += _orientations(physics, shape, f"shapes.{letter}", kind, len(orientations))
        first_orientation.append(len(orientations))
    stride, rows = physics.width + 1, physics.height + physics.hidden_rows
    left = _area(stride, 0, 0, 0, rows - 1)
    return Tables(
        width=physics.width,
        height=physics.height,
        rows=rows,
        stride=stride,
        left=left,
        walls=left << physics.width,
        row=(1 << physics.width) - 1,
        orientations=tuple(orientations),
        first_orientation=tuple(first_orientation),
        longest_kick=max(
            [
                1,
                *(
                    abs(kick.dy)
                    for orientation in orientations
                    for turn in orientation.turns
                    for kick in turn.kicks
                ),
            ]
        ),
        deck=deck,
        randomizer=("bag", "uniform", "no_repeat", "reroll").index(physics.randomizer),
        queue_length=max(physics.previews, 1),
        spawn_drop=physics.spawn_drop,
        spawn_random=physics.spawn_random,
        hold=physics.hold,
        lock_resets=physics.lock_resets,
        counts_resets=physics.lock == "delay",
        lock_out=("never", "any", "all").index(physics.lock_out),
        clear_saves=physics.clear_saves,
        goal_lines=physics.goal_lines,
        level_up=("never", "lines", "score", "delayed").index(physics.level_up),
        level_step=physics.level_step,
        first_level=physics.first_level,
        last_level=physics.last_level,
        level_score=("none", "times", "plus", "times_next").index(physics.level_score),
        clear_scores=(physics.line_scores, physics.mini_scores, physics.spin_scores),
        perfect_scores=physics.perfect_scores,
        perfect_chain_score=physics.perfect_chain_score,
        combo_score=physics.combo_score,
        back_to_back=physics.back_to_back,
        clear_bonus=physics.clear_bonus,
        soft_drop_score=physics.soft_drop_score,
        hard_drop_score=physics.hard_drop_score,
        clear_attack=(physics.line_attack, physics.mini_attack, physics.spin_attack),
        combo_attack=physics.combo_attack,
        chain_attack=physics.chain_attack,
        perfect_attack=physics.perfect_attack,
        gravity=tuple(map(microseconds, physics.gravity_ms)) or (NEVER,),
        garbage_cap=physics.garbage_cap,
        rubble=physics.rubble,
        rubble_shown=physics.rubble_shown,
        letters=letters,
        imprints=tuple(
            _imprint(letters[orientation.kind], orientation, stride) for orientation in orientations
        ),
    )


def microseconds(milliseconds: float) -> int:
    return round(milliseconds * 1000)


def _area(stride: int, left: int, bottom: int, right: int, top: int) -> Bits:
    """A rectangle of bits, edges included."""
    if right < left or top < bottom:
        return 0
    column = ((1 << (stride * (top - bottom + 1))) - 1) // ((1 << stride) - 1)
    return (column * ((1 << (right - left + 1)) - 1)) << (bottom * stride + left)


def _imprint(letter: str, orientation: Orientation, stride: int) -> Imprint:
    outline = sorted((offset % stride, offset // stride) for offset in orientation.offsets)
    return Imprint(
        letter, LETTERS.index(letter), tuple(outline), sum(1 << (8 * at) for at in orientation.offsets)
    )


def _orientations(physics: Physics, shape: Shape, key: str, kind: int, first: int) -> list[Orientation]:
    grids = [state.split("/") for state in shape.states]
    box_width = max(len(row) for grid in grids for row in grid)
    box_height = max(map(len, grids))
    if box_width > physics.width:
        raise FangkuaiError(f"{key}: cannot spawn: it is {box_width} wide and the board is {physics.width}")
    stride, rows = physics.width + 1, physics.height + physics.hidden_rows
    rubble = min(physics.rubble, physics.rubble_shown)
    orientations: list[Orientation] = []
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
        orientation = Orientation(
            kind=kind,
            turn=turn,
            same=next((other.same for other in orientations if other.offsets == offsets), first + turn),
            mask=sum(1 << offset for offset in offsets),
            offsets=offsets,
            width=width,
            height=height,
            room=_area(stride, 0, 0, physics.width - width, rows - height),
            box_x=x,
            box_y=y,
            box_width=box_width,
            box_height=box_height,
            spawn_x=(physics.width - box_width) // 2 + physics.spawn_shift + x,
            spawn_y=physics.height + physics.spawn_above - box_height + y,
            turns=(),
            point_x=point_x,
            point_y=point_y,
        )
        inside = (
            0 <= orientation.spawn_x <= physics.width - width
            and rubble <= orientation.spawn_y <= rows - height
        )
        if not inside and (turn == 0 or physics.spawn_random):
            raise FangkuaiError(f"{key}: cannot spawn there; see spawn_above, spawn_shift and rubble_shown")
        orientations.append(orientation)
    if shape.kicks and shape.kicks not in physics.kicks:
        raise FangkuaiError(f"{key}.kicks: no such table; {suggest(shape.kicks, physics.kicks)}")
    for orientation in orientations:
        orientation.turns = tuple(
            _turn(physics, shape, orientations, orientation, quarters, first) for quarters in range(4)
        )
    return orientations


def _turn(
    physics: Physics,
    shape: Shape,
    orientations: list[Orientation],
    orientation: Orientation,
    quarters: int,
    first: int,
) -> Turn:
    target = orientations[(orientation.turn + (0, 1, 2, -1)[quarters]) % len(orientations)]
    kicks = []
    if len(orientations) > 1 and (False, True, physics.half_turn, physics.ccw)[quarters]:
        last_y = physics.height + physics.hidden_rows - target.height
        for x, y in (
            (0, 0),
            *physics.kicks.get(shape.kicks, {}).get(f"{orientation.turn}>{target.turn}", ()),
        ):
            dx, dy = x + target.box_x - orientation.box_x, y + target.box_y - orientation.box_y
            right = min(physics.width - 1, physics.width - target.width - dx)
            sources = _area(physics.width + 1, max(0, -dx), max(0, -dy), right, last_y - dy)
            kicks.append(Kick(dx, dy, sources & orientation.room))
    return Turn(first + target.turn, tuple(kicks))


def _point(cells: set[Cell], key: str) -> Cell:
    for x, y in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if cells == {(1, 1), (1 + x, 1 + y), (1 + y, 1 + x), (1 - y, 1 - x)}:
            return x, y
    raise FangkuaiError(f"{key}.spins: only a T that turns about the middle of a 3x3 box can score spins")
