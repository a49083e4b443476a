"""The game in a terminal, with blessed."""

from .loop import run

__all__ = ["run"]
