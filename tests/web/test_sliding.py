"""The sliding puzzle. In the browser, the clock moves only when a test moves it."""

import io

import pytest
from pages import held, press, says
from PIL import Image
from playwright.sync_api import expect

from puzzlebench.models import Sliding
from puzzlebench.solvers.backends.sliding import patterns
from puzzlebench.web.sliding import play
from serving import wait_for

TILES = """() => [...document.querySelectorAll("[data-cell]")]
    .sort((a, b) => a.dataset.cell - b.dataset.cell).map((node) => Number(node.dataset.tile))"""
CENTRE = """(tile) => {
    document.getAnimations().forEach((each) => each.finish());
    scrollTo(0, 0);
    const box = document.querySelector(`[data-tile="${tile}"]`).getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""
# From the goal of a 3×3 board; and so, backwards, its only shortest solution.
MOVES = [8, 7, 4, 5]
BOARD = {"rows": 3, "columns": 3, "tiles": [1, 2, 3, 5, 0, 6, 4, 7, 8]}


def opened(visit, width=500, height=500, **options):
    """Small, since drawing is most of a test's cost."""
    page = visit("about:blank", viewport={"width": width, "height": height}, **options)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto("/sliding")
    in_phase(page, "ready")
    for side in "rows", "columns":
        page.select_option(f"#{side}", "3")
    expect(page.locator(".tile")).to_have_count(8)
    return page


def playing(visit, limit="0", **options):
    """A game whose shuffle is MOVES, shown without animation."""
    page = opened(visit, reduced_motion="reduce", **options)
    shuffle = {"moves": MOVES, "tiles": Sliding.solved(3, 3).after(MOVES).tiles}
    page.route("**/api/sliding/shuffle", lambda route: route.fulfill(json=shuffle))
    page.select_option("#limit", limit)
    press(page, "Shuffle")
    in_phase(page, "playing")
    return page


def in_phase(page, phase):
    expect(page.locator(".board")).to_have_attribute("data-phase", phase)


def board_of(page):
    return Sliding(page.evaluate(TILES))


def centre(page, tile):
    return tuple(page.evaluate(CENTRE, tile))


def drag(page, tile, onto=0, share=1.0):
    start, end = centre(page, tile), centre(page, onto)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(a + (b - a) * share for a, b in zip(start, end, strict=True)), steps=2)
    page.mouse.up()


def test_nothing_disturbs_a_shuffle_and_dragging_solves_it(visit):
    page, shuffles = opened(visit), []
    page.on("request", lambda asked: asked.url.endswith("/shuffle") and shuffles.append(asked))
    page.select_option("#difficulty", "easy")
    with page.expect_response("**/shuffle") as response:
        press(page, "Shuffle")
    moves, goal = response.value.json()["moves"], Sliding.solved(3, 3)
    expect(page.locator(f"[data-tile='{moves[0]}']")).to_have_attribute("data-cell", "8")
    page.clock.run_for(200)
    midway = board_of(page)
    assert midway == goal.after(moves[:2])

    drag(page, midway.movable()[0])
    page.mouse.click(*centre(page, midway.movable()[0]))
    expect(page.get_by_role("button", name="Shuffle")).to_be_disabled()
    page.get_by_role("button", name="Shuffle").click(force=True)
    for key in "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight", "s", "h":
        page.keyboard.press(key)
        assert board_of(page) == midway
    in_phase(page, "shuffling")

    page.clock.run_for(3000)
    in_phase(page, "playing")
    assert (board_of(page), len(shuffles)) == (goal.after(moves), 1)
    expect(page.locator("#moves")).to_have_text("0")
    for tile in reversed(moves):
        drag(page, tile)
    expect(page.get_by_role("dialog")).to_contain_text("You solved it!9 moves")


def test_only_legal_moves_take(visit):
    page = playing(visit)
    start = board_of(page)
    drag(page, 1)
    expect(page.get_by_role("status")).to_have_text("Tile 1 is not beside the gap.")
    drag(page, 5, onto=1)
    drag(page, 5, share=0.2)
    assert board_of(page) == start
    page.mouse.click(*centre(page, 5))
    page.keyboard.press("ArrowRight")  # no tile is left of the gap
    assert board_of(page) == start.after([5])
    for key in "ArrowUp", "ArrowLeft", "ArrowLeft":
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("4 moves")
    press(page, "Same again")
    assert board_of(page) == start


def test_a_finger_drags(visit):
    page = playing(visit, has_touch=True, width=360)
    start, device = board_of(page), page.context.new_cdp_session(page)
    for kind, tiles in ("touchStart", [5]), ("touchMove", [0]), ("touchEnd", []):
        points = [dict(zip("xy", centre(page, tile), strict=True)) for tile in tiles]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator("#moves")).to_have_text("1")
    assert board_of(page) == start.after([5])


