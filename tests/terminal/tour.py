"""A walk through every screen of the app, for the painter to draw."""

from player import Player

from fangkuai import Board, Rules
from fangkuai.app.navigation import Close, GoHome
from fangkuai.app.screens import play

STACK = "L........./I.......OO/IZZZ....OO/IJJZZ...SJ/IJOO...SSJ/IJOOL..SJJ/XXXXXXXX.X"


def terminal_player(folder, language="en"):
    return Player(folder, abilities=frozenset({"quit"}), clock_step=1_000_000, language=language)


def choose(player, index):
    player.app.follow(player.app.screen.choose(index % len(player.labels)))


def tour(player):
    """Yields a name while each screen shows."""
    app = player.app
    app.context.preferences.change("name", "小明 Lee")
    yield "home"
    choose(player, 1)
    yield "mode"
    app.follow(GoHome())
    choose(player, 8)
    yield "classics"
    player.start(countdown=False)
    yield "countdown"
    player.start(board=Board.parse(f"{STACK[:-11]}/XXX....XXX"), queue="ZT")
    player.press("KeyC")
    player.wait(4000)
    yield "play"
    player.start(board=Board.parse("XX......../XXX....XXX"), queue="I")
    player.press("Space")
    player.wait(600)
    yield "callout"
    player.press("Escape")
    yield "pause"
    player.start("zen", board=Board.parse(STACK))
    player.press("KeyH")
    player.wait(1500)
    yield "hint"
    player.start("versus")
    player.wait(9000)
    yield "versus"
    for name in ("symbian", "tetris5", "nes", "zengl"):
        player.start(name)
        for _piece in range(3):
            player.press("ArrowLeft", "Space")
            player.wait(1500)
        yield name
    player.start(Rules.load("skyblue").replace(width=25, height=30))
    player.wait(4000)
    yield "tall"
    for seed in range(4):
        player.start(seed=seed)
        while not player.game.over:
            player.press(*["ArrowLeft"] * (player.game.pieces * seed % 4), "Space")
            player.wait(150)
        if seed == 3:
            yield "lost"
        player.wait(play.ENDING_TIME / 1000)
    yield "results"
    choose(player, -4)
    yield "studying"
    player.wait(100)
    yield "review"
    player.press("Escape")
    choose(player, -3)
    player.wait(1200)
    yield "replay"
    player.press("Escape")
    choose(player, -2)
    yield "name"
    app.follow(GoHome())
    choose(player, -4)
    yield "records"
    app.follow(GoHome())
    choose(player, -2)
    yield "help"
    app.follow(GoHome())
    choose(player, -3)
    yield "settings"
    for name, index in (("keys", 2), ("handling", 3), ("look", 4), ("files", -1)):
        choose(player, index)
        player.press("ArrowDown")
        yield name
        app.follow(Close())
    choose(player, -2)
    yield "toast"
