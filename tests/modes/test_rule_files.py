"""Rule files as players write them."""

import ast
import random

import pytest
from helpers import MODES, ROOT, apply, random_steps
from player import Player

from fangkuai import FangkuaiError, Game, Rules, modes
from fangkuai.modes.catalog import Catalog

NARROW = 'extends = "marathon"\ntitle = "窄"\nwidth = 6\n'


def load(tmp_path, text, name="my.toml"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Rules.load(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        NARROW,
        "\ufeff" + NARROW.replace("\n", "\r\n"),
        'Extends = "Marathon"\nTITLE = "窄"\nWidth = 6\nlock = "Delay"',
    ],
)
def test_three_lines_make_a_narrow_marathon(tmp_path, text):
    game = Game(load(tmp_path, text), queue="I")
    assert (game.rules.name, game.rules.title, game.rules.menu) == ("my", "窄", "custom")
    assert (game.board.width, game.piece.cells[0], game.rules.goal_lines) == (6, (1, 19), 150)


@pytest.mark.parametrize(("width", "height"), [(4, 4), (40, 60)])
def test_the_smallest_and_largest_boards_play(tmp_path, width, height):
    game = Game(load(tmp_path, f'extends = "zen"\nwidth = {width}\nheight = {height}'), seed=1)
    for step in random_steps(1, 400):
        apply(game, *step)
    assert game.pieces > 10 and Game.loads(game.dumps()).board == game.board


def test_shapes_are_the_files_own(tmp_path):
    rules = load(tmp_path, '[shapes]\np = { states = [".#./###/.#."] }\nD = { states = ["##", "#/#"] }')
    assert Game(rules, queue="P").piece.cells == ((3, 18), (4, 17), (4, 18), (4, 19), (5, 18))


def test_a_file_extends_another_beside_it(tmp_path):
    load(tmp_path, NARROW, "narrow.toml")
    assert load(tmp_path, 'extends = "narrow"\nheight = 9').width == 6


