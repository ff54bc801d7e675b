import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_outside_the_games_no_class_name_is_used_twice():
    files = defaultdict(list)
    for package in ROOT.glob("*/__init__.py"):
        for path in package.parent.rglob("*.py"):
            if not path.is_relative_to(ROOT / "rules/games"):
                for node in ast.parse(path.read_bytes()).body:
                    if isinstance(node, ast.ClassDef):
                        files[node.name].append(path)
    assert "Tracker" in files
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
