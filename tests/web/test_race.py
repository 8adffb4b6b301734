import json
import os
import shutil
from contextlib import contextmanager
from dataclasses import replace

import psutil
import pytest
from pages import press, says
from playwright.sync_api import expect

from puzzlebench.bench import compare, load_run, report
from puzzlebench.models import read
from puzzlebench.solvers import Judgement, Stop, Verdict, get_solver
from puzzlebench.web.race.comparison import _ending, verdict_of
from puzzlebench.web.race.saved_runs import id_of
from serving import PATIENCE_S, wait_for

HOSTILE = "<img src=x onerror=alert(1)>"
SMALL = "12343.1.2..34.21"
# Its last cell has no candidate, which backtracking in reading order would take years to see.
ENDLESS = "." * 71 + "912345678."
# The seeded order gives the second solver the first turn.
ORDER = {"text": SMALL, "solvers": ["backtrack", "dlx"], "task": "unique", "time_limit": 60}


@contextmanager
def racing(server, **changes):
    with server.connect("/api/race/live") as socket:
        socket.send(json.dumps(ORDER | changes))
        yield socket


def until(socket, **wanted):
    """The events up to the first with these values."""
    events = [json.loads(socket.recv(PATIENCE_S))]
    while not wanted.items() <= events[-1].items():
        events.append(json.loads(socket.recv(PATIENCE_S)))
    return events


def raced(server, **changes):
    with racing(server, **changes) as socket:
        return until(socket, event="ended")


def next_race(server):
    """The end of a race that starts once the server is free, which an endless one never is."""
    return wait_for(lambda: "error" not in (ended := raced(server, solvers=["dlx"])[-1]) and ended)


def folder_of(server, run):
    [folder] = [each for each in server.results.iterdir() if id_of(each) == run]
    return folder


def listed(server):
    return {run["name"]: run for run in server.request("/api/race/runs")[1]["runs"]}


def solver_processes(server):
    return [each for w in psutil.Process(server.process.pid).children() for each in w.children()]


@pytest.fixture(scope="module")
def saved(server):
    return compare(SMALL, "dlx", task="unique", rate=0, out=server.results / "by-hand")


@pytest.mark.parametrize(
    "suite, task, takers, refuser",
    [
        ("4x4", "solve", {"dlx", "sat"}, "fast"),
        ("8-puzzle", "optimise", {"idastar", "sat"}, "dlx"),
        ("endgames", "optimise", {"minimax", "alphabeta"}, "sat"),
        ("graphs", "optimise", {"colouring", "cpsat"}, "idastar"),
    ],
)
def test_each_family_is_told_which_backends_apply(server, suite, task, takers, refuser):
    assert suite in [each["name"] for each in server.request("/api/race/suites")[1]["suites"]]
    _, answer = server.request("/api/race/entrants", {"suite": suite})
    refusals = {each["name"]: each["refusal"] for each in answer["backends"]}
    assert answer["task"] == task and refusals[refuser]
    assert {refusals[name] for name in takers} == {None}
    for each in answer["backends"]:
        assert each["description"] == type(get_solver(each["name"])).__doc__.splitlines()[0]


@pytest.mark.slow
def test_a_race_tells_of_each_attempt_and_saves_a_run(server):
    *events, judged, ended = raced(server)
    assert [each["event"] for each in events] == ["planned", *["started", "stopped"] * 2]
    assert (judged["verdict"], judged["standing"]) == ("unique", "confirmed")
    assert ended["finished"] and ended["correctness"] == "No wrong answer in 2 attempts."
    records = load_run(folder_of(server, ended["run"])).records
    assert [each.judgement for each in records] == ["correct", "correct"]


def test_a_time_out_is_unknown(server):
    *_, judged, ended = raced(server, text=ENDLESS, solvers=["backtrack"], time_limit=0.005)
    assert (judged["verdict"], judged["attempts"][0]["result"]) == ("unknown", "timeout")
    assert ended["ranking"] == [{"solver": "backtrack", "rank": None}]


