"""The sliding puzzle in a browser. The page's clock moves only when a test moves it."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from puzzlebench.models import Sliding

expect.set_options(timeout=60_000)
TILES = """() => [...document.querySelectorAll("[data-cell]")]
    .sort((a, b) => a.dataset.cell - b.dataset.cell).map((node) => Number(node.dataset.tile))"""
# From the goal of a 3×3 board; and so, backwards, its only shortest solution.
MOVES = [8, 7, 4, 5]


def opened(visit, **options):
    page = visit("/sliding", **options)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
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


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def in_phase(page, phase):
    expect(page.locator(".board")).to_have_attribute("data-phase", phase)


def board_of(page):
    return Sliding(page.evaluate(TILES))


def centre(page, tile):
    page.evaluate("document.getAnimations().forEach((each) => each.finish())")
    box = page.locator(f"[data-tile='{tile}']").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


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
    page = playing(visit, has_touch=True, viewport={"width": 360, "height": 640})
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


def test_a_picture_is_cut_into_tiles_and_not_uploaded(visit):
    page, sent = playing(visit), []
    page.on("request", lambda asked: asked.url.startswith("http") and sent.append(asked.url))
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
        screen = Image.open(io.BytesIO(page.screenshot())).convert("L")
        return [round(screen.getpixel(centre(page, tile)) / 25) for tile in range(1, 9)]

    # The browser draws a picture some frames after it is set.
    assert any(shades() == [*range(1, 9)] for _ in range(50))
    assert sent == []


@pytest.mark.parametrize("rows, columns", [(8, 3), (2, 8)])
def test_the_board_follows_the_window(visit, rows, columns):
    page, widths = opened(visit), set()
    page.select_option("#rows", str(rows))
    page.select_option("#columns", str(columns))
    expect(page.locator(".tile")).to_have_count(rows * columns - 1)
    for width, height in (1280, 900), (900, 500), (360, 640):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        box, tile = (page.locator(each).first.bounding_box() for each in (".board", ".tile"))
        assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height
        assert tile["width"] == pytest.approx(tile["height"], abs=1)
        widths.add(box["width"])
    assert len(widths) == 3
