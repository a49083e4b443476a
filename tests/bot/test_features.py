import json
import random
from itertools import groupby, pairwise

import pytest

from fangkuai import Board, FangkuaiError, Rules
from fangkuai.bot import features, weights
from fangkuai.engine.kernel import field


def counted_cell_by_cell(filled, piece, t):
    """The board after the lock and each feature, straight from its definition."""
    columns, rows = range(t.width), range(t.rows)
    full = [y for y in rows if all((x, y) in filled | piece for x in columns)]
    cells = {(x, y - sum(row < y for row in full)) for x, y in filled | piece if y not in full}

    def solid(x, y):
        return x not in columns or y < 0 or (x, y) in cells

    def run(x, y, dy, wanted):
        return 1 + run(x, y + dy, dy, wanted) if y >= 0 and solid(x, y) == wanted else 0

    def is_ready(y):
        gaps = [len(list(same)) for is_full, same in groupby(solid(x, y) for x in columns) if not is_full]
        return y not in hole_rows and len(gaps) == 1 and gaps[0] <= 4

    def places(*patterns):
        return sum(any(steps[x : x + len(p)] == p for p in patterns) for x in columns)

    heights = [max((y + 1 for y in rows if (x, y) in cells), default=0) for x in columns]
    steps = [right - left for left, right in pairwise(heights)]
    holes = {(x, y) for x in columns for y in range(heights[x])} - cells
    hole_rows = {y for _, y in holes}
    fits = [places([0]), places([-1], [0, 1]), places([1], [-1, 0])]
    walled = [t.rows, *heights, t.rows]
    pits = [range(heights[x], min(walled[x], walled[x + 2])) for x in columns]
    deep = sum(len(pit) >= 2 for pit in pits)
    lids = {y for x, y in cells if any((x, below) in holes for below in range(y))}
    highest = max(hole_rows, default=-1) + 1
    ready = set(filter(is_ready, rows))
    top_lids = {y for y in lids if y >= highest}
    wells = [(x, y) for x in columns for y in rows if solid(x - 1, y) and solid(x + 1, y)]
    return cells, {
        "landing_height": min(y for _, y in piece) + max(y for _, y in piece),
        "eroded_cells": len(full) * sum(y in full for _, y in piece),
        "row_transitions": sum(solid(x - 1, y) != solid(x, y) for y in rows for x in range(t.width + 1))
        - 2 * (t.rows - t.height),
        "column_transitions": sum(solid(x, y - 1) != solid(x, y) for x in columns for y in range(t.rows + 1)),
        "holes": len(holes),
        "wells": sum(run(x, y, -1, False) for x, y in wells),
        "hole_depth": sum(run(x, y + 1, 1, True) for x, y in holes),
        "rows_with_holes": len(hole_rows),
        "diversity": len(set(steps) & {-2, -1, 0, 1, 2}),
        "misfits": fits.count(0),
        "scarce_fits": fits.count(0) + fits.count(1),
        "single_steps": places([1], [-1]),
        "has_plateau": places([0, 0]) > 0,
        "lowest_column": min(heights),
        "near_top": sum(max(0, height - t.height + 2) for height in heights),
        "pits_2": deep,
        "pits_3": sum(len(pit) >= 3 for pit in pits),
        "pit_pairs": sum(range(deep)),
        "pit_cells_at_walls": len(pits[0]) + len(pits[-1]),
        "pit_cells_beside_holes": sum(y in hole_rows for pit in pits for y in pit),
        "highest_hole": highest,
        "open_holes": sum(min(walled[x], walled[x + 2]) <= y for x, y in holes),
        "gaps_in_lids": sum(not solid(x, y) for x in columns for y in lids),
        "lids_with_holes": len(lids & hole_rows),
        "ready_rows": len(ready),
        "has_ready_row": bool(ready),
        "has_ready_row_and_hole": bool(ready and holes),
        "ready_top_lids": len(top_lids & ready),
        "top_lids_all_ready": bool(holes) and top_lids <= ready,
        "cleared_rows": len(full),
    }


