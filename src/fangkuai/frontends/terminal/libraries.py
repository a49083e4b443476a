"""The libraries of the terminal, loaded without the parts that the game does not use."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from types import ModuleType

__all__ = ["blessed", "jinxed", "wcwidth"]


@contextmanager
def _deferred(*names: str) -> Iterator[None]:
    """Whoever imports these modules meanwhile gets stand-ins, which load them at their first use."""
    stand_ins = {name: ModuleType(name) for name in names if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for name, stand_in in stand_ins.items():
            del sys.modules[name]
            vars(stand_in)["__getattr__"] = partial(_attribute, name)


def _attribute(module: str, name: str) -> object:
    return getattr(import_module(module), name)


# With OpenSSL, which they bring along, these would take a fifth of the game's memory and start-up time.
with _deferred("asyncio", "secrets", "unittest", "unittest.mock"):
    import blessed
    import jinxed  # type: ignore[import-untyped]
    import wcwidth
