"""A user's own Python file, as `--solver file.py:Class` and as the input `file.py:name`."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from puzzlebench.bench import load_run
from puzzlebench.cli import main
from puzzlebench.models import InputError, Sudoku, read
from puzzlebench.models.formats.inputs import read_bytes
from puzzlebench.solvers import Find, ask, get_solver

SOLVER = """\
from __future__ import annotations
from dataclasses import dataclass
from typing import Literal
from puzzlebench.solvers import SimpleSolver
import helper
print("loading")

@dataclass
class Mine(SimpleSolver):
    order: Literal["up", "down"] = "up"

    def solutions(self, puzzle, budget):
        yield from helper.search(puzzle)
"""
HELPER = """\
from functools import cache
from puzzlebench.solvers import Budget, Find, get_solver

@cache
def search(puzzle):
    return get_solver("dlx").build(puzzle).run(Find(None), Budget()).solutions
"""
FOUR = "1234341221434..."


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def write_solver(folder, helper=HELPER):
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(SOLVER)
    (folder / "helper.py").write_text(helper)


def judgements(folder):
    return {record.solver: record.judgement for record in load_run(folder).records}


def test_a_class_is_swept_and_resumed_until_its_source_changes(tmp_path, capsys):
    write_solver(tmp_path)
    words = ["compare", FOUR, "--solver", "mine.py:Mine:order=up|down", "--rate=0", "--out", "run"]
    assert main([*words, "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["records"]) == 2  # its print is not among them
    assert judgements("run") == {f"mine.py:Mine:order={x}": "correct" for x in ("up", "down")}
    assert main([*words, "--resume"]) == 0
    write_solver(tmp_path, HELPER + "# changed\n")
    assert main([*words, "--resume"]) == 2
    assert "helper.py was" in capsys.readouterr().err


def test_two_folders_keep_their_own_neighbours_in_an_experiment(tmp_path):
    (tmp_path / "study").mkdir()
    write_solver(tmp_path / "study/good")
    write_solver(tmp_path / "study/bad", "def search(puzzle): return [[1] * 16]")
    (tmp_path / "study/it.toml").write_text(
        f'inputs = "{FOUR}"\nsolvers = ["good/mine.py:Mine", "b=bad/mine.py:Mine"]\nrate = 0'
    )
    assert main(["compare", "study/it.toml", "--out", "run"]) == 1
    assert judgements("run") == {"good/mine.py:Mine": "correct", "b": "wrong"}


@pytest.mark.slow
def test_a_cluster_needs_no_copy_of_the_files(tmp_path):
    pytest.importorskip("distributed")
    from puzzlebench.bench import compare

    write_solver(tmp_path / "away")
    solver = get_solver("away/mine.py:Mine")
    (tmp_path / "away").rename(tmp_path / "gone")
    run = compare(FOUR, solver, cluster="local", rate=0)
    assert [record.judgement for record in run.records] == ["correct"]


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("x = 1\ny = (", "f.py:A", "f.py:2: SyntaxError"),
        ("import json\n\njson.loads('{')", "f.py:A", "f.py:3: JSONDecodeError"),
        ("import sys\nsys.exit(0)", "f.py:A", "f.py:2: SystemExit: the file exits"),
        ("class B: pass", "f.py:A", "f.py defines no 'A'; it has B"),
        ("class A: pass", "f.py:A", "not a subclass of Solver"),
        ("", "f.py", "as f.py:Class"),
        ("", "g.py:A", "g.py: No such file"),
        ("from puzzlebench.solvers import Solver\nclass A(Solver): pass", "f.py:A", "abstract"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, source, name, message):
    (tmp_path / "f.py").write_text(source)
    with pytest.raises(InputError, match=message):
        get_solver(name)


def test_an_error_in_a_worker_names_the_users_line(tmp_path):
    write_solver(tmp_path, "import json\ndef search(puzzle): json.loads('{')")
    outcome = ask("mine.py:Mine", Sudoku([0] * 16), Find(1), time_limit=60).outcome
    assert outcome.message.endswith("(in search, helper.py:2)")


PUZZLES = """\
from puzzlebench.models import AllDifferent, Model, read
open("ran", "a").close()
one = Model([[1, 2]] * 2, [AllDifferent([0, 1])])
def sized():
    for n in 4, 5:
        yield read(f"queens {n}")[0].puzzle, {"n": n}
