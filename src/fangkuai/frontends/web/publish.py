"""Writing the site to a folder, for any static host."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ...disk import write_whole
from ...errors import FangkuaiError
from . import site

LISTING = ".fangkuai-site.json"
"""The hash of each file that was written to a folder, by which a later build knows it for its own."""


def write_site(out: Path, server: str = "") -> None:
    """Replace an earlier build in a folder, and leave all its other files alone."""
    files = site.build(server)
    try:
        ours = _earlier_build(out)
        for name, content in files.items():
            if (path := out / name).exists() and path not in ours and path.read_bytes() != content:
                raise FangkuaiError(
                    f"{path} is in the way, and is not the game's; move it, or choose another folder"
                )
        for name, content in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(out / name, content)
        for path in ours - {out / name for name in files}:
            path.unlink()
            with suppress(OSError):  # It goes only once it is empty.
                path.parent.rmdir()
        write_whole(
            out / LISTING, json.dumps({name: _hash(content) for name, content in files.items()}).encode()
        )
    except OSError as error:
        raise FangkuaiError(f"cannot write the site: {error.filename or out}: {error.strerror}") from None
    print(f"Wrote the site to {out}. Any static host can serve it, from any path.")


def _earlier_build(out: Path) -> set[Path]:
    """The files that the last build wrote, as far as nobody has changed them since."""
    try:
        listed = dict(json.loads((out / LISTING).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return set()
    found = {path.relative_to(out).as_posix(): path for path in (*out.glob("*"), *out.glob("*/*"))}
    return {
        path
        for name, path in found.items()
        if name in listed and path.is_file() and _hash(path.read_bytes()) == listed[name]
    }


def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()
