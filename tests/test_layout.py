"""The rules of the source tree, read from its imports."""

import ast
import importlib
import re
import tomllib
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import networkx
import pytest

from support import ROOT

MAY_IMPORT = {
    "models": set(),
    "solvers": {"models"},
    "bench": {"models", "solvers"},
    "workshop": {"models", "solvers"},
    "web": {"models", "solvers", "bench", "workshop"},
    "cli": {"models", "solvers", "bench", "workshop", "web"},
}
# The backends, tools and pages that are made for one family alone.
MADE_FOR = {
    "sudoku": [
        "cli.commands.check_proof",
        "cli.commands.convert",
        "cli.commands.generate",
        "cli.commands.why",
        "cli.explanation",
        "solvers.backends.deduction",
        "solvers.backends.fast",
        "web.sudoku",
        "workshop.auditing",
        "workshop.bulk",
        "workshop.certificates",
        "workshop.converting",
        "workshop.diagnosis",
        "workshop.explaining",
        "workshop.generating",
        "workshop.isomorphism",
        "workshop.printing",
        "workshop.sudoku_inputs",
        "workshop.symmetry",
    ],
    "sliding": [
        "cli.commands.generate",
        "solvers.backends.deduction.backend",
        "solvers.backends.sliding",
        "web.sliding",
        "workshop.generating.sliding",
        "workshop.generating.suites.sliding",
    ],
    "othello": ["solvers.backends.alphabeta", "web.othello", "workshop.generating.suites.othello"],
    "colouring": ["solvers.backends.colouring", "workshop.generating.suites.colouring"],
}
LISTS_OF_LIKE_THINGS = {
    "cli.commands",
    "models.families",
    "models.rules",
    "solvers.backends.deduction.techniques",
}

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in MAY_IMPORT
    for path in (ROOT / folder).rglob("*.py")
}
PACKAGES = [name for name, path in MODULES.items() if path.name == "__init__.py"]


class Import(NamedTuple):
    importer: str
    module: str
    name: str
    for_types_only: bool


@cache
def tree(module):
    return ast.parse(MODULES[module].read_text(encoding="utf-8"))


@cache
def imports():
    """Every relative import, those inside functions too."""
    found = []
    for importer in MODULES:
        folder = importer.split(".")[: None if importer in PACKAGES else -1]
        typed = {
            node
            for test in ast.walk(tree(importer))
            if isinstance(test, ast.If) and "TYPE_CHECKING" in ast.unparse(test.test)
            for node in test.body
        }
        for node in ast.walk(tree(importer)):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = [*folder[: len(folder) + 1 - node.level], *filter(None, [node.module])]
                for alias in node.names:
                    module = ".".join([*base, alias.name])
                    pair = (module, "") if module in MODULES else (".".join(base), alias.name)
                    found.append(Import(importer, *pair, node in typed))
    return found


def within(module, package):
    return module == package or module.startswith(f"{package}.")


def top(module):
    return module.partition(".")[0]


def defined_in(each):
    """The module behind an import, which for a public name is not the one that it names."""
    if each.module not in MAY_IMPORT or not each.name:
        return each.module
    value = getattr(importlib.import_module(f"puzzlebench.{each.module}"), each.name)
    return getattr(value, "__module__", each.module).removeprefix("puzzlebench.")


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_go_one_way(folder):
    imported = {top(each.module) for each in imports() if top(each.importer) == folder}
    assert imported - {folder} == MAY_IMPORT[folder]


def test_imports_are_relative():
    for module in MODULES:
        for node in ast.walk(tree(module)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "puzzlebench" not in ast.unparse(node), module


def test_every_import_names_a_module_that_exists():
    assert [each for each in imports() if each.module not in MODULES] == []


def test_imports_form_no_circle():
    graph = networkx.DiGraph((e.importer, e.module) for e in imports() if not e.for_types_only)
    # A Sudoku converts to a Variant and back, so one of the two is imported late.
    graph.remove_edge("models.families.sudoku.base", "models.families.sudoku.variant")
    assert [each for each in networkx.strongly_connected_components(graph) if len(each) > 1] == []


def test_no_package_imports_what_is_private_to_another():
    assert [
        each
        for each in imports()
        if top(each.importer) != top(each.module)
        and any(word.startswith("_") for word in [*each.module.split("."), each.name])
    ] == []


def offered_by(package):
    """The modules that a subfolder's docstring lets other top packages use."""
    last = " ".join((ast.get_docstring(tree(package)) or "").split("\n\n")[-1].split())
    form = r"Other packages (use nothing in it|may use `\w+`(, `\w+`)*)\."
    assert re.fullmatch(form, last), f"{package} must end by saying what other packages may use"
    return set(re.findall(r"`(\w+)`", last))


@pytest.mark.parametrize("package", [name for name in PACKAGES if "." in name])
def test_other_packages_use_only_what_a_folder_offers(package):
    used = {
        each.module.removeprefix(f"{package}.").partition(".")[0]
        for each in imports()
        if each.module.startswith(f"{package}.") and top(each.importer) != top(package)
    }
    offered = offered_by(package)
    assert used - offered == set()
    assert [name for name in offered if f"{package}.{name}" not in MODULES] == []


def family_of(module):
    if within(module, "models.rules"):
        return "sudoku"
    return module.split(".")[2] if module.startswith("models.families.") else None


def test_only_what_is_made_for_a_family_imports_it():
    strays = defaultdict(set)
    for each in imports():
        family = family_of(defined_in(each))
        if family in (None, family_of(each.importer)) or each.importer == "models":
            continue
        if not any(within(each.importer, place) for place in MADE_FOR.get(family, [])):
            strays[each.importer].add(f"{each.module}.{each.name}")
    assert dict(strays) == {}


def test_what_is_listed_as_made_for_a_family_does_import_it():
    for family, places in MADE_FOR.items():
        users = {each.importer for each in imports() if family_of(defined_in(each)) == family}
        assert [place for place in places if not any(within(u, place) for u in users)] == []


def test_no_folder_is_crowded():
    sizes = {name: len(list(MODULES[name].parent.glob("[a-z]*.py"))) for name in PACKAGES}
    assert {name for name, size in sizes.items() if size > 15} <= LISTS_OF_LIKE_THINGS


def test_every_package_is_shipped():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {f"puzzlebench.{name}" for name in PACKAGES}
