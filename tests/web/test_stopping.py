"""Ctrl-C ends the server quietly, and loses no finished game."""

import json
import signal
import socket
import sqlite3
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import psutil
import pytest

from serving import PATIENCE_S, Server, wait_for

pytestmark = pytest.mark.slow
WAITING, PAUSE = "othello.archive._WAITING_S", "othello.archive._PAUSE_S"


@contextmanager
def stopped_quietly(folder, settings=None):
    server = Server(folder, settings)
    try:
        yield server
    finally:
        server.stop()
    assert server.log() == "puzzlebench: interrupted\n"


def resign(server, until):
    _, opened = server.request("/api/othello/rooms", {"name": "Ann", "level": "easy"})
    with server.connect(f"/api/othello/rooms/{opened['room']}") as room:
        for kind in "join", "resign":
            room.send(json.dumps({"type": kind, "key": opened["key"]}))
        while not json.loads(room.recv(PATIENCE_S))[until]:
            pass


def saved_games(server):
    with closing(sqlite3.connect(server.data / "othello.sqlite3")) as database:
        return database.execute("SELECT black_name, ending FROM games").fetchall()


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) == 0


def test_work_in_progress_is_not_waited_for(tmp_path):
    with stopped_quietly(tmp_path) as server:
        counting = HTTPConnection("127.0.0.1", server.port)
        counting.request("POST", "/api/sudoku/count", json.dumps({"text": "." * 81, "seconds": 60}))
        wait_for(psutil.Process(server.process.pid).children)
        server.request("/api/othello/rooms", {"name": "Ann"})
    counting.close()


def test_a_game_that_waits_for_a_busy_database_has_a_last_try(tmp_path):
    with stopped_quietly(tmp_path, {WAITING: 0, PAUSE: 3600}) as server, server.database_locked():
        resign(server, until="warning")
    assert saved_games(server) == [("Ann", "resigned")]


def test_a_second_ctrl_c_does_not_cut_the_saving_short(tmp_path):
    with stopped_quietly(tmp_path, {WAITING: PATIENCE_S}) as server:
        with server.database_locked():
            resign(server, until="result")
            server.process.send_signal(signal.SIGINT)
            wait_for(lambda: not is_listening(server))
            server.process.send_signal(signal.SIGINT)
        server.process.wait(PATIENCE_S)
    assert saved_games(server) == [("Ann", "resigned")]
