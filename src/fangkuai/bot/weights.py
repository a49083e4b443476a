"""Weights for `features.rate`: the published players', our own, and those in a file."""

import json
import os
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated

from ..errors import FangkuaiError
from ..schema import Between, decode, require, suggest
from .features import NAMES

FOLDER = Path(__file__).with_name("players")
BEST = "fangkuai"
BUILT_IN = (BEST, "dellacherie", "bcts", "dt10", "dt20")
HEAVIEST = 10**9
LARGEST_FILE = 64 * 1024


@dataclass(frozen=True)
class WeightsFile:
    weights: dict[str, Annotated[int, Between(-HEAVIEST, HEAVIEST)]]
    """By feature. They are whole numbers, so that rounding never decides between two landings."""
    origin: str = ""


def load(name_or_path: str | PathLike[str] = BEST) -> tuple[int, ...]:
    """A weight for each of `features.NAMES`. A feature that the file leaves out weighs nothing."""
    require("weights", name_or_path, str | PathLike, "a name or a path")
    path, name = Path(name_or_path), str(name_or_path).lower()
    if isinstance(name_or_path, str) and name in BUILT_IN:
        path = FOLDER / f"{name}.json"
    elif not path.suffix and len(path.parts) <= 1 and not os.path.isfile(path):
        raise FangkuaiError(f"no weights are called {str(name_or_path)!r}; {suggest(name, BUILT_IN)}")
    try:
        with path.open("rb") as file:
            return _parse(file.read(LARGEST_FILE + 1))
    except OSError as error:
        raise FangkuaiError(f"{path}: {error.strerror}") from None
    except FangkuaiError as error:
        raise FangkuaiError(f"{path}: {error}") from None


def dumps(weights: tuple[int, ...], origin: str) -> str:
    """The text of a file that `load` reads."""
    return json.dumps({"origin": origin, "weights": dict(zip(NAMES, weights, strict=True))}, indent=2) + "\n"


def _parse(content: bytes) -> tuple[int, ...]:
    if len(content) > LARGEST_FILE:
        raise FangkuaiError(f"a weights file has at most {LARGEST_FILE // 1024} KB")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise FangkuaiError(f"this is not JSON: {error}") from None
    named = {name.lower(): weight for name, weight in decode(WeightsFile, data).weights.items()}
    for name in named:
        if name not in NAMES:
            raise FangkuaiError(f"weights: no feature is called {name[:40]!r}; {suggest(name, NAMES)}")
    if not any(named.values()):
        raise FangkuaiError("weights: expected at least one that is not 0")
    return tuple(named.get(name, 0) for name in NAMES)
