"""Compiling the site's Python. Only Pyodide can make its own bytecode, so `precompile.mjs` runs this."""

import py_compile
import sys
from importlib import import_module
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def precompile(folder: str) -> None:
    """Replace each module that the game loads with its bytecode, in the zip files of a folder."""
    with ZipFile(Path(folder, "game.zip")) as game:
        for name in game.namelist():
            if name.endswith(".py"):
                import_module(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
    loaded = {name.replace(".", "/") + end for name in sys.modules for end in (".py", "/__init__.py")}
    for path in Path(folder).glob("*.zip"):
        with ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        with ZipFile(path, "w") as archive:
            for name, content in files.items():
                entry = (f"{name}c", _bytecode(name, content)) if name in loaded else (name, content)
                archive.writestr(ZipInfo(entry[0]), entry[1], ZIP_DEFLATED)


def _bytecode(name: str, source: bytes) -> bytes:
    scratch, unchecked = Path("module.py"), py_compile.PycInvalidationMode.UNCHECKED_HASH
    scratch.write_bytes(source)
    level = 0 if name.startswith(("pyodide/", "_pyodide/")) else 2  # At 2, docstrings go.
    py_compile.compile(str(scratch), "module.pyc", name, True, level, unchecked)
    return Path("module.pyc").read_bytes()
