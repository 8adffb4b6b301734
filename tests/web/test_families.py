"""Puzzles of every family on the page; and that nothing sent to it is ever run."""

import base64
import json
import subprocess
from contextlib import suppress
from urllib.parse import unquote

import pytest
from pages import SPARSE, paste, press, says, settle
from playwright.sync_api import expect

from puzzlebench.models import InputError, read
from puzzlebench.models.core.registry import all_families
from puzzlebench.web.puzzles import findings
from puzzlebench.web.race.request import describe_entrants, parse_selection
from puzzlebench.web.sudoku import files
from puzzlebench.workshop import convert

TWO_LOOPS = "slitherlink 2 2 / 3 - / - -"
XCSP3 = '<instance format="XCSP3" type="CSP"><variables><var id="x"> 1..2 </var></variables>'
XCSP3 += "<constraints><intension> eq(x,1) </intension></constraints></instance>"
MINIZINC = 'include "alldifferent.mzn";\narray[1..3] of var 1..3: x;\nsolve satisfy;'


def rows(data, name="text", family=None):
    return files.rows_in(files.Upload(data, name, {"family": family}, True), 0)["rows"]


def picture(page):
    return unquote(page.get_attribute("#figure img", "src").partition(",")[2])


@pytest.mark.parametrize("family", [f for f in all_families() if f.suites], ids=lambda f: f.name)
def test_the_pages_text_is_the_same_puzzle_and_is_drawn_if_it_has_a_picture(family):
    suite, path = next(iter(family.suites.items()))
    row, puzzle = rows(path.read_bytes(), family=family.name)[0], read(suite)[0].puzzle
    assert read(row["text"], family=family.name)[0].puzzle.to_dict() == puzzle.to_dict()
    drawn = findings.drawing(row["text"], row.get("family"))
    assert bool(drawn["svg"]) == bool(puzzle.to_picture())


def test_a_mended_file_keeps_its_other_rows_and_changes_format_only_if_it_must():
    upload = files.Upload(f"{SPARSE}\n{TWO_LOOPS}\n123 # Cut\n".encode(), "book.txt", {}, True)
    cage = {"rule": "cage", "cells": "r1c2 r1c3", "total": 7}
    killer = json.dumps({"format": "puzzlebench", "puzzle": SPARSE, "rules": [cage]})
    for text, name in ("2" + SPARSE[1:], "book-mended.txt"), (killer, "book-mended.jsonl"):
        saved = files.mended(upload, {0: text})
        back = [entry.puzzle for entry in read(base64.b64decode(saved["base64"]).decode())]
        assert saved["name"] == name
        assert back == [read(text)[0].puzzle, read(TWO_LOOPS)[0].puzzle, None]


def test_nothing_that_is_sent_is_run_or_given_to_a_program(tmp_path, monkeypatch):
    trace, book, code = tmp_path / "ran", tmp_path / "book.txt", tmp_path / "model.py"
    book.write_text(SPARSE)
    code.write_text(f"open({str(trace)!r}, 'w')\nmodel = {SPARSE!r}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.fail("a program"))
    texts = [f"{code}:model", "model.py:model", code.read_text(), str(book), "book.txt", "-"]
    texts += ["easy", "kakuro", "classics", XCSP3, MINIZINC]
    for text in texts:
        for family in None, "problems", "kakuro":
            for name in "text", "model.py", "model.py:model", "model.mzn", "model.xml", str(book):
                with suppress(InputError):
                    assert all("invalid" in row for row in rows(text.encode(), name, family))
            with pytest.raises(InputError):
                findings.verdict(text, family, 1)
            with pytest.raises(InputError):
                describe_entrants(parse_selection({"text": text, "family": family}))
    with pytest.raises(InputError, match="the family cannot be"):
        findings.drawing(SPARSE, "model.py:model")
    assert not trace.exists()


def test_the_released_route_takes_only_sudoku_and_a_program_is_refused_in_words(server):
    def first(text, query=""):
        return server.request(f"/api/sudoku/read?{query}", text.encode())[1]

    assert "not a Sudoku" in first(TWO_LOOPS)["rows"][0]["invalid"]
    assert first(TWO_LOOPS, "family=any")["rows"][0]["family"] == "slitherlink"
    for text, name in (XCSP3, "a.xml"), (MINIZINC, "a.mzn"):
        assert "the page never does" in first(text, f"family=any&name={name}")["error"]


def test_pencil_puzzles_are_drawn_solved_and_raced(starting_with):
    page, entry = starting_with(SPARSE), read("slitherlink")[0]
    says(page, "#name", "Stored")
    paste(page, convert(entry, "link").text + f"{TWO_LOOPS}\n{SPARSE}")
    says(page, "#solution", "exactly one solution")
    says(page, "#rules", "Slitherlink")
    expect(page.locator("#board")).to_be_hidden()
    assert 'stroke-width="6"' not in picture(page)
    press(page, "Solution")
    assert 'stroke-width="6"' in picture(page)  # the loop

    press(page, "Next puzzle")
    says(page, "#verdict", "Several solutions")
    says(page, "#solution", "Two solutions differ at")
    one = picture(page)
    press(page, "Another")
    assert one != picture(page) and "#a33a00" in one  # the frames
    press(page, "Next puzzle")
    expect(page.locator("#board")).to_be_visible()

    paste(page, "3 3\n1 - -\n- - -\n- 5 -")
    page.get_by_label("Read it as").select_option("nurikabe")
    says(page, "#solution", "Nurikabe")
    page.reload()
    says(page, "#solution", "Nurikabe")
    settle(page)
    press(page, "Race this puzzle")
    press(page, "Start the race")
    says(page, ".track [role=status]", "No wrong answer")
