"""Pictures of the app with no window: a replay as an animated GIF."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import pygame
from PIL import Image

from ...app.app import App
from ...app.screen import Open
from ...app.screens.viewer import Viewer
from ...disk import whole_file
from ...match.recording import Recording
from ...storage.store import MemoryStore
from ..stage import Stage
from . import painter
from .window import Desktop

FRAME_MS = 50
MOST_FRAMES = 1_200
"""A replay of over a minute is sped up to fit."""
HELD_AT_THE_END_MS = 2_000


class Camera:
    def __init__(self, app: App, size: tuple[int, int], density: float = 1) -> None:
        self.stage = Stage(app)
        self.stage.scene.resize(*size, density)
        self._surface = pygame.Surface(size, depth=32)

    def paint(self) -> None:
        painter.paint(self._surface, self.stage.frame())

    def shoot(self) -> Image.Image:
        self.paint()
        return Image.frombytes("RGB", self._surface.size, pygame.image.tobytes(self._surface, "RGB"))


def save_gif(frames: Iterator[Image.Image], colors_from: Image.Image, path: Path) -> None:
    """One palette for all frames keeps the ground from flickering, and the file small."""
    opening = list(islice(frames, 120))  # They show the colours of the effects.
    samples = [colors_from, *opening[::5]]
    sheet = Image.new("RGB", (colors_from.width, colors_from.height * len(samples)))
    for number, sample in enumerate(samples):
        sheet.paste(sample, (0, number * colors_from.height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    reduced = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in chain(opening, frames))
    with whole_file(path) as file:
        next(reduced).save(file, "GIF", save_all=True, append_images=reduced, duration=FRAME_MS, loop=0)


def film(recording: Recording, path: Path) -> None:
    size = (480 * min(2, len(recording.participants)), 480)
    app = App(Desktop(MemoryStore()))
    viewer = Viewer(app.context, recording, bare=True)
    app.follow(Open(viewer))
    while app.busy:
        app.think()
    camera = Camera(app, size)
    viewer.seek(viewer.rerun.duration // 2)
    sample = camera.shoot()
    viewer.seek(0)
    viewer.speed = max(1, viewer.rerun.duration / (MOST_FRAMES * FRAME_MS * 1000))

    def frames() -> Iterator[Image.Image]:
        number = 0
        while viewer.playing and number < 2 * MOST_FRAMES:
            app.update(number * FRAME_MS * 1000)
            number += 1
            yield camera.shoot()
        yield from [camera.shoot()] * (HELD_AT_THE_END_MS // FRAME_MS)

    save_gif(frames(), sample, path)
