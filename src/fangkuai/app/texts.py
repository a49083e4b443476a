"""Translation, and the way that numbers are written.

English stands in the code. Each other language is one file that maps those texts to its own.
"""

import json
import time
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent.parent / "assets"
OWN_NAME = "English"
"""In each language's file, this text gives the name of that language."""

_in_use: dict[str, str] = {}


@cache
def languages() -> tuple[str, ...]:
    return ("en", *sorted(path.stem for path in (ASSETS / "languages").glob("*.json")))


@cache
def catalog(language: str) -> dict[str, str]:
    return {} if language == "en" else json.loads((ASSETS / "languages" / f"{language}.json").read_bytes())


def use(locale: str) -> None:
    """Speak the language of a locale such as "zh_CN", or else English."""
    language = locale[:2].lower()
    _in_use.clear()
    _in_use.update(catalog(language if language in languages() else "en"))


def _(text: str, /, **values: object) -> str:
    translated = _in_use.get(text, text)
    return translated.format(**values) if values else translated


def later(text: str) -> str:
    """Mark a text that is translated where it is shown."""
    return text


def printable(text: str) -> str:
    """Text from outside, without anything that could steer a terminal or break a line."""
    return "".join(character if character.isprintable() else " " for character in text)


def clock(microseconds: int, decimals: int = 0) -> str:
    """Such as 2:41, 0:58.41 or 1:02:03. It never rounds up."""
    seconds, fraction = divmod(microseconds, 1_000_000)
    minutes, seconds = divmod(seconds, 60)
    whole = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
    return f"{whole}.{fraction:06}"[: len(whole) + 1 + decimals] if decimals else whole


def gap(microseconds: int) -> str:
    return _("{seconds} s", seconds=f"{microseconds / 1e6:+.2f}".replace("-", "−"))


def rate(count: int, microseconds: int) -> str:
    return f"{count * 1e6 / microseconds if microseconds else 0:.2f}"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{int(share * 100)}%"


def date(milliseconds: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(milliseconds // 1000))
