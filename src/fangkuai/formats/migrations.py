"""Bringing the data of an earlier format version up to date. Checking it is left to the reader."""

from collections.abc import Callable
from typing import Any

from ..engine.kernel.garbage import ATTACK_BITS, ROW_BITS
from ..errors import FangkuaiError

Data = dict[str, Any]
RENAMED = {"master": "my-master"}
"""A player's mode whose name has since become a built-in one's."""
OPPONENTS = {"beginner": 1, "casual": 2, "skilled": 3, "expert": 4, "master": 5}
FIRST_ROUNDS = 3
"""Version 1 did not say who won a match. Its replay does, and until that is read the usual length must do."""


def upgrade(kind: str, version: int, data: Any) -> Any:
    if version > 1 or kind not in _FROM_1:
        return data
    try:
        return _FROM_1[kind](_lowered(data))
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        raise FangkuaiError(f"a part of its {kind} is missing or damaged ({str(error)[:40]})") from None


def _game(game: Data) -> Data:
    return game | {"position": _position(_lowered(game["position"]))}


def _position(position: Data) -> Data:
    state = _lowered(position["state"])
    state["orientation"] = state.pop("form", 0)
    attacks = [rows | (hole << ROW_BITS) for rows, hole in position.pop("waiting")[:1000]]
    state["waiting"] = sum(attack << (number * ATTACK_BITS) for number, attack in enumerate(attacks))
    position["colors"] = position.pop("paint")
    return position | {"state": state}


def _save(head: Data) -> Data:
    """Only the first player had figures, over all rounds. A match's are counted again from its logs."""
    progress = _lowered(head.pop("progress"))
    players = [_game(_lowered(player)) for player in head["players"]]
    wins = list(progress["wins"][: len(players)])
    if len(players) == 1:
        players[0]["figures"] = (
            None if progress["assisted"] else progress["stats"]
        )  # Undo left them too high.
    else:
        states = list(enumerate(player["position"]["state"] for player in players))
        ahead = [n for n, state in states if state["won"]] or [n for n, state in states if not state["over"]]
        if len(ahead) == 1:  # It was saved between two rounds.
            wins[ahead[0]] += 1
    facts = {name: progress[name] for name in ("id", "assisted", "fixed_seed")}
    head["mode"] = RENAMED.get(head["mode"], head["mode"])
    return head | {"facts": facts | {"from_replay": progress["borrowed"]}, "players": players, "wins": wins}


def _record(record: Data) -> Data:
    wins, between_people = record.pop("wins", None), record.pop("between_people", False)
    record["mode"] = RENAMED.get(record["mode"], record["mode"])
    if record["mode"] == "sprint":
        record["options"] = record["options"] | {"lines": "40"}
    record["from_replay"] = record.pop("borrowed", False)
    if wins:
        first, second = wins
        record["players"] = [
            {"who": {"bot": 0 if record["by_bot"] else None}, "wins": first},
            {
                "who": {
                    "bot": None if between_people else OPPONENTS.get(record["options"].get("opponent"), 0)
                },
                "wins": second,
            },
        ]
        record["winner"] = 0 if record["won"] else 1 if second >= FIRST_ROUNDS else None
    return record


def _totals(totals: Data) -> Data:
    raise FangkuaiError("some games have moved to other tables, so these must be made again with the indexes")


def _lowered(data: Data) -> Data:
    return {key.lower(): value for key, value in data.items()}


_FROM_1: dict[str, Callable[[Data], Data]] = {
    "game": _game,
    "save": _save,
    "record": _record,
    "totals": _totals,
}
