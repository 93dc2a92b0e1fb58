"""Rules of the design that import-linter cannot state."""

import ast
from collections import Counter
from pathlib import Path

import grimp
import networkx as nx

ROOT = Path(__file__).parents[1]


def test_no_two_public_classes_share_a_name():
    names = Counter(
        node.name
        for package in ("core", "gui")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_the_windows_modules_form_no_circle_even_through_annotations():
    imports = grimp.build_graph("gui", cache_dir=None)
    graph = nx.DiGraph({m: imports.find_modules_directly_imported_by(m) for m in imports.modules})
    assert [part for part in nx.strongly_connected_components(graph) if len(part) > 1] == []
