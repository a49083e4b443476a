"""Text that the app translates."""

from typing import NamedTuple


class Phrase(NamedTuple):
    """An English template, which is also the key of its translations, and what fills it."""

    template: str
    values: dict[str, str | int]

    def __str__(self) -> str:
        return self.template.format_map(self.values)
