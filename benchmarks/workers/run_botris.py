from botris import TetrisGame
from botris.engine.models import Move, Piece, PieceData
from timing import piece_plans, serve


def pieces(_):
    game = TetrisGame()
    plans = [
        [Move.rotate_cw] * turns
        + [Move.move_left if shift < 0 else Move.move_right] * abs(shift)
        + [Move.hard_drop]
        for turns, shift in piece_plans()
    ]

    def run():
        for plan in plans:
            for move in plan:
                game.execute_move(move)
            if game.dead:
                game.reset()
        return len(plans)

    return run


def _games(positions):
    for board, kind in positions:
        game = TetrisGame()
        game.board = [[None if cell == "." else cell for cell in row] for row in reversed(board.split())]
        game.current = PieceData(Piece.from_str(kind), game.current.x, game.current.y, 0)
        yield game


def copies(positions):
    games = list(_games(positions))
    return lambda: len([game.copy() for game in games])


def paths(positions):
    games = list(_games(positions))
    return lambda: len([game.generate_moves(include_held=False, include_queue=False) for game in games])


serve(pieces, copies, paths)
