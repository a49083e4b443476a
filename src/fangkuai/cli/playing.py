"""The commands that open the game."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from ..app import starting
from ..app.app import App
from ..app.navigation import Begin
from ..app.screen import Open
from ..app.screens.viewer import Viewer
from ..errors import FangkuaiError
from ..formats.fumen import read_fumen
from ..game import Game
from ..match.recording import Recording
from ..storage.session import Session
from .common import chosen_mode, database


def launch(arguments: Namespace, begin: Callable[[App], object]) -> None:
    """Open the app in a window, or in the terminal where there is no display, and call `begin` on it."""
    gc.disable()

    def prepare(app: App) -> None:
        # All that is loaded by now stays, so the collector need never pause a frame to look through it.
        gc.freeze()
        gc.enable()
        begin(app)

    # A small board can have a screen with no desktop, but whoever is at a terminal there gets the terminal.
    headless = sys.platform == "linux" and not (
        os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    )
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    remote = "SSH_CONNECTION" in os.environ and not os.environ.get("DISPLAY")
    if not (
        arguments.terminal or ((headless or remote) and at_terminal and "SDL_VIDEODRIVER" not in os.environ)
    ):
        from ..frontends.desktop import window

        if window.has_display():
            with database() as store:
                window.run(store, prepare)
            return
    if not at_terminal:
        gc.enable()
        missing = "no terminal" if arguments.terminal else "no display and no terminal"
        raise FangkuaiError(f"there is {missing} to play in; `fangkuai web` serves the game to a browser")
    from ..frontends import terminal

    with database() as store:
        terminal.run(store, prepare)


def menu(arguments: Namespace) -> None:
    launch(arguments, lambda app: None)


def play(arguments: Namespace) -> None:
    board = read_fumen(arguments.fumen)[0].board if arguments.fumen is not None else None
    game = Game(chosen_mode(arguments), arguments.seed, arguments.level, board)
    if game.over:
        raise FangkuaiError("that board leaves no room for the first piece")

    if arguments.against is not None and not game.rules.rounds:
        raise FangkuaiError(f"--against needs a mode with attacks, such as versus, and not {game.rules.name}")
    with ExitStack() as running:
        rules, bot, rival, guests = game.rules, None, None, dict[str, Any]()
        if arguments.bot is not None or arguments.against is not None:
            from .casting import cast_from

            rules, bot, rival, guests = cast_from(game.rules, arguments.bot, arguments.against, running)

        def begin(app: App) -> None:
            setup, me = game.setup._replace(handling=app.context.settings.handling), starting.me(app.context)
            app.context.guests.update(guests)
            app.follow(Begin(Session.begin(rules, setup, bot or me, arguments.seed is not None, rival)))

        launch(arguments, begin)


def watch(arguments: Namespace, recording: Recording) -> None:
    launch(arguments, lambda app: app.follow(Open(Viewer(app.context, recording))))
