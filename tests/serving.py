"""A real server on loopback, for the tests of the page. Its time limits are stretched."""

import json
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from importlib import import_module
from urllib.parse import urlsplit

from websockets.sync.client import connect

PATIENCE_S = 300
"""For anything that a test waits for. It ends only a test that has failed."""
# Within `web`: the limits whose running out would change an answer.
LIMITS = [
    "endpoints._SPARE_SECONDS",
    "othello.connection._CLOSING_S",
    "othello.connection._JOINING_S",
    "othello.engine._COMPILING_S",
    "othello.engine._SOLVING_S",
    "othello.engine._STARTING_S",
    "race._LISTING_S",
    "race._READING_S",
    "race.live._STOPPING_S",
    "server._STOPPING_S",
    "sliding._MOST_S",
    "sliding._SEARCH_S",
]


class Server:
    def __init__(self, folder, settings=None, stretch=20):
        """`settings` has new values for constants, which are named as in LIMITS."""
        self.folder, self.results, self.data = folder, folder / "results", folder / "data"
        self.port, self.options = 0, json.dumps([stretch, settings or {}])
        self.start()

    def start(self):
        command = [sys.executable, "-P", __file__, self.options, "serve", f"--port={self.port}"]
        with open(self.folder / "stderr.txt", "a") as log:
            self.process = subprocess.Popen(
                [*command, f"--data={self.data}"],
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        line = self.process.stdout.readline()
        assert "http://" in line, self.log()
        self.url = line.split()[-1].rstrip("/")
        self.port = urlsplit(self.url).port
        self.request("/api/site")  # from now on, Ctrl-C is the server's to handle

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.communicate(timeout=PATIENCE_S)
        finally:
            self.process.kill()

    def restart(self):
        self.stop()
        self.start()

    def log(self):
        return (self.folder / "stderr.txt").read_text()

    def request(self, path, body=None, headers=None):
        return request(self.port, path, body, headers)

    @contextmanager
    def database_locked(self):
        self.data.mkdir(exist_ok=True)
        with closing(sqlite3.connect(self.data / "othello.sqlite3", PATIENCE_S)) as database:
            database.execute("BEGIN EXCLUSIVE")
            yield

    def connect(self, path, **options):
        patient = {"open_timeout": PATIENCE_S, "ping_interval": None, "max_queue": None}
        return connect(f"ws://127.0.0.1:{self.port}{path}", proxy=None, **patient, **options)


def wait_for(condition):
    """Its first true value, for a change that sends no word."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def request(port, path, body=None, headers=None):
    """The status, and the JSON or else the text. With a body it is a POST."""
    sent = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
    try:
        connection.request("GET" if body is None else "POST", path, sent, headers or {})
        response = connection.getresponse()
        text = response.read().decode()
    finally:
        connection.close()
    is_json = response.getheader("content-type") == "application/json"
    return response.status, json.loads(text) if is_json else text


def adjust(stretch, settings):
    """Stretch LIMITS, and those that requests state."""

    def change(path, how):
        module, _, name = f"puzzlebench.web.{path}".rpartition(".")
        setattr(module := import_module(module), name, how(getattr(module, name)))

    def longer(race):
        return replace(race, time_limit=stretch * race.time_limit)

    # First, since the routes import it by name.
    change("endpoints.time_limit", lambda read: lambda values: stretch * read(values))
    change("race.live.parse_race", lambda parse: lambda values: longer(parse(values)))
    for path in LIMITS:
        change(path, lambda seconds: stretch * seconds)
    for path, value in settings.items():
        change(path, lambda _, value=value: value)


if __name__ == "__main__":
    from puzzlebench.cli import main

    sys.path.insert(0, "")  # as under `python -m`
    adjust(*json.loads(sys.argv[1]))
    sys.exit(main(sys.argv[2:]))