def test_time_runs_out(visit):
    page = playing(visit, limit="30")
    page.clock.fast_forward(29_000)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#time")).to_have_text("0:01")
    page.clock.run_for(1500)
    expect(page.get_by_role("dialog")).to_contain_text("Time is upYou made 1 move in 0:30")
    press(page, "Close")
    drag(page, 4)
    expect(page.locator("#moves")).to_have_text("1")


def test_the_solver_hints_plays_stops_and_is_credited(visit):
    page = playing(visit)
    page.keyboard.press("h")
    expect(page.get_by_role("status")).to_have_text(
        "Slide tile 5 right. From here it takes 4 moves, which idastar proved shortest."
    )
    expect(page.locator("[data-hint]")).to_have_text("5")
    press(page, "Solve")
    page.clock.run_for(300)
    press(page, "Stop")
    page.clock.run_for(2000)
    expect(page.locator("#moves")).to_have_text("1")
    press(page, "Solve")
    page.clock.run_for(2000)
    expect(page.get_by_role("heading", name="Solved, with the solver")).to_be_visible()
    expect(page.get_by_role("dialog")).to_contain_text("gave 1 hint and made 4 moves")


def test_the_page_claims_no_more_than_the_server(visit):
    page = playing(visit)
    plan = {"moves": MOVES[::-1], "shortest": False, "solver": "deduction"}
    page.route("**/solve", lambda route: route.fulfill(json=plan))
    page.route("**/check", lambda route: route.fulfill(json={"solved": False, "fault": "no"}))
    press(page, "Solve")
    expect(page.get_by_role("status")).to_contain_text("not proved shortest")
    page.clock.run_for(2000)
    expect(page.get_by_role("status")).to_contain_text("does not accept")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_game_is_not_ended_unasked_and_outlives_a_reload(visit):
    page = playing(visit)
    page.keyboard.press("ArrowRight")
    moved = board_of(page)
    for threat in (
        lambda: page.keyboard.press("s"),
        lambda: page.select_option("#rows", "4"),
        page.get_by_role("link", name="Race").click,
    ):
        threat()
        press(page, "Keep playing")
        expect(page.locator("#rows")).to_have_value("3")
        assert board_of(page) == moved
    page.clock.run_for(5000)
    page.reload()
    in_phase(page, "playing")
    assert board_of(page) == moved
    expect(page.locator(".score dd")).to_have_text(["1", "0:05"])
    page.select_option("#rows", "2")
    press(page, "End the game")
    expect(page.locator(".tile")).to_have_count(5)


def test_waiting_for_the_server_costs_no_time_and_no_win(visit, mishaps):
    page = playing(visit, limit="30")

    def without_network(*keys):
        page.context.set_offline(True)
        for key in keys:
            page.keyboard.press(key)
        says(page, "#banners", "does not answer")
        with held(page, "**/api/sliding/*"):
            page.context.set_offline(False)
            page.clock.fast_forward(60_000)

    without_network("h")
    expect(page.locator("[data-hint]")).to_have_text("5")
    without_network("ArrowRight", "ArrowUp", "ArrowLeft", "ArrowLeft")
    says(page, ".ending", "4 moves in 0:00")
    press(page, "Close")

    page.clock.resume()
    page.route("**/board", lambda route: route.fulfill(status=500))
    page.select_option("#rows", "5")
    says(page, ".sliding [role=status]", "The answer was empty")
    expect(page.locator("#rows")).to_have_value("3")


def test_an_ending_credits_each_with_their_own_moves_and_no_stray_click_closes_it(visit):
    page = playing(visit, limit="30")
    page.keyboard.press("ArrowRight")
    press(page, "Solve")
    in_phase(page, "replaying")
    page.clock.run_for(300)
    press(page, "Stop")
    page.clock.fast_forward(31_000)
    says(page, ".ending", "You made 1 move in 0:30. The solver made 1 move.")
    page.keyboard.press("Enter")
    at_first = """() => {
        const row = document.querySelector(".ending .row");
        row.parentNode.append(row);  // as if it had just been shown
        return row.checkVisibility({ visibilityProperty: true });
    }"""
    assert page.evaluate(at_first) is False
    press(page, "Same again")
    for key in "ArrowRight", "ArrowUp", "ArrowLeft", "ArrowLeft":
        page.keyboard.press(key)
    told = "4 moves in 0:00. You had the solver\u2019s help on an earlier try."
    says(page, ".ending", told)
    page.keyboard.press("Escape")
    says(page, ".sliding [role=status]", told)


