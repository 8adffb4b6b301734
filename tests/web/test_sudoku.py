"""The Sudoku page, in Chromium; and what its routes refuse."""

import json

import pytest
import xlsxwriter
from pages import MARKUP, SPARSE, TWO, cell, enter, holds, item, press, settle
from playwright.sync_api import expect

from puzzlebench.models import read
from puzzlebench.workshop import explain

RED = "rgb(209, 15, 36)"


def store(page, key, value):
    page.evaluate("({ name, value }) => localStorage.setItem(name, value)", item(key, value))


def test_an_xlsx_puzzle_is_stepped_to_its_end_with_the_changes_marked(visit, tmp_path):
    puzzle = read("hard")[0].puzzle
    [told] = explain(puzzle)
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for number, given in enumerate(puzzle.givens):
            sheet.write(*divmod(number, 9), given)
    page = visit("/")
    expect(page.locator("#rating")).to_have_text("Hard · 4.2 · XY-wing")
    page.set_input_files("input[type=file]", tmp_path / "book.xlsx")
    expect(page.locator("#name")).to_contain_text("book.xlsx")
    expect(page.locator("#verdict")).to_have_text("One solution")
    expect(page.locator("#step-count")).to_have_text(f"Step 0 of {len(told.steps)}")

    look = """() => {
        const all = (selector) => [...document.querySelectorAll(`#board ${selector}`)];
        return {
            reason: document.querySelector("#reason").textContent,
            changed: all("text.changed").map((each) => Number(each.textContent)),
            colours: all("text.changed").map((each) => getComputedStyle(each).fill),
            signs: all(".halo").length + all(".strike").length,
            pattern: all(".involved").length,
        };
    }"""
    for step in told.steps:
        page.keyboard.press("ArrowRight")
        seen = page.evaluate(look)
        assert seen["reason"] == step.text
        assert {each.value for each in step.placements + step.eliminations} == set(seen["changed"])
        assert set(seen["colours"]) == {RED}
        assert seen["signs"] == len(seen["changed"])
        assert seen["pattern"] == len({each.variable for part in step.pattern for each in part})
    expect(page.locator("#ending")).to_have_text(told.message)
    assert page.locator("#board .digit").all_text_contents() == list(map(str, told.solution))

    press(page, "To the start")
    expect(page.locator("#board .mark")).to_have_count(0)
    press(page, "Candidates")
    assert page.locator("#board .mark").count() > 81
    press(page, "Next pass")
    first = page.inner_text("#step-count")
    press(page, "Next pass")
    assert page.inner_text("#step-count") != first
    page.keyboard.press("ArrowUp")
    expect(page.locator("#step-count")).to_have_text(first)


def test_a_mistyped_given_is_corrected(starting_with):
    page = starting_with("1134341221434321")
    expect(page.locator("#repair")).to_contain_text("Change r1c2=1 → 2")
    press(page, "Correct the clue")
    expect(page.locator("#verdict")).to_have_text("One solution")
    holds(page, 1, "given 2")


def test_a_broken_puzzle_shows_why_and_is_repaired(starting_with):
    page = starting_with("1134341221434321")
    expect(page.locator("#verdict")).to_have_text("No solution")
    expect(page.locator("#why")).to_contain_text("r1c1=1, r1c2=1 and row 1 cannot all hold")
    holds(page, 0, "in the conflict")
    holds(page, 1, "the repair removes 1")
    press(page, "Apply the repair")
    expect(page.locator("#verdict")).to_have_text("One solution")
    holds(page, 1, "empty")

    press(page, "Clear the grid")
    enter(page, 0, TWO)
    expect(page.locator("#why")).to_contain_text("4 cells vary")
    expect(page.locator("#verdict")).to_have_text("Several solutions")
    holds(page, 6, "candidates 1 3, differs")
    press(page, "Find a repair")
    expect(page.locator("#repair")).to_contain_text("(the fewest)")
    press(page, "Count solutions")
    expect(page.locator("#counted")).to_have_text("Exactly 2 solutions.")

    page.get_by_role("tab", name="Steps").click()
    press(page, "Go on by search")
    expect(page.locator("#reason")).to_contain_text("a search finds a solution")
    page.keyboard.press("End")
    expect(page.locator("#ending")).to_contain_text("with 1 guess")


