"""Changes that the database would not take before the program ended wait in files beside it."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...disk import write_whole
from ...errors import FangkuaiError
from ...formats import documents
from ..store import Guard
from .file import Transaction


@dataclass(frozen=True)
class Unsaved:
    batches: tuple[tuple[dict[str, str | None], tuple[str, str] | None], ...]


def leave(database: Path, batches: list[Transaction]) -> None:
    path = database.with_name(f"{database.stem}-unsaved-{time.time_ns()}.json")
    write_whole(path, documents.dumps("unsaved", {"batches": batches}).encode())


def find(database: Path) -> dict[Path, list[Transaction]]:
    """The oldest first."""
    found = {}
    for path in sorted(database.parent.glob(f"{database.stem}-unsaved-*.json")):
        with suppress(FangkuaiError):  # A newer one waits for its version.
            batches = documents.loads("unsaved", Unsaved, documents.read_file(path)).batches
            found[path] = [
                Transaction(changes, Guard(*guard) if guard else None) for changes, guard in batches
            ]
    return found
