"""Sound and music. With no audio device there is silence."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pygame

from ...app.frame import Frame
from ...app.texts import ASSETS

SOUNDS = ASSETS / "sounds"


class Speaker:
    """Opens the device when there is something to play."""

    def __init__(self) -> None:
        self._music = 0.0
        self._has_device = True

    def follow(self, frame: Frame) -> None:
        effects, music = frame.volumes
        names = frame.sounds if effects else ()
        if not (pygame.mixer.get_init() or ((names or music) and self._open())):
            return
        for name in names:
            sound = _load(name)
            sound.set_volume(effects)
            sound.play()
        if music != self._music:
            self._music = music
            pygame.mixer.music.set_volume(music)
            (pygame.mixer.music.unpause if music else pygame.mixer.music.pause)()

    def rest(self) -> None:
        """An open device wakes a core 86 times a second, even to play silence. The tune will start anew."""
        if pygame.mixer.get_init() and not self._music:
            _load.cache_clear()
            pygame.mixer.quit()

    def _open(self) -> bool:
        if self._has_device:
            try:
                with _hushed():
                    pygame.mixer.init(44_100, buffer=512)
            except pygame.error:
                self._has_device = False
            else:
                pygame.mixer.set_num_channels(16)
                pygame.mixer.music.load(SOUNDS / "music.ogg")
                pygame.mixer.music.set_volume(0)
                pygame.mixer.music.play(loops=-1)
                pygame.mixer.music.pause()
        return self._has_device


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
