import json
import random
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest
from helpers import vectors

from fangkuai.engine.board import Board
from fangkuai.errors import FangkuaiError
from fangkuai.formats.fumen import MAX_COMMENT_LENGTH, MAX_PAGES, MAX_TEXT_LENGTH, read_fumen, write_fumen

LINES = (Path(__file__).parents[1] / "data/fumen.jsonl").read_bytes().splitlines()
VECTORS = [json.loads(line) for line in LINES]
COMMENTS = [
    "",
    "x",
    "T旋双消 🎉",
    "line\nbreak\ttab",
    "50% of %41 & %u4E2D",
    "café Ж",
    "a" * MAX_COMMENT_LENGTH,
]
REFERENCE = """
const {decoder, encoder, Field} = require("tetris-fumen");
const input = JSON.parse(require("fs").readFileSync(0, "utf8"));
const write = pages => encoder.encode(pages.map(
    page => ({...page, field: page.field && Field.create(page.field, page.garbage)})));
const read = code => decoder.decode(code).map(page => ({
    board: page.field.str({garbage: false}).replaceAll("_", ".").split("\\n").filter(Boolean),
    comment: page.comment,
}));
const codes = input.map(each => typeof each === "string" ? each : write(each));
console.log(JSON.stringify(codes.map(fumen => ({fumen, pages: read(fumen)}))));
"""


def pages_of(text):
    return [{"board": str(page.board).split(), "comment": page.comment} for page in read_fumen(text)]


def random_rows(rng, height):
    return [rng.choice("IJLOSTZX") + "".join(rng.choices("...IJLOSTZX", k=9)) for _ in range(height)]


def random_pages():
    rng = random.Random(1)
    return [{"board": random_rows(rng, height), "comment": text} for height in range(24) for text in COMMENTS]


def write(page):
    return write_fumen(Board.parse("\n".join(page["board"])), page["comment"])


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """Turns codes, or lists of pages to encode, into vectors by running tetris-fumen."""
    npm = shutil.which("npm")
    if not npm:
        pytest.skip("npm is needed to install tetris-fumen")
    folder = tmp_path_factory.mktemp("tetris-fumen")
    options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run([npm, "install", *options, "tetris-fumen@1.1.3"], check=True, timeout=120)

    def run(inputs):
        command = ["node", "-e", REFERENCE]
        return json.loads(subprocess.check_output(command, cwd=folder, input=json.dumps(inputs).encode()))

    return run


@pytest.mark.parametrize("vector", VECTORS)
def test_reads_the_vectors(vector):
    assert pages_of(vector["fumen"]) == vector["pages"]


@pytest.mark.parametrize(
    "dress",
    [
        lambda code: f"\ufeff  {code}\r\n",
        lambda code: code.replace("?", "?\r\n"),
        lambda code: "m" + code[1:],
        lambda code: "D" + code[1:],
        lambda code: f"https://example.org/?{code}#english.js",
        lambda code: f"https://example.org/#?d={code}&lng=en",
        lambda code: f"https://example.org/?d={quote(code, safe='')}&lng=en",
    ],
)
def test_finds_the_code_in_what_people_paste(dress):
    for vector in VECTORS:
        assert pages_of(dress(vector["fumen"])) == vector["pages"]


def test_what_is_written_reads_back():
    for page in random_pages():
        assert pages_of(write(page)) == [page]


def test_the_reference_reads_what_is_written(reference):
    pages = random_pages()
    assert [vector["pages"] for vector in reference([write(page) for page in pages])] == [[p] for p in pages]


def test_pieces_garbage_and_mirrors_act_as_in_the_reference(reference):
    rng = random.Random(2)

    def step(piece, rotation):
        return {
            "operation": {
                "type": piece,
                "rotation": rotation,
                "x": rng.randint(2, 7),
                "y": rng.randint(2, 9),
            },
            "flags": {"lock": rng.random() < 0.8, "rise": rng.random() < 0.3, "mirror": rng.random() < 0.3},
        }

    def game(height):
        start = {"field": "".join(random_rows(rng, height)).replace(".", "_"), "garbage": "XXX_XXXXXX"}
        steps = [
            step(piece, turn) for piece in "IJLOSTZ" * 3 for turn in ("spawn", "right", "reverse", "left")
        ]
        return [start, *rng.sample(steps, len(steps))]

    for vector in reference([game(height) for height in range(1, 24)]):
        assert pages_of(vector["fumen"]) == vector["pages"]


def test_other_letters_become_grey():
    assert pages_of(write_fumen(Board.parse("PUT.......")))[0]["board"] == ["XXT......."]


@pytest.mark.parametrize(
    ("rows", "comment", "cause"),
    [
        ("XXX.", "", "10 columns wide"),
        ("X.........\n" * 24, "", "24 high"),
        ("", "方" * (MAX_COMMENT_LENGTH // 6 + 1), "comment is too long"),
    ],
    ids=["narrow", "high", "wordy"],
)
def test_refuses_to_write_what_does_not_fit(rows, comment, cause):
    board = Board.parse(rows)
    with pytest.raises(FangkuaiError, match=cause):
        write_fumen(board, comment)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a fumen"),
        ("https://example.org/", "not a fumen"),
        ("v110@7eAA4G", "version 110"),
        ("v115@", "ends too soon"),
        ("v115@vhAAg", "ends too soon"),
        ("v115@vhA方AgH", "'方' does not belong"),
        ("v115@AevhAgH", "too many cells"),
        ("v115@vDAgH", "unknown colour"),
        ("v115@vhBBAAAAA", "outside the board"),
    ],
)
def test_names_what_is_wrong_with_a_code(text, cause):
    with pytest.raises(FangkuaiError, match=cause):
        read_fumen(text)


def test_limits():
    assert len(read_fumen("v115@" + "vhAAgH" * MAX_PAGES)) == MAX_PAGES
    with pytest.raises(FangkuaiError, match="pages"):
        read_fumen("v115@" + "vhAAgH" * (MAX_PAGES + 1))
    with pytest.raises(FangkuaiError, match="longer than"):
        read_fumen("v115@" + "A" * MAX_TEXT_LENGTH)


def test_a_mangled_code_is_refused_or_gives_pages_that_can_be_written():
    rng = random.Random(3)
    outcomes = set()
    for _ in range(1500):
        code = rng.choice(VECTORS)["fumen"]
        start = rng.randrange(len(code))
        noise = "".join(rng.choices("AAgHvh/+9ezQ%@?&方", k=rng.randrange(4)))
        try:
            page = read_fumen(code[:start] + noise + code[start + rng.randrange(4) :])[-1]
        except FangkuaiError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert pages_of(write_fumen(*page)) == [
                {"board": str(page.board).split(), "comment": page.comment}
            ]
    assert outcomes == {"refused", "read"}


@pytest.mark.parametrize(
    "pasted",
    [
        "<https://example.org/?{}>",
        "[this]({}).",
        "try {} and tell me",
        '"{}",',
        "看这个：{}，好吗",
        "`{}`\nthanks",
        "{}.",
    ],
)
def test_a_code_is_found_in_text_as_people_paste_it(pasted):
    for case in vectors("fumen"):
        assert read_fumen(pasted.format(case["fumen"])) == read_fumen(case["fumen"])