@pytest.mark.slow
def test_cancelling_ends_the_work_and_keeps_what_was_finished(server):
    with racing(server, text=ENDLESS) as socket:
        until(socket, event="started", solver="backtrack")
        assert "busy" in raced(server)[-1]["error"]
        assert solver_processes(server)
        socket.send("cancel")
        *_, judged, ended = until(socket, event="ended")
    assert solver_processes(server) == []
    assert (judged["verdict"], ended["finished"]) == ("no solution (unconfirmed)", False)
    folder = folder_of(server, ended["run"])
    assert [each.solver for each in load_run(folder).records] == ["dlx"]
    assert listed(server)[folder.name]["finished"] is False
    _, html = server.request(f"/api/race/runs/{ended['run']}/report")
    assert "The run is unfinished" in html and html == report(load_run(folder), "html")


def test_a_race_that_is_cancelled_before_any_answer_saves_nothing(server, saved):
    before = set(server.results.iterdir())
    with racing(server, text=ENDLESS, solvers=["backtrack"]) as socket:
        until(socket, event="started")
        socket.send("cancel")
        assert until(socket, event="ended")[-1]["run"] is None
    assert set(server.results.iterdir()) == before


def test_a_cancelled_race_counts_what_its_report_counts(server):
    with racing(server, text=f"{SMALL}\nslitherlink 1 2 / 3 3\n{ENDLESS}") as socket:
        events = until(socket, event="started", solver="backtrack", puzzle=2)
        socket.send("cancel")
        *events, ended = events + until(socket, event="ended")
    judged = {each["puzzle"]: each["attempts"] for each in events if each["event"] == "judged"}
    assert sum(map(len, judged.values())) == len(load_run(folder_of(server, ended["run"])).records)
    assert (ended["compared"], ended["solved"]) == (2, {"backtrack": 2, "dlx": 1})
    assert ended["tried"] == ended["solved"]  # dlx takes no Slitherlink


def test_bad_rows_are_all_named_and_the_others_race_whatever_their_family(server):
    text = f"{SMALL[1:]}x\n{SMALL}\nslitherlink 1 2 / 3 q\nslitherlink 1 2 / 3 3"
    planned, *events, ended = raced(server, text=text, solvers=["sat"])
    assert [row.split(": ")[0] for row in planned["invalid"]] == ["pasted:1", "pasted:3"]
    assert [each["source"] for each in planned["puzzles"]] == ["pasted:2", "pasted:4"]
    assert [each["puzzle"] for each in events if each["event"] == "judged"] == [0, 1]
    assert {each["puzzle"] for each in events} == {0, 1} and ended["finished"]
    assert listed(server)[folder_of(server, ended["run"]).name]["faults"] == ["2 invalid rows"]
    assert "2 rows of the input could not be read." in ended["cautions"]


@pytest.fixture
def disputed(saved):
    """The end of a race in which both solvers solved a puzzle, and disagreed on another."""
    [record] = saved.records
    records = [replace(record, solver=name, disputed=True) for name in "ab"]
    records += [replace(each, puzzle="other", disputed=False) for each in records]
    run = replace(
        saved,
        info=saved.info | {"options": saved.info["options"] | {"solvers": ["a", "b"]}},
        puzzles=[*saved.puzzles, saved.puzzles[0] | {"id": "other"}],
        records=records,
    )
    return _ending(run)


def test_no_solver_is_ranked_where_no_winner_is_named(disputed):
    assert disputed["finding"].startswith("No winner is named")
    assert (disputed["winner"], {each["rank"] for each in disputed["ranking"]}) == (None, {None})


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


def test_leaving_ends_the_work_and_frees_the_server(server):
    with racing(server, text=ENDLESS) as socket:
        until(socket, event="started", solver="backtrack")
    assert next_race(server)["finished"] and solver_processes(server) == []