def test_a_picture_is_cut_into_tiles_and_not_uploaded(visit):
    page, sent = playing(visit), []
    page.on("request", lambda asked: sent.append(asked.url))
    note = {"name": "<b>.png", "mimeType": "image/png", "buffer": b"not a picture"}
    page.set_input_files("[type=file]", note)
    expect(page.get_by_role("alert")).to_contain_text("<b>.png is not a picture")

    picture, file = Image.new("L", (3, 3)), io.BytesIO()
    picture.putdata(range(25, 250, 25))
    picture.resize((300, 300), Image.Resampling.NEAREST).save(file, "PNG")
    page.set_input_files("[type=file]", note | {"buffer": file.getvalue()})
    expect(page.locator(".pictured")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()

    def shades():
        centres = [centre(page, tile) for tile in range(1, 9)]
        screen = Image.open(io.BytesIO(page.screenshot())).convert("L")
        return [round(screen.getpixel(each) / 25) for each in centres]

    # The browser draws a picture some frames after it is set.
    wait_for(lambda: shades() == [*range(1, 9)])
    assert all(url.startswith("blob:") or url.endswith("/icon.svg") for url in sent)


def test_the_board_follows_the_window(visit):
    page, widths = opened(visit), set()
    page.select_option("#columns", "4")
    expect(page.locator(".tile")).to_have_count(11)
    for width, height in (1280, 900), (900, 500), (360, 640):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(f"() => innerWidth === {width} && innerHeight === {height}")
        page.evaluate("scrollTo(0, 0)")
        box, tile = (page.locator(each).first.bounding_box() for each in (".board", ".tile"))
        assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height
        assert tile["width"] == pytest.approx(tile["height"], abs=1)
        widths.add(box["width"])
    assert len(widths) == 3


@pytest.mark.parametrize("rows, columns", [(2, 2), (3, 5), (8, 8)])
@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_a_shuffle_is_legal_moves_away_from_the_goal(server, rows, columns, difficulty):
    asked = {"rows": rows, "columns": columns, "difficulty": difficulty}
    _, shuffle = server.request("/api/sliding/shuffle", asked)
    goal = Sliding.solved(rows, columns)
    assert goal.after(shuffle["moves"]).tiles == tuple(shuffle["tiles"]) != goal.tiles
    assert len(shuffle["moves"]) >= rows * columns * play.MOVES_A_CELL[difficulty]


def test_a_shuffle_that_comes_full_circle_goes_on(monkeypatch):
    monkeypatch.setitem(play.MOVES_A_CELL, "easy", 3)
    assert len(play.shuffle(Sliding.solved(2, 2), "easy")["moves"]) == 13


@pytest.mark.parametrize(
    "moves, fault",
    [([5, 4, 7, 8], None), ([5, 4, 7], "it ends with"), ([8], "not beside"), ([99], "not a tile")],
)
def test_the_checker_decides_a_win(server, moves, fault):
    _, answer = server.request("/api/sliding/check", BOARD | {"moves": moves})
    assert answer["solved"] is (fault is None)
    assert (fault or "") in (answer["fault"] or "")


def test_a_small_board_gets_a_shortest_solution(server):
    expected = {"moves": [5, 4, 7, 8], "shortest": True, "solver": "idastar"}
    assert server.request("/api/sliding/solve", BOARD) == (200, expected)


def test_a_hard_board_gets_a_solution_with_no_claim_and_no_database_is_built(monkeypatch):
    monkeypatch.setattr(patterns, "build", lambda *_: pytest.fail("it builds a database"))
    goal = Sliding.solved(3, 8)
    board = Sliding([*range(23, 2, -1), 1, 2, 0], columns=goal.columns)
    answer = play.solve(board, 0.2)
    assert (answer["shortest"], answer["solver"]) == (False, "deduction")
    assert board.after(answer["moves"]) == goal


def test_an_unsolvable_board_is_told_why(server):
    status, answer = server.request(
        "/api/sliding/solve", BOARD | {"tiles": [2, 1, *range(3, 9), 0]}
    )
    assert status == 200 and "1 inversion" in answer["error"]


@pytest.mark.parametrize(
    "route, change",
    [
        ("board", {"rows": 1}),
        ("board", {"columns": 10**9}),
        ("board", {"rows": "3"}),
        ("shuffle", {"difficulty": "cruel"}),
        ("solve", {"tiles": [1, 1, 3, 5, 0, 6, 4, 7, 8]}),
        ("solve", {"tiles": [1, 2, 3, 0]}),
        ("solve", {"tiles": [True, 2, 3, 5, 0, 6, 4, 7, 8]}),
        ("solve", {"tiles": "8-puzzle"}),
        ("check", {"moves": [[5]]}),
        ("check", {"moves": [5] * 100_001}),
    ],
)
def test_a_malformed_call_is_refused(server, route, change):
    status, answer = server.request(f"/api/sliding/{route}", BOARD | change)
    assert status == 400 and next(iter(change)) in answer["error"]