def test_an_inherited_option_that_no_longer_fits_is_left_out(tmp_path):
    assert list(load(tmp_path, 'extends = "marathon"\ngoal_lines = 30').options) == ["level"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("widht = 6", "widht: unknown key; did you mean 'width'?"),
        ("width = 41", "width: expected a number from 4 to 40, found 41"),
        ('width = "six"', "width: expected a whole number, found 'six'"),
        ("hold = 1", "hold: expected true or false"),
        ('lock = "soon"', "lock: expected one of 'gravity', 'delay', 'manual'"),
        ('look = { wel = "#000000" }', "look.wel: unknown key; did you mean 'well'?"),
        ('look = { well = "black" }', "look.well: expected a colour"),
        ("gravity_ms = [1000, 0]", "gravity_ms[1]: expected a number from 0.5"),
        ("gravity_ms = [nan]", "gravity_ms[0]"),
        ("lock_delay_ms = 0", "lock_delay_ms: expected a number from 0.5"),
        ('width = 4\nshapes = { A = { states = ["#####"] } }', "shapes.A: cannot spawn"),
        ("hidden_rows = 0", "cannot spawn"),
        ('shapes = { A = { states = ["..."] } }', "shapes.A.states[0]: expected at least one '#'"),
        ('shapes = { A = { states = ["#"], kicks = "sr" } }', "did you mean 'srs'?"),
        ('shapes = { A = { states = ["#"], spins = true } }', "only a T"),
        ('shapes = { AB = { states = ["#"] } }', "one letter"),
        ("shapes = { A = {} }", "shapes.A.states: this key is missing"),
        ('options.width = { label = "Width", values = [6, 99] }', "options.width: width: expected"),
        ("width = ", "line 2"),
        ("x = " + "[" * 5000, "my.toml"),
        ("# " + "x" * 300_000, "at most 256 KB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_the_file_the_key_and_what_was_expected(tmp_path, text, message):
    with pytest.raises(FangkuaiError) as caught:
        load(tmp_path, f'extends = "marathon"\n{text}\n')
    assert message in str(caught.value)
    assert str(caught.value).count("my.toml") == 1


def test_bad_parents_and_encodings(tmp_path):
    (tmp_path / "other.toml").write_text('extends = "my.toml"')
    for text, message in [
        ('extends = "other"', "circle: my.toml -> other.toml -> my.toml"),
        ('extends = "maraton"', "did you mean 'marathon'"),
        ("extends = 3", "extends: expected the name"),
        (NARROW.encode("utf-16"), "not UTF-8"),
        ("", "shapes: there are none"),
    ]:
        with pytest.raises(FangkuaiError, match=message):
            load(tmp_path, text)


def test_one_broken_file_leaves_the_others_and_none_replaces_a_built_in_mode(tmp_path):
    for name, text in {"bad.toml": "width =", "Good.TOML": NARROW, "sprint.toml": NARROW}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    found = Catalog(tmp_path)
    problems = found.faults()
    assert {mode.name for mode in found.all()} == {*MODES, "good", "my-sprint"} and found[
        "sprint"
    ].width == 10
    assert len(problems) == 1 and "bad.toml" in problems[0]


def test_options_from_code():
    assert Rules.load("Tetris5", level=4, floor=True, CHEAT="ON").chosen == {
        "level": "4",
        "floor": "on",
        "cheat": "on",
    }
    with pytest.raises(FangkuaiError, match="expected one of 10x12, 15x18"):
        Rules.load("skyblue", board="9x9")
    with pytest.raises(FangkuaiError, match="did you mean 'board'"):
        Rules.load("skyblue", bord="10x12")


def test_any_rules_that_load_can_be_played_and_saved():
    chance = random.Random(1)
    pool = [Rules.load(mode) for mode in MODES]
    keys, played = list(Rules.__dataclass_fields__), 0
    for seed in range(250):
        changes = {key: getattr(chance.choice(pool), key) for key in chance.sample(keys, 12)}
        changes |= chance.choice(
            [{}, {"width": 4, "height": 4}, {"rise_seconds": 1, "cheat": True}, {"undo": True}]
        )
        try:
            game = Game(chance.choice(pool).replace(**changes), seed)
        except FangkuaiError:
            continue
        played += 1
        for step in random_steps(seed, 150):
            apply(game, *step)
        assert Game.loads(game.dumps()).state == game.state
    assert played > 80


def test_no_code_branches_on_a_modes_name():
    for layer in ("engine", "records", "app", "scene"):
        for path in (ROOT / "src" / "fangkuai" / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Compare | ast.MatchValue | ast.Subscript | ast.Dict):
                    assert not any(getattr(part, "value", None) in MODES for part in ast.walk(node)), path


def test_an_option_may_have_capitals_and_lists_for_values(tmp_path):
    rules = load(
        tmp_path, 'extends = "arm"\noptions.Gravity_MS = { label = "Speed", values = [[500], [100]] }'
    )
    assert rules.chosen == {"gravity_ms": "[500]"} and rules.choose(gravity_ms="[100]").gravity_ms == (100,)


def test_a_shape_cannot_spawn_in_rubble(tmp_path):
    with pytest.raises(FangkuaiError, match="cannot spawn"):
        load(tmp_path, 'extends = "dig"\nspawn_above = -12')


def test_two_files_for_one_mode_are_a_fault_and_a_parent_is_found_in_any_letter_case(tmp_path):
    for name, text in {"zen.toml": NARROW, "my-zen.toml": NARROW, "child.toml": 'extends = "My-Zen"'}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    [fault] = (catalog := Catalog(tmp_path)).faults()
    assert "my-zen.toml: zen.toml has the same name" in fault and catalog["child"].width == 6


def test_the_menu_and_scores_do_not_build_the_rules_of_the_players_modes(tmp_path, run, monkeypatch):
    (tmp_path / "modes").mkdir()
    for number in range(3):
        (tmp_path / "modes" / f"{number}.toml").write_text(NARROW, encoding="utf-8")
    built, read = [], modes.rules._read
    monkeypatch.setattr(modes.rules, "_read", lambda path: built.append(path) or read(path))
    player = Player(tmp_path)
    assert "Your modes" in player.labels and run("scores") and built == []
    player.choose("Your modes")
    assert len(player.labels) == len(built) == 3


@pytest.mark.parametrize(
    ("key", "first", "second"),
    [
        (
            "shapes",
            '{ I = { states = ["###"] }, V = { states = ["#./##"] } }',
            '{ O = { states = ["##/##"] } }',
        ),
        ("gravity_ms", str([1000] * 60), "[500]"),
    ],
)
def test_an_option_whose_values_are_too_long_to_be_names_keeps_its_records(tmp_path, key, first, second):
    option = f'options.{key} = {{ label = "Choice", values = [{first}, {second}] }}'
    rules = load(tmp_path, f'extends = "marathon"\n{key} = {first}\n{option}')
    assert rules.chosen == {key: "1"} and rules.choose(**{key: [*rules.choices(key)][1]}) != rules
    player = Player(tmp_path)
    player.start(rules), player.lose()
    assert [record.options for record in player.records] == [{key: "1"}]
