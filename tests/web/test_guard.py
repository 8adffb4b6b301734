import socket
import threading
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest
import uvicorn
from pages import press, says
from starlette.routing import WebSocketRoute
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from puzzlebench.cli import main
from puzzlebench.web.app import application
from puzzlebench.web.site import Site
from serving import PATIENCE_S, request


async def greet(websocket):
    await websocket.accept()
    await websocket.send_text("hello")
    await websocket.close()


def running(folder, host, token, port=0):
    """On loopback, whatever it believes that it listens on."""
    app = application(Site(host=host, token=token, results=folder, data=folder))
    app.router.routes.insert(0, WebSocketRoute("/greeting", greet))
    with socket.create_server(("127.0.0.1", port)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    yield from running(tmp_path_factory.mktemp("local"), "127.0.0.1", None)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    yield from running(tmp_path_factory.mktemp("shared"), "games.example", "secret")


def greeting(port, host=None, query="", **options):
    with socket.create_connection(("127.0.0.1", port)) as stream:
        address = f"ws://{host or '127.0.0.1'}:{port}/greeting{query}"
        try:
            with connect(address, sock=stream, open_timeout=PATIENCE_S, **options) as websocket:
                return websocket.recv()
        except InvalidStatus as refusal:
            return refusal.response.status_code


@pytest.mark.parametrize("host", ["localhost:1", "127.0.0.1:9", "[::1]:80", "LOCALHOST"])
def test_loopback_names_are_served(local, host):
    assert request(local, "/", headers={"Host": host})[0] == 200


@pytest.mark.parametrize(
    "host",
    ["evil.example", "localhost.evil.example", "x@localhost", "192.0.2.1", "", "[", "localhost/x"],
)
def test_other_hosts_are_refused(local, host):
    assert request(local, "/", headers={"Host": host})[0] == 403


@pytest.mark.parametrize("origin", ["http://evil.example", "null", "http://127.0.0.1:1", ""])
def test_other_origins_are_refused(local, origin):
    assert request(local, "/api/site", headers={"Origin": origin})[0] == 403
    assert request(local, "/api/site", b"{}", headers={"Origin": origin})[0] == 403


def test_another_site_may_link_to_a_page_but_not_embed_it(local):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert request(local, "/othello", headers=headers)[0] == 200
    assert request(local, "/api/site", headers=headers | {"Sec-Fetch-Dest": "script"})[0] == 403


def test_websockets_are_guarded_too(local):
    assert greeting(local, origin=f"http://127.0.0.1:{local}") == "hello"
    assert greeting(local, origin="http://evil.example") == 403
    assert greeting(local, host="evil.example") == 403


@pytest.mark.parametrize(
    "path", ["/static/../app.py", "/static/%2e%2e/app.py", "/static//etc/passwd"]
)
def test_only_the_pages_files_are_served(local, path):
    assert request(local, path)[0] == 404


def test_beyond_loopback_everything_needs_the_token(shared):
    for path in "/", "/static/app.js", "/api/site", "/?token=wrong", "/?token=%ff":
        assert request(shared, path)[0] == 403
    assert greeting(shared) == 403
    assert greeting(shared, query="?token=secret") == "hello"


def test_the_link_trades_its_token_for_a_cookie(shared):
    connection = HTTPConnection("127.0.0.1", shared)
    connection.request("GET", "/othello?room=a&token=secret", headers={"Host": "games.example"})
    response = connection.getresponse()
    connection.close()
    assert (response.status, response.getheader("location")) == (303, "/othello?room=a")
    cookie = {"Cookie": response.getheader("set-cookie").partition(";")[0]}
    assert request(shared, "/api/site", headers=cookie) == (200, {"token": "secret"})
    assert request(shared, "/", headers=cookie | {"Host": "evil.example"})[0] == 403
    assert greeting(shared, additional_headers=cookie) == "hello"


def test_a_restart_with_a_new_token_is_reported_until_its_link_is_opened(browser, tmp_path):
    serving = contextmanager(running)
    with browser.new_context() as context:
        context.set_default_timeout(1000 * PATIENCE_S)
        page = context.new_page()
        with serving(tmp_path, "games.example", "old") as port:
            page.goto(f"http://127.0.0.1:{port}/othello?token=old")
            page.get_by_label("Your name").fill("Ada")
            press(page, "Play")
            says(page, "#headline", "Your move")
        with serving(tmp_path, "games.example", "new", port):
            says(page, "#banners", "The server was restarted, and has a new token.")
            context.new_page().goto(f"http://127.0.0.1:{port}/api/site?token=new")
            says(page, ".farewell", "This game is no longer here")


def test_a_port_in_use_is_named(local, capsys):
    assert main(["serve", f"--port={local}"]) == 2
    assert f"port {local}: Address already in use" in capsys.readouterr().err
