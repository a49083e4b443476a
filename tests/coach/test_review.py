"""Each sentence is checked against sets of cells, with none of the bot's own arithmetic."""

import ast
import random
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest
from helpers import MS, locks, start, taps

from fangkuai import Action, Board, Game
from fangkuai.app import wording
from fangkuai.bot import Bot
from fangkuai.bot.aims import aims_for
from fangkuai.bot.search import Move
from fangkuai.coach import remarks
from fangkuai.coach.review import review
from fangkuai.steps import finish

SLOT = "XXXX...... XXX...XXXX XXXX.XXXXX"


class Landed:
    """What a landing does, by playing it on a copy."""

    def __init__(self, game, placement):
        self.game, self.end = game, game.copy()
        self.locked = locks(self.end.place(placement))[0]
        self.kind, self.own, self.lines = placement.piece.kind, set(placement.cells), self.locked.lines
        self.width, rows = game.board.width, self.locked.rows
        self.before = {(x, y) for x, y, _ in game.board.cells()}
        self.kept = {(x, y) for x, y in self.before | self.own if y not in rows}
        self.after = {(x, y - sum(row < y for row in rows)) for x, y in self.kept}
        self.holes = covered(self.before)
        self.holes_after = {(x, y) for x, y in covered(self.kept) if y not in rows}
        self.roofed = self.holes_after - self.holes
        self.spun = self.locked.spin == "full" and self.lines > 0
        self.heights = heights(self.after, self.width)
        self.top = max(self.heights)
        self.jaggedness = sum(abs(a - b) for a, b in pairwise(self.heights))
        self.pits = pits(self.heights)
        self.locks_out = min(y for _, y in self.own) >= game.board.height

    def blocks_well(self):
        lone = [x for x, y in self.roofed if sum(row == y for _, row in self.before) == self.width - 1]
        return any(lone.count(x) >= 2 for x in lone)

    def buries(self):
        x, y = max(self.holes, key=lambda cell: cell[::-1])
        return any(column == x and row > y for column, row in self.own & self.kept)


def covered(cells):
    return {(x, below) for x, y in cells for below in range(y)} - cells


def heights(cells, width):
    return [max((y + 1 for column, y in cells if column == x), default=0) for x in range(width)]


def pits(columns):
    walled = [1000, *columns, 1000]
    return sum(walled[x] >= height + 3 <= walled[x + 2] for x, height in enumerate(columns))