def cells_of(bits, t):
    return {divmod(at, t.stride)[::-1] for at in range(bits.bit_length()) if bits >> at & 1}


@pytest.mark.parametrize(
    ("mode", "changes"),
    [("marathon", {}), ("marathon", {"width": 5}), ("skyblue", {}), ("skyblue", {"width": 25, "height": 30})],
)
def test_every_feature_matches_its_definition(mode, changes):
    t = Rules.load(mode).replace(**changes).tables
    chance, bits, seen = random.Random(1), 0, set()
    for _ in range(400):
        kind = chance.choice(t.deck)
        drops = [
            (orientation, x, field.drop(bits, t, orientation, x, t.rows))
            for orientation in t.orientations[t.first_orientation[kind] : t.first_orientation[kind + 1]]
            for x in range(t.width - orientation.width + 1)
        ]
        drops.sort(key=lambda drop: -features.rate(weights.load("bcts"), features.measure(bits, t, *drop)[1]))
        orientation, x, y = drops[0] if chance.random() < 0.8 else chance.choice(drops)
        if y + orientation.height > t.rows:
            bits = 0
            continue
        piece = cells_of(field.stamp(0, t, orientation, x, y), t)
        cells, expected = counted_cell_by_cell(cells_of(bits, t), piece, t)
        bits, measured = features.measure(bits, t, orientation, x, y)
        assert cells_of(bits, t) == cells
        assert dict(zip(features.NAMES, measured, strict=True)) == expected
        seen |= {name for name, value in expected.items() if value}
    assert len(seen) >= len(features.NAMES) - 1  # The games met nearly every feature.


def test_the_published_features_of_one_landing():
    t = Rules.load("marathon").tables
    upright = next(orientation for orientation in t.orientations if orientation.height == 4)
    bits, measured = features.measure(Board.parse("XX.......X/XXXXXXXX.X/X.XXXXXX.X").bits, t, upright, 8, 0)
    assert bits == Board.parse("........X./XX......XX/X.XXXXXXXX").bits
    assert measured[:9] == (3, 1, 42, 12, 1, 2, 1, 1, 3)


def test_rate_is_the_weighted_sum():
    assert features.rate((2, -3, 0), (5, 1, 9)) == 7


def test_published_weights_keep_their_proportions():
    named = dict(zip(features.NAMES, weights.load("DT10"), strict=True))
    assert (named["landing_height"] / 100, named["rows_with_holes"] / 200) == (-2.18, -9.65)
    assert len({weights.load(name) for name in weights.BUILT_IN}) == len(weights.BUILT_IN)


def test_a_file_reads_back_with_a_byte_order_mark_crlf_and_capitals(tmp_path):
    path = tmp_path / "mine.json"
    text = weights.dumps(weights.load(), "A test").upper().replace("\n", "\r\n")
    path.write_bytes(text.encode("utf-8-sig"))
    assert weights.load(path) == weights.load(str(path)) == weights.load()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not JSON"),
        ("[" * 50_000, "not JSON"),
        (" " * 70_000, "at most 64 KB"),
        ("[]", "expected a table"),
        ("{}", "weights: this key is missing"),
        (json.dumps({"weights": {"hole": 1}}), "did you mean 'holes'"),
        (json.dumps({"weights": {"holes": 0.5}}), "weights.holes: expected a whole number"),
        (json.dumps({"weights": {"holes": 10**12}}), "weights.holes: expected a number from"),
        (json.dumps({"weights": {"holes": 0}}), "not 0"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(FangkuaiError, match=f"bad.json: .*{cause}"):
        weights.load(tmp_path / "bad.json")


def test_unknown_weights_are_refused(tmp_path):
    with pytest.raises(FangkuaiError, match="did you mean 'bcts'"):
        weights.load("bct")
    with pytest.raises(FangkuaiError, match="No such file"):
        weights.load(tmp_path / "none.json")
