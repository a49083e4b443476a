"""The site's Python in two zip files: the game, and as much of the standard library as a page can use."""

import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from ...disk import write_whole
from . import runtime

PACKAGE = Path(__file__).parents[2]
GAME = (
    "*.py",
    "storage/*.py",
    *(f"{layer}/**/*.py" for layer in ("engine", "modes", "formats", "match", "bot", "coach", "net", "app")),
    "render/__init__.py",
    "render/pixels/*.py",
    *(f"frontends/{name}.py" for name in ("__init__", "pointers", "stage", "web/__init__", "web/inside/*")),
    "modes/*.toml",
    "bot/**/*.json",
    "assets/**/*.json",
    "assets/languages/*.mo",
)
UNUSED = """
    __phello__ _compat_pickle _markupbase _pydatetime _pydecimal _pyio _pyrepl argparse bdb cProfile cmd
    colorsys compileall configparser csv ctypes dbm doctest email filecmp fileinput fractions ftplib getopt
    getpass graphlib gzip html http imaplib mailbox mimetypes modulefinder multiprocessing netrc nturl2path
    optparse pdb pickle pickletools plistlib poplib profile pstats pty pyclbr pydoc quopri sched shelve
    smtplib socketserver sqlite3 statistics stringprep symtable tabnanny tarfile timeit trace unittest uuid
    wave webbrowser wsgiref xml xmlrpc zipapp zoneinfo
    _ast_unparse _strptime antigravity calendar decimal hmac pprint rlcompleter secrets this tracemalloc tty
    concurrent/futures/process logging/config logging/handlers urllib/request urllib/robotparser
""".split()  # noqa: SIM905 - A list would take a line for each.
ENCODINGS = ("__init__", "aliases", "ascii", "cp437", "latin_1", "utf_8", "utf_8_sig")
COMPILE_SECONDS = 300


def python_archives(pyodide: Path) -> dict[str, bytes]:
    """Compiled if Node.js is installed, which makes the page start sooner."""
    with ZipFile(pyodide / "python_stdlib.zip") as whole:
        library = {name: whole.read(name) for name in whole.namelist() if _is_used(name)}
    paths = sorted(path for pattern in GAME for path in PACKAGE.glob(pattern) if path.stem != "__main__")
    game = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    sources = {"stdlib.zip": _zipped(library), "game.zip": _zipped(game)}

    cache, mark = pyodide / "compiled.zip", digest(sources)
    with suppress(OSError, BadZipFile, KeyError), ZipFile(cache) as kept:
        return {name: kept.read(f"{mark}/{name}") for name in sources}
    if (compiled := _compiled(sources, pyodide)) is None:
        print("The page will start slowly: compiling it needs Node.js 20 or later.", file=sys.stderr)
        return sources
    with suppress(OSError):
        write_whole(cache, _zipped({f"{mark}/{name}": content for name, content in compiled.items()}))
    return compiled


def digest(files: Mapping[str, bytes]) -> str:
    """A short name that changes with any of the files."""
    listing = sorted((name, sha256(content).hexdigest()) for name, content in files.items())
    return sha256(repr(listing).encode()).hexdigest()[:12]


def _is_used(name: str) -> bool:
    top, _, rest = name.removesuffix(".py").partition("/")
    is_unused = top in UNUSED or f"{top}/{rest}" in UNUSED or (top == "encodings" and rest not in ENCODINGS)
    return name.endswith(".py") and not is_unused


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # With no date, a build is repeatable.
    return buffer.getvalue()


def _compiled(sources: Mapping[str, bytes], pyodide: Path) -> dict[str, bytes] | None:
    if node := shutil.which("node"):
        with suppress(OSError, subprocess.SubprocessError), TemporaryDirectory() as scratch:
            for name, content in sources.items():
                Path(scratch, name).write_bytes(content)
            command = [
                node,
                str(Path(__file__).with_name("precompile.mjs")),
                str(pyodide),
                scratch,
                runtime.ABI,
            ]
            subprocess.run(command, check=True, capture_output=True, timeout=COMPILE_SECONDS)
            return {name: Path(scratch, name).read_bytes() for name in sources}
    return None
