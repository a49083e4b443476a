"""What the review says. Each sentence rests on a fact about the board that its condition states."""

from itertools import pairwise
from typing import NamedTuple

from ..bot.aims import Aims, Ambition
from ..bot.judge import skyline
from ..bot.search import Move
from ..engine.board import Piece
from ..engine.kernel import field, moves, scoring
from ..engine.kernel.tables import Bits, Tables
from ..engine.objective import rows_left
from ..game import Game
from .phrase import Phrase, counted

DEEP = 3
"""A one-wide pit this deep takes only an I."""


class Remark(NamedTuple):
    headline: Phrase
    sentence: Phrase
    advice: Phrase | None = None


class Outcome(NamedTuple):
    """The facts of one landing."""

    piece: Piece
    hold: bool
    ambition: int
    after: Bits
    lines: int
    spun: bool
    """Whether it is a full spin that clears, in a mode where that is the aim."""
    combo: int
    perfect: bool
    keeps_chain: bool
    breaks_chain: bool
    dug: int
    won: bool
    lost: bool
    roofed: int
    """Empty cells that were open to the sky, and are covered once the rows have cleared."""
    freed: int
    """Covered cells that it fills or uncovers."""
    tucked: bool
    blocks_well: bool
    """Whether it covers the one gap of two or more rows that were otherwise full."""
    buries: bool
    """Whether it leaves cells above the highest hole, where that is closed on both sides."""
    new_pits: int
    pits: int
    top: int
    perilous: bool
    roughness: int

    @classmethod
    def of(cls, game: Game, aims: Aims, move: Move) -> "Outcome":
        s, t = game.state, game.tables
        index, x, y, spin = move.landing
        placed = field.stamp(0, t, t.orientations[index], x, y)
        full = field.full_rows(s.bits | placed, t)
        cleared, lines = full - (full >> t.width), full.bit_count()
        left = (s.bits | placed) & ~cleared
        after = field.remove_rows(s.bits | placed, t, full, 1)
        holes = skyline(s.bits, t.stride) ^ s.bits
        holes_after = skyline(left, t.stride) & ~left & ~cleared
        roofed = holes_after & ~holes
        combo, chain, chained = scoring.streaks(t, lines, spin, s.combo, s.chain)
        dug = lines - (full >> (s.rubble * t.stride)).bit_count()
        won = 0 < (rows_left(game.objectives) or 0) <= (dug if t.rubble else lines)
        heights = _heights(after, t)
        building = aims.ambition > Ambition.LINES
        return cls(
            piece=game.piece_at(index, x, y),
            hold=move.hold,
            ambition=aims.ambition,
            after=after,
            lines=lines,
            spun=aims.ambition == Ambition.SPINS and spin == field.FULL_SPIN and lines > 0,
            combo=combo,
            perfect=not after,
            keeps_chain=building and chained,
            breaks_chain=building and s.chain and not chain,
            dug=dug,
            won=won,
            lost=not won and moves.locks_out(t, index, y, lines),
            roofed=roofed.bit_count(),
            freed=(holes & ~holes_after).bit_count(),
            tucked=bool(placed & holes),
            blocks_well=any(
                field.full_rows(s.bits | (roofed & (t.left << column)), t).bit_count() >= 2
                for column in range(x, x + t.orientations[index].width)
            ),
            buries=bool(placed & ~cleared & _above_next_hole(s.bits, t)),
            new_pits=_pits(heights) - _pits(_heights(s.bits, t)),
            pits=_pits(heights),
            top=max(heights),
            perilous=max(heights) > max(field.stack_height(s.bits, t), 2 * t.height // 3),
            roughness=sum(abs(a - b) for a, b in pairwise(heights)),
        )


def _above_next_hole(bits: Bits, t: Tables) -> Bits:
    solid = skyline(bits, t.stride)
    highest = (1 << (solid ^ bits).bit_length()) >> 1
    closed = not ((highest << 1) | (highest >> 1)) & ((t.walls - t.left) ^ solid)
    return (t.left * highest) << t.stride if closed else 0


def _heights(bits: Bits, t: Tables) -> list[int]:
    return [field.stack_height(bits & (t.left << x), t) for x in range(t.width)]


def _pits(heights: list[int]) -> int:
    walled = [max(heights) + DEEP, *heights, max(heights) + DEEP]
    return sum(min(walled[x], walled[x + 2]) - height >= DEEP for x, height in enumerate(heights))


def blame(played: Outcome, better: Outcome, postponed: bool) -> Remark | None:
    """What is wrong with a landing beside a better one, or None if the board shows no plain reason.

    A clear that is only `postponed` has not been missed.
    """
    it: dict[str, str | int] = {"piece": played.piece.kind}
    other: dict[str, str | int] = {"piece": better.piece.kind}
    gain = _gain(better)
    if better.lost:
        return None
    if played.lost:
        return Remark(
            Phrase("Topped out", {}),
            Phrase("This {piece} locks above the top of the well.", it),
            gain or Phrase("The outlined {piece} still fits in the well.", other),
        )
    if played.blocks_well and not better.roofed:
        return Remark(
            Phrase("Blocked the well", {}),
            Phrase("This {piece} covers the well, where rows were waiting to clear.", it),
            gain or Phrase("The outlined {piece} leaves the well open.", other),
        )
    if played.roofed and not better.roofed:
        return Remark(
            Phrase("Roofed over a gap", {}),
            Phrase("This {piece} roofs over the gap below it.", it),
            gain or Phrase("The outlined {piece} fits without leaving a gap.", other),
        )
    if played.roofed > better.roofed:
        return Remark(
            Phrase("Roofed over a gap", {}),
            counted(
                "This {piece} roofs over an empty cell.",
                "This {piece} roofs over {count} empty cells.",
                it | {"count": played.roofed},
            ),
            Phrase("The outlined {piece} covers only {count}.", other | {"count": better.roofed}),
        )
    return (None if postponed else _missed_clear(played, better)) or _worse_shape(played, better)


def _missed_clear(played: Outcome, better: Outcome) -> Remark | None:
    it: dict[str, str | int] = {"piece": played.piece.kind}
    gain = _gain(better)
    if better.spun and not played.spun:
        return Remark(Phrase("Missed a T-spin", {}), Phrase("This {piece} passes up a T-spin.", it), gain)
    if better.lines >= 4 > played.lines:
        return Remark(
            Phrase("Missed four rows", {}), Phrase("This {piece} passes up a four-line clear.", it), gain
        )
    if played.breaks_chain and not better.breaks_chain:
        return Remark(
            Phrase("Broke the back-to-back", {}),
            Phrase("This {piece} makes a small clear, which ends your back-to-back.", it),
            gain
            or Phrase("The outlined {piece} keeps your back-to-back alive.", {"piece": better.piece.kind}),
        )
    if better.lines and not played.lines:
        return Remark(
            Phrase("Missed a clear", {}),
            Phrase("This {piece} clears nothing, though a clear was on.", it),
            gain,
        )
    return None


def _worse_shape(played: Outcome, better: Outcome) -> Remark | None:
    it: dict[str, str | int] = {"piece": played.piece.kind}
    other: dict[str, str | int] = {"piece": better.piece.kind}
    if better.roofed > played.roofed:
        return None  # It may prepare a spin, but no sentence here would make that plain.
    if played.perilous and better.top < played.top:
        return Remark(
            Phrase("Stacked too high", {}),
            Phrase("This {piece} takes the stack up to row {row}.", it | {"row": played.top}),
            Phrase("With the outlined {piece}, it reaches only row {row}.", other | {"row": better.top}),
        )
    if played.buries and not better.buries:
        return Remark(
            Phrase("Buried a hole", {}),
            Phrase("This {piece} piles onto the hole that you must dig out next.", it),
            Phrase("The outlined {piece} adds nothing above that hole.", other),
        )
    if better.tucked and not played.tucked:
        return Remark(
            Phrase("Left a gap unfilled", {}),
            Phrase("This {piece} passes up the chance to fill a covered gap.", it),
            Phrase("The outlined {piece} slips under the overhang.", other),
        )
    if played.new_pits > 0 >= better.new_pits and played.pits > (played.ambition > Ambition.LINES):
        return Remark(
            Phrase("Made a deep pit", {}),
            Phrase("This {piece} leaves a narrow pit, at least three rows deep.", it),
            Phrase("The outlined {piece} leaves fewer deep pits.", other),
        )
    if played.roughness >= better.roughness + 4:
        return Remark(
            Phrase("Left a jagged stack", {}),
            Phrase("This {piece} leaves the top of the stack jagged.", it),
            Phrase("The outlined {piece} keeps it flatter.", other),
        )
    return None


def _gain(better: Outcome) -> Phrase | None:
    """What a landing clears, if anything."""
    values: dict[str, str | int] = {"piece": better.piece.kind}
    if better.lines == 0:
        return None
    values["count"] = better.lines
    if better.spun and better.keeps_chain:
        return counted(
            "Spun into the slot, the {piece} clears a row and keeps your back-to-back.",
            "Spun into the slot, the {piece} clears {count} rows and keeps your back-to-back.",
            values,
        )
    if better.spun:
        return counted(
            "Spun into the slot, the {piece} clears a row.",
            "Spun into the slot, the {piece} clears {count} rows.",
            values,
        )
    if better.keeps_chain:
        return counted(
            "The outlined {piece} clears a row and keeps your back-to-back.",
            "The outlined {piece} clears {count} rows and keeps your back-to-back.",
            values,
        )
    return counted("The outlined {piece} clears a row.", "The outlined {piece} clears {count} rows.", values)


def praise(played: Outcome) -> tuple[float, Remark] | None:
    """How fine a landing is and why, if it stands out."""
    it: dict[str, str | int] = {"piece": played.piece.kind}
    rows = it | {"count": played.lines}
    if played.roofed or played.lost:
        return None
    if played.perfect:
        return 10, Remark(Phrase("Perfect clear", {}), Phrase("This {piece} empties the whole well.", it))
    if played.spun:
        names = (Phrase("T-spin single", {}), Phrase("T-spin double", {}), Phrase("T-spin triple", {}))
        return 2.5 * played.lines + (played.keeps_chain and played.lines > 1), Remark(
            names[min(played.lines, 3) - 1],
            counted(
                "This {piece} spins into the slot and clears a row.",
                "This {piece} spins into the slot and clears {count} rows.",
                rows,
            ),
        )
    if played.dug > 1:
        return 3 + played.dug, Remark(
            Phrase("Quick digging", {}),
            counted(
                "This {piece} clears a row of rubble.",
                "This {piece} clears {count} rows of rubble at once.",
                it | {"count": played.dug},
            ),
        )
    if played.lines > 1:
        return played.lines + played.keeps_chain / 2, Remark(
            Phrase("Four rows at once", {}) if played.lines == 4 else Phrase("Clean clear", {}),
            counted("This {piece} clears a row.", "This {piece} clears {count} rows at once.", rows),
        )
    if played.combo >= 3:
        return played.combo, Remark(
            Phrase("Long combo", {}),
            counted(
                "This {piece} makes a clear.",
                "This {piece} makes {count} clears in a row.",
                it | {"count": played.combo + 1},
            ),
        )
    if played.tucked:
        return 2.2, Remark(
            Phrase("Neat tuck", {}), Phrase("This {piece} slips under an overhang and fills a gap.", it)
        )
    if played.freed:
        return 1.5, Remark(
            Phrase("Dug out a hole", {}), Phrase("This {piece} clears the way to a covered hole.", it)
        )
    return None


def wasted_keys(kind: str, used: int, fewest: int) -> Remark:
    enough = counted(
        "One key before the drop is enough.", "{count} keys before the drop are enough.", {"count": fewest}
    )
    return Remark(
        counted("One key more than needed", "{count} keys more than needed", {"count": used - fewest}),
        counted(
            "This {piece} took one key before the drop.",
            "This {piece} took {count} keys before the drop.",
            {"piece": kind, "count": used},
        ),
        enough if fewest else Phrase("It lands there with the drop alone.", {}),
    )
