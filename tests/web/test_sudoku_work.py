"""The work behind the Sudoku page, called directly."""

import json
from dataclasses import replace

import pytest

from puzzlebench.models import InputError, read
from puzzlebench.solvers import Stop, Verdict
from puzzlebench.web.sudoku import drawing, files, findings, play, steps
from puzzlebench.workshop import count, explain
from puzzlebench.workshop.explaining.steps import Walkthrough
from serving import PATIENCE_S

HARD = ".7..621...125...3.....4..9.89.2.........8.........9.41.5..2.....6...547...971..2."
TWO = ".2.4.4.221434321"  # r1c1, r1c3, r2c1 and r2c3 are 1 3 3 1, or 3 1 1 3
ONE = "12.4.4.221434321"
MARKS = "1 23 23 4\n34 234 1 23\n2 1 4 3\n34 34 2 1"


def variant(givens, *rules):
    return json.dumps({"format": "puzzlebench", "size": 4, "puzzle": givens, "rules": rules})


KILLER = variant("1" + "." * 15, {"rule": "cage", "cells": "r1c2 r1c3", "total": 5})
STRANGE = variant(ONE, {"rule": "fog"})


def rows(text, box="auto", symbols=None, start=0):
    return files.rows_in(
        files.Upload(text.encode(), "book", {"box": box, "symbols": symbols}), start
    )


def statuses(text, entries, seconds=PATIENCE_S):
    return [each["status"] for each in play.check(text, entries, seconds)["entries"]]


@pytest.mark.parametrize(
    ("text", "box"),
    [(ONE, "auto"), (ONE, None), ("1" + "." * 35, (3, 2)), (KILLER, "auto"), (STRANGE, "auto")],
)
def test_the_pages_text_reads_back_as_the_same_puzzle(text, box):
    [row] = rows(text, box)["rows"]
    assert read(row["text"])[0].puzzle == read(text, box=box)[0].puzzle


def test_pencil_marks_survive_reading_and_editing():
    [row] = rows(MARKS)["rows"]
    assert read(row["text"])[0].puzzle.candidates == read(MARKS)[0].puzzle.candidates
    drawn = drawing.draw(row["text"], [(1, 2)])
    assert drawn["givens"][:3] == (None, 2, None)
    assert drawn["allowed"][:3] == [None, None, [2, 3]]


def test_a_repair_leads_to_the_answer_key():
    for key in "1234341221434321", "3214143221434321":
        [row] = rows(f"{TWO},{key}")["rows"]
        [answer] = count(findings.repairs(row["text"], PATIENCE_S)["text"], solvers="backtrack")
        assert answer.solutions == (tuple(map(int, key)),)


def test_a_long_file_comes_a_part_at_a_time():
    later = rows(f"{ONE}\n" * 250, start=200)
    assert (later["total"], len(later["rows"])) == (250, 50)
    assert later["rows"][0]["source"] == "book:201"


def test_passes_and_changes_are_those_of_the_command_line():
    walkthrough, solve = (
        Walkthrough(explain(HARD)[0], "solve"),
        steps.solve(HARD, False, PATIENCE_S),
    )
    assert solve["pass_ends"] == walkthrough.pass_ends
    candidates = list(map(set, solve["start"]["candidates"]))
    for step, after in zip(solve["steps"], walkthrough.positions[1:], strict=True):
        for cell, digit in step["struck"]:
            candidates[cell].remove(digit)
        for cell, digit in step["placed"]:
            candidates[cell] = {digit}
        assert candidates == [set(after.candidates(cell)) for cell in range(81)]


def test_no_entry_of_any_solution_is_called_wrong():
    [answer] = count(KILLER, solvers="backtrack")
    for cell in 1, 3, 6, 15:
        for digit in range(1, 5):
            [status] = statuses(KILLER, [(cell, digit)])
            fits = any(solution[cell] == digit for solution in answer.solutions)
            assert (status in ("right", "possible")) == fits


def test_entries_are_judged_in_the_order_they_were_made():
    assert statuses(TWO, [(0, 1), (6, 3)])[1] == statuses(TWO, [(6, 3), (0, 1)])[1] == "apart"
    assert statuses(ONE, [(6, 3), (2, 3)]) == ["breaks", "right"]
    assert statuses(KILLER, [(3, 2)]) == ["dead-end"]
    [_, ruling] = play.check(KILLER, [(1, 2), (2, 4)], PATIENCE_S)["entries"]
    assert ruling["message"] == "r1c3=4 breaks a rule: cage r1c2"


def test_an_unknown_rule_leaves_even_a_full_grid_unknown():
    report = play.check(STRANGE, [(2, 3), (4, 3), (6, 1)], PATIENCE_S)
    assert (report["full"], report["solved"]) == (True, False)
    assert {each["status"] for each in report["entries"]} == {"unknown"}
    assert findings.verdict(STRANGE, PATIENCE_S)["verdict"] == "unknown"


def test_a_time_out_is_no_verdict(monkeypatch):
    play._latest.clear()
    assert statuses(HARD, [(0, 3), (2, 4)], seconds=1e-9) == ["unknown", "unknown"]
    assert findings.verdict(HARD, 1e-9)["verdict"] == "unknown"
    [answer] = count(TWO, solvers="backtrack")
    for found, words in (2, "at least 2 solutions"), (0, "unknown"):
        late = replace(answer, stop=Stop.TIMEOUT, verdict=Verdict.UNKNOWN, count=found)
        monkeypatch.setattr(findings, "count", lambda *_, late=late, **__: [late])
        assert findings.solution_count(TWO, PATIENCE_S)["message"].startswith(words)


def test_hints_lead_past_eliminations_to_the_solution():
    # From where singles end, to the next placement.
    [told] = explain(HARD, techniques="singles")
    entries = [step.placements[0][:2] for step in told.steps]
    marks, seen = [], []
    while not (hint := play.hint(HARD, entries, marks, PATIENCE_S))["step"]["placed"]:
        assert hint["message"] not in seen
        seen.append(hint["message"])
        gone, left = hint["step"]["eliminated"], hint["start"]["candidates"]
        marks += [(cell, digit) for cell, _ in gone for digit in left[cell]]
        marks = [mark for mark in marks if mark not in gone]
    assert seen
    assert statuses(HARD, hint["step"]["placed"]) == ["right"]
    assert "no hint" in play.hint("11" + "." * 14, [], [], PATIENCE_S)["message"]


def test_entries_outside_the_grid_or_on_givens_are_refused():
    for entry in (16, 1), (-1, 1), (2, 5), (0, 1):
        with pytest.raises(InputError):
            play.check(ONE, [entry], PATIENCE_S)
