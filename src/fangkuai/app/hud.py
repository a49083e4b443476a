"""The numbers beside a well, chosen by what the mode's rules make count."""

from ..engine.kernel import scoring
from ..engine.kernel.tables import NEVER
from ..engine.objective import rows_left
from ..game import Game
from ..match.figures import Figures
from . import texts
from .texts import _
from .view import Stat


def numbers(
    game: Game, step: int, figures: Figures | None = None, best: Figures | None = None
) -> tuple[tuple[Stat, ...], tuple[Stat, ...]]:
    """The main figures and the minor ones. Times move in whole `step`s while the game runs."""
    rules = game.rules
    shown = game.time if game.over else game.time // step * step
    time = _time(game, shown, 2 if game.over and not rules.rounds else int(step < 1_000_000))
    goal = rules.rubble or rules.goal_lines
    done = goal - (rows_left(game.objectives) or 0)
    lines = Stat(
        _("Rubble") if rules.rubble else _("Lines"), f"{done} / {goal}" if goal else f"{game.lines:,}"
    )
    score = Stat(_("Score"), f"{game.score:,}")
    is_timeless = game.pieces > 0 and not game.time  # A program placed them, and they have no rate.
    minor = [Stat(_("Pieces / s"), "–" if is_timeless else texts.rate(game.pieces, max(shown, 1_000_000)))]
    if figures and rules.finesse and not rules.rounds:
        minor.append(Stat(_("Finesse"), texts.percent(figures.finesse)))
    if rules.rounds:
        attack = Stat(
            _("Attack / min"), "–" if is_timeless else f"{game.attack * 60e6 / max(shown, 1_000_000):.1f}"
        )
        return (Stat(_("Sent"), str(figures.sent) if figures else "–"), attack, *minor), (lines, time)
    if rules.rank_by == "time":
        return (time, lines._replace(progress=done / goal if goal else None), *_pace(figures, best)), tuple(
            minor
        )
    if rules.goal_seconds:
        return (score, time, lines), tuple(minor)
    level = (_level(game),) if rules.shows_level else ()
    if rules.show_speed:
        gravity = scoring.gravity(game.tables, game.level)
        speed = Stat(_("Speed"), _("{count} ms", count=0 if gravity == NEVER else round(gravity / 1000)))
        minor.insert(0, speed._replace(is_wanted=True))
    if rules.show_quads and figures:
        drought = 0 if game.piece and game.piece.kind == "I" else figures.drought
        rate = texts.percent(figures.quad_rate)
        minor[:0] = [
            Stat(_("Quad rate"), rate, is_wanted=True),
            Stat(_("Since I"), str(drought), is_wanted=True),
        ]
    return (score, *level, lines), (*minor, time)


def _time(game: Game, shown: int, decimals: int) -> Stat:
    if not (limit := game.rules.goal_seconds * 1_000_000):
        return Stat(_("Time"), texts.clock(shown, decimals))
    remaining = limit - shown
    return Stat(
        _("Time left"), texts.clock(remaining, min(1, decimals)), "bad" if remaining <= 10**7 else "text"
    )


def _level(game: Game) -> Stat:
    """With how far it is to the next."""
    s, t, rules = game.state, game.tables, game.rules
    if rules.level_up == "never" or s.level == rules.last_level:
        return Stat(_("Level"), str(s.level))
    count = s.score if rules.level_up == "score" else s.lines
    next_step = (count // t.level_step + 1) * t.level_step
    rises_then = scoring.level_at(t, s.start_level, next_step, next_step) > s.level
    return Stat(
        _("Level"), str(s.level), progress=count % t.level_step / t.level_step if rises_then else None
    )


def _pace(figures: Figures | None, best: Figures | None) -> tuple[Stat, ...]:
    """At the latest line, how far ahead of the best game or behind it."""
    if not (figures and best and best.splits):
        return ()
    line = min(len(figures.splits), len(best.splits)) - 1
    if line < 0:
        return (Stat(_("Pace"), "–"),)
    behind = figures.splits[line] - best.splits[line]
    return (Stat(_("Pace"), texts.gap(behind), "bad" if behind > 0 else "good"),)
