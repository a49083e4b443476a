"""The `fangkuai` command. Each command imports what it needs only when it is asked for."""

import argparse
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from ..app.texts import printable
from ..errors import FangkuaiError
from ..modes import DEFAULT
from .parsing import Parser, whole_number

PLAYER = "a level from beginner to master, best, FILE.py:NAME or tbp:COMMAND"


def parser() -> Parser:
    top = Parser(prog="fangkuai", description="A falling-block game. With no command, it opens the menu.")
    top.set_defaults(run="playing:menu")
    top.add_argument(
        "--terminal", action="store_true", help="play in the terminal, even where there is a display"
    )
    top.add_argument(
        "--version", action="store_const", dest="run", const="listing:version", help="print the version"
    )
    commands = top.add_subparsers(metavar="COMMAND")

    def command(name: str, run: str, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(run=run)
        return added

    play = command("play", "playing:play", "go straight into a game")
    modes = command("modes", "listing:modes", "list the modes and their options")
    scores = command("scores", "listing:scores", "print the best games")
    replay = command("replay", "replays:replay", "watch, check, review or film a replay")
    web = command("web", "rooms:web", "serve the game and its rooms, or write a static site")
    join = command("join", "rooms:join", "join a room, or open one on a server")
    bot = command("bot", "replays:bot", "let the bot play, with no screen")
    duel = command("duel", "arena:duel", "play two bots against each other")
    command("tbp", "arena:tbp", "run our bot for another program, over the Tetris Bot Protocol")
    command("export", "backups:export", "write records, saves and settings to one file").add_argument(
        "file", type=Path
    )
    command("import", "backups:merge", "add what is new in an exported file").add_argument("file", type=Path)
    command("lab", "", "measure and breed bot weights")

    for starts_a_game in (play, bot):
        add = starts_a_game.add_argument
        add("mode", nargs="?", default=DEFAULT, help="a mode's name or a rule file (default: %(default)s)")
        add("--seed", type=whole_number(0, 2**64 - 1), help="the same seed deals the same pieces")
        add("--level", type=whole_number(0, 9_999), help="the starting level")
        add(
            "--option",
            action="append",
            default=[],
            metavar="NAME=CHOICE",
            help="as `fangkuai modes` lists them",
        )
    for has_a_screen in (play, replay, join):
        has_a_screen.add_argument(
            "--terminal", action="store_true", default=argparse.SUPPRESS, help="use the terminal"
        )
    for prints in (modes, scores, bot, join, duel):
        prints.add_argument("--json", action="store_true", help="print JSON, for programs")
    play.add_argument("--fumen", metavar="LINK", help="start from the board of a fumen code or link")
    play.add_argument("--bot", metavar="PLAYER", help=f"watch a bot play: {PLAYER}")
    play.add_argument("--against", metavar="PLAYER", help="in Versus, the opponent")
    for side in ("first", "second"):
        duel.add_argument(side, metavar="PLAYER", help=PLAYER)
    duel.add_argument("--games", type=whole_number(1, 1_000_000), default=20, help="default: %(default)s")
    duel.add_argument("--seed", type=whole_number(0, 2**63), help="of the first two games")
    duel.add_argument("--cpu-ms", metavar="A,B", help="each side's thinking for a piece")
    duel.add_argument("--save", type=Path, metavar="DIR", help="write the replays")
    scores.add_argument("mode", nargs="?", help="only this mode")
    scores.add_argument(
        "--top",
        type=whole_number(1, 10**9),
        help="games for each choice of options (default: 5, or all with --csv)",
    )
    scores.add_argument("--csv", action="store_true", help="print a table for a spreadsheet")
    replay.add_argument("file", type=Path)
    replay.add_argument("--verify", action="store_true", help="play it with no screen, and check each piece")
    replay.add_argument("--review", action="store_true", help="print the pieces that mattered")
    replay.add_argument("--gif", type=Path, metavar="OUT", help="film it")
    web.add_argument(
        "--host", help="the address to serve on, such as 0.0.0.0 for a phone (default: loopback)"
    )
    web.add_argument("--port", type=whole_number(0, 65_535), default=8420, help="default: %(default)s")
    web.add_argument("--out", type=Path, metavar="DIR", help="write a static site, and serve nothing")
    web.add_argument("--server", metavar="URL", help="with --out: the server that the site's rooms are on")
    join.add_argument("link", help="a room's link, or a server's address to open a new room there")
    join.add_argument("--name", help="what the others call you")
    join.add_argument("--watch", action="store_true", help="come as a spectator")
    join.add_argument("--bot", metavar="PLAYER", help=f"play one match with no screen: {PLAYER}")
    join.add_argument(
        "--start-at",
        type=whole_number(2, 8),
        metavar="N",
        help="with --bot, in a new room: start when so many players are in (default: 2)",
    )
    join.add_argument("--save", type=Path, metavar="FILE", help="with --bot: write the replay")
    bot.add_argument(
        "--pieces", type=whole_number(1, 10**9), default=1_000, help="at most (default: %(default)s)"
    )
    bot.add_argument(
        "--weights", metavar="NAME_OR_FILE", help="play by these, such as a file from `lab evolve`"
    )
    bot.add_argument("--save", type=Path, metavar="FILE", help="write the replay")
    return top


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name in Chinese must not stop a list.
    try:
        if argv[:1] == ["lab"]:
            return _lab(argv[1:])
        arguments = parser().parse_args(argv)
        module, _, function = arguments.run.partition(":")
        getattr(import_module(f".{module}", __name__), function)(arguments)
        sys.stdout.flush()
    except FangkuaiError as error:
        print("fangkuai:", printable(str(error)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        print("fangkuai: there is not enough memory for that", file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        _drop_output()
    except OSError as error:
        _drop_output()
        print(
            "fangkuai:", printable(f"{error.filename or 'cannot write'}: {error.strerror}"), file=sys.stderr
        )
        return 1
    return 0


def _drop_output() -> None:
    """Or Python would complain again at exit of what it could not print."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _lab(argv: list[str]) -> int:
    try:
        from .lab import main as lab
    except ModuleNotFoundError as error:
        raise FangkuaiError(
            f'the lab needs {error.name}; install its extra, as with pip install ".[lab]" in a clone'
            + (" (Intel Macs have no Numba)" if sys.platform == "darwin" else "")
        ) from None
    return lab(argv)
