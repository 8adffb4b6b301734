"""What the server takes and refuses, over real sockets."""

import json
from contextlib import ExitStack
from random import Random

import pytest
from websockets.exceptions import InvalidStatus

from puzzlebench.models.families.othello import OthelloEndgame, OthelloPosition
from puzzlebench.solvers import Optimise, ask
from puzzlebench.solvers.backends.alphabeta.player import EXACT_FROM
from puzzlebench.web.othello.room import BURST, MOST_WATCHERS
from serving import PATIENCE_S

ROOMS = "/api/othello/rooms"


class Client:
    def __init__(self, socket):
        self.socket = socket

    def send(self, kind, **values):
        self.socket.send(json.dumps({"type": kind, **values}))
        return self

    def next(self, kind, holds=lambda message: True):
        while True:
            message = json.loads(self.socket.recv(PATIENCE_S))
            if message["type"] == kind and holds(message):
                return message
            assert message["type"] == "state"

    def refusal(self, kind, **values):
        return self.send(kind, **values).next("error")["message"]

    def after(self, plies):
        return self.next("state", lambda state: len(state["moves"]) >= plies)


@pytest.fixture
def dial(server):
    with ExitStack() as stack:

        def open_socket(room, **options):
            return Client(stack.enter_context(server.connect(f"{ROOMS}/{room}", **options)))

        yield open_socket


@pytest.fixture
def opened(server):
    return server.request(ROOMS, {"name": "Ada"})[1]


@pytest.fixture
def pair(dial, opened):
    black = dial(opened["room"]).send("join", key=opened["key"])
    black.next("state")
    white = dial(opened["room"]).send("join").send("sit", name="Grace")
    white.next("seat")
    return {"black": black, "white": white}


def test_refused_moves_change_nothing(dial, opened, pair):
    black, white = pair.values()
    watcher = dial(opened["room"]).send("join")
    before = watcher.next("state")
    assert (before["you"], before["legal"]) == (None, ["d3", "c4", "f5", "e6"])
    assert opened["key"] not in json.dumps(before)

    assert white.refusal("move", square="d3") == "it is black's turn"
    assert "other seat" in white.refusal("move", square="d3", colour="black")
    assert "other seat" in black.refusal("move", square="d3", colour="white")
    assert "other seat" in white.refusal("resign", colour="black")
    assert black.refusal("move", square="a1") == "a1 is illegal: black would flip no disc"
    assert "taken" in black.refusal("move", square="d4")
    assert "black can play d3" in black.refusal("move", square="pass")
    assert "once the game is over" in black.refusal("rematch")
    assert "seat already" in black.refusal("sit", name="Twice")
    assert "both seats" in watcher.refusal("sit", name="Third")
    assert "only once" in watcher.refusal("join", key=opened["key"])
    for kind in "move", "resign", "rematch":
        assert "only watching" in watcher.refusal(kind, square="d3", colour="black")
    for square in None, 19, True, [], "", "z9", "\ud800", "d3\0":
        assert "square" in black.refusal("move", square=square)
    for text in "", "{", "[]", "{}", '{"type": []}', '{"type": "x"}', "[" * 999, " " * 2000, b"{}":
        black.socket.send(text)
        assert black.next("error")["message"]
    assert watcher.send("scores", show=False).next("state") == before

    white.send("resign")
    ended = watcher.next("state", lambda state: state["result"]["saved"])
    assert ended["result"] == {"winner": "black", "ending": "resigned", "saved": True}
    assert black.refusal("move", square="d3") == black.refusal("resign") == "the game is over"
    assert watcher.send("scores", show=False).next("state") == ended


def test_only_its_key_gives_a_seat_and_the_newest_socket_has_it(dial, opened):
    first = dial(opened["room"])
    assert "first message" in first.refusal("move", square="d3")
    assert "fits no seat" in first.refusal("join", key="guess")
    assert first.send("join", key=opened["key"]).next("state")["you"] == "black"
    assert "both seats" in first.refusal("move", square="d3")
    assert "has that name" in dial(opened["room"]).send("join").refusal("sit", name="ADA ")
    second = dial(opened["room"]).send("join", key=opened["key"])
    assert second.next("state")["players"]["black"]["present"]
    assert first.next("closed")["reason"] == "replaced"
    assert dial("nowhere").next("closed")["reason"] == "gone"


def test_other_origins_are_refused(server, dial, opened):
    foreign = {"Origin": "http://elsewhere.example"}
    assert server.request(ROOMS, {"name": "Eve"}, foreign)[0] == 403
    assert server.request("/api/othello/ranking", headers=foreign)[0] == 403
    with pytest.raises(InvalidStatus, match="403"):
        dial(opened["room"], origin=foreign["Origin"])
    assert dial(opened["room"], origin=server.url).send("join").next("state")["phase"] == "waiting"


@pytest.mark.parametrize(
    "name",
    ["", " \u200d", "x" * 41, "a\0b", "\ud800", "\u202eabc", "Computer (hard)", "\uff23omputer"],
    ids=ascii,
)
def test_unfit_names_are_refused_kindly(server, name):
    status, answer = server.request(ROOMS, {"name": name})
    assert (status, list(answer)) == (200, ["error"])


@pytest.mark.parametrize(
    "body", [b"{", {}, {"name": 1}, {"name": "A", "level": "x"}, {"name": "A", "colour": "red"}]
)
def test_malformed_requests_get_400(server, body):
    assert server.request(ROOMS, body)[0] == 400


def test_watchers_and_floods_are_bounded_and_keep_no_player_out(dial, opened):
    watchers = [dial(opened["room"]).send("join") for _ in range(MOST_WATCHERS)]
    assert all(watcher.next("state") for watcher in watchers)
    assert dial(opened["room"]).send("join").next("closed")["reason"] == "full"
    assert dial(opened["room"]).send("join", key=opened["key"]).next("state")["you"] == "black"
    # Each waits for its reply: to write to a closed socket would lose what is still unread.
    for _ in range(100 * BURST):
        watchers[0].socket.send("{}")
        while (reply := json.loads(watchers[0].socket.recv(PATIENCE_S)))["type"] == "state":
            pass
        if reply["type"] == "closed":
            break
    assert reply["reason"] == "flood"


def test_exact_scores_come_only_near_the_end_and_the_opponent_is_told(pair):
    random, position, plies = Random(1), OthelloPosition.start(), 0
    pair["black"].send("scores", show=True)
    while position.empties > 7 or position.to_move == "white":
        if position.empties == EXACT_FROM + 1:
            state = pair["black"].send("scores", show=True).after(plies)
            assert (state["scores"], state["consulted"]) == (None, [])
            pair["black"].send("scores", show=False)
        if (move := random.choice(position.legal_moves())) != position.PASS:
            mover = pair[position.to_move].send("move", square=position.move_name(move))
            mover.after(plies + 1)
        position, plies = position.play(move), plies + 1

    pair["black"].send("scores", show=True)
    state = pair["black"].next("state", lambda state: (state["scores"] or {}).get("moves"))
    assert state["scores"]["moves"] == {
        square: -ask("minimax", OthelloEndgame(position.play(square)), Optimise()).outcome.cost
        for square in state["legal"]
    }
    told = pair["white"].next("state", lambda state: state["consulted"])
    assert (told["consulted"], told["scores"]) == (["black"], None)
