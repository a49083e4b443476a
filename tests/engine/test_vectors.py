"""Cases whose answers come from other implementations."""

from helpers import locks, sink, start, vectors

from fangkuai import Action, Rules

KEYS = {"left": "left", "right": "right", "cw": "cw", "ccw": "ccw", "down": "soft_drop"}


def test_moves_kicks_and_spins():
    cases = vectors("srs_moves")
    assert len(cases) == 600
    for case in cases:
        game = start("/".join(case["board"]), case["piece"])
        for name in case["inputs"]:
            sink(game) if name == "sonic" else game.tap(Action(KEYS[name]))
        [locked] = locks(game.tap(Action.HARD_DROP))
        found = {"cells": [list(cell) for cell in locked.cells], "lines": locked.lines, "spin": locked.spin}
        assert found == {key: case[key] for key in found}, case


def test_placement_counts():
    rules = Rules.load("marathon").replace(hold=False, half_turn=False)
    cases = vectors("placements")
    assert len(cases) == 100
    for case in cases:
        placements = start("/".join(case["board"]), case["piece"], rules).placements()
        assert len(placements) == len({placement.cells for placement in placements}) == case["count"], case
