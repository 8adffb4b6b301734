"""The Sudoku screen loses no work, tries failed requests again, and fits a phone."""

import json

from pages import SPARSE, TWO, cell, downloaded, enter, held, holds, item, paste, press, says
from playwright.sync_api import expect

from puzzlebench.models import read

NEARLY = "..34341221434321"
BROKEN = "1134341221434321"
HEIGHTS = """() => [...document.querySelectorAll("#board .mark")]
    .map((mark) => mark.getAttribute("font-size") * mark.getScreenCTM().d)"""


def test_each_puzzle_keeps_its_game_through_other_puzzles_and_tabs(starting_with):
    state = {"entries": [[1, 2]], "marks": [[2, 3]]}
    released = {"text": SPARSE, "state": state, "past": [{"entries": [], "marks": []}]}
    page = starting_with(SPARSE, "play", stored=[item("game", released)])
    holds(page, 1, "^r1c2, 2")
    holds(page, 2, "candidates 3")

    tab = page.context.new_page()
    tab.goto("/")
    enter(tab, 4, "3")
    holds(page, 4, "^r2c1, 3")
    paste(tab, NEARLY)
    holds(tab, 2, "given 3")
    enter(tab, 0, "1")
    enter(page, 5, "m4")
    page.reload()
    holds(page, 5, "candidates 4")
    expect(page.get_by_role("button", name="Pencil")).to_have_attribute("aria-pressed", "true")
    page.keyboard.type("uuu")
    holds(page, 1, "empty")
    page.keyboard.type("rr")

    press(tab, "Generate")
    tab.get_by_label("Size").select_option("4")
    expect(tab.get_by_label("Level").locator("option")).to_have_text(["Easy", "Any"])
    tab.locator("dialog[open] .primary").click()
    says(tab, "#name", "New easy")
    for name, number, words in ("Your puzzle", 0, "^r1c1, 1"), ("Stored", 4, "^r2c1, 3"):
        press(tab, "Recent")
        expect(tab.get_by_role("region", name="Puzzles")).to_contain_text("New easy")
        tab.get_by_role("region", name="Games").get_by_role("button", name=name).click()
        holds(tab, number, words)


def test_a_file_its_repair_and_the_step_outlive_a_reload_and_can_be_taken_out(starting_with):
    page = starting_with(SPARSE, permissions=["clipboard-read"])
    book = f"{BROKEN} # Broken\n{NEARLY} # Sound\n".encode()
    says(page, "#name", "Stored")
    page.set_input_files("[type=file]", {"name": "book.txt", "mimeType": "", "buffer": book})
    press(page, "Apply the repair")
    says(page, "#name", "Broken (changed)")
    page.focus("#rows")
    page.select_option("#rows", "1")
    says(page, "#step-count", "Step 0 of 2")
    page.keyboard.press("ArrowRight")
    says(page, "#step-count", "Step 1 of 2")

    page.reload()
    says(page, "#name", "Sound")
    says(page, "#step-count", "Step 1 of 2")
    press(page, "Previous puzzle")
    says(page, "#name", "Broken (changed)")
    mended = "1.34341221434321"
    saved = downloaded(page, "Save the mended file")
    assert saved == ("book-mended.txt", f"{mended} # Broken\n{NEARLY} # Sound\n")
    assert downloaded(page, "Save") == ("Broken-changed.txt", f"{mended}\n")
    press(page, "Copy")
    assert page.evaluate("navigator.clipboard.readText()") == mended
    page.evaluate("() => { window.print = () => (window.printed = true) }")
    press(page, "Print")
    page.wait_for_function("() => window.printed")
    page.emulate_media(media="print")
    expect(page.locator("#sheet img")).to_be_visible()
    expect(page.locator("main")).to_be_hidden()
    page.emulate_media(media="screen")

    page.get_by_role("tab", name="Edit and repair").click()
    press(page, "Undo")
    expect(page.locator("#name")).to_have_text("Broken")
    expect(page.get_by_role("button", name="Save the mended file")).to_be_hidden()


def test_a_broken_puzzle_keeps_its_step_and_lends_its_verdict_to_no_other(starting_with):
    page = starting_with("12" + "." * 11 + "321", viewport={"width": 390, "height": 720})
    says(page, "#why", "cells vary")
    page.get_by_role("tab", name="Steps").click()
    says(page, "#step-count", "Step 0")
    press(page, "Next step")
    page.reload()
    says(page, "#verdict", "Several solutions")
    says(page, "#step-count", "Step 1")
    expect(page.locator("#reason")).to_be_in_viewport(ratio=1)
    paste(page, "5x5:a1b2c3d4e1f")
    says(page, "#trouble", "choose the family. The puzzle below is the one from before.")


