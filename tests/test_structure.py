"""The shape of the source, where import-linter and ruff cannot hold it."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import grimp
from helpers import ROOT

SOURCES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py")}
NODES = [(path, node) for path, text in SOURCES.items() for node in ast.walk(ast.parse(text))]
BITWISE = (ast.LShift, ast.RShift, ast.BitAnd, ast.BitOr, ast.BitXor)


def test_no_files_import_each_other_in_a_circle():
    """grimp counts imports inside functions and under TYPE_CHECKING too."""
    graph = grimp.build_graph("fangkuai", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "fangkuai.bot.pilot" in imports["fangkuai.app.screens.play"]
    assert len(list(TopologicalSorter(imports).static_order())) == len(SOURCES)


def test_no_two_classes_have_one_name():
    names = Counter(node.name.lstrip("_") for _path, node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def lacks_brackets(node, part):
    """The operation itself then starts or ends where that part does."""
    is_mixed = isinstance(part, ast.BinOp) and type(part.op) is not type(node.op)
    starts = (part.lineno, part.col_offset) == (node.lineno, node.col_offset)
    return is_mixed and (
        starts or (part.end_lineno, part.end_col_offset) == (node.end_lineno, node.end_col_offset)
    )


def test_shifts_and_masks_have_their_brackets():
    bitwise = [
        (path, node) for path, node in NODES if isinstance(node, ast.BinOp) and isinstance(node.op, BITWISE)
    ]
    bare = [
        f"{path.name}:{n.lineno}"
        for path, n in bitwise
        if lacks_brackets(n, n.left) or lacks_brackets(n, n.right)
    ]
    assert len(bitwise) > 100 and bare == []
