"""Starts a race over the page's socket, and follows it."""

import json
from contextlib import contextmanager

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
