"""The commands that make and read replays."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack

from ..app import texts, wording
from ..app.wording import VERDICTS, advice
from ..disk import whole_file
from ..engine.events import Swept
from ..engine.start import EMPTY
from ..formats import documents
from ..game import Game
from ..match import Match
from ..match.recording import Recording
from ..match.verify import count_inputs, verify
from ..modes import Rules
from ..modes.identity import changed_keys, namesake
from ..replay import Replay
from ..steps import finish
from .common import about, check_output, chosen_mode

BOT_PAUSE = 400_000


def replay(arguments: Namespace) -> None:
    with about(arguments.file):
        recording = Recording.loads(documents.read_file(arguments.file))
        if arguments.verify or arguments.gif:
            match = verify(recording)
        if arguments.verify:
            print(*map(texts.printable, [*_results(recording, match), *_proof(recording)]), sep="\n")
        names = wording.names(recording.participants)
        for number, played in enumerate(recording.rounds if arguments.review else (), 1):
            for name, one in zip(names, played.replays, strict=True):
                if len(names) > 1:
                    print(f"Round {number}, {name}")
                _review(one)
    if arguments.gif:
        from ..frontends.desktop.film import film

        check_output(arguments.gif, arguments.file)
        with about(arguments.gif):
            film(recording, arguments.gif)
        print("Wrote", arguments.gif)
    elif not (arguments.verify or arguments.review):
        from .playing import watch

        watch(arguments, recording)


def _results(recording: Recording, match: Match) -> Iterator[str]:
    is_match = len(match.participants) > 1
    for number, (played, ended) in enumerate(zip(recording.rounds, match.rounds, strict=False), 1):
        for player, (one, game) in enumerate(zip(played.replays, ended.games, strict=True), 1):
            which = f"round {number}, player {player}: " * is_match
            figures = f"{game.lines} lines, score {game.score}, {texts.clock(game.time, 2)}"
            yield f"{which}all {len(one.lock_times)} pieces match: {figures}"
    if is_match:
        outcome = "a draw" if match.winner is None else f"player {match.winner + 1} won"
        yield f"Result: {wording.score(match.wins)}, {outcome if match.over else 'not finished'}."
        yield "Each row of garbage was sent by another player."


def _proof(recording: Recording) -> Iterator[str]:
    """What the results are worth."""
    rules, inputs, first = recording.rules, count_inputs(recording), recording.rounds[0].replays[0].setup
    if (mode := namesake(rules)) is None:
        yield f"The rules are the file's own: no mode called {rules.name} is built in."
    elif changed := changed_keys(rules, mode):
        yield f"The rules are called {rules.name}, but differ from that mode in: {', '.join(changed)}."
    else:
        usual = Rules.load(rules.name).chosen
        options = "".join(
            f", {name}={choice}" for name, choice in mode.chosen.items() if usual.get(name) != choice
        )
        yield f"The rules are those of {rules.name}{options}."
    bots = [str(number) for number, who in enumerate(recording.participants, 1) if who.bot is not None]
    notes = [
        (first.start != EMPTY, "It began from a prepared board, queue or hold."),
        (first.level != rules.level, f"It began at level {first.level}."),
        (inputs["place"], f"Pieces placed by a program, not with keys: {inputs['place']:,}."),
        (bots, f"Players that the file calls bots: {', '.join(bots)}."),
        (recording.in_room, "It was played in a room, where attacks take time and can meet on the way."),
        (inputs["undo"], f"Pieces undone: {inputs['undo']:,}."),
        (inputs["cheat"], f"Uses of the cheat: {inputs['cheat']:,}."),
        (inputs["garbage"] and len(recording.participants) == 1, "Garbage came from outside the file."),
    ]
    yield from (note for applies, note in notes if applies)
    yield "This proves that these inputs give this result, and not who or what pressed the keys."


def _review(one: Replay) -> None:
    from ..app.coaching import spell
    from ..coach.review import review_of_replay

    marks = finish(review_of_replay(one))
    for mark in marks:
        print(
            f"Piece {mark.index + 1}: {VERDICTS[mark.verdict][0]}. {wording.phrase(mark.sentence)}",
            advice(mark),
        )
        if mark.verdict != "good":
            cells = " ".join(f"({x},{y})" for x, y in (mark.better or mark.played).cells)
            print(f"    To {cells}:", spell(mark.keys, drop=one.rules.hard_drop))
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
