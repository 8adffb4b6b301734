import ctypes
import mmap
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

from cases import mutations
from puzzlebench.models import Literal, Model, Sudoku, read
from puzzlebench.solvers import Budget, Find, ask, get_solver
from puzzlebench.solvers.backends.fast.driver import scan, search_all
from puzzlebench.solvers.backends.fast.kernel import fast_kernel
from puzzlebench.solvers.native.loader import load_kernel
from support import command, empty, json_lines, outcome_of, puzzles, shared


@pytest.mark.slow
def test_it_agrees_with_sat_on_mutations():
    verdicts = set()
    for puzzle in mutations(400):
        ours, theirs = (outcome_of(name, puzzle, Find(30)) for name in ("fast", "sat"))
        assert (ours.stop, ours.count) == (theirs.stop, theirs.count), puzzle
        assert all(map(puzzle.check, ours.solutions)) and len(set(ours.solutions)) == ours.count
        verdicts.add(ours.verdict)
    assert verdicts == {"none", "unique", "multiple"}


def test_assumptions_hold_for_one_run_only():
    random = Random(0)
    for puzzle in puzzles("multiple"):
        every = set(outcome_of("sat", puzzle, Find(None)).solutions)
        with get_solver("fast").build(puzzle) as built:
            for _ in range(20):
                assume = [
                    Literal(random.randrange(81), random.randint(-1, 10), random.random() < 0.2)
                    for _ in range(random.randrange(4))
                ]
                wanted = {each for each in every if all(x.holds(each) for x in assume)}
                assert set(built.run(Find(None, assume), Budget()).solutions) == wanted


def test_published_counts():
    for entry in read(shared("data/sudoku/solution_counts.txt")):
        outcome = outcome_of("fast", entry.puzzle, Find(None))
        assert (outcome.stop, outcome.count) == ("complete", entry.known_count)


@pytest.mark.slow
def test_a_long_count_keeps_as_many_as_it_is_asked_to():
    outcome = outcome_of("fast", empty(9), Find(200_000, keep=10**12))
    assert (outcome.stop, len(set(outcome.solutions))) == ("limit", 200_000)
    assert all(map(empty(9).check, outcome.solutions[::500]))


def test_threads_do_not_share_a_search():
    hard = puzzles("hard") * 20
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda puzzle: outcome_of("fast", puzzle, Find(2)), hard))
    assert all(o.complete and p.check(*o.solutions) for p, o in zip(hard, outcomes, strict=True))


def test_it_refuses_all_but_classic_grids():
    class Diagonal(Sudoku):
        pass

    for puzzle in empty(4), Sudoku([0] * 81, None), Sudoku([0] * 81, (1, 9)), Model([[1]]):
        assert "classic 9×9" in ask("fast", puzzle, Find(1)).outcome.message
    assert ask("fast", Diagonal([0] * 81), Find(1)).outcome.stop == "unsupported"


def test_as_plain_python_it_takes_the_same_steps():
    """Python checks each index, so this also shows that none is out of bounds."""
    some = [*puzzles("hard")[:2], *mutations(12), empty(9)]
    for puzzle in some[:3]:
        assert outcome_of("fast:compiled=false", puzzle, Find(2)) == outcome_of(
            "fast", puzzle, Find(2)
        )
    digits = np.array([puzzle.givens for puzzle in some], np.uint8)
    plain, compiled = (
        search_all(load_kernel(fast_kernel, c), digits, 3, 99, int) for c in (False, True)
    )
    assert all(map(np.array_equal, plain, compiled)) and plain.passed.all()


def random_texts(count):
    random, line = Random(0), str(puzzles("easy")[0]).encode()
    yield from (line[:n] + bytes([byte]) + line[n + 1 :] for byte in range(256) for n in (0, 80))
    pieces = [line, line, line[:80], line[1:], b"\n", b"\n", b"\r", b"\r\n", b" ", b"#", b"\xff"]
    yield from (b"".join(random.choices(pieces, k=random.randrange(12))) for _ in range(count))


@pytest.mark.parametrize("compiled", [True, False])
def test_the_scanner_takes_just_the_plain_lines(compiled):
    for text in random_texts(600):
        lines = text.splitlines()
        plain = [n for n, line in enumerate(lines) if re.fullmatch(rb"[0-9.*_-]{81}[ \t]*", line)]
        scanned = scan(load_kernel(fast_kernel, compiled), text)
        assert scanned.lines.tolist() == [*plain, len(lines)]
        digits = [[int(c) if c.isdigit() else 0 for c in lines[n][:81].decode()] for n in plain]
        assert scanned.puzzles.tolist() == digits
        odd = [line for _, start, end in scanned.odd for line in text[start:end].splitlines()]
        others = [line for n, line in enumerate(lines) if n not in plain]
        content = re.compile(rb"[ \t]*[^ \t#]").match
        assert list(filter(content, odd)) == list(filter(content, others))


def test_the_compiled_scanner_reads_nothing_past_the_text():
    page, kernel = mmap.PAGESIZE, load_kernel(fast_kernel)
    memory = np.frombuffer(mmap.mmap(-1, 2 * page), np.uint8)
    assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + page), page, 0) == 0
    for text in random_texts(600):
        at_the_edge = memory[page - len(text) : page]
        at_the_edge[:] = list(text)
        assert np.array_equal(scan(kernel, at_the_edge).lines, scan(kernel, text).lines)


def test_the_compiled_check_agrees_with_the_puzzles_own():
    random, kernel = Random(0), load_kernel(fast_kernel)
    latin = [(row + column) % 9 + 1 for row in range(9) for column in range(9)]
    results = set()
    for entry in read("easy") * 30:
        puzzle, grid = random.choice([entry.puzzle, empty(9)]), list(entry.known_solutions[0])
        a = random.randrange(81)
        b = random.choice([a, a // 3 * 3, a // 27 * 27 + a % 9])
        grid[a], grid[b] = grid[b], grid[a]  # which spares the rows or the columns, and the boxes
        if random.random() < 0.2:
            grid[a] = random.choice([0, 10, 17, 65, 255])
        grid = random.choice([grid, grid, grid, latin, [digit % 9 + 1 for digit in grid]])
        sound = list(entry.known_solutions[0])
        for grids in [grid], [sound, grid]:
            wanted = puzzle.check(grid) and grids != [sound, sound]
            passed = np.zeros(1, np.uint8)
            arrays = np.uint8(puzzle.givens), np.int64([len(grids)]), np.uint8(grids * 2), passed
            kernel.check(*map(kernel.pointer, arrays), 1)
            assert passed[0] == wanted
            results.add(wanted)
    assert results == {True, False}


@pytest.mark.slow
def test_the_first_compile_is_announced_cached_and_not_timed(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    words = "compare", "easy", "--solver=fast", "--time-limit=1", "--jobs=2", "--rate=0", "--json"
    first, second = (command(*words, cwd=tmp_path, env=environment) for _ in range(2))
    assert (first.stderr.count("compiling"), second.stderr.count("compiling")) == (1, 0)
    assert {row["records"][0]["judgement"] for row in json_lines(first.stdout)} == {"correct"}


def test_cached_code_runs_without_numba():
    load_kernel(fast_kernel)
    code = "import sys; from puzzlebench.workshop import verify_many as v; v(['.' * 81])"
    done = subprocess.run([sys.executable, "-c", f"{code}; sys.exit('numba' in sys.modules)"])
    assert done.returncode == 0