@pytest.mark.parametrize(
    "change",
    [
        *({"solvers": [name]} for name in ["os:system", "dimacs:program=true", "minizinc"]),
        *({"solvers": each} for each in [["sat:threads=9"], ["dlx,sat"], [["dlx"]], [], "dlx"]),
        *({"time_limit": each} for each in [0, 61, float("nan"), None]),
        *({"task": each} for each in ["optimise", "rate", []]),
        {"suite": "../results", "text": None},
        {"suite": "4x4"},
    ],
)
def test_an_order_outside_the_lists_is_refused(server, change):
    [ended] = raced(server, **change)
    assert next(iter(change)) in ended["error"] and ended["run"] is None


def test_text_is_never_taken_for_a_path_or_a_suite(server):
    (server.folder / "book.txt").write_text(SMALL)
    for text in str(server.folder / "book.txt"), "book.txt", "easy", "-":
        status, answer = server.request("/api/race/entrants", {"text": text})
        assert status == 200 and answer["error"].startswith("pasted")
        assert raced(server, text=text)[-1]["error"] == answer["error"]


def test_too_many_puzzles_are_refused(server):
    assert "100 puzzles at most" in raced(server, text=f"{SMALL}\n" * 101)[-1]["error"]


def test_a_verdict_claims_only_what_was_judged(saved):
    [entry], [record] = read(SMALL), saved.records
    right = replace(record, judgement=Judgement.CORRECT)
    wrong = replace(record, judgement=Judgement.WRONG, count=0, verdict=Verdict.NONE)
    late = replace(wrong, judgement=Judgement.NO_ANSWER, stop=Stop.TIMEOUT)
    for task, records, verdict in [
        ("solve", [right], "solved"),
        ("count", [right], "solutions: 1"),
        ("unique", [record], "unique (unconfirmed)"),
        ("unique", [wrong, late, right], "unique"),
        ("unique", [wrong, late], "unknown"),
        ("unique", [right, replace(record, disputed=True)], "disputed"),
    ]:
        assert verdict_of(entry.puzzle, task, records)["verdict"] == verdict


def test_only_an_id_from_the_listing_opens_a_run(server, saved):
    assert listed(server)["by-hand"]["puzzles"] == 1
    outside = shutil.copytree(saved.folder, server.folder / "outside")
    (server.results / "link").symlink_to(outside)
    assert "link" not in listed(server)
    for run in "by-hand", "..", "../outside", "..%2Foutside", id_of(server.results / "link"):
        assert server.request(f"/api/race/runs/{run}/report")[0] == 404


@pytest.mark.parametrize(
    "name, spoil, error",
    [
        ("torn", lambda path, _: path.write_text("[]\n"), "torn/records.jsonl:1: damaged"),
        ("linked", lambda path, other: path.symlink_to(other), "links are not followed"),
        ("piped", lambda path, _: os.mkfifo(path), "not a regular file"),
    ],
)
def test_a_damaged_run_is_listed_and_refused_with_its_error(server, saved, name, spoil, error):
    records = shutil.copytree(saved.folder, server.results / name) / "records.jsonl"
    spoil(records, records.rename(server.folder / f"{name}.jsonl"))
    run = listed(server)[name]
    status, text = server.request(f"/api/race/runs/{run['id']}/report")
    assert status == 400 and error in text and error in run["error"]


def test_opening_a_run_runs_nothing_that_it_names(server, saved):
    folder, trace = shutil.copytree(saved.folder, server.results / "sly"), server.folder / "ran"
    (server.folder / "planted.py").write_text(f"open({str(trace)!r}, 'w')")
    named = {"class": "planted:Solver", "external": f"touch {trace}", "solver": "planted"}
    (folder / "run.json").write_text(json.dumps(saved.info | {"definitions": {"dlx": named}}))
    (folder / "puzzles.jsonl").write_text(json.dumps(saved.puzzles[0] | {"family": "planted"}))
    record = saved.records[0].to_dict() | {"judgement": "wrong"}
    (folder / "records.jsonl").write_text(json.dumps(record))
    run = listed(server)["sly"]
    status, text = server.request(f"/api/race/runs/{run['id']}/report")
    assert (run["ok"], status, trace.exists()) == (False, 200, False)
    assert "1 wrong answer" in text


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