by_name = {"first": one, "second": one}
def faulty():
    yield one
    yield 1 / 0
text = "queens 4"
"""


def test_a_name_is_a_puzzle_a_collection_or_a_function(tmp_path):
    (tmp_path / "p.py").write_text(PUZZLES)
    assert [(e.source, e.suite) for e in read("p.py:one")] == [("p.py:one", "one")]
    assert [e.name for e in read("p.py:by_name")] == ["first", "second"]
    assert [(e.source, e.name, e.parameters, e.puzzle.n) for e in read("p.py:sized")] == [
        ("p.py:sized[0]", "n=4", {"n": 4}, 4),
        ("p.py:sized[1]", "n=5", {"n": 5}, 5),
    ]
    with pytest.raises(InputError, match=r"^p\.py:10: ZeroDivisionError"):
        read("p.py:faulty")
    with pytest.raises(InputError, match="gives a str, not a Puzzle"):
        read("p.py:text")


def test_only_the_user_has_a_file_run(tmp_path):
    (tmp_path / "p.py").write_text(PUZZLES)
    (tmp_path / "list.txt").write_text(f"{FOUR}\np.py:one\n")
    assert [bool(entry.puzzle) for entry in read(tmp_path)] == [True, False, False]
    for attempt in (
        lambda: read("p.py"),
        lambda: read(Path("p.py:one")),
        lambda: read_bytes(b"p.py:one", "p.py", {}),  # as the page reads
        lambda: read_bytes(PUZZLES.encode(), "p.py:one", {}),
    ):
        with suppress(InputError):
            assert not any(entry.puzzle for entry in attempt())
    assert not (tmp_path / "ran").exists()


def test_a_run_folder_needs_no_file_and_runs_none(tmp_path, capsys):
    write_solver(tmp_path, HELPER + "open('ran', 'a').close()")
    (tmp_path / "p.py").write_text(PUZZLES)
    (tmp_path / "f.cnf").write_text("p cnf 2 1\n1 2 0\n")
    words = ["compare", "p.py:sized", "f.cnf", "--solver=backtrack", "--runs=1", "--out", "run"]
    assert main(words) == 0
    assert main(["compare", FOUR, "--solver=mine.py:Mine", "--runs=1", "--out", "own"]) == 0
    for name in "p.py", "f.cnf", "ran":
        (tmp_path / name).unlink()
    records = tmp_path / "run/records.jsonl"
    for again in words, ["compare", "--out", "run"]:
        records.write_text(records.read_text().splitlines(keepends=True)[0])
        assert main([*again, "--resume"]) == 0
        assert [record.judgement for record in load_run("run").records] == ["correct"] * 3
    assert main(["report", "run", "--by", "n"]) == main(["report", "own"]) == 0
    assert main(["compare", "--out", "own", "--extend", "--solver", "dlx"]) == 2
    assert "give the solver mine.py:Mine again" in capsys.readouterr().err
    assert not (tmp_path / "ran").exists()


def test_a_files_solver_and_puzzles_share_its_classes(tmp_path):
    (tmp_path / "both.py").write_text(
        "from puzzlebench.models import Model\n"
        "from puzzlebench.solvers import SimpleSolver\n"
        "class Coin(Model): pass\n"
        "coin = Coin([[0, 1]])\n"
        "class Toss(SimpleSolver):\n"
        "    def solutions(self, puzzle, budget):\n"
        "        yield [1] if isinstance(puzzle, Coin) else [7]\n"
    )
    assert main(["compare", "both.py:coin", "--solver=both.py:Toss", "--runs=1", "--out=run"]) == 0
    assert judgements("run") == {"both.py:Toss": "correct"}
