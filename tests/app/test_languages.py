"""Every text is translated, and every glyph is in the font."""

import ast
from string import Formatter

import pytest
from fontTools.ttLib import TTFont
from helpers import MODES, ROOT

from fangkuai import Rules
from fangkuai.app import texts
from fangkuai.scene.lettering import FONTS, can_be_bold, wrap

SOURCE = ROOT / "src" / "fangkuai"
OTHER_LANGUAGES = texts.languages()[1:]


def english():
    found = {texts.OWN_NAME}
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            marked = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "later", "Phrase")
            if marked and isinstance(node.args[0], ast.Constant):
                found.add(node.args[0].value)
    for rules in map(Rules.load, MODES):
        found |= {
            rules.title,
            rules.about,
            rules.origin,
            *(option.label for option in rules.options.values()),
        }
        found |= {
            name.capitalize() for option in rules.options for name in rules.choices(option) if name.isalpha()
        }
    return found - {""}


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_a_language_has_exactly_the_texts_that_the_game_has(language):
    catalog = texts.catalog(language)
    assert catalog.keys() == english()
    assert [text for text, translation in catalog.items() if blanks(text) != blanks(translation)] == []


@pytest.mark.parametrize("bold", [False, True])
def test_every_glyph_is_in_the_font(bold):
    shown = "".join(
        [*english(), *(text for name in OTHER_LANGUAGES for text in texts.catalog(name).values())]
    )
    for folder in ("app", "scene"):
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
