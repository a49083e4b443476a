"""Hints, the trainer, replays, the review and Versus, through the app."""

from helpers import SECOND, left, taps
from player import Player

from fangkuai import Board, Game, Replay, Rules, read_fumen
from fangkuai.app.navigation import GoHome
from fangkuai.app.screen import Replace
from fangkuai.app.screens.review import Review
from fangkuai.app.view import Card
from fangkuai.match.recording import Recording


def test_a_hint_outlines_a_landing_until_the_piece_locks(player):
    player.start("zen"), player.press("KeyH"), player.wait(10)
    [(target, _)] = player.view.fields[0].outlines
    assert target.cells in [placement.cells for placement in player.game.placements(hold=True)]
    player.press("Space")
    assert player.view.fields[0].outlines == ()


def test_the_trainer_repeats_a_piece_until_its_keys_are_the_fewest(player):
    player.start(Rules.load("zen", trainer="on"), queue="TI")
    player.press(*["ArrowLeft"] * 3, "Space")
    assert (player.game.pieces, player.game.piece.kind) == (0, "T")
    assert player.view.note == "Try again: ← (held) · Space"
    (
        player.app.key("ArrowLeft", True),
        player.wait(400),
        player.app.key("ArrowLeft", False),
        player.press("Space"),
    )
    assert (player.game.pieces, player.view.note) == (1, "")


def test_a_zen_position_is_copied_as_fumen(player):
    player.start("zen"), player.press("Space", "Escape"), player.choose("Copy the board as fumen")
    assert read_fumen(player.host.clipboard)[0].board == player.game.board


def finish(player):
    session = player.start()
    player.wait(100)
    player.lose()
    return session.game


def test_a_replay_ends_the_same_when_watched_sought_stepped_or_sped_up(player):
    game = finish(player)
    player.choose("Replay"), player.wait(3000)
    assert player.view.fields[0].board == game.board
    player.choose("1×", "Resume"), player.wait(game.time / 2000 + 100)
    assert (player.view.fields[0].board, player.labels[1]) == (game.board, "Resume")
    player.app.screen.slide(0, 0), player.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert len(list(player.view.fields[0].board.cells())) == 8
    player.press("PageDown")
    assert player.view.fields[0].board == game.board


def test_a_replay_is_saved_as_a_file_and_opens_again(player, tmp_path):
    game = finish(player)
    player.choose("Replay", "More", "Save as a file")
    (
        player.app.follow(GoHome()),
        player.choose("Settings", "Open a file"),
        player.press("Enter"),
        player.wait(3000),
    )
    assert player.view.fields[0].board == game.board
    (tmp_path / "bad.json").write_text("{")
    player.app.open_files([tmp_path / "bad.json"])
    assert player.view.toast.startswith("Cannot open bad.json")


def test_the_review_explains_a_mistake_and_retries_from_it_unranked_with_the_same_queue(player):
    game = finish(player)
    player.choose("Review")
    assert player.labels == ["Studying your game..."]
    player.wait(1)
    [card] = [block for block in player.view.page.body if isinstance(block, Card)]
    field = player.view.fields[0]
    assert card.badge == "Mistake" and field.outlines
    player.choose("Show the keys"), player.wait(9000)
    assert player.view.fields[0].piece.cells == field.outlines[1][0].cells
    player.choose("Retry from here")
    assert (player.game.board, player.game.piece.kind) == (field.board, field.piece.kind)
    player.lose()
    assert player.view.page.badge[0] == "Not ranked"
    assert (
        player.app.context.history.recording(player.app.screen.record).rounds[0].replays[0].verify().board
        == game.board
    )


def test_two_people_share_a_keyboard_or_use_pads_and_get_the_same_pieces(player):
    session = player.start(Rules.load("versus", opponent="friend"), queue="OO")
    (
        player.press("KeyA", "ArrowRight", "ArrowRight"),
        player.press("PadRight", pad=5),
        player.press("PadLeft", pad=2),
    )
    assert [left(game) for game in session.match.games] == [2, 7]
    assert session.game.next == session.match.games[1].next


def test_a_match_goes_to_three_wins_and_resumes_and_replays(player, tmp_path):
    session = player.start(Rules.load("versus", opponent="skilled"))
    while len(session.match.rounds) < 2 or session.game.time < SECOND:
        player.press("Space"), player.wait(400)
    player.app.close()
    later = Player(tmp_path, player.app.context.store)
    later.choose("Continue", "Resume")
    assert later.app.screen.session.match.games[1].board == session.match.games[1].board
    later.lose()
    assert later.view.page.title == "0 : 3"
    later.choose("Replay", "More", "Save as a file")
    recording = Recording.loads(next(tmp_path.glob("fangkuai-versus*")).read_text())
    assert [[replay.verify().over for replay in played.replays] for played in recording.rounds] == [
        [True, False]
    ] * 3
    later.press("Escape"), later.wait(60_000)
    assert later.view.fields[1].board == recording.rounds[2].replays[1].verify().board


def test_a_retry_in_anyones_replay_works_and_never_ranks_under_its_rules(player):
    for rules in (Rules.load("versus"), Rules.load("marathon").replace(hard_drop_score=10_000)):
        game = Game(rules, seed=1, queue="OSSS")
        taps(game, "hard_drop*4")
        player.app.follow(Replace(Review(player.app.context, [Replay.of(game)]))), player.wait(1)
        player.choose("Retry from here"), player.wait(1500), player.press("Space", "KeyR")
        assert player.game.rules == Rules.load(rules.name)


def test_undo_takes_its_rows_out_of_the_result(player):
    player.start("zen", board=Board.parse("XXX....XXX"), queue="I")
    player.press("Space", "KeyU", "Space", "KeyU", "Escape"), player.choose("End the game")
    assert player.view.page.title == "0 rows"


def test_a_match_between_people_names_its_winner_is_not_ranked_and_ignores_a_late_drop(player):
    player.start(Rules.load("versus", opponent="friend"))
    while player.screen == "Play":
        player.press("Enter"), player.wait(100)
    player.press("Enter")
    page, [record] = player.view.page, player.app.context.history.all()
    assert (page.title, page.badge[0], record.ranked) == ("3 : 0", "Winner: Player 1", False)
    player.press("Escape")
    assert player.screen == "Home"


def test_the_review_says_each_lesson_once_and_a_retry_is_not_counted_twice(player):
    game = finish(player)
    player.choose("Review"), player.wait(1)
    advised = [mark.better.cells for mark in player.app.screen._marks if mark.better]
    assert len(advised) == len(set(advised)) > 1
    player.choose("Retry from here"), player.lose()
    assert player.app.context.history.mend().pieces == game.pieces


def test_a_terminal_that_may_ignore_a_copy_shows_the_code(tmp_path):
    player = Player(tmp_path, confirms_copying=False)
    player.start("zen"), player.press("Space", "Escape"), player.choose("Copy the board as fumen")
    assert player.view.toast == f"Copied, if this terminal allows it: {player.host.clipboard}"
