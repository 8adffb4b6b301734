"""The server closes a worker's channel a moment before it kills it. The worker must keep quiet."""

import pickle
import select
import socket

import pytest

from puzzlebench.solvers.runner.launcher import Child
from puzzlebench.web.workers import _LENGTH, _serve

CALL = pickle.dumps((abs, [-1], False))
MESSAGE = _LENGTH.pack(len(CALL)) + CALL


@pytest.mark.slow
@pytest.mark.parametrize("sent", [0, 2, 10, len(MESSAGE)])
def test_a_worker_ends_quietly_wherever_its_channel_is_closed(capfd, sent):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        child = Child(_serve, theirs.fileno(), 0, fds=[theirs.fileno()])
        ours.sendall(MESSAGE[:sent])
        if sent == len(MESSAGE):  # a reply that is left unread makes the close a reset
            assert select.select([ours], [], [], 120)[0]
    try:
        assert (child.process.wait(120), capfd.readouterr().err) == (0, "")
    finally:
        child.kill()
