"""Letters three rows high, for the logo, results and the countdown."""

from collections.abc import Sequence

from .canvas import Canvas

_ALPHABET = "0123456789:.,FANGKUIO "
_ART = (
    "█▀█|▄█ |▀▀█|▀▀█|█ █|█▀▀|█▀▀|▀▀█|█▀█|█▀█|▄| | |█▀▀|▄▀▄|█▄ █|▄▀▀▀|█ ▄▀|█ █|█|▄▀▀▄| ",
    "█ █| █ |█▀▀| ▀█|▀▀█|▀▀█|█▀█|  █|█▀█|▀▀█|▄| | |█▀ |█▀█|█ ▀█|█ ▀█|█▀▄ |█ █|█|█  █| ",
    "▀▀▀|▀▀▀|▀▀▀|▀▀▀|  ▀|▀▀▀|▀▀▀|  ▀|▀▀▀|▀▀▀| |▀|█|▀  |▀ ▀|▀  ▀| ▀▀▀|▀  ▀|▀▀▀|▀| ▀▀ | ",
)
_GLYPHS = dict(zip(_ALPHABET, zip(*(row.split("|") for row in _ART), strict=True), strict=True))


def large(text: str, colors: Sequence[str], ground: str, room: int) -> Canvas | None:
    """None if a letter is lacking or they do not fit. The letters take the colours in turn."""
    if not text or not _GLYPHS.keys() >= set(text.upper()):
        return None
    glyphs = [_GLYPHS[letter] for letter in text.upper()]
    canvas, x = Canvas(sum(len(glyph[0]) + 1 for glyph in glyphs) - 1, 3, ground), 0
    for number, glyph in enumerate(glyphs):
        for y, line in enumerate(glyph):
            canvas.write(x, y, line, (colors[number % len(colors)], ground, 0))
        x += len(glyph[0]) + 1
    return canvas if canvas.width <= room else None
