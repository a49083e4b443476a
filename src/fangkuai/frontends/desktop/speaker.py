"""Sound and music. With no audio device there is silence."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pygame

from ...app.app import App
from ...app.texts import ASSETS

SOUNDS = ASSETS / "sounds"


class Speaker:
    def __init__(self) -> None:
        self._music = 0.0
        try:
            with _hushed():
                pygame.mixer.init(44_100, buffer=512)
            pygame.mixer.set_num_channels(16)
            pygame.mixer.music.load(SOUNDS / "music.ogg")
        except pygame.error:
            pygame.mixer.quit()
        else:
            pygame.mixer.music.set_volume(0)
            pygame.mixer.music.play(loops=-1)
            pygame.mixer.music.pause()

    def follow(self, app: App) -> None:
        names = set(app.sounds)
        app.sounds.clear()
        if not pygame.mixer.get_init():
            return
        effects, music = app.volumes
        for name in names if effects else ():
            sound = _load(name)
            sound.set_volume(effects)
            sound.play()
        if music != self._music:
            self._music = music
            pygame.mixer.music.set_volume(music)
            (pygame.mixer.music.unpause if music else pygame.mixer.music.pause)()


@contextmanager
def _hushed() -> Iterator[None]:
    """With no sound card, ALSA prints a page of errors of its own."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


@cache
def _load(name: str) -> pygame.Sound:
    return pygame.Sound(SOUNDS / f"{name}.ogg")