def test_givens_that_the_server_never_got_outlive_a_reload(starting_with, mishaps):
    page = starting_with(SPARSE, "mend")
    says(page, "#findings", "nothing to repair")
    page.context.set_offline(True)
    enter(page, 1, "24")
    says(page, "#banners", "does not answer")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto("/")
    says(page, "#name", "Stored (changed)")
    says(page, "#findings", "nothing to repair")
    holds(page, 2, "given 4")
    page.keyboard.press("u")
    expect(page.locator("#name")).to_have_text("Stored")
    page.reload()
    says(page, "#findings", "nothing to repair")
    holds(page, 2, "empty")


def test_a_cut_network_or_a_failing_server_loses_no_win_step_or_puzzle(starting_with, mishaps):
    page = starting_with(NEARLY, "play")
    enter(page, 0, "1")
    says(page, "#said", "is right")
    page.context.set_offline(True)
    enter(page, 1, "2")
    press(page, "Hint")
    says(page, "#banners", "does not answer")
    page.context.set_offline(False)
    expect(page.locator("#said")).to_have_text("Solved! Every rule holds.")
    expect(page.locator("#banners")).to_be_empty()

    page.route("**/draw", lambda route: route.abort(), times=1)
    for failing in "**/check", "**/explain":
        page.route(failing, lambda route: route.fulfill(status=500), times=4)
    page.reload()
    says(page, "#said", "could not be checked")
    press(page, "Try again")
    says(page, "#said", "Solved!")
    page.get_by_role("tab", name="Steps").click()
    press(page, "Try again")
    says(page, "#step-count", "Step 0 of 2")


def test_an_answer_that_comes_during_a_click_does_not_swallow_it(starting_with):
    page = starting_with(SPARSE, "play")
    with held(page, "**/check"):
        enter(page, 1, "2h")
        page.get_by_role("button", name="Take this step").hover()
        page.mouse.down()
        page.evaluate("document.querySelector('#board .digit').id = 'drawn-before'")
    expect(page.locator("#drawn-before")).to_have_count(0)
    page.mouse.up()
    expect(page.locator("#board .entered")).to_have_count(2)


def test_all_of_a_game_is_in_reach_on_a_phone(starting_with):
    puzzle = read("easy")[0]
    givens, phone = puzzle.puzzle.givens, {"width": 390, "height": 720}
    first, *_, last = (number for number, given in enumerate(givens) if not given)
    page = starting_with(str(puzzle.puzzle), "play", viewport=phone, has_touch=True)

    def is_all_in_view():
        boxes = [page.locator(each).bounding_box() for each in ("#board", ".pad:visible", "#said")]
        return page.evaluate("scrollY") == 0 and all(b["y"] + b["height"] <= 720 for b in boxes)

    page.get_by_label("Pictures for digits").check()
    page.evaluate("scrollTo(0, 0)")
    enter(page, last, "m12m")
    enter(page, first, str(next(filter(None, givens))))
    says(page, "#said", "breaks a rule")
    assert is_all_in_view()
    press(page, "Undo")
    press(page, "Hint")
    expect(page.get_by_role("button", name="Take this step")).to_be_visible()
    assert is_all_in_view()
    holds(page, last, "candidates heart star")
    expect(page.locator("#board text.digit")).to_have_count(0)
    page.get_by_role("button", name="Close the hint").tap()
    expect(page.locator("#board .halo")).to_have_count(0)

    paste(page, "." * 256)
    expect(page.get_by_role("gridcell")).to_have_count(256)
    says(page, "#verdict", "Several")
    page.get_by_role("tab", name="Play").click()
    page.get_by_label("Pictures for digits").uncheck()
    cell(page, 0).click()
    press(page, "Pencil")
    for digit in range(1, 17):
        page.locator("#panel-play .pad button").nth(digit - 1).dispatch_event("click")
        assert min(page.evaluate(HEIGHTS)) >= 9.5


def test_a_cancelled_setting_is_dropped_and_a_setters_text_is_shown_and_kept(starting_with):
    page = starting_with(SPARSE)
    press(page, "Paste or type")
    page.get_by_label("Boxes").select_option("none")
    press(page, "Cancel")
    paste(page, TWO)
    says(page, "#name", "Your puzzle")
    says(page, "#rules", "box")
    press(page, "Paste or type")
    expect(page.get_by_label("Boxes")).to_have_value("auto")
    press(page, "Cancel")

    words = "Normal sudoku rules apply.\n" + "Wolves eat the sheep that they can see. " * 5 + "End."
    paste(page, json.dumps({"size": 4, "grid": [[{}] * 4] * 4, "ruleset": words}))
    says(page, "#notes", "rule text")
    page.reload()
    expect(page.locator("#rule-text")).to_have_text(words)
    assert "rule text" in read(downloaded(page, "Save")[1])[0].warning
