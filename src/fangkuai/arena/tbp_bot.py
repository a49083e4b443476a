"""Our bot over the Tetris Bot Protocol, for other programs' games."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from ..bot import Bot
from ..engine.start import Start
from ..errors import FangkuaiError
from ..formats import documents
from ..game import Game, setup_for
from ..modes import Rules
from ..schema import decode
from . import tbp

RULES = Rules.load("versus").replace(half_turn=False, previews=6)


def answers(lines: Iterable[str]) -> Iterator[str]:
    """Raises `FangkuaiError` at a line that makes no sense."""
    about = {"name": "Fangkuai", "version": version("fangkuai"), "author": "Fangkuai", "features": []}
    yield json.dumps({"type": "info", **about})
    start: Start | None = None
    for number, line in enumerate(lines, 1):
        try:
            match documents.from_json(line) if line.strip() else {}:
                case {"type": "quit"}:
                    return
                case {"type": "rules"}:
                    yield json.dumps({"type": "ready"})
                case {"type": "start"} as message:
                    start = _start_from(message)
                case {"type": "stop"}:
                    start = None
                case {"type": "suggest"} if start:
                    yield json.dumps({"type": "suggestion", "moves": _best_moves(start)})
                case {"type": "play"} as message if start:
                    start = _after(start, message.get("move"))
                case {"type": "new_piece"} as message if start:
                    start = replace(start, queue=start.queue + decode(str, message.get("piece"), "piece"))
        except FangkuaiError as error:
            raise FangkuaiError(f"line {number}: {error}") from None


def _start_from(message: dict[str, Any]) -> Start:
    def field(name: str, kind: Any) -> Any:
        return decode(kind, message.get(name), name)

    return Start(
        tbp.read_board(field("board", tuple[tuple[str | None, ...], ...])),
        "".join(field("queue", tuple[str, ...])),
        field("hold", str | None),
        field("combo", int) - 1,
        field("back_to_back", bool),
    )


def _game_at(start: Start) -> Game:
    return Game.begin(RULES, setup_for(RULES, seed=0, start=start))


def _best_moves(start: Start) -> list[dict[str, Any]]:
    game = _game_at(replace(start, runs_out=True))
    return [tbp.write_move(Bot().choose(game))] if start.queue and game.piece else []


def _after(start: Start, move: object) -> Start:
    kind, cells = tbp.read_move(move)
    game, holds = _game_at(start), kind != start.queue[:1]
    offered = game.placements(hold=holds)
    placement = next(
        (p for p in offered if (p.piece.kind, sorted(p.cells), p.hold) == (kind, cells, holds)), None
    )
    if placement is None:
        raise FangkuaiError(f"no {kind} can get to {cells}")
    used = 1 + (holds and start.held is None)
    game.place(placement)
    return Start(game.board, start.queue[used:], game.held, game.state.combo, game.state.chain)
