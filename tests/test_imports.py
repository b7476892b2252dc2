"""Imports point one way: down the table of packages in docs/architecture.md."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def rows_by_package():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    table = page.partition("| Packages | Job |")[2].partition("\n\n")[0]
    cells = re.findall(r"^\|(.*?)\|", table, re.MULTILINE)
    return {name: row for row, cell in enumerate(cells) for name in re.findall(r"`(\w+)`", cell)}


def imported_names(path):
    """Those inside functions and those only for type checking count too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_package_imports_one_above_it():
    rows = rows_by_package()
    packages = {
        path: path.relative_to(ROOT).parts[1].removesuffix(".py")
        for path in ROOT.glob("tfgec/**/*.py")
        if path.parent.name != "tfgec" or not path.name.startswith("__")
    }
    assert set(packages.values()) == rows.keys()
    upwards = [
        (path.relative_to(ROOT).as_posix(), name)
        for path, package in packages.items()
        for name in imported_names(path)
        if name.startswith("tfgec.") and rows[name.split(".")[1]] < rows[package]
    ]
    assert upwards == []
