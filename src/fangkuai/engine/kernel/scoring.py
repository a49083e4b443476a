"""What a lock is worth: points, rows sent and levels."""

from .field import NO_SPIN
from .tables import BY_LINES, BY_SCORE, DELAYED, PLUS, TIMES, TIMES_NEXT, Tables


def entry(table: tuple[int, ...], index: int) -> int:
    """A table's last value stands for all that would follow it."""
    return table[index] if index < len(table) else table[len(table) - 1]


def is_difficult(t: Tables, lines: int, spin: int) -> bool:
    return t.back_to_back and lines > 0 and (lines >= 4 or spin != NO_SPIN)


def streaks(t: Tables, lines: int, spin: int, combo: int, chain: bool) -> tuple[int, bool, bool]:
    """The combo and chain after a lock, and whether the lock itself is back-to-back."""
    if lines == 0:
        return -1, chain, False
    difficult = is_difficult(t, lines, spin)
    return combo + 1, difficult, difficult and chain


def points(
    t: Tables, lines: int, spin: int, combo: int, chained: bool, perfect: bool, level: int, next_level: int
) -> int:
    earned = entry(t.clear_scores[spin], lines)
    if chained:
        earned = earned * 3 // 2
    if combo > 0:
        earned += t.combo_score * combo
    if perfect:
        earned += t.perfect_chain_score if chained and lines >= 4 else entry(t.perfect_scores, lines)
    if t.level_score == TIMES:
        earned *= level
    elif t.level_score == TIMES_NEXT:
        earned *= next_level + 1
    elif t.level_score == PLUS and lines:
        earned += level
    return earned + t.clear_bonus if lines else earned


def attack(t: Tables, lines: int, spin: int, combo: int, chained: bool, perfect: bool) -> int:
    if lines == 0:
        return 0
    if perfect and t.perfect_attack:
        return t.perfect_attack
    return (
        entry(t.clear_attack[spin], lines) + entry(t.combo_attack, combo) + (t.chain_attack if chained else 0)
    )


def level_at(t: Tables, start: int, lines: int, score: int) -> int:
    level, step = start, t.level_step
    if t.level_up == BY_LINES:
        level = max(start, t.first_level + lines // step)
    elif t.level_up == BY_SCORE:
        level = start + score // step
    elif t.level_up == DELAYED:
        first_rise = step * min(start + 1, max(10, start - 5))
        if lines >= first_rise:
            level = start + 1 + (lines - first_rise) // step
    return min(level, t.last_level)


def gravity(t: Tables, level: int) -> int:
    """Microseconds a row."""
    return entry(t.gravity, level - t.first_level)