# By template: whether it is true of a landing `a`, beside the other landing `b`, with its number `n`.
TRUTHS = {
    "This {piece} locks above the top of the well.": lambda a, b, n: a.locks_out,
    "The outlined {piece} still fits in the well.": lambda a, b, n: not a.locks_out,
    "This {piece} covers the well, where rows were waiting to clear.": lambda a, b, n: a.blocks_well(),
    "The outlined {piece} leaves the well open.": lambda a, b, n: not a.blocks_well(),
    "This {piece} roofs over the gap below it.": lambda a, b, n: a.roofed,
    "The outlined {piece} fits without leaving a gap.": lambda a, b, n: not a.roofed,
    "This {piece} roofs over {count} empty cells.": lambda a, b, n: len(a.roofed) == n > 1,
    "The outlined {piece} covers only {count}.": lambda a, b, n: len(a.roofed) == n < len(b.roofed),
    "This {piece} passes up a T-spin.": lambda a, b, n: b.spun and not a.spun,
    "This {piece} passes up a four-line clear.": lambda a, b, n: b.lines == 4 > a.lines,
    "This {piece} makes a small clear, which ends your back-to-back.": lambda a, b, n: (
        0 < a.lines < 4 and a.game.state.chain and not a.end.state.chain
    ),
    "The outlined {piece} keeps your back-to-back alive.": lambda a, b, n: a.end.state.chain,
    "This {piece} clears nothing, though a clear was on.": lambda a, b, n: b.lines > a.lines == 0,
    "This {piece} takes the stack up to row {row}.": lambda a, b, n: a.top == n > len(a.game.board.rows),
    "With the outlined {piece}, it reaches only row {row}.": lambda a, b, n: a.top == n < b.top,
    "This {piece} piles onto the hole that you must dig out next.": lambda a, b, n: a.buries(),
    "The outlined {piece} adds nothing above that hole.": lambda a, b, n: not a.buries(),
    "This {piece} passes up the chance to fill a covered gap.": lambda a, b, n: not a.own & a.holes,
    "The outlined {piece} slips under the overhang.": lambda a, b, n: a.own & a.holes,
    "This {piece} leaves a narrow pit, at least three rows deep.": lambda a, b, n: (
        a.pits > pits(heights(a.before, a.width))
    ),
    "The outlined {piece} leaves fewer deep pits.": lambda a, b, n: a.pits < b.pits,
    "This {piece} leaves the top of the stack jagged.": lambda a, b, n: a.jaggedness >= b.jaggedness + 4,
    "The outlined {piece} keeps it flatter.": lambda a, b, n: a.jaggedness < b.jaggedness,
    "Spun into the slot, the {piece} clears a row.": lambda a, b, n: a.spun and a.lines == 1,
    "Spun into the slot, the {piece} clears {count} rows.": lambda a, b, n: a.spun and a.lines == n > 1,
    "Spun into the slot, the {piece} clears {count} rows and keeps your back-to-back.": lambda a, b, n: (
        a.spun and a.lines == n > 1 and a.locked.back_to_back
    ),
    "The outlined {piece} clears a row.": lambda a, b, n: a.lines == 1,
    "The outlined {piece} clears {count} rows.": lambda a, b, n: a.lines == n > 1,
    "The outlined {piece} clears {count} rows and keeps your back-to-back.": lambda a, b, n: (
        a.lines == n > 1 and a.locked.back_to_back
    ),
    "Spun into the slot, the {piece} clears a row and keeps your back-to-back.": lambda a, b, n: (
        a.spun and a.lines == 1 and a.locked.back_to_back
    ),
    "The outlined {piece} clears a row and keeps your back-to-back.": lambda a, b, n: (
        a.lines == 1 and a.locked.back_to_back
    ),
    "This {piece} clears a row.": lambda a, b, n: a.lines == 1,
    "This {piece} clears a row of rubble.": lambda a, b, n: a.end.state.dug - a.game.state.dug == 1,
    "This {piece} makes a clear.": lambda a, b, n: a.locked.combo == 0,
    "This {piece} roofs over an empty cell.": lambda a, b, n: len(a.roofed) == 1,
    "This {piece} empties the whole well.": lambda a, b, n: not a.after,
    "This {piece} spins into the slot and clears {count} rows.": lambda a, b, n: a.spun and a.lines == n > 1,
    "This {piece} spins into the slot and clears a row.": lambda a, b, n: a.spun and a.lines == 1,
    "This {piece} clears {count} rows of rubble at once.": lambda a, b, n: (
        a.end.state.dug - a.game.state.dug == n > 1
    ),
    "This {piece} clears {count} rows at once.": lambda a, b, n: a.lines == n > 1,
    "This {piece} makes {count} clears in a row.": lambda a, b, n: a.locked.combo + 1 == n > 1,
    "This {piece} slips under an overhang and fills a gap.": lambda a, b, n: a.own & a.holes,
    "This {piece} clears the way to a covered hole.": lambda a, b, n: a.lines and a.holes - a.holes_after,
}


def check(phrase, landed, other):
    number = phrase.values.get("count", phrase.values.get("row"))
    assert phrase.values["piece"] == landed.kind
    template = phrase.plural if phrase.plural and number != 1 else phrase.template
    assert TRUTHS[template](landed, other, number), (wording.phrase(phrase), landed.game.board, landed.own)
    return template


