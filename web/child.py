"""The main loop of one of the server's workers: one call at a time, pickled both ways."""

from __future__ import annotations

import os
import pickle
import struct
import traceback
from typing import Any, Literal

from ..models import InputError

LENGTH = struct.Struct("!I")
Kind = Literal["event", "result", "refusal", "failure"]


def serve(channel: int, niceness: int) -> None:
    os.nice(niceness)
    calls, replies = os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb")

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
