"""Text that the app translates."""

from typing import NamedTuple

Values = dict[str, str | int]


class Phrase(NamedTuple):
    """An English template, which is also the key of its translations, and what fills it."""

    template: str
    values: Values
    plural: str = ""
    """The template for a `count` other than one, where the words depend on it."""


def counted(singular: str, plural: str, values: Values) -> Phrase:
    return Phrase(singular, values, plural)
