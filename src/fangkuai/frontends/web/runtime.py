"""Pyodide, at one version: fetched once, checked against its hashes, and cached."""

import os
import shutil
import subprocess
import sys
import tarfile
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import platformdirs

from ...disk import write_whole
from ...errors import FangkuaiError

VERSION, ABI = "314.0.8", "2026_0"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
NPM_SECONDS, SILENT_SECONDS = 600, 30


def cache_folder() -> Path:
    home = os.environ.get("FANGKUAI_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("fangkuai", appauthor=False)


def fetch() -> Path:
    """The folder that holds the runtime, whole and sound."""
    folder = cache_folder().absolute() / f"pyodide-{VERSION}"
    try:
        if not all(
            (folder / name).is_file() and _is_sound(name, (folder / name).read_bytes()) for name in HASHES
        ):
            _download(folder)
    except (OSError, HTTPException, tarfile.TarError, subprocess.TimeoutExpired, FangkuaiError) as error:
        raise FangkuaiError(
            f"cannot get Pyodide {VERSION}, which runs the game in a browser: {error}. Check the connection "
            f"and try again, or put {', '.join(HASHES)} from {CDN} into {folder}"
        ) from None
    return folder


def _download(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Fetching Pyodide {VERSION}, once (7 MB)...", file=sys.stderr)
    npm = shutil.which("npm")
    for name, content in (_from_npm(npm) if npm else _from_cdn()).items():
        if not _is_sound(name, content):
            raise FangkuaiError(f"{name} came with the wrong checksum")
        write_whole(folder / name, content)


def _is_sound(name: str, content: bytes) -> bool:
    return sha256(content).hexdigest() == HASHES[name]


def _from_npm(npm: str) -> dict[str, bytes]:
    with TemporaryDirectory() as scratch:
        command = [npm, "pack", f"pyodide@{VERSION}", "--loglevel=error"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, timeout=NPM_SECONDS)
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise FangkuaiError(f"npm pack failed ({reason})")
        with tarfile.open(Path(scratch, f"pyodide-{VERSION}.tgz")) as archive:
            found = {entry.name: file.read() for entry in archive if (file := archive.extractfile(entry))}
    return {name: found.get(f"package/{name}", b"") for name in HASHES}


def _from_cdn() -> dict[str, bytes]:
    files = {}
    for name in HASHES:
        with urlopen(CDN + name, timeout=SILENT_SECONDS) as response:
            files[name] = response.read()
    return files
