"""Rooms, the archive and the computer, when things around them go wrong."""

import asyncio
import json
import sqlite3
from contextlib import closing
from dataclasses import astuple
from random import Random

import pytest

from puzzlebench.models import InputError
from puzzlebench.models.families.othello import OthelloEndgame, OthelloPosition
from puzzlebench.solvers import Optimise, ask
from puzzlebench.solvers.backends.alphabeta.player import LEVELS, choose_move, move_scores
from puzzlebench.web.othello import archive as archives
from puzzlebench.web.othello import room as rooms
from puzzlebench.web.othello.archive import Archive, ArchiveError
from puzzlebench.web.othello.engine import Engine
from puzzlebench.web.othello.game import Game, Player
from puzzlebench.web.othello.room import MOST_UNSENT, Room, Visitor
from puzzlebench.web.workers import Unfinished
from serving import PATIENCE_S

# Users have such files. Never change this: a later schema must go on reading it.
VERSION_1 = """
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    black_name TEXT NOT NULL, black_level TEXT,
    black_discs INTEGER NOT NULL, black_consulted INTEGER NOT NULL,
    white_name TEXT NOT NULL, white_level TEXT,
    white_discs INTEGER NOT NULL, white_consulted INTEGER NOT NULL,
    moves TEXT NOT NULL,
    result TEXT NOT NULL CHECK (result IN ('black', 'white', 'draw')),
    ending TEXT NOT NULL, started TEXT NOT NULL, ended TEXT NOT NULL
);
INSERT INTO games VALUES
    (1, 'Ada', NULL, 4, 0, 'Computer', 'hard', 1, 0, 'f5', 'white', 'resigned',
        '2026-01-02T03:04:05+00:00', '2026-01-02T03:05:00+00:00'),
    (2, 'Zoë', NULL, 32, 1, 'Ada', NULL, 32, 0, '', 'draw', 'played out',
        '2026-01-03T03:04:05+00:00', '2026-01-03T03:25:00+00:00');
PRAGMA user_version = 1;
"""
DRAWN = (
    "e6 f4 c3 d6 d7 c4 c5 c7 c6 d8 c8 b7 e3 b5 a5 f6 a7 d2 e8 c2 f2 e2 b4 d3 f5 a6 g7 g5 e7 g6 "
    "a4 g8 f3 g4 b2 g1 f7 b6 f1 g2 b3 e1 h1 h2 h3 a8 h4 c1 h6 a2 d1 g3 a1 b8 a3 f8 h7 b1 h5 h8"
)


class BusyWorkers:
    async def call(self, *arguments, seconds):
        raise Unfinished("the server is busy")


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "othello.sqlite3")


