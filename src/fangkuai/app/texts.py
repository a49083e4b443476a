"""Translation, and the way that numbers are written.

English stands in the code. Each other language is a gettext catalogue in `assets/languages`.
"""

import time
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any

ASSETS = Path(__file__).parent.parent / "assets"
OWN_NAME = "English"
"""In each catalogue, this text gives the name of its language."""

_in_use = NullTranslations()


@cache
def languages() -> tuple[str, ...]:
    return ("en", *sorted(path.stem for path in (ASSETS / "languages").glob("*.mo")))


@cache
def translations(language: str) -> NullTranslations:
    if language == "en":
        return NullTranslations()
    with (ASSETS / "languages" / f"{language}.mo").open("rb") as file:
        return GNUTranslations(file)


def use(locale: str) -> None:
    """Speak the language of a locale such as "zh_CN", or else English."""
    global _in_use
    language = locale[:2].lower()
    _in_use = translations(language if language in languages() else "en")


def _(text: str, /, **values: object) -> str:
    translated = text and _in_use.gettext(text)  # The empty text would give the catalogue's header.
    return translated.format(**values) if values else translated


def plural(one: str, many: str, /, **values: Any) -> str:
    """The form that the language has for the value `count`."""
    return _in_use.ngettext(one, many, values["count"]).format(**values)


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
    seconds = f"{microseconds / 1e6:+.2f}".replace("-", "−")
    return _("{seconds} s", seconds=seconds)


def tenths(microseconds: int, signed: bool = False) -> str:
    return format(round(microseconds / 1e6, 1) + 0.0, "+.1f" if signed else ".1f").replace("-", "−")


def rate(count: int, microseconds: int) -> str:
    return f"{count * 1e6 / microseconds if microseconds else 0:.2f}"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{int(share * 100 + 1e-6)}%"


def date(milliseconds: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(milliseconds // 1000))
