"""The manual's examples run as written, and its links and reference are whole."""

import doctest
import re
import shlex

import pytest
from helpers import DATA, MODES, ROOT

import fangkuai
from fangkuai import Game, Rules
from fangkuai.cli import main, parser
from fangkuai.engine import board

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
RELEASED = sorted((DATA / "version-1-manual").glob("*.md"))
"""The examples of the first release's manual."""
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
HEADLESS = ("modes", "bot", "replay", "scores", "export", "import")


def fences(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def having(language):
    return pytest.mark.parametrize(
        "page",
        [page for page in PAGES + RELEASED if fences(page, language)],
        ids=lambda page: f"{page.parent.name}/{page.name}",
    )


@having("python")
def test_python_examples_run(page, tmp_path, monkeypatch):
    if page.name == "lab.md":
        pytest.importorskip("numba")
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(fences(page, "python")), str(page), "exec"), {"__name__": "example"})


@having("sh")
def test_commands_run_or_where_they_need_a_player_or_hours_at_least_parse(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(fences(page, "sh")).splitlines():
        program, *words = shlex.split(line, comments=True) or [""]
        if program.endswith("fangkuai") and words[:1] != ["lab"]:
            parser().parse_args(words)
            assert not (words and words[0] in HEADLESS) or main(words) == 0, line


@having("toml")
def test_rule_files_play(page, tmp_path):
    for text in fences(page, "toml"):
        (tmp_path / "example.toml").write_text(text, encoding="utf-8")
        game = Game(tmp_path / "example.toml")
        game.place(game.placements()[0])
        assert game.pieces == 1


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings
        ], link


def test_the_reference_has_every_mode_and_every_key():
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "modes.md").read_text(encoding="utf-8")))
    assert {*MODES, *Rules.__dataclass_fields__} - named == {"name"}


@pytest.mark.parametrize("module", [fangkuai, board])
def test_docstring_examples(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed
