"""Draw the game's icons: a purple T of glossy tiles on navy.

Usage: python tools/icon.py
"""

from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

ICONS = Path(__file__).resolve().parents[1] / "src/fangkuai/assets/icons"
CANVAS = 2048  # Drawn large and scaled down, for smooth edges.
# The share of the icon's width that the T takes. A launcher may crop a maskable icon to a circle of 80%.
SPANS = {64: 0.88, 192: 0.74, 512: 0.66}
CELLS = ((1, 0), (0, 1), (1, 1), (2, 1))


def gradient(size: int, top: str, bottom: str) -> Image.Image:
    return ImageOps.colorize(Image.linear_gradient("L").resize((size, size)), top, bottom).convert("RGBA")


def rounded(size: int, inset: float, radius: float) -> Image.Image:
    """The mask of a rounded square. `inset` and `radius` are shares of `size`."""
    mask = Image.new("L", (size, size))
    near, far = size * inset, size * (1 - inset)
    ImageDraw.Draw(mask).rounded_rectangle((near, near, far, far), size * radius, fill=255)
    return mask


def tile(size: int) -> Image.Image:
    image = gradient(size, "#D2A8FF", "#8A4FD0")
    image.paste(gradient(size, "#C591FC", "#A868EE"), mask=rounded(size, 0.15, 0.09))
    outline = rounded(size, 0.035, 0.17)
    gleam = ImageChops.subtract(outline, ImageChops.offset(outline, 0, size // 32))
    image.paste("#EBD9FF", mask=gleam.filter(ImageFilter.GaussianBlur(size / 100)))
    image.putalpha(outline)
    return image


def icon(span: float) -> Image.Image:
    cell = round(CANVAS * span / 3)
    left, top = (CANVAS - 3 * cell) // 2, CANVAS // 2 - cell - cell // 12  # A T looks low when centred.
    piece = Image.new("RGBA", (CANVAS, CANVAS))
    for column, row in CELLS:
        piece.paste(tile(cell), (left + column * cell, top + row * cell))
    ground = ImageOps.colorize(Image.radial_gradient("L").resize(piece.size), "#222A55", "#0E1124")
    glow = piece.getchannel("A").filter(ImageFilter.GaussianBlur(cell / 4)).point(lambda alpha: alpha // 3)
    ground.paste("#B476F5", mask=glow)
    ground.paste(piece, mask=piece)
    return ground


def main() -> None:
    ICONS.mkdir(parents=True, exist_ok=True)
    for size, span in SPANS.items():
        icon(span).resize((size, size), Image.Resampling.LANCZOS).save(
            ICONS / f"icon-{size}.png", optimize=True
        )


if __name__ == "__main__":
    main()