def placement_of(game, piece):
    return next(p for p in game.placements(hold=True) if (p.piece.kind, p.cells) == (piece.kind, piece.cells))


def turn(game, placement):
    return game.copy(), locks(game.place(placement))[0]


@cache
def blundered(mode, level=None):
    """Sixty turns of the bot's, but for three that leave the most holes."""
    game, turns, planted = Game(mode, seed=1, level=level), [], {9, 29, 49}
    while game.pieces < 60 and not game.over:
        if game.pieces in planted:
            placement = max(game.placements(), key=lambda each: len(Landed(game, each).roofed))
        else:
            placement = Bot(600).choose(game)
        turns.append(turn(game, placement))
    return turns, planted & set(range(len(turns))), finish(review(turns, len(turns)))


def positions():
    yield start(SLOT, "TI")
    yield start("XXXXXXXXX. " * 4, "IT")
    yield start(".XXX...XXX " + ".XXXXXXXX. " * 19, "OI")
    chained = start(f"{SLOT} {'XXXX.XXXXX ' * 4}", "TI")
    chained.state.chain, chained.state.combo = True, 3
    yield chained
    running = start("XXXXXX.... XX.XXXXXXX", "IO")
    running.state.combo = 2
    yield running
    chained = start("XXXXXX...X " + "XXXXXXX.XX " * 4, "IT")
    chained.state.chain = True
    yield chained
    digging = start("", "I", "dig", seed=0)
    digging.state.bits, digging.colors = (shaft := Board.parse("XXXX.XXXXX " * 10)).bits, shaft.colors
    yield digging
    chance = random.Random(0)
    for mode in ("marathon", "dig", "nes"):
        game = Game(mode, seed=2)
        while game.pieces < 45 and not game.over:
            if game.pieces % 2:
                yield game.copy()
            game.place(chance.choice(game.placements()) if game.pieces % 7 == 6 else Bot(0).choose(game))


def test_each_sentence_is_true_of_the_board():
    said = set()
    for game in positions():
        landings = [
            (remarks.Outcome.of(game, aims_for(game), Move(each.landing, each.hold)), Landed(game, each))
            for each in game.placements(hold=True)
        ]
        for outcome, landed in landings:
            if feat := remarks.praise(outcome):
                said.add(check(feat[1].sentence, landed, None))
            for better, other in landings:
                if remark := remarks.blame(outcome, better, postponed=False):
                    said |= {check(remark.sentence, landed, other), check(remark.advice, other, landed)}
    assert {
        text for text in set(TRUTHS) - said if not re.search(" an? (row|clear|empty cell)", text)
    } == set()


def test_no_sentence_about_a_piece_goes_unchecked():
    tree = ast.parse(Path(remarks.__file__).read_text(encoding="utf-8"))
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    templates = {call.args[0].value for call in calls if getattr(call.func, "id", "") == "Phrase"}
    templates |= {
        form.value for call in calls if getattr(call.func, "id", "") == "counted" for form in call.args[:2]
    }
    assert {text for text in templates if "{piece}" in text and "key" not in text} == set(TRUTHS)


@pytest.mark.parametrize("mode", ["marathon", "sprint", "nes", "dig", "zengl"])
def test_planted_blunders_are_marked_with_true_words(mode):
    turns, planted, marks = blundered(mode)
    assert planted <= {mark.index for mark in marks if mark.verdict == "mistake"}
    assert 3 <= len(marks) <= 8
    assert [mark.index for mark in marks] == sorted({mark.index for mark in marks})
    for mark in marks:
        game, locked = turns[mark.index]
        assert mark.played == locked.piece
        played = Landed(game, placement_of(game, mark.played))
        better = mark.better and Landed(game, placement_of(game, mark.better))
        check(mark.sentence, played, better)
        assert (mark.advice is None) == (mark.verdict == "good")
        if mark.advice:
            check(mark.advice, better, played)


