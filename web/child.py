"""The program that a worker of the server runs: one call at a time, pickled both ways."""

from __future__ import annotations

import os
import pickle
import struct
import traceback
from typing import Any, Literal

from ..models import InputError
from ..solvers.runner.worker import die_with_parent

LENGTH = struct.Struct("!I")
Kind = Literal["event", "result", "refusal", "failure"]


def work(lifeline: int, niceness: int) -> None:
    os.set_inheritable(lifeline, False)
    die_with_parent(lifeline)
    os.nice(niceness)
    # Whatever a call prints or reads stays out of the channel.
    calls, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(kind: Kind, value: Any) -> None:
        message = pickle.dumps((kind, value))
        replies.write(LENGTH.pack(len(message)) + message)
        replies.flush()

    while head := calls.read(LENGTH.size):
        try:
            function, arguments, streams = pickle.loads(calls.read(*LENGTH.unpack(head)))
            emit = [lambda event: send("event", event)] if streams else []
            send("result", function(*emit, *arguments))
        except InputError as error:
            send("refusal", str(error))
        except Exception as error:
            traceback.print_exc()
            send("failure", type(error).__name__)
