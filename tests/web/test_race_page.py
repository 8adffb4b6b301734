import json

from playwright.sync_api import expect

from puzzlebench.bench import load_run, report

expect.set_options(timeout=60_000)
HOSTILE = "<img src=x onerror=alert(1)>"
# Its last cell has no candidate, which backtracking in reading order would take years to see.
ENDLESS = "." * 71 + "912345678."


def start(page, *solvers):
    go = page.get_by_role("button", name="Start the race")
    expect(go).to_be_enabled()
    page.select_option("#limit", "60")
    for box in page.get_by_role("checkbox").all():
        box.set_checked(box.get_attribute("value") in solvers)
    go.click()


def test_this_puzzle_is_raced_and_its_report_opens_in_a_sandbox(visit, server):
    page = visit("/race")
    expect(page.get_by_text("None yet")).to_be_visible()
    handed = {"format": 1, "value": {"text": "12343.1.2..34.21", "label": HOSTILE}}
    page.evaluate(
        "(text) => localStorage.setItem('puzzlebench.race.puzzle', text)", json.dumps(handed)
    )
    page.goto("/race?puzzle=1")
    start(page, "backtrack", "dlx")
    expect(page.get_by_role("status")).to_contain_text("No wrong answer in 2 attempts.")
    expect(page.locator("tbody tr")).to_contain_text(f"{HOSTILE}solved")
    expect(page.locator(".lane [data-look=correct]")).to_have_count(2)
    expect(page.locator("main img")).to_have_count(0)

    [folder] = server.results.iterdir()
    address = page.get_by_role("link", name=folder.name).get_attribute("href")
    expect(page.get_by_role("link", name="Open the report")).to_have_attribute("href", address)
    assert page.goto(address).text() == report(load_run(folder), "html")
    expect(page.locator("table.sortable")).to_contain_text(HOSTILE)
    heading = page.locator("table.sortable th").first
    heading.click()
    expect(heading).to_have_attribute("aria-sort", "ascending")
    assert page.evaluate("origin") == "null"


def test_an_answer_looks_right_only_once_judged_and_cancel_keeps_it(visit):
    page = visit("/race", viewport={"width": 360, "height": 640})
    page.select_option("#source", "endgames")
    expect(page.get_by_role("checkbox")).to_have_count(2)
    page.select_option("#source", "")
    page.fill("#text", "results/run.json")
    expect(page.get_by_role("alert")).to_contain_text("holds no puzzle")
    expect(page.get_by_role("button", name="Start the race")).to_be_disabled()
    page.fill("#text", ENDLESS)
    start(page, "backtrack", "dlx")  # the seeded order gives the second the first turn

    quick, slow = (page.locator(f"[data-solver={name}] .lap") for name in ("dlx", "backtrack"))
    expect(slow).to_have_attribute("data-look", "running")
    expect(quick).to_have_attribute("data-look", "unjudged")
    expect(page.locator(".verdict")).to_have_text("…")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("status")).to_contain_text("saved as an unfinished run")
    expect(quick).to_have_attribute("data-look", "unconfirmed")
    expect(slow).to_have_attribute("data-look", "waiting")
    expect(page.locator(".verdict")).to_have_text("no solution (unconfirmed)")
    expect(page.locator(".runs li").first).to_contain_text("unfinished")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
