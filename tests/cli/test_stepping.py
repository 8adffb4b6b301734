"""`explain --step`, through a real terminal and through pipes."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
from contextlib import contextmanager

import pytest

from puzzlebench.models import Sudoku
from puzzlebench.workshop import explain
from puzzlebench.workshop.explaining.steps import Walkthrough
from support import COMMAND, command, puzzles

EASY, HARD = str(puzzles("easy")[0]), str(puzzles("hard")[18])
RED = "\x1b[1;31m"
PROMPT = "? help\r\n"


class Terminal:
    def __init__(self, screen, process):
        self.screen, self.process = screen, process

    def press(self, keys="", until=PROMPT):
        os.write(self.screen, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([self.screen], [], [], 60)[0], shown
            shown += os.read(self.screen, 65536)
        return shown.decode()


@contextmanager
def stepping(*words, piped=None, **environment):
    """On an 80×24 terminal, which must be left as it was found."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    before = termios.tcgetattr(terminal)

    def take_terminal():
        fcntl.ioctl(1, termios.TIOCSCTTY, 0)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, "explain", "--step", *map(str, words)],
        stdin=subprocess.PIPE if piped else terminal,
        stdout=terminal,
        stderr=subprocess.PIPE,
        env=os.environ
        | {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "", "LINES": ""}
        | environment,
        start_new_session=True,
        preexec_fn=take_terminal,
    ) as process:
        try:
            if piped:
                process.stdin.write(piped.encode())
                process.stdin.close()
            yield Terminal(screen, process)
            process.wait(60)
            assert b"Traceback" not in process.stderr.read()
            assert termios.tcgetattr(screen) == before
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)


def test_keys_go_forward_back_and_by_passes():
    with stepping(EASY, "--techniques", "singles") as terminal:
        assert "the start" in terminal.press()
        first = terminal.press(" ")
        assert "step 1 of" in first and re.search(re.escape(RED) + r"\[\d\]", first)
        assert "step 2 of" in terminal.press("\x1b[C")
        assert "step 1 of" in terminal.press("\x1bOD")
        assert re.search(re.escape(RED) + r"-\d", terminal.press("v"))
        assert "the start" in terminal.press("b")
        assert "steps 1 to" in terminal.press("p")
        assert "Backspace" in terminal.press("?", until="column 8")
        assert "Solved" in terminal.press("e")
        assert "Solved" in terminal.press("\x1b[C")
        terminal.press(" ", until="")
    assert terminal.process.returncode == 0


def test_a_piped_puzzle_no_colour_and_guessing():
    with stepping("-", "--techniques", "basic", piped=HARD, NO_COLOR="1") as terminal:
        terminal.press()
        stuck = terminal.press("e")
        assert "Press g" in stuck and not re.search(r"\x1b\[[\d;]*m", stuck)
        assert re.search(r"\|.*\d-\d", stuck) and re.search(r"\|.*\*\d", stuck)
        assert ">>> Guess" in terminal.press("g")
        assert "Solved" in terminal.press("e")
        terminal.press("q", until="")
    assert terminal.process.returncode == 0


@pytest.mark.parametrize(("how", "status"), [("\x03", 130), ("\x04", 0), (None, -signal.SIGTERM)])
def test_the_terminal_is_restored(how, status):
    with stepping(EASY, "--techniques", "singles") as terminal:
        terminal.press()
        if how:
            terminal.press(how, until="")
        else:
            terminal.process.terminate()
    assert terminal.process.returncode == status


def test_a_large_grid_is_cut_to_the_screen_around_the_change():
    full = [(row * 7 + row // 7 + column) % 49 + 1 for row in range(49) for column in range(49)]
    with stepping(Sudoku([*full[:-1], 0]), "--techniques", "singles") as terminal:
        corner = terminal.press()
        assert "r1 |" in corner and "r1 |" in terminal.press("l") and "r49" not in corner
        lines = re.sub(r"\x1b\[[\d;]*\w", "", terminal.press(" ")).splitlines()
        assert len(lines) <= 24 and max(map(len, lines)) <= 80
        assert any(line.startswith("r49") and f"[{full[-1]}]" in line for line in lines)
        assert "r49 |" not in "".join(terminal.press("k") for _ in range(4)).rpartition("of 1")[2]
        terminal.press("q", until="")


def test_without_a_terminal_keys_come_from_standard_input():
    words = "explain", "--step", "--techniques", "singles"
    out = command(*words, EASY, input="n\n\nb\nq\n", start_new_session=True).stdout
    assert re.findall(r"step (\d+) of", out) == ["1", "2", "1"] and "\x1b" not in out
    done = command(*words, "-", "6x6", input=EASY, start_new_session=True, timeout=60)
    assert done.returncode == 0 and done.stdout.count("Solved") == 11


def test_a_pass_holds_only_singles_that_were_open_at_its_start():
    [told] = explain(EASY, techniques="hidden single")
    walkthrough, start = Walkthrough(told, "solve"), 0
    for end in walkthrough.pass_ends:
        grid = Sudoku([walkthrough.positions[start].value(cell) or 0 for cell in range(81)])
        [listed] = explain(grid, techniques="hidden single", extent="all")
        available = {step.placements for step in listed.steps}
        assert all(step.placements in available for step in told.steps[start:end])
        assert all(step.placements not in available for step in told.steps[end : end + 1])
        start = end
