"""The commands that make and read replays."""

import json
from argparse import Namespace
from contextlib import ExitStack

from ..app import texts
from ..app.coach import analyse, spell
from ..app.screens.viewer import Viewer
from ..app.wording import VERDICTS, advice
from ..disk import whole_file
from ..engine.errors import FangkuaiError
from ..engine.events import Swept
from ..records import documents
from ..records.game import Game
from ..records.replay import Recording, Replay, read_recording
from ..steps import finish
from .common import about, check_output, chosen_mode
from .playing import launch

BOT_PAUSE = 400_000


def replay(arguments: Namespace) -> None:
    with about(arguments.file):
        recording = read_recording(documents.read_file(arguments.file))
        if arguments.verify or arguments.gif:
            _verify(recording, loud=arguments.verify)
        if arguments.review:
            for number, players in enumerate(recording, 1):
                if len(players) > 1:
                    print(f"Round {number}")
                _review(players[0])
    if arguments.gif:
        from ..frontends.desktop.film import film

        check_output(arguments.gif, arguments.file)
        with about(arguments.gif):
            film(recording, arguments.gif)
        print("Wrote", arguments.gif)
    elif not (arguments.verify or arguments.review):
        launch(arguments, lambda app: app.push(Viewer(app, recording)))


def _verify(recording: Recording, loud: bool) -> None:
    for number, players in enumerate(recording, 1):
        for player, one in enumerate(players, 1):
            which = f"round {number}, player {player}: " if len(players) > 1 else ""
            try:
                game = one.verify()
            except FangkuaiError as error:
                raise FangkuaiError(f"{which}{error}") from None
            if loud:
                figures = f"{game.lines} lines, score {game.score}, {texts.clock(game.time, 2)}"
                print(f"{which}all {len(one.lock_times)} pieces match: {figures}")


def _review(one: Replay) -> None:
    marks = finish(analyse(one))
    for mark in marks:
        print(f"Piece {mark.index + 1}: {VERDICTS[mark.verdict][0]}. {mark.sentence}", advice(mark))
        if mark.verdict != "good":
            cells = " ".join(f"({x},{y})" for x, y in (mark.better or mark.played).cells)
            print(f"    To {cells}:", spell(mark.keys, drop=one.setup.rules.hard_drop))
    if not marks:
        print("No piece stood out: no clear mistake, and no wasted keys.")


def bot(arguments: Namespace) -> None:
    from ..bot import Bot, weights

    player = Bot(weights=weights.load(arguments.weights) if arguments.weights else None)
    game = Game(chosen_mode(arguments), arguments.seed, arguments.level)
    swept, out = False, None
    with ExitStack() as saving:
        if arguments.save:  # A bad path should show before the game, and not after it.
            check_output(arguments.save)
            saving.enter_context(about(arguments.save))
            out = saving.enter_context(whole_file(arguments.save))
        while not (game.over or swept) and game.pieces < arguments.pieces:
            swept = any(isinstance(event, Swept) for event in game.place(player.choose(game)))
            # A pause before each piece, too short for it to fall, makes the replay one that can be watched.
            game.advance(min(BOT_PAUSE, game.clock.next_due() - game.time - 1))
        if out:
            out.write(Replay.of(game).dumps().encode())
    result = {
        "mode": game.rules.name,
        "seed": game.setup.seed,
        "pieces": game.pieces,
        "lines": game.lines,
        "score": game.score,
        "attack": game.attack,
        "topped_out": swept or (game.over and not game.won),
    }
    print(
        json.dumps(result)
        if arguments.json
        else "\n".join(texts.printable(f"{name:11}{value}") for name, value in result.items())
    )
