import os
import shutil
from dataclasses import replace

import pytest
from pages import item
from racing import SMALL

from puzzlebench.bench import compare
from puzzlebench.web.race.comparison import _ending
from serving import PATIENCE_S, Server

NO_BROWSER = (
    "the page's tests need Chromium: `apt-get install chromium`, or "
    "`.venv/bin/playwright install chromium`"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("served"))
    yield running
    running.stop()
    assert "Traceback" not in running.log()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
        path = next(filter(None, found), playwright.chromium.executable_path)
        if not os.path.exists(path):
            (pytest.fail if os.environ.get("PUZZLEBENCH_NEEDS_PROGRAMS") else pytest.skip)(
                NO_BROWSER
            )
        chromium = playwright.chromium.launch(executable_path=path, timeout=1000 * PATIENCE_S)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(server, browser):
    """Opens a path in a browser of its own. An error in any console fails the test."""
    contexts, errors = [], []

    def open_page(path, **options):
        contexts.append(browser.new_context(base_url=server.url, **options))
        contexts[-1].set_default_timeout(1000 * PATIENCE_S)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on(
            "request",
            lambda asked: (
                asked.url.startswith((server.url, "data:", "blob:"))
                or errors.append(f"it loads {asked.url}")
            ),
        )
        page.goto(path)
        return page

    open_page.errors = errors
    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def mishaps(visit):
    """For a test that makes requests fail. The browser itself logs each such failure."""
    yield
    logged = "Failed to load resource", "WebSocket connection to"
    visit.errors[:] = [error for error in visit.errors if not error.startswith(logged)]


@pytest.fixture
def starting_with(server, visit):
    def open_page(text, panel="steps", stored=(), **options):
        puzzle = {"text": text, "name": "Stored", "warning": ""}
        items = [item("puzzle", puzzle), item("panel", panel), *stored]
        state = {"origins": [{"origin": server.url, "localStorage": items}]}
        return visit("/", storage_state=state, **options)

    return open_page


@pytest.fixture(scope="module")
def saved(server):
    return compare(SMALL, "dlx", task="unique", rate=0, out=server.results / "by-hand")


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
