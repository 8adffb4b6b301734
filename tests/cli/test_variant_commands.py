import html
import json
import re
import shlex
from pathlib import Path

import pytest

from puzzlebench.bench import compare, report
from puzzlebench.models import Variant, read
from puzzlebench.models.core.registry import features_of, restore
from puzzlebench.solvers import SimpleSolver

REGIONS = [
    *("r1c1 r1c2 r1c3 r2c1", "r1c4 r2c2 r2c3 r2c4"),
    *("r3c1 r3c2 r3c3 r4c1", "r3c4 r4c2 r4c3 r4c4"),
]
SKYSCRAPER = {"rule": "skyscraper", "cells": "r1c1 r1c2 r1c3 r1c4", "count": 4}
PUZZLES = {
    "jigsaw": {"puzzle": "123.............", "rules": [{"rule": "jigsaw", "regions": REGIONS}]},
    "zero": {"puzzle": "01.3.3.110323210", "digits": [0, 3]},
    "oblong": {"puzzle": "12.4563.5612", "size": [2, 6], "box": None},
    "tall": {"puzzle": "1.2.3.4.", "size": [4, 2], "box": [2, 2]},
    "skyscraper": {"puzzle": ".....4.221......", "rules": [SKYSCRAPER]},
    "cage": {
        "puzzle": ".2.4.4.221434321",
        "rules": [{"rule": "cage", "cells": "r1c1 r1c2", "total": 3}],
        "warning": "it has drawings",
    },
    "fog": {"puzzle": "12.4.4.221434321", "rules": [{"rule": "fog"}], "solution": "1" * 16},
}


@pytest.fixture
def run(cli):
    for name, data in PUZZLES.items():
        Path(f"{name}.json").write_text(json.dumps({"format": "puzzlebench"} | data))
    return lambda line: cli(*shlex.split(line))


def test_rules_and_warnings_are_shown(run):
    assert run("verify cage.json --out audit.csv")[:2] == (
        0,
        f"{read('cage.json')[0].source}: unique\n  Rules: cage\n  Warning: it has drawings\n\n"
        "1 puzzle: 1 unique; 1 with a warning\n",
    )
    assert ",cage,it has drawings," in Path("audit.csv").read_text(encoding="utf-8")
    assert "Rules: cage\nWarning: it has drawings\n" in run("explain cage.json")[1]
    for command in "solve", "count", "verify", "explain", "rate":
        found = json.loads(run(f"{command} cage.json --json")[1])
        assert (found["rules"], found["warning"]) == (["cage"], "it has drawings")
    for command in "solve", "count", "rate", "encode --format dimacs":
        assert "warning: it has drawings" in run(f"{command} cage.json")[2]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *[("solve", 0), ("count", 0), ("verify", 1), ("rate", 1), ("encode --format lp", 2)],
        *[(f"explain {option}", 1) for option in ("", "--all", "--json", "--html --out a.html")],
    ],
)
def test_an_unknown_rule_is_named(run, command, expected):
    status, out, errors = run(f"{command} fog.json")
    assert status == expected and "a rule that we do not know: fog" in out + errors
    assert "unique" not in out and "wrong" not in out


def test_results_read_again_do_not_lose_an_unknown_rule(run):
    out = run("verify fog.json --json")[1]
    assert json.loads(out)["unknown_rules"] == ["fog"]
    assert read(out)[0].puzzle.unknown_rules


def test_differences_are_drawn_within_a_jigsaw(run):
    status, out, _ = run("verify jigsaw.json")
    assert status == 1 and "multiple" in out
    assert "  |  1     2     3  |  .  |\n  |     +-----------+     |\n" in out


@pytest.mark.parametrize("name", sorted(set(PUZZLES) - {"fog"}))
def test_every_view_of_explain(run, name, monkeypatch):
    [entry] = read(f"{name}.json")
    cells = len(entry.puzzle.givens)
    told = json.loads(run(f"explain {name}.json --guess --json")[1])
    assert entry.puzzle.check(entry.puzzle.parse(told["solution"]))
    facts = [fact for step in told["steps"] for fact in step["placements"] + step["eliminations"]]
    assert all(re.fullmatch(r"r\dc\d=\d", fact) for fact in facts)
    for options in "", "--all", "--hint --view candidates":
        assert run(f"explain {name}.json {options}")[0] == 0
    with open("keys", "w+") as keys:
        keys.write("vjlpbe")
        keys.seek(0)
        monkeypatch.setattr("sys.stdin", keys)
        assert run(f"explain {name}.json --guess --step")[0] == 0
    page = run(f"explain {name}.json --guess --html")[1]
    data = json.loads(html.unescape(re.search('data-solve="(.*?)"', page)[1]))
    assert data["givens"] == list(entry.puzzle.givens)
    for step in data["steps"]:
        marks = [*step["placed"], *step["struck"], *(m for part in step["pattern"] for m in part)]
        assert all(cell < cells for cell, _ in marks)
    assert name != "cage" or "<li>cage: r1c1 r1c2; total 3</li>" in page


def test_a_zero_is_a_digit(run):
    assert "| 0 1 | . 3 |\n" in run("explain zero.json")[1]


def test_a_stuck_variant_is_not_offered_as_pencil_marks(run):
    assert "cannot be read back" in run("explain jigsaw.json")[1]
    assert json.loads(run("explain jigsaw.json --json")[1])["position"] is None


def test_a_run_is_permuted_resumed_and_compared(run):
    files = " ".join(f"{name}.json" for name in PUZZLES)
    command = f"compare {files} --solver backtrack --task unique --permute 2 --rate 0 --out one"
    status, out, errors = run(command)
    assert status == 0 and "warning: it has drawings" in errors
    assert "7 puzzles could not be permuted" in out and "came with a warning" in out
    records = Path("one/records.jsonl")
    records.write_text("".join(records.read_text().splitlines(keepends=True)[:5]))
    assert run(f"{command} --resume")[0] == run("diff one one")[0] == 0
    assert len(records.read_text().splitlines()) == 14
    stored = list(map(json.loads, Path("one/puzzles.jsonl").read_text().splitlines()))[::2]
    assert list(map(restore, stored)) == [e.puzzle for e in read(files.split()[:-1])] + [None]
    assert [features_of(each)["size"] for each in stored] == [4, 4, 6, 4, 4, 4, 4]


class Careless(SimpleSolver):
    name = "careless"

    def solutions(self, puzzle, budget):
        yield tuple(map(int, "3214143221434321"))


def test_a_wrong_answer_is_drawn_and_can_be_repeated(run):
    [entry] = read("cage.json")
    assert "it breaks cage r1c1" in report(compare(entry, Careless, rate=0), "html")
    grid = entry.puzzle.to_picture(tuple(map(int, "3214143221434321")))
    assert [cell.faulty for cell in grid.cells] == [True] * 2 + [False] * 14
    assert isinstance(entry.puzzle, Variant)
    assert read(entry.puzzle.command_arguments())[0].puzzle == entry.puzzle
