"""All that passes between the app and a renderer."""

from typing import NamedTuple

from ..engine.events import Event
from .skins import Strip
from .themes import Theme
from .view import View, Volley

FRAME = 16_667
"""Microseconds."""


class Theming(NamedTuple):
    """How the player wants any view to look."""

    theme: Theme
    skin: str
    strip: tuple[Strip, int | None] | None
    """The player's own tiles, if they are chosen and sound."""
    grid: bool
    effects: float
    """From 0 to 1. It is 0 with reduced motion."""
    reduced_motion: bool
    touch: bool
    button_size: float
    """1 is the usual size."""
    mirrored: bool


class Frame(NamedTuple):
    view: View
    theming: Theming
    now: int
    events: tuple[tuple[int, Event | Volley], ...]
    """Since the last frame, each with the key of its field."""
    sounds: frozenset[str]
    """Names in `assets/sounds`."""
    volumes: tuple[float, float]
    """Of the effects and the music, from 0 to 1. At 0 the music should pause."""
    buzzes: bool


class Extent(NamedTuple):
    """What a renderer measures of the part of a page that scrolls, in its own pixels or rows."""

    window: float
    overflow: int
    """How far it can scroll."""
    step: float
    """How far one key scrolls it."""
    focus: tuple[float, float] | None
    """The top and the bottom of the item that has the focus, with a margin, if that scrolls too."""
