from timing import piece_plans, serve

from fangkuai import Action, Board, Game
from fangkuai.engine.routes import routes


def pieces(_):
    game = Game("marathon", seed=0)
    plans = [
        [Action.CW] * turns + [Action.LEFT if shift < 0 else Action.RIGHT] * abs(shift) + [Action.HARD_DROP]
        for turns, shift in piece_plans()
    ]

    def run():
        nonlocal game
        for plan in plans:
            for action in plan:
                game.tap(action)
            if game.over:
                game = Game("marathon", seed=game.setup.seed + 1)
        return len(plans)

    return run


def _games(positions):
    return [Game("marathon", seed=0, board=Board.parse(board), queue=kind) for board, kind in positions]


def copies(positions):
    games = _games(positions)
    return lambda: len([game.copy() for game in games])


def placements(positions):
    games = _games(positions)
    return lambda: len([game.placements() for game in games])


def paths(positions):
    games = _games(positions)
    return lambda: len([routes(game.state, game.tables) for game in games])


serve(pieces, copies, placements, paths)
