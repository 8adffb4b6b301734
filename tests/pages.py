"""What the browser tests do to a page."""

import json
import re
from contextlib import contextmanager

from playwright.sync_api import expect

TWO = ".2.4.4.221434321"  # r1c1, r1c3, r2c1 and r2c3 are 1 3 3 1, or 3 1 1 3
SPARSE = "1.....2..3.....4"
MARKUP = "<img src=x onerror=alert(1)>"
PASTE = """(text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    const event = new Event("paste", { bubbles: true });
    document.body.dispatchEvent(Object.assign(event, { clipboardData }));
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def item(key, value):
    """A stored value, as release 29e718d wrote it."""
    return {"name": f"puzzlebench.sudoku.{key}", "value": json.dumps({"format": 1, "value": value})}


def cell(page, number):
    return page.locator(f"#cell-{number}")


def holds(page, number, words):
    expect(cell(page, number)).to_have_attribute("aria-label", re.compile(words))


def enter(page, number, keys):
    cell(page, number).click()
    page.keyboard.type(keys)


def says(page, selector, words):
    expect(page.locator(selector)).to_contain_text(words)


def settle(page):
    """Waits for the answers that are due, which may move a button from under the pointer."""
    expect(page.locator(".busy:visible")).to_have_count(0)


@contextmanager
def held(page, pattern):
    """These requests reach the server only when the block ends."""
    waiting = []
    page.route(
        pattern, lambda route: route.continue_() if waiting is None else waiting.append(route)
    )
    yield
    routes, waiting = waiting, None
    for route in routes:
        route.continue_()


def paste(page, text):
    page.wait_for_selector(".loader")
    page.evaluate(PASTE, text)


def downloaded(page, button):
    settle(page)
    with page.expect_download() as download:
        press(page, button)
    return download.value.suggested_filename, download.value.path().read_text()
