"""Cut the game's two fonts from Noto Sans SC. Run it again whenever a language file gains a character.

Usage: python tools/font.py (needs npm)
"""

import json
import subprocess
import tarfile
import tempfile
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

PACKAGE = "@expo-google-fonts/noto-sans-sc@0.4.3"
ASSETS = Path(__file__).resolve().parents[1] / "src/fangkuai/assets"
FONTS = ASSETS / "fonts"
# The licence reserves the name "Source". The cuts are not Noto either, so they get a name of their own.
FAMILY = "Fangkuai Sans"
EM = 1000
QUOTES = "‘’“”"
SIGNS = "●○°−×·•…‹›–—✓▶◀▲▼" + QUOTES
BLOCKS = {
    "ASCII": (0x20, 0x7E),
    "Latin-1 and Latin Extended-A": (0xA0, 0x17F),
    "basic Cyrillic": (0x400, 0x45F),
    "arrows": (0x2190, 0x21FF),
    "CJK punctuation": (0x3000, 0x301F),
    "full-width forms": (0xFF01, 0xFF5E),
}


def common_hanzi() -> set[str]:
    """The 3,755 characters of GB2312 level 1, for players' names."""
    codes = (bytes((row, cell)) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF))
    return {code.decode("gb2312") for code in codes if code <= b"\xd7\xf9"}


def translated_characters() -> set[str]:
    return set("".join(path.read_text(encoding="utf-8") for path in ASSETS.glob("languages/*.po"))) - {"\n"}


def fetch(folder: Path) -> Path:
    """Unpack the font package into `folder` and return its root."""
    subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        archive.extractall(folder, filter="data")
    return folder / "package"


def narrow_quotes(font: TTFont) -> None:
    """Use the proportional quotation marks: a full-width apostrophe would tear an English word apart."""
    layout = font["GSUB"].table
    feature = next(each.Feature for each in layout.FeatureList.FeatureRecord if each.FeatureTag == "pwid")
    narrow = {
        wide: proportional
        for index in feature.LookupListIndex
        for table in layout.LookupList.Lookup[index].SubTable
        for wide, proportional in getattr(table, "ExtSubTable", table).mapping.items()
    }
    glyphs = {ord(quote): narrow[font.getBestCmap()[ord(quote)]] for quote in QUOTES}
    for table in font["cmap"].tables:
        if table.format in (4, 12):
            table.cmap.update(glyphs)


def cut(source: Path, style: str, characters: set[str]) -> TTFont:
    """Keep only `characters`, without kerning or ligatures, so that a text is as wide as its characters."""
    font = TTFont(source, recalcTimestamp=False)
    narrow_quotes(font)
    options = subset.Options(layout_features=[], name_IDs=[0, 2, 5, 13, 14], notdef_outline=True)
    options.drop_tables += ["BASE", "GDEF", "GPOS", "GSUB", "STAT", "vhea", "vmtx"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(characters))
    subsetter.subset(font)
    full_name, postscript_name = f"{FAMILY} {style}", f"{FAMILY.replace(' ', '')}-{style}"
    for name_id, name in {1: full_name, 3: postscript_name, 4: full_name, 6: postscript_name}.items():
        font["name"].setName(name, name_id, platformID=3, platEncID=1, langID=0x409)
    return font


def advances(font: TTFont, complete: bool) -> dict[str, int]:
    """Each character's width in thousandths of an em. Unless `complete`, those of one em are left out."""
    widths = {chr(code): font["hmtx"][glyph][0] for code, glyph in sorted(font.getBestCmap().items())}
    return {character: width for character, width in widths.items() if complete or width != EM}


def main() -> None:
    translated = translated_characters()
    blocks = {chr(code) for first, last in BLOCKS.values() for code in range(first, last + 1)}
    basic = blocks | set(SIGNS) | translated
    cuts = {
        "medium": ("500Medium", basic | common_hanzi()),
        "bold": ("800ExtraBold", basic),
    }
    FONTS.mkdir(parents=True, exist_ok=True)
    widths = {}
    with tempfile.TemporaryDirectory() as folder:
        package = fetch(Path(folder))
        (FONTS / "OFL.txt").write_text((package / "LICENSE_FONT").read_text("utf-8"), "utf-8")
        for name, (weight, characters) in cuts.items():
            font = cut(package / weight / f"NotoSansSC_{weight}.ttf", name.title(), characters)
            if missing := translated - set(map(chr, font.getBestCmap())):
                raise SystemExit(f"The language files use characters that the font lacks: {sorted(missing)}")
            font.save(FONTS / f"{name}.ttf")
            widths[name] = advances(font, complete=name == "bold")  # It also says what bold can show.
    (FONTS / "widths.json").write_text(json.dumps(widths, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
