"""Any number of games on one clock: who plays, attacks, going out, rounds and the result."""

from .match import Match

__all__ = ["Match"]
