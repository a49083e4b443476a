"""Telling whether two sets of rules are the same game, whatever they are called."""

import json
from contextlib import suppress
from dataclasses import fields
from functools import lru_cache
from typing import Any
from zlib import crc32

from ..engine.physics import Physics
from ..errors import FangkuaiError
from ..schema import encode
from . import files
from .rules import MatchFormat, Rules

REFINEMENTS = {"cut_on_turns": True, "initial_moves": True, "sink_ms": 1, "clear_saves": True}
"""What built-in modes gained after the first release. Results with them and without still compare."""
_PLAYED_BY = [*(item.name for part in (Physics, MatchFormat) for item in fields(part)), "rank_by"]
_PLAIN = Rules()


@lru_cache(maxsize=32)
def namesake(rules: Rules) -> Rules | None:
    """The built-in mode of the same name, with the options that come nearest, if there is one."""
    if rules.name.lower() not in files.names():
        return None
    mode = Rules.load(rules.name)
    for option, choice in rules.replace(options=mode.options).chosen.items() if rules != mode else ():
        with suppress(FangkuaiError):
            mode = mode.choose(**{option: choice})
    return mode


def changed_keys(rules: Rules, mode: Rules) -> list[str]:
    """Where rules play otherwise than a mode, but for refinements that they are too old to have."""
    different = (key for key in _PLAYED_BY if getattr(rules, key) != getattr(mode, key))
    return [key for key in different if key not in REFINEMENTS or getattr(rules, key)]


def fingerprint(rules: Rules, level: int) -> str:
    """It changes with any edit that changes the game, and not with a colour or a later version's new key."""
    keys = [key for key in _PLAYED_BY if getattr(rules, key) not in _usual(key)]
    played: dict[str, Any] = {key: encode(getattr(rules, key)) for key in keys} | {"level": level}
    for shape in played.get("shapes", {}).values():
        del shape["color"]
    return f"{crc32(json.dumps(played, sort_keys=True).encode()):08x}"


def _usual(key: str) -> tuple[object, object]:
    return getattr(_PLAIN, key), REFINEMENTS.get(key, getattr(_PLAIN, key))
