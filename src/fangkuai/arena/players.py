"""What a PLAYER on the command line stands for. Two kinds run code, so nothing else may name one."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..bot.levels import NAMES
from ..errors import FangkuaiError
from ..modes import Rules
from ..schema import invalid
from . import tbp
from .outside import OutsideAdvisor
from .program import Program
from .python_advisor import PythonAdvisor
from .tbp_advisor import TbpAdvisor

OURS = ("best", *NAMES)
"""By level."""
LONGEST_LABEL = 16


def level_of(player: str) -> int | None:
    """None for someone else's bot."""
    return OURS.index(player.lower()) if player.lower() in OURS else None


def label_of(player: str) -> str:
    """Short, and with no path in it, since it goes into replays and rooms."""
    if level_of(player) is not None:
        return player.lower()
    words = _command_of(player) if _is_tbp(player) else [player.rpartition(":")[2]]
    is_launcher = len(words) > 1 and Path(words[0]).stem.startswith(("python", "node", "java", "sh", "bash"))
    name = Path(next((word for word in words[is_launcher:] if not word.startswith("-")), words[0])).stem
    return "".join(filter(str.isprintable, name))[:LONGEST_LABEL] or "bot"


@contextmanager
def running(player: str, rules: Rules, shows_errors: bool = True) -> Iterator[OutsideAdvisor]:
    """Someone else's bot, started and ready. Raises `FangkuaiError` if it cannot be."""
    path, _colon, name = player.rpartition(":")
    if _is_tbp(player):
        if not tbp.can_play(rules):
            raise FangkuaiError(f"{tbp.NEEDS}, and {rules.name} has not")
        command = _command_of(player)
    elif not path.lower().endswith(".py"):
        raise invalid("a player", f"one of {', '.join(OURS)}, FILE.py:NAME or tbp:COMMAND", player)
    elif not os.path.isfile(path):
        raise FangkuaiError(f"{path}: there is no such file")
    else:
        command = [sys.executable, "-P", "-m", f"{__package__}.python_child", path, name]
    with closing(Program(command, shows_errors)) as program:
        try:
            advisor = TbpAdvisor(program, rules) if _is_tbp(player) else PythonAdvisor(program)
        except FangkuaiError as error:
            raise FangkuaiError(f"{player} did not start: {error}") from None
        program.find_family()
        yield advisor


def _is_tbp(player: str) -> bool:
    return player.lower().startswith("tbp:")


def _command_of(player: str) -> list[str]:
    try:
        words = shlex.split(player[4:].replace("\\", "\\\\") if sys.platform == "win32" else player[4:])
    except ValueError as error:
        raise FangkuaiError(f"{player}: {error}") from None
    if not words:
        raise FangkuaiError("tbp: must be followed by the command that starts the bot")
    return [os.path.expanduser(words[0]), *words[1:]]  # noqa: PTH111 - Path would drop a leading "./".
