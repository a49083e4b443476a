"""Compiles the engine's own functions, unchanged, together with the lab's loops around them."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.extending import register_jitable

from ..bot import features
from ..engine.kernel import field, garbage, moves, randomizer, reach, scoring
from . import setting
from .layout import Layout
from .views import numba_type

PACKAGE = Path(__file__).parent.parent
SOURCES = ("engine/kernel/*.py", "bot/features.py", "lab/*.py")
_one_at_a_time = Lock()


def compiled(
    function: Callable[..., Any], layout: Layout, brief: bool = False, frees_gil: bool = False
) -> Callable[..., Any]:
    """A function as machine code, for the types in its annotations. It may call the others in its module.

    Pass the array that `layout` packs for each dataclass, and an array for each tuple. Nothing is checked.
    A `brief` function makes no list or array and keeps the GIL, unless it `frees_gil`. That makes a call
    to it much cheaper.
    """
    with _one_at_a_time:
        return _compile(function, layout, brief, frees_gil or not brief)


@cache
def _compile(function: FunctionType, layout: Layout, brief: bool, frees_gil: bool) -> Callable[..., Any]:
    home = sys.modules[function.__module__]
    for module in (field, garbage, moves, randomizer, reach, scoring, features, setting, home):
        _admit(module)
    # Numba names a cache file after the function, and does not notice a change in those that it calls.
    twin = FunctionType(function.__code__, function.__globals__)
    twin.__qualname__ = f"{function.__name__}_{layout}_{brief}_{frees_gil}_{digest()}"
    dispatcher = numba.njit(nogil=frees_gil, _nrt=not brief, error_model="numpy", no_cfunc_wrapper=True)(twin)
    with suppress(RuntimeError):  # Neither the package's folder nor the user's cache can be written.
        dispatcher.enable_caching()
    parameters = inspect.signature(function).parameters.values()
    entry: Callable[..., Any] = dispatcher.compile(
        tuple(numba_type(layout, p.annotation) for p in parameters)
    )
    return entry


@cache
def _admit(module: ModuleType) -> None:
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            register_jitable(error_model="numpy", forceinline=True)(function)


@cache
def digest() -> str:
    """A fingerprint of all the source that is compiled."""
    paths = [path for pattern in SOURCES for path in sorted(PACKAGE.glob(pattern))]
    return hashlib.sha256("".join(path.read_text("utf-8") for path in paths).encode()).hexdigest()[:16]
