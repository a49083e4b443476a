"""Reading rule files: the built-in modes beside this file, and those that players write."""

import os
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import FangkuaiError
from ..schema import suggest

BUILT_IN = Path(__file__).parent
SHARED = "modern"
"""Rules that modes extend, and that are no mode themselves."""
MENUS = ("main", "classics", "custom")
LARGEST_FILE = 256 * 1024
LONGEST_CHAIN = 20
NOT_INHERITED = {"name", "title", "about", "origin", "menu", "order"}
MERGED = ("look", "kicks")
"""Tables whose entries add to the inherited ones. Any other key replaces what it inherits."""


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in BUILT_IN.glob("*.toml") if path.stem != SHARED))


def name_of(path: Path) -> str:
    """A player's file never takes over the name, and with it the records, of a built-in mode."""
    return f"my-{path.stem.lower()}" if path.stem.lower() in names() else path.stem.lower()


def rule_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.[tT][oO][mM][lL]"))


def menu_of(path: Path) -> str:
    """Where a rule file is listed, which is quicker to tell than its rules. A broken one is "custom"."""
    with suppress(FangkuaiError):
        if (menu := str(keys_of(path).get("menu")).lower()) in MENUS:
            return menu
    return "custom"


def parent_of(path: Path) -> Path | None:
    """The file that a rule file extends."""
    keys = keys_of(path)
    return _parent(path, keys["extends"]) if "extends" in keys else None


def gather(path: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The keys of a file, over those of the files that it extends."""
    chain = (*children, path)
    if children and os.path.realpath(path) in map(os.path.realpath, children):
        raise FangkuaiError(f"{chain[0]}: extends: goes in a circle: {' -> '.join(p.name for p in chain)}")
    if len(chain) > LONGEST_CHAIN:
        raise FangkuaiError(f"{chain[0]}: extends: goes through more than {LONGEST_CHAIN} files")
    data = dict(keys_of(path))
    if "extends" not in data:
        return data
    parent = gather(_parent(path, data.pop("extends")), chain)
    inherited = {key: value for key, value in parent.items() if key not in NOT_INHERITED}
    for key in MERGED:
        if isinstance(data.get(key), dict) and isinstance(inherited.get(key), dict):
            data[key] = inherited[key] | data[key]
    return inherited | data


def _parent(path: Path, name: object) -> Path:
    if not isinstance(name, str) or not name.isprintable() or len(name) > 250:
        raise FangkuaiError(f"{path}: extends: expected the name of a mode or a file, in quotes")
    if name.lower() in (*names(), SHARED):
        return BUILT_IN / f"{name.lower()}.toml"
    beside = path.parent / (name if name.lower().endswith(".toml") else f"{name}.toml")
    if os.path.isfile(beside):
        return beside
    for other in rule_files(path.parent):
        if other.name.lower() == beside.name.lower() and os.path.isfile(other):
            return other
    raise FangkuaiError(
        f"{path}: extends: no mode or file is called {name!r}; {suggest(name.lower(), names())}"
    )


def keys_of(path: Path) -> dict[str, Any]:
    return _parse_built_in(path) if path.parent == BUILT_IN else _parse(path)


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise FangkuaiError(f"a rule file has at most {LARGEST_FILE // 1024} KB")
        return {key.lower(): value for key, value in tomllib.loads(content.decode("utf-8-sig")).items()}
    except OSError as error:
        raise FangkuaiError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise FangkuaiError(
            f"{path}: this is not UTF-8 text; save it again with the encoding UTF-8"
        ) from None
    except (ValueError, RecursionError) as error:
        raise FangkuaiError(f"{path}: {error}") from None


_parse_built_in = cache(_parse)
