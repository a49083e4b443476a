"""Random use of the whole app. `python tests/monkey.py 1000000` is the long run."""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from player import Player
from rooms.simulation import SERVER, Route, World

from fangkuai.app import bindings
from fangkuai.app.screens.together import enter_room
from fangkuai.net.links import Link
from fangkuai.net.messages import AddBot, Wish
from fangkuai.render.pixels.ops import Text

KEYS = sorted({code for keymap in bindings.DEFAULTS.values() for codes in keymap.values() for code in codes})
KEYS += ["Enter", "ArrowDown", "ArrowDown", "ArrowRight", "Space", "PadA"] * 6 + [
    "Tab",
    "PageUp",
    "PageDown",
    "Digit8",
]
SIZES = [
    (240, 320),
    (320, 240),
    (390, 844),
    (844, 390),
    (1280, 720),
    (2560, 1440),
    (1, 1),
    (50, 900),
    (900, 40),
]


def act(player, chance):
    app, stage, roll = player.app, player.stage, chance.random()
    if roll < 0.55:
        code = chance.choice(KEYS)
        pad = chance.randrange(2) if code.startswith("Pad") else None
        for down in chance.choice([(True, False)] * 4 + [(True,), (False,)]):
            app.key(code, down, pad, chord=chance.random() < 0.01)
    elif roll < 0.8:
        words = [op for op in stage.scene.ops if isinstance(op, Text)] or stage.scene.ops
        op, pointer, finger = chance.choice(words), chance.randrange(3), chance.random() < 0.5
        x, y = op.x + op.w * chance.random(), op.y + op.h * chance.random()
        for phase in chance.choice(
            [("down", "up")] * 4 + [("down", "move", "up"), ("down",), ("move",), ("cancel",)]
        ):
            if phase == "move":
                x, y = x + chance.uniform(-200, 200), y + chance.uniform(-200, 200)
            stage.pointers.handle(pointer, phase, x, y, finger)
    elif roll < 0.97:
        player.now += chance.choice([0, 1, 16_667, 200_000, 900_000])
        app.update(player.now)
        app.think()
    elif roll < 0.975:
        stage.scene.resize(*chance.choice(SIZES), density=chance.choice([1, 1, 2]))
    elif roll < 0.985:
        app.suspend("focus", chance.random() < 0.5)
    elif roll < 0.99:
        stage.pointers.scroll(chance.uniform(-500, 500))
    else:
        app.type(chance.choice(["a", "小明", "\x1b[2J", "{x}", "😀", "\0", "x" * 99]))


def finds_the_way_home(player):
    """From anywhere, Esc and the pause menu lead back to the menu."""
    player.app.key("Escape", False)
    for _ in range(12):
        if player.screen in ("Pause", "RoomMenu") or (player.screen == "Confirm" and player.app.is_in_a_room):
            player.app.follow(player.app.screen.choose(len(player.labels) - 1))
        elif player.screen != "Home":
            player.press("Escape")
    return player.screen == "Home"


def open_a_room(player, world):
    """With two slow bots, and about to begin."""
    player.app.suspend("focus", False), player.app.follow(enter_room(player.app.context, Link(SERVER)))
    world.step = 1_000
    player.wait(1), world.run(1_000), player.wait(1)
    for message in (AddBot(1), AddBot(1), Wish(ready=True)):
        player.app.screen.visit.client.send(message)


def run(folder, seed, steps):
    """Returns how many inputs each screen had."""
    chance, world, visits = random.Random(seed), World(seed), Counter()
    player = Player(folder, network=Route(world), server=SERVER)
    for step in range(steps):
        player.stage.frame()
        visits[player.screen] += 1
        act(player, chance)
        world.step = player.now - world.now
        world.run(world.step)
        if step % 400 == 399:
            assert finds_the_way_home(player), player.screen
            player.app.context.preferences.change("keys", {})
            if chance.random() < 0.25:
                open_a_room(player, world)
            elif chance.random() < 0.7:
                player.start(chance.choice(player.app.context.modes.all()), countdown=False, seed=step)
    return visits


if __name__ == "__main__":
    total = Counter()
    for seed in range(int(sys.argv[1]) // 20_000):
        with tempfile.TemporaryDirectory() as folder:
            total += run(Path(folder), seed, 20_000)
    print(f"{total.total():,} inputs with no exception and no dead end:", dict(total.most_common()))