def build(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def enter(room, key=None):
    visitor = Visitor()
    room.arrive(visitor)
    room.handle(visitor, "join", {"key": key})
    return visitor


def against_the_computer(archive):
    room = Room(Engine(BusyWorkers()), archive)
    room.seat("white", Player.computer("hard"))
    return room, enter(room, room.seat("black", Player("Ada")))


async def until(visitor, name):
    """The first message in which that field is set."""
    async with asyncio.timeout(PATIENCE_S):
        while not (message := json.loads(await visitor.unsent.get())).get(name):
            pass
    return message


def position_with(empties, seed):
    random, position = Random(seed), OthelloPosition.start()
    while position.empties > empties or position.must_pass:
        position = position.play(random.choice(position.legal_moves()))
    return position


def test_a_database_of_version_1_is_read_and_added_to(archive):
    build(archive.path, VERSION_1)
    game = Game()
    game.add("black", Player("Zoë"))
    game.add("white", Player.computer("easy"))
    for move in DRAWN.split():
        game.play(game.to_move, move)

    async def add():
        await archive.save(game)
        return await archive.ranking()

    assert [astuple(each) for each in asyncio.run(add())] == [
        ("Computer", "hard", 1, 1, 0, 0, 1),
        ("Zoë", None, 2, 0, 2, 0, 0.5),
        ("Computer", "easy", 1, 0, 1, 0, 0.5),
        ("Ada", None, 2, 0, 1, 1, 0.25),
    ]
    with closing(sqlite3.connect(archive.path)) as database:
        row = database.execute("SELECT * FROM games WHERE id = 3").fetchone()
    assert row[1:9] == ("Zoë", None, 32, 0, "Computer", "easy", 32, 0)
    assert OthelloPosition.start().replay(row[9]) == game.position
    assert row[10:12] == ("draw", "played out")


@pytest.mark.parametrize(
    ("script", "spoil", "words"),
    [
        (VERSION_1 + "PRAGMA user_version = 2", bytes, "has version 2"),
        ("CREATE TABLE recipes (name)", bytes, "not made by puzzlebench"),
        (VERSION_1, lambda data: b"no database " * 50, "damaged"),
        (VERSION_1, lambda data: data[:1], "damaged"),
        (VERSION_1, lambda data: data[:5000], "damaged"),
        (VERSION_1, lambda data: data[:4096] + b"\xff" * 4096, "damaged"),
    ],
    ids=["newer", "foreign", "text", "one byte", "cut", "scribbled"],
)
def test_a_game_ends_unsaved_and_the_file_is_left_alone(archive, script, spoil, words):
    build(archive.path, script)
    archive.path.write_bytes(before := spoil(archive.path.read_bytes()))

    async def resign():
        room, ada = against_the_computer(archive)
        room.handle(ada, "resign", {})
        with pytest.raises(ArchiveError, match=words):
            await archive.ranking()
        return await until(ada, "warning")

    state = asyncio.run(resign())
    assert state["result"] == {"winner": "white", "ending": "resigned", "saved": False}
    assert "not saved" in state["warning"] and words in state["warning"]
    assert archive.path.read_bytes() == before


def test_a_game_is_saved_once_the_database_is_no_longer_busy(archive, monkeypatch):
    monkeypatch.setattr(archives, "_WAITING_S", 0)
    monkeypatch.setattr(archives, "_PAUSE_S", 0.01)
    build(archive.path, VERSION_1.replace("'Ada', NULL, 4", "'ADA', NULL, 4"))

    async def resign():
        room, ada = against_the_computer(archive)
        with closing(sqlite3.connect(archive.path)) as other:
            other.execute("BEGIN EXCLUSIVE")
            room.handle(ada, "resign", {})
            assert "not saved yet" in (await until(ada, "warning"))["warning"]
        while not (state := await until(ada, "result"))["result"]["saved"]:
            pass
        return state["warning"], await archive.ranking()

    warning, ranking = asyncio.run(resign())
    # Ada and ADA are one player, as they are in a room.
    assert (warning, ranking[-1].name, ranking[-1].games) == (None, "ADA", 3)


def test_a_game_is_printed_if_its_last_try_fails_too(archive, monkeypatch, capsys):
    monkeypatch.setattr(archives, "_WAITING_S", 0)

    async def resign():
        room, ada = against_the_computer(archive)
        room.handle(ada, "move", {"square": "f5"})
        room.handle(ada, "resign", {})
        await archive.close()

    with closing(sqlite3.connect(archive.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        asyncio.run(resign())
    assert (
        "is busy; not saved: Ada against Computer (hard), result white, moves f5"
        in capsys.readouterr().err
    )


def test_a_move_that_was_chosen_on_an_earlier_position_is_refused(archive):
    async def play():
        room, ada = against_the_computer(archive)
        room.handle(ada, "move", {"square": "f5", "ply": 0})
        square = (await until(ada, "warning"))["legal"][0]
        with pytest.raises(InputError, match="was not played"):
            room.handle(ada, "move", {"square": square, "ply": 1})
        room.handle(ada, "move", {"square": square, "ply": 2})

    asyncio.run(play())


def test_without_a_worker_the_computer_still_moves_and_no_score_is_claimed(archive):
    async def play():
        room, ada = against_the_computer(archive)
        room.handle(ada, "move", {"square": "f5"})
        return await until(ada, "warning"), await Engine(BusyWorkers()).scores(position_with(8, 1))

    state, scores = asyncio.run(play())
    assert (len(state["moves"]), state["to_move"]) == (2, "black")
    assert "quick move" in state["warning"]
    assert scores == ({}, "the server is busy")


def test_a_socket_that_takes_nothing_is_dropped_and_the_others_go_on(archive):
    async def talk():
        room, ada = against_the_computer(archive)
        slow = enter(room)
        for _ in range(2 * MOST_UNSENT):
            room.handle(ada, "scores", {"show": False})
            await until(ada, "you")
        assert not ada.dismissed.is_set()
        assert slow.unsent.qsize() <= MOST_UNSENT + 2
        assert (await until(slow, "reason"))["reason"] == "slow"

    asyncio.run(talk())


def test_rooms_are_bounded_and_idle_ones_expire(archive, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_ROOMS", 2)
    monkeypatch.setattr(rooms, "IDLE_S", 0.01)

    async def fill():
        lobby = rooms.Lobby(Engine(BusyWorkers()), archive)
        (used, room), (unused, _) = lobby.open(), lobby.open()
        visitor = enter(room)
        enter(lobby.open()[1])
        assert (lobby.find(used), lobby.find(unused)) == (room, None)
        with pytest.raises(InputError, match="in use"):
            lobby.open()
        assert (await until(visitor, "reason"))["reason"] == "gone"
        assert lobby.find(used) is None

    asyncio.run(fill())


@pytest.mark.parametrize("seed", range(4))
def test_the_computer_is_exact_near_the_end(seed):
    position = position_with(7, seed)
    scores = move_scores(position, PATIENCE_S)
    best = ask("minimax", OthelloEndgame(position), Optimise()).outcome.cost
    assert tuple(scores) == position.legal_moves()
    assert (
        scores[choose_move(position, "hard", 0, seed, PATIENCE_S)] == max(scores.values()) == best
    )


def test_without_time_there_is_a_legal_move_and_no_score():
    position = position_with(18, 1)
    assert move_scores(position, 0) == {}
    for level in LEVELS:
        assert choose_move(position, level, 0, 1, 1e-9) in position.legal_moves()


@pytest.mark.parametrize("side", ["black", "white"])
def test_looking_ahead_beats_grabbing_discs(side):
    position = OthelloPosition.start()
    while not position.is_over:
        level = "medium" if position.to_move == side else "easy"
        position = position.play(choose_move(position, level, PATIENCE_S, position.empties))
    assert position.score(side) > 0
