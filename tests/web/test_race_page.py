"""The race's screen, in a browser."""

import json
import shutil

from pages import press, says
from playwright.sync_api import expect
from racing import ENDLESS, HOSTILE, SMALL, next_race, raced

from puzzlebench.solvers import Judgement


def start(page, *solvers):
    go = page.get_by_role("button", name="Start the race")
    expect(go).to_be_enabled()
    page.select_option("#limit", "60")
    page.get_by_role("checkbox").evaluate_all(
        "(boxes, names) => boxes.forEach((b) => b.checked != names.includes(b.value) && b.click())",
        list(solvers),
    )
    go.click()


def test_this_puzzle_is_raced_and_its_report_opens_in_a_sandbox(visit):
    page = visit("/race")
    says(page, "form", "Backends")
    handed = {"format": 1, "value": {"text": SMALL, "label": HOSTILE}}
    page.evaluate(
        "(text) => localStorage.setItem('puzzlebench.race.puzzle', text)", json.dumps(handed)
    )
    page.goto("/race?puzzle=1")
    start(page, "dlx")
    expect(page.get_by_role("status")).to_contain_text("No wrong answer in 1 attempt.")
    expect(page.locator("tbody tr")).to_contain_text(f"{HOSTILE}solved")
    expect(page.locator(".lane [data-look=correct]")).to_have_count(1)
    expect(page.locator("main img")).to_have_count(0)

    address = page.get_by_role("link", name="Open the report").get_attribute("href")
    expect(page.locator(".runs a").first).to_have_attribute("href", address)
    page.goto(address)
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
    page.fill("#text", f"{ENDLESS}\n{SMALL[1:]}x")
    page.reload()
    says(page, "form .invalid", "1 row cannot be read, and is left out:pasted:2")
    start(page, "backtrack", "dlx")  # the seeded order gives the second the first turn

    quick, slow = (page.locator(f"[data-solver={name}] .lap") for name in ("dlx", "backtrack"))
    expect(slow).to_have_attribute("data-look", "running")
    expect(quick).to_have_attribute("data-look", "unjudged")
    expect(page.locator(".verdict")).to_have_text("…")
    page.get_by_role("link", name="Sliding").click()
    press(page, "Keep racing")
    press(page, "Cancel")
    expect(page.get_by_role("status")).to_contain_text("saved as an unfinished run")
    expect(quick).to_have_attribute("data-look", "unconfirmed")
    expect(slow).to_have_attribute("data-look", "waiting")
    expect(page.locator(".verdict")).to_have_text("no solution (unconfirmed)")
    expect(page.locator(".runs li").first).to_contain_text("unfinished")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def paste_for_a_race(visit, text):
    page = visit("/race")
    says(page, "form", "Backends")
    page.select_option("#source", "")
    page.fill("#text", text)
    return page


def test_only_a_named_winner_has_a_badge(visit, disputed):
    puzzles = [{"source": "pasted:1"}, {"source": "pasted:2"}]
    planned = {"event": "planned", "solvers": ["a", "b"], "puzzles": puzzles, "invalid": []}
    ranking = [{"solver": "b", "rank": 1}, {"solver": "a", "rank": 2}]
    disputed["cautions"] = ["The machine was busy."]
    endings = [disputed | {"finding": "b wins", "ranking": ranking, "winner": "b"}, disputed]

    def reply(socket):
        events = planned, endings.pop(0)
        socket.on_message(lambda _: [socket.send(json.dumps(each)) for each in events])

    page = visit("about:blank")
    page.route_web_socket("**/live", reply)
    page.goto("/race")
    start(page, "dlx")
    expect(page.locator(".lane:has(.rank.first)")).to_have_attribute("data-solver", "b")
    start(page, "dlx")
    says(page, ".track [role=status]", "No winner is named")
    says(page, ".track details", "1 caution about these figuresThe machine was busy.")
    expect(page.locator(".lane")).to_have_count(2)
    expect(page.locator(".rank:visible")).to_have_count(0)


def test_a_cancel_shows_the_reports_counts_and_saves_no_empty_run(server, saved, visit):
    page, before = paste_for_a_race(visit, ENDLESS), set(server.results.iterdir())
    start(page, "backtrack")
    expect(page.locator(".lane .lap")).to_have_attribute("data-look", "running")
    press(page, "Cancel")
    says(page, ".track [role=status]", "Nothing was finished, so nothing is saved.")
    expect(page.locator(".track a")).to_have_count(0)
    assert set(server.results.iterdir()) == before

    page.fill("#text", f"{SMALL}\n{ENDLESS}")
    start(page, "backtrack", "dlx")
    last = page.locator("[data-solver=backtrack] .lap").nth(1)
    expect(last).to_have_attribute("data-look", "running")
    press(page, "Cancel")
    says(page, ".track [role=status]", "saved as an unfinished run")
    expect(page.locator(".tally")).to_have_text(["1 of 1 solved"] * 2)
    correctness = page.inner_text(".track [role=status] .muted").partition("tried. ")[2]
    _, html = server.request(page.get_attribute(".track a", "href"))
    assert "solved 1 of 1 puzzle" in html and correctness and correctness in html


def test_a_reload_asks_first_only_during_a_race(server, visit):
    page, asked = paste_for_a_race(visit, ENDLESS), []
    start(page, "backtrack")
    expect(page.locator(".lane .lap")).to_have_attribute("data-look", "running")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as refused:
        page.evaluate("setTimeout(() => location.reload())")
    assert refused.value.type == "beforeunload"
    expect(page.locator(".lane .lap")).to_have_attribute("data-look", "running")
    assert "busy" in raced(server)[-1]["error"]

    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    for _ in range(2):
        page.reload()
        says(page, ".track h2", "No race yet")
        page.click("#text")  # without a click, no browser would ask
    expect(page.locator("#text")).to_have_value(ENDLESS)
    assert asked == ["beforeunload"] and next_race(server)["finished"]


def test_a_long_run_is_listed_with_its_faults(server, saved, visit):
    folder = shutil.copytree(saved.folder, server.results / "long")
    options = saved.info["options"] | {"solvers": ["dlx", "absent"], "runs": 800}
    (folder / "run.json").write_text(json.dumps(saved.info | {"options": options}))
    wrong = saved.records[0].to_dict() | {"judgement": "wrong", "message": "x" * 1500}
    absent = wrong | {"solver": "absent", "judgement": Judgement.NO_ANSWER, "stop": "unavailable"}
    records = [absent, *(wrong | {"repeat": repeat} for repeat in range(800))]
    assert (folder / "records.jsonl").write_text("\n".join(map(json.dumps, records))) > 2**20
    runs = visit("/race").locator(".runs li")
    expect(runs.filter(has_text="long").locator(".bad")).to_have_text(
        ["800 wrong answers", "absent never ran"]
    )
    expect(runs.filter(has_text="by-hand").locator(".badge")).to_have_count(0)
