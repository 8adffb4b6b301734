import importlib
import re
import subprocess
import sys
from inspect import ismodule

import pytest

from puzzlebench.bench import load_run, report
from puzzlebench.models import read, rules
from puzzlebench.solvers import get_solver
from support import ROOT

PACKAGES = "models", "solvers", "bench", "workshop", "web", "cli"


@pytest.mark.parametrize("folder", PACKAGES)
def test_public_names_are_listed_and_documented(folder):
    package = importlib.import_module(f"puzzlebench.{folder}")
    names = {name for name in dir(package) if not name.startswith("_")}
    assert {n for n in names if not ismodule(getattr(package, n))} == set(package.__all__)
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in package.__all__ if not re.search(rf"`{name}\b", manual)] == []


NINE = str(read("easy")[0].puzzle)


def test_verifying_one_puzzle_loads_no_other_tool():
    code = f"import sys; from puzzlebench.cli import main; main(['verify', '{NINE}'])"
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}; print(*sys.modules)"], text=True
    )
    assert "1 unique" in loaded
    assert (
        re.findall(
            r"numpy|ortools|\.deduction|models\.rules|printing|certificates|othello|importlib\.metadata",
            loaded,
        )
        == []
    )


def test_every_rule_is_in_the_manual():
    manual = (ROOT / "docs/families.md").read_text(encoding="utf-8")
    words = [word for name in rules.__all__ for word in (name, getattr(rules, name).kind)]
    assert [word for word in words if f"`{word}`" not in manual] == []


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_in_the_manual_exist(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    assert links
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    folders = "models|solvers|bench|workshop|web|cli|tests|docs|\\.ci"
    paths = re.findall(rf"(?<![\w/.-])(?:{folders})/[\w./-]*", page.read_text(encoding="utf-8"))
    assert [path for path in paths if not (ROOT / path.rstrip(".")).exists()] == []


def examples():
    for path in PAGES:
        # The recipe for a family is a module, which test_plugin_family.py installs and runs.
        text = re.sub(r"(?s)## Adding a family\n.*?\n## ", "", path.read_text(encoding="utf-8"))
        for number, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL), 1):
            yield pytest.param(code, id=f"{path.name}-{number}")


@pytest.mark.slow
@pytest.mark.parametrize("code", list(examples()))
def test_examples_print_what_they_say(code, tmp_path):
    get_solver("fast").load()  # or the first example to use it would say that it is compiling
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert promised
    for line in promised:
        assert line in done.stdout.splitlines()


def test_the_readme_shows_the_reference_runs_table():
    table = report(load_run(ROOT / "results/reference"), "md", table="winners")
    assert table in (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_tutorial_adds_a_solver_in_under_20_lines():
    [code] = [each.values[0] for each in examples() if "(SimpleSolver)" in each.values[0]]
    assert len(code.splitlines()) < 20
