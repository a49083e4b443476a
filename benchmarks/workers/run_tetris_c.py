import tetris
from timing import actions, serve

BOARDS = 2
"""A call moves both boards of a match, and a state shows both."""
WON = 126
"""The first entry of a state is this, or one more, once a game has ended."""


def steps(_):
    game = tetris.Container()
    game.seed_reset(1)
    keys = actions(10)

    def run():
        for key in keys:
            game.step(key, key)
            if game.get_state()[0] >= WON:
                game.reset()
        return BOARDS * len(keys)

    return run


serve(steps)
