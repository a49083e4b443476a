"""Saves, replays and exports as files: sound ones open for good, and damaged ones give one clear error."""

import json
import random

import pytest
from helpers import DATA, SECOND, apply, random_steps, taps, with_all_options
from player import Player

from fangkuai import Action, FangkuaiError, Game, Replay
from fangkuai.formats import documents
from fangkuai.match.recording import Recording
from fangkuai.storage import autosave

JUNK = [
    None,
    True,
    -1,
    0,
    1,
    3,
    39,
    10**6,
    2**52,
    2**70,
    1.5,
    "",
    "x",
    "lock",
    "0xfffffff",
    [],
    [1],
    {},
    {"a": 1},
]


def sample(name):
    return (DATA / "version-1" / name).read_text(encoding="utf-8")


def test_the_first_orientationat_of_a_game_opens():
    game = Game.loads(sample("game.json"))
    assert (game.pieces, game.score, game.piece.kind, game.next) == (18, 688, "T", ("L", "L", "J", "S", "I"))
    assert game.undo() and game.pieces == 17


def test_the_first_orientationats_of_a_replay_and_a_match_verify():
    game = Replay.loads(sample("replay.json")).verify()
    assert (game.pieces, game.lines, game.score) == (20, 1, 646)
    assert [
        [replay.verify().pieces for replay in played.replays]
        for played in Recording.loads(sample("match.json")).rounds
    ] == [[13, 3], [12, 2], [11, 1]]


def played(mode, seed=1, steps=120):
    game = Game(with_all_options(mode), seed)
    for step in random_steps(seed, steps):
        apply(game, *step)
    return game


def mutations(text, seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        data, places = json.loads(text), []

        def collect(node, places=places):
            for key in node if isinstance(node, dict) else range(min(len(node), 30)):
                places.append((node, key))
                if isinstance(node[key], dict | list) and (key != "rules" or chance.random() < 0.2):
                    collect(node[key])

        collect(data)
        node, key = chance.choice(places)
        if chance.random() < 0.1:
            del node[key]
        else:
            nudged = [node[key] + 1, node[key] - 1, node[key] * 2] * 4 if type(node[key]) is int else []
            node[key] = chance.choice(JUNK + nudged)
        yield json.dumps(data)
    for _ in range(count // 10):
        cut = chance.randrange(len(text))
        yield text[:cut] + chance.choice(["", chr(chance.randrange(128)) + text[cut + 1 :]])


def outcomes(texts, use):
    """How many were refused. Any other exception fails the test."""
    refused = 0
    for text in texts:
        try:
            use(text)
        except FangkuaiError:
            refused += 1
    return refused


@pytest.mark.parametrize("mode", ["marathon", "zen", "tetris5", "dig"])
def test_a_fuzzed_save_is_refused_or_plays_on(mode):
    def use(text):
        game = Game.loads(text)
        for step in random_steps(2, 40):
            apply(game, *step)
        str(game.board), game.next, game.held, game.dumps()

    assert 150 < outcomes(mutations(played(mode, steps=60).dumps(), 1, 400), use) < 440


@pytest.mark.parametrize("mode", ["marathon", "zen", "nes"])
def test_a_fuzzed_replay_is_refused_or_verifies(mode):
    assert (
        outcomes(mutations(Replay.of(played(mode)).dumps(), 2, 300), lambda t: Replay.loads(t).verify()) > 200
    )


def test_a_fuzzed_export_is_refused_whole_or_can_be_shown(tmp_path):
    def use(text):
        player = Player(tmp_path)
        (tmp_path / "fuzzed.json").write_text(text, encoding="utf-8")
        try:
            player.import_(tmp_path / "fuzzed.json")
        except FangkuaiError:
            assert player.app.context.store.scan("") == []
            raise
        player.choose("Records")
        player.stage.frame()
        for head in autosave.saved_games(player.app.context.store):
            assert autosave.Autosave.resume(player.app.context.store, head.facts.id)

    assert outcomes(mutations(sample("export.json"), 3, 300), use) > 60


@pytest.mark.parametrize(
    "text", ["", "[]", "null", "{", "[" * 100_000, '{"format": []}', "9" * 10_000], ids=len
)
def test_what_is_no_document_at_all(text):
    for load in (Game.loads, Replay.loads, Recording.loads):
        with pytest.raises(FangkuaiError):
            load(text)


def test_a_newer_version_says_so():
    with pytest.raises(FangkuaiError, match="newer Fangkuai"):
        Game.loads(Game().dumps().replace('"version":2', '"version":3'))


def test_a_file_as_an_editor_saves_it_opens():
    game = played("marathon")
    text = "\ufeff" + json.dumps(json.loads(game.dumps()), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert json.loads(Game.loads(text).dumps()) == json.loads(game.dumps())


def test_the_order_of_keys_in_a_replay_does_not_change_its_pieces():
    game = played("marathon")
    data = json.loads(Replay.of(game).dumps())
    data["setup"]["rules"]["shapes"] = dict(reversed(data["setup"]["rules"]["shapes"].items()))
    assert Replay.loads(json.dumps(data)).verify().board == game.board


def test_a_few_bytes_cannot_ask_for_hours_of_play():
    rules = Game("marathon").rules.replace(top_out="sweep")
    data = json.loads(Replay.of(Game(rules, 1)).dumps()) | {"duration": 10**8 * SECOND}
    with pytest.raises(FangkuaiError, match="piece 1 differs"):
        Replay.loads(json.dumps(data)).verify()


def test_packed_text_cannot_unpack_past_the_limit(monkeypatch):
    packed = documents.pack("0" * 2000)
    monkeypatch.setattr(documents, "LARGEST", 1000)
    with pytest.raises(FangkuaiError, match="too large"):
        documents.unpack(packed)


def test_verifying_names_the_first_piece_that_differs():
    game = Game(seed=1)
    taps(game, "hard_drop hard_drop left hard_drop hard_drop")
    with pytest.raises(FangkuaiError, match="piece 3 differs"):
        Replay.loads(Replay.of(game).dumps().replace('[0,"left"]', '[0,"right"]')).verify()


def test_editing_a_mode_never_changes_an_old_game(tmp_path):
    path = tmp_path / "my.toml"
    path.write_text('extends = "marathon"\nwidth = 6')
    game = Game(path, seed=1)
    game.tap(Action.HARD_DROP)
    saved, replay = game.dumps(), Replay.of(game).dumps()
    path.write_text('extends = "nes"')
    assert Game.loads(saved).board == Replay.loads(replay).verify().board == game.board


def test_turns_give_each_piece_as_it_came_into_play_even_after_an_undo():
    for mode in ("zen", "nes"):
        turns = list(Replay.of(played(mode, steps=400)).each_piece())
        assert len(turns) > 15
        assert all(before.piece and before.state.bits == locked.stack for before, locked in turns)
