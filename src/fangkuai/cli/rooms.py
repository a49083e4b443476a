"""The commands that serve rooms and join them, with a screen or as a bot."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event

from ..app import room_wording, texts, wording
from ..app.app import App
from ..app.screens.together import enter_room
from ..app.settings import LONGEST_NAME
from ..disk import whole_file
from ..errors import FangkuaiError
from ..frontends.native import microseconds
from ..frontends.sockets import ThreadSocket
from ..match.participants import FLAWLESS
from ..modes import Rules
from ..net.bot_client import BotClient
from ..net.client import Client
from ..net.links import Link
from ..net.messages import RoomError
from ..schema import invalid
from ..storage.settings import read_settings
from .common import about, check_output, database, exit_on_sigterm
from .playing import launch

THINKING_TIME = 2_000


@contextmanager
def in_words() -> Iterator[None]:
    try:
        yield
    except RoomError as error:
        raise FangkuaiError(room_wording.in_one_line(error)) from None


def link_from(typed: str) -> Link:
    with in_words():
        try:
            return Link.parse(typed)
        except RoomError as error:
            if error.reason != "no_server":
                raise
        with database() as store:
            return Link.parse(typed, str((read_settings(store) or {}).get("server", "")))


def join(arguments: Namespace) -> None:
    link, name = link_from(arguments.link), texts.printable(arguments.name or "").strip()
    if len(name) > LONGEST_NAME:
        raise invalid("--name", f"at most {LONGEST_NAME} characters", len(name))
    if arguments.bot is None and (arguments.start_at or arguments.save or arguments.json):
        raise FangkuaiError("--start-at, --save and --json go with --bot")
    if arguments.bot is not None and (arguments.watch or arguments.terminal):
        raise FangkuaiError("--bot has no screen, so it goes with neither --watch nor --terminal")
    if arguments.bot is not None:
        _play_as_bot(arguments, link, name)
        return

    def begin(app: App) -> None:
        app.follow(enter_room(app.context, link, arguments.watch, name=name))

    launch(arguments, begin)


def _play_as_bot(arguments: Namespace, link: Link, name: str) -> None:
    from ..arena import players

    level, news = players.level_of(arguments.bot), Event()
    exit_on_sigterm()
    client = Client(
        lambda url: ThreadSocket(url, news.set), link, name or players.label_of(arguments.bot), "program"
    )
    with ExitStack() as stack:
        if arguments.save:  # A bad path should show before the match, and not after it.
            check_output(arguments.save)
            stack.enter_context(about(arguments.save))
            out = stack.enter_context(whole_file(arguments.save))
        stack.callback(client.leave)
        guest = (
            stack.enter_context(players.running(arguments.bot, Rules.load("versus")))
            if level is None
            else None
        )
        bot = BotClient(client, level or FLAWLESS, arguments.start_at or 2, guest)
        _run(bot, news)
        if bot.forfeit:
            raise FangkuaiError(f"{arguments.bot} forfeits: {bot.forfeit}")
        failure, outcome = client.failure, bot.match and bot.match.outcome()
        if arguments.save and outcome:
            out.write(outcome.recording.dumps().encode())
        elif not outcome:
            with in_words():
                raise failure or FangkuaiError("the match was stopped before a piece was placed")
    if failure:
        with in_words():
            raise failure
    assert outcome
    names, winner = wording.names(outcome.match.participants), outcome.match.winner
    result = {"players": names, "winner": winner, "wins": outcome.match.wins}
    words = "No winner" if winner is None else f"Winner: {names[winner]}"
    print(json.dumps(result) if arguments.json else f"{words} ({wording.score(outcome.match.wins)})")


def _run(bot: BotClient, news: Event) -> None:
    client, has_said = bot.client, False
    while not bot.is_done:
        news.clear()
        bot.update(now := microseconds())
        if client.is_in and not has_said:
            print(client.link, flush=True)
            has_said = True
        while (is_thinking := bot.think()) and microseconds() < now + THINKING_TIME:
            pass
        if not (is_thinking or bot.is_done):
            news.wait(max(0, client.due - microseconds()) / 1e6)


def web(arguments: Namespace) -> None:
    from ..frontends.web import listening, publish

    if arguments.out:
        publish.write_site(arguments.out, link_from(arguments.server).server if arguments.server else "")
    elif arguments.server:
        raise FangkuaiError("--server goes with --out; a site that is served here has its rooms here")
    else:
        listening.serve(arguments.host, arguments.port)
