"""`rate` and `techniques`."""

import os
import re

import pytest

from puzzlebench.solvers import technique_names
from support import command, json_lines, puzzles

EASY = str(puzzles("4x4")[0])
TWO = ".2.4.4.221434321"


def test_rate_as_json(cli):
    status, out, _ = cli("rate", EASY, TWO, "--json", "--seed", 1, "--jobs", 2)
    easy, two = json_lines(out)
    assert (status, easy["level"], easy["hardest"]) == (0, "easy", "hidden single")
    assert 1 <= easy["rating"] <= 1.5 and easy["effort"] > 0 and easy["puzzle"] == EASY
    assert [two[key] for key in ("rating", "hardest", "level", "effort")] == [None] * 4
    assert two["verdict"] == "multiple" and "several" in two["message"]


def test_rate_as_a_table(cli):
    status, out, _ = cli("rate", f"{EASY} \x1b[2JMonday", EASY, TWO, str(puzzles("easy")[0])[1:])
    header, *rows, _, summary = out.splitlines()
    assert status == 1 and "\x1b" not in out and "invalid" in rows[3]
    assert [row[header.index("level") :].split()[0] for row in rows] == ["easy", "easy", "-", "-"]
    assert summary.startswith("4 puzzles: 2 easy, 1 not rated, 1 invalid")
    assert len(cli("rate", EASY)[1].splitlines()) == 2


@pytest.mark.parametrize("choice", ["all", "basic,x-wing", "no-uniqueness", "explainer"])
def test_techniques_come_in_the_order_tried(cli, choice):
    rows = json_lines(cli("techniques", choice, "--json")[1])
    assert [row["name"] for row in rows] == technique_names(choice)
    for row in rows:
        assert row["set"] is None or row["name"] in technique_names(row["set"])


def test_techniques_as_a_table(cli):
    status, out, _ = cli("techniques")
    assert status == 0 and re.search(r"BUG\+1 +uniqueness +intermediate +yes", out)
    assert "--techniques" in out and cli("techniques", "x-wong")[0] == 2


@pytest.mark.parametrize("words", ["explain --help", "rate --help", "techniques"])
def test_no_engine_is_imported(words):
    done = command(*words.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert not re.search(r"\| +(numpy|numba|pysat|ortools|jinja2|rich)\b", done.stderr)
