"""One TOML file a mode, and their loader."""

from .rules import Rules

__all__ = ["DEFAULT", "Rules"]

DEFAULT = "marathon"