@pytest.mark.parametrize(("mode", "level"), [("marathon", None), ("marathon", 20), ("nes", 18)])
def test_the_keys_reach_the_better_landing_at_eight_a_second(mode, level):
    turns, _, marks = blundered(mode, level)
    mistakes = [mark for mark in marks if mark.better]
    assert mistakes
    for mark in mistakes:
        game = turns[mark.index][0].copy()
        game.advance(75 * MS)
        for action, held in mark.keys:
            game.advance(125 * MS)
            game.press(action)
            while held and can_move(game, action):
                game.advance(MS)
            game.release(action)
        assert (game.pieces, game.ghost.cells) == (mark.index, mark.better.cells)


def can_move(game, action):
    if action == Action.SOFT_DROP:
        return game.piece != game.ghost
    filled, dx = {(x, y) for x, y, _ in game.board.cells()}, 1 if action == Action.RIGHT else -1
    return all(0 <= x + dx < game.board.width and (x + dx, y) not in filled for x, y in game.piece.cells)


@pytest.mark.parametrize(("level", "advised"), [(0, True), (19, False)])
def test_a_clear_that_the_speed_put_out_of_reach_is_not_advised(level, advised):
    game = start(".XXXXXXXXX " * 11, "IO", "nes", level=level)
    flat = next(each for each in game.placements() if (3, 11) in each.cells and (6, 11) in each.cells)
    marks = finish(review([turn(game, flat)], 1))
    assert any(mark.better and (0, 0) in mark.better.cells for mark in marks) == advised


@pytest.mark.parametrize(("mode", "spins"), [("marathon", True), ("sprint", False), ("nes", False)])
def test_it_speaks_of_spins_only_where_they_serve_the_goal(mode, spins):
    game = start(SLOT, "TOOOOO", mode)
    roof = next(each for each in game.placements() if (4, 3) in each.cells and (5, 3) in each.cells)
    [mark] = finish(review([turn(game, roof)], 1))
    assert ("Spun" in (mark.advice or mark.sentence).template) == spins


def test_the_bots_own_game_has_good_moves_and_no_mistake():
    game = Game("zen", seed=3)
    turns = [turn(game, Bot().choose(game)) for _ in range(40)]
    assert {mark.verdict for mark in finish(review(turns, 40))} == {"good"}


@pytest.mark.parametrize(
    ("keys", "texts"),
    [
        ("left*3", ("2 keys more than needed", "took 3 keys", "One key before")),
        ("left right", ("2 keys more than needed", "took 2 keys", "the drop alone")),
        ("left*3 right", ("2 keys more than needed", "took 4 keys", "2 keys before")),
        ("half_turn", ("One key more than needed", "took one key", "the drop alone")),
    ],
)
def test_wasted_keys_are_counted(keys, texts):
    game = start("", "ILJOTSZ", "sprint")
    [mark] = finish(review([(game.copy(), locks(taps(game, keys + " hard_drop"))[0])], 1))
    assert mark.verdict == "keys"
    assert all(text in wording.phrase(phrase) for text, phrase in zip(texts, mark[2:5], strict=True))


def test_progress_runs_from_0_to_1():
    turns = blundered("nes")[0]
    progress = list(review(iter(turns), len(turns)))
    assert progress == sorted(progress)
    assert (progress[0], progress[-1]) == (0, 1)
    assert finish(review([], 0)) == []


def test_the_marks_of_a_lost_game_do_not_all_fall_at_its_end():
    game, chance, turns = Game("marathon", seed=4), random.Random(4), []
    while not game.over:
        lowest = sorted(game.placements(), key=lambda each: each.piece.y)[:10]
        turns.append(turn(game, chance.choice(lowest)))
    marks = finish(review(turns, len(turns)))
    assert 3 <= len(marks) <= 8
    assert any(mark.index < len(turns) / 2 and mark.verdict == "mistake" for mark in marks)
