"""Every text is translated, and every glyph is in the font."""

import ast
import runpy
from gettext import GNUTranslations
from io import BytesIO
from string import Formatter

import pytest
from babel.messages import pofile
from fontTools.ttLib import TTFont
from helpers import ROOT

from fangkuai.app import texts, wording
from fangkuai.render.pixels.lettering import FONTS, can_be_bold, wrap

SOURCE = ROOT / "src" / "fangkuai"
TOOL = runpy.run_path(str(ROOT / "tools" / "languages.py"))
OTHER_LANGUAGES = texts.languages()[1:]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_a_language_has_exactly_the_texts_that_the_game_has_and_is_compiled(language):
    path = TOOL["FOLDER"] / f"{language}.po"
    catalog = TOOL["updated"](path)
    for message in list(catalog)[1:]:
        assert all(
            form and blanks(form) == blanks(forms(message.id)[-1]) for form in forms(message.string)
        ), message
    stored = pofile.read_po(BytesIO(path.read_bytes()))
    assert {message.id for message in stored} == {message.id for message in catalog}
    assert GNUTranslations(BytesIO(TOOL["written"](catalog)[".mo"]))._catalog | {
        "": ""
    } == texts.translations(language)._catalog | {"": ""}


def test_plurals_follow_the_language(player):
    assert [wording.rows(count) for count in (0, 1, 1200)] == ["0 rows", "1 row", "1,200 rows"]
    texts.use("zh")
    assert (wording.rows(1), texts._("")) == ("1 行", "")


@pytest.mark.parametrize("bold", [False, True])
def test_every_glyph_is_in_the_font(bold):
    shown = "".join(path.read_text(encoding="utf-8") for path in TOOL["FOLDER"].glob("*.po"))
    for folder in ("app", "render/pixels"):
        for path in (SOURCE / folder).rglob("*.py"):
            tree = ast.parse(path.read_text(encoding="utf-8"))
            docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            constants = [
                node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings
            ]
            shown += "".join(str(node.value) for node in constants if path.name != "lettering.py")
    in_font = set(map(chr, TTFont(FONTS[bold]).getBestCmap()))
    assert {character for character in shown if character.isprintable()} - in_font == set()


def test_a_name_that_the_bold_font_lacks_is_drawn_in_the_other():
    assert can_be_bold("方块")
    assert not can_be_bold("王小鹏")
    assert set("王小鹏") <= set(map(chr, TTFont(FONTS[False]).getBestCmap()))


def test_lines_never_start_with_chinese_punctuation():
    assert wrap("一二三，四五六。", 10, False, 30) == ["一二", "三，四", "五六。"]