def test_either_solution_can_be_played_on_a_phone(starting_with):
    page = starting_with(TWO, "play", viewport={"width": 360, "height": 740})
    said = set()
    for digits in "1331", "3113":
        for number, digit in zip([0, 2, 4, 6], digits, strict=True):
            cell(page, number).click()
            press(page, digit)
        expect(page.locator("#said")).to_contain_text("Solved")
        said.add(cell(page, 0).get_attribute("aria-label").split(" is ")[1].split(":")[0])
        press(page, "Start again")
    assert said == {"right", "still possible"}
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_game_has_marks_undo_hints_and_pictures_and_outlives_a_reload(starting_with):
    page = starting_with(SPARSE, "play")
    enter(page, 1, "1")
    expect(page.locator("#said")).to_have_text("r1c2=1 breaks a rule: row 1 has another 1.")
    enter(page, 2, "m34m")
    press(page, "Hint")
    expect(page.locator("#said")).to_contain_text("First, a mistake: r1c2=1")
    page.get_by_label("Pictures for digits").check()

    page.reload()
    holds(page, 1, "heart, r1c2=1 breaks")
    holds(page, 2, "candidates moon tree")
    expect(page.locator("#board .picture")).to_have_count(7)
    page.keyboard.type("uuu")
    holds(page, 1, "empty")
    page.keyboard.type("r")
    holds(page, 1, "heart")
    page.keyboard.type("uh")
    press(page, "Take this step")
    expect(page.locator("#said")).to_contain_text("is right")

    store(page, "game", {"text": SPARSE, "state": {"entries": [[0, 9], None], "marks": 3}})
    store(page, "panel", {})
    page.reload()
    holds(page, 0, "given 1")
    for damaged in {"text": "nonsense", "name": "", "warning": ""}, 7:
        store(page, "puzzle", damaged)
        page.reload()
        expect(page.locator("#name")).to_have_text("A first puzzle")


def test_a_dropped_book_has_a_picker_and_its_names_stay_text(starting_with):
    cage = {"rule": "cage", "cells": "r1c2 r1c3", "total": 7}
    ours = {"format": "puzzlebench", "puzzle": SPARSE}
    book = [
        ours | {"name": MARKUP, "rules": [cage]},
        ours | {"rules": [{"rule": MARKUP}]},
        ours | {"rules": [{"rule": "cage"}]},
        {"puzzle": SPARSE, "note": "killer"},
    ]
    page = starting_with(SPARSE)
    expect(page.locator("#name")).to_have_text("Stored")
    drop = """(text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "book.jsonl"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, "\n".join(map(json.dumps, book)))
    expect(page.locator("#name")).to_have_text(MARKUP)
    expect(page.locator("#board .cage")).to_have_count(1)
    expect(page.locator("#rules")).to_contain_text("Cage: the digits")
    press(page, "Next puzzle")
    expect(page.locator("#verdict")).to_have_text("Unknown")
    expect(page.locator("#notes")).to_contain_text(f"not known: {MARKUP}")
    expect(page.locator("main img")).to_have_count(0)
    press(page, "Next puzzle")
    expect(page.locator("#trouble")).to_contain_text("book.jsonl:3: rule 1 (cage) lacks cells")
    expect(page.locator("#verdict")).to_be_hidden()
    press(page, "Next puzzle")
    expect(page.locator("#notes")).to_contain_text("Warning")

    page.select_option("#rows", "0")
    expect(page.locator("#name")).to_have_text(MARKUP)
    page.route("**/race?puzzle=1", lambda route: route.fulfill(body=""))
    settle(page)
    press(page, "Race this puzzle")
    page.wait_for_url("**/race?puzzle=1")
    handed = json.loads(page.evaluate("localStorage['puzzlebench.race.puzzle']"))["value"]
    assert handed["label"] == MARKUP
    assert read(handed["text"])[0].puzzle == read(json.dumps(book[0]))[0].puzzle


def test_text_generating_and_a_cancelled_count(starting_with):
    page = starting_with(SPARSE)
    press(page, "Paste or type")
    page.get_by_label("Puzzle text").fill("easy")
    press(page, "Load")
    expect(page.locator("dialog[open] .bad")).to_contain_text("holds no puzzle")
    page.keyboard.press("Escape")

    press(page, "Generate")
    page.get_by_label("Level").select_option("easy")
    page.get_by_label("Size").select_option("6")
    page.locator("dialog[open] .primary").click()
    expect(page.get_by_role("gridcell")).to_have_count(36)
    expect(page.locator("#rating")).to_contain_text("Easy")

    page.route("**/api/sudoku/count", lambda route: None)  # a count that never ends
    settle(page)
    press(page, "Count solutions")
    press(page, "Cancel the count")
    expect(page.locator("#counted")).to_have_text("The count was cancelled.")


def test_text_is_never_a_path_or_a_suite(server, tmp_path):
    (tmp_path / "book.txt").write_text(TWO)
    for text in str(tmp_path / "book.txt"), str(tmp_path), "easy", "-":
        for route, body in ("read", text.encode()), ("count", {"text": text}):
            status, answer = server.request(f"/api/sudoku/{route}", body)
            assert status == 200
            assert "error" in answer or all("invalid" in row for row in answer["rows"])


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("count", b"[]"),
        ("count", {"text": 1}),
        ("count", {"text": TWO, "seconds": 61}),
        ("count", b'{"text": "", "seconds": NaN}'),
        ("check", {"text": TWO, "entries": [[1, "2"]]}),
        ("generate", {"size": "9"}),
        ("read?start=-1", b""),
        ("read?box=big", b""),
    ],
)
def test_malformed_calls_are_refused(server, route, body):
    assert server.request(f"/api/sudoku/{route}", body)[0] == 400
