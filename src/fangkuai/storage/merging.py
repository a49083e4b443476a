"""Adding the rule files and skins of an export to those that are here, with none replaced."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import PurePosixPath

from ..errors import FangkuaiError
from ..modes import files as mode_files
from .own_files import OwnFiles, for_windows

_EXTENDS = re.compile(r"""(?im)^(\ufeff?[ \t]*["']?extends["']?[ \t]*=[ \t]*)(["'])(.+?)(?:\.toml)?\2""")
LONGEST_STEM = 60
"""Of a name that gets a number. In bytes it may be four times as long."""


def merge_files(files: OwnFiles, incoming: dict[str, bytes]) -> tuple[int, dict[str, str]]:
    """Returns how many were added, and the new name of each that could not keep its own."""
    parents = {name: _parent(content, incoming) for name, content in incoming.items()}
    placed: dict[str, str] = {}
    added = 0
    for name in sorted(incoming, key=lambda name: _depth(name, parents)):
        content, parent = incoming[name], parents[name]
        if parent and placed.get(parent, parent) != parent:
            content = _extending(content, PurePosixPath(placed[parent]).name)
        placed[name], is_new = _place(files, for_windows(name) if os.name == "nt" else name, content)
        if is_new:
            files.put(placed[name], content)
            added += 1
    return added, {name: new for name, new in placed.items() if new != name}


def _place(files: OwnFiles, name: str, content: bytes) -> tuple[str, bool]:
    """The first of a file's possible names that is free or has this content, and whether it is free."""
    path, numbers = PurePosixPath(name), count(2)
    while rival := files.rival(name):
        with suppress(FangkuaiError):
            if files.read(rival) == content:
                return rival, False
        name = str(path.with_stem(f"{path.stem[:LONGEST_STEM]}-{next(numbers)}"))
    return name, True


def _parent(content: bytes, incoming: dict[str, bytes]) -> str | None:
    """The file of the export that a rule file extends."""
    found = _EXTENDS.search(content[: mode_files.LARGEST_FILE].decode(errors="replace"))
    if found is None or (
        found[3].lower() in (*mode_files.names(), mode_files.SHARED) and ".toml" not in found[0].lower()
    ):
        return None
    return next((name for name in incoming if name.lower() == f"modes/{found[3]}.toml".lower()), None)


def _depth(name: str, parents: dict[str, str | None]) -> int:
    depth, parent = 0, parents[name]
    while parent and depth < mode_files.LONGEST_CHAIN:
        depth, parent = depth + 1, parents[parent]
    return depth


def _extending(content: bytes, parent: str) -> bytes:
    """The same rule file, but for the name of its parent."""
    text = content.decode(errors="surrogateescape")
    changed = _EXTENDS.sub(lambda found: f"{found[1]}{found[2]}{parent}{found[2]}", text, count=1)
    return changed.encode(errors="surrogateescape")
