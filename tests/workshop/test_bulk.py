import ctypes
import json
import os
import signal
import subprocess
from random import Random

import numpy as np
import pytest

from cases import mutations
from puzzlebench.models import InputError, Sudoku, read
from puzzlebench.models.formats.inputs import read_lazily
from puzzlebench.solvers import Find
from puzzlebench.solvers.backends.fast.kernel import fast_kernel
from puzzlebench.solvers.native.loader import load_kernel
from puzzlebench.workshop import count, count_many, verify, verify_many
from support import PATIENT_COMMAND, command, empty, json_lines, outcome_of, puzzles, shared

[EASY] = read("easy")[:1]
LINE, KEY = str(EASY.puzzle), EASY.puzzle.format(EASY.known_solutions[0])
GRID = "\n".join(LINE[n : n + 9] for n in range(0, 81, 9))
ODD = [
    *(
        line.encode()
        for line in [LINE[1:], f"{LINE}1", f" {LINE}", f"{LINE} café", f"{LINE},{KEY}"]
    ),
    *(line.encode() for line in [f"{LINE}:1:{KEY[::-1]}", f"name {LINE}", f"{LINE} {LINE}"]),
    *(text.encode() for text in [GRID, f"Grid 1\n{GRID}", GRID[:39], "Title", "", "# note", "\f"]),
    *(text.encode() for text in ["1....2....3....4", "-" * 81, "-" * 81 + "+", f"\ufeff{LINE}"]),
    LINE.encode() + b" caf\xe9",
    LINE.encode()[:40] + b"\xff" + LINE.encode()[41:],
    LINE.replace(".", "0").encode() + b" \t",
]


def messy_list(seed, ending):
    random = Random(seed)
    lines = [str(puzzle).encode() for puzzle in mutations(260)]
    for _ in range(50):
        place = random.randrange(len(lines) + 1)
        lines[place:place] = random.choices(ODD, k=random.randint(1, 3))
    return b"\n".join(lines).replace(b"\n", ending)


@pytest.fixture
def small_blocks(monkeypatch):
    for name in "BLOCK", "_LEAST_BLOCK":
        monkeypatch.setattr(f"puzzlebench.workshop.bulk.long_lists.{name}", 1000)


def settled(row):
    """Which of several solutions are shown is up to the backend."""
    if row.get("verdict") == "multiple" or (row.get("count") or 0) > 1:
        return row | {"solution": None, "other": None, "message": ""}
    return row


@pytest.mark.parametrize(("seed", "ending"), [(0, b"\n"), (1, b"\r\n"), (2, b"\r")])
@pytest.mark.parametrize("words", [["verify"], ["count", "--limit=3"]], ids=["verify", "count"])
def test_a_messy_list_gives_what_the_ordinary_way_does(cli, small_blocks, seed, ending, words):
    with open('l"ist é.txt', "wb") as file:
        file.write(messy_list(seed, ending))
    bulk = cli(*words, file.name, "--json")
    ordinary = cli(*words, file.name, "--json", "--solver=sat", "--jobs=2")
    assert bulk[0] == ordinary[0] == 1
    assert [*map(settled, json_lines(bulk[1]))] == [*map(settled, json_lines(ordinary[1]))]
    assert bulk[1].splitlines() == [json.dumps(row) for row in json_lines(bulk[1])]
    assert cli(*words, file.name, "--json", "--jobs=2")[1] == bulk[1]


@pytest.mark.parametrize("words", [["verify"], ["solve"], ["count", "--limit=12"]], ids=str)
@pytest.mark.parametrize("form", [[], ["--json"]], ids=["text", "json"])
def test_odd_lines_have_the_results_of_plain_ones(cli, tmp_path, small_blocks, words, form):
    results = []
    for margin in "", " ":
        (tmp_path / "list.txt").write_text("".join(f"{margin}{p}\n" for p in mutations(300)))
        results.append(cli(*words, "list.txt", *form)[:2])
    assert results[0] == results[1] and results[0][1]


def test_a_sound_puzzle_becomes_no_object(cli, tmp_path, monkeypatch):
    (tmp_path / "list.txt").write_text(f"{LINE}\r\n\r\n" * 9000)
    monkeypatch.setattr(Sudoku, "__init__", None)
    assert cli("verify", "list.txt")[:2] == (0, "9000 puzzles: 9000 unique\n")


LISTS = {
    "kaggle": ("quizzes,solutions", "{puzzle},{key}"),
    "ids": ("id;puzzle;solution;type;notes", "{n};{puzzle};{key};{word};{word}"),
    "quoted": ('"Book"\n"level","grid","answer"', '"{word}","{puzzle}","{key}"'),
    "named": ("", "Puzzle {n} {puzzle} {key} {word}"),
    "jsonl": ("", '{{"id": {n}, "puzzle": "{puzzle}", "solution": "{key}", "kind": "{word}"}}'),
}


def long_list(form, rows):
    header, line = LISTS[form]
    lines = (line.format(n=n, puzzle=p, key=k, word=w) for n, (p, k, w) in enumerate(rows))
    return "\r\n".join([header, *lines]).lstrip()


@pytest.mark.parametrize("form", LISTS)
def test_tables_give_in_blocks_what_they_give_whole(cli, tmp_path, small_blocks, form):
    odd = [
        *((puzzle, KEY, "easy") for puzzle in [LINE[1:], "5.3E+80", KEY, "11" + LINE[2:], ""]),
        *((LINE, key, "easy") for key in [KEY[::-1], KEY[1:], "", "8.6E+80"]),
        *((LINE, KEY, word) for word in ["killer", "café", "", 'a"b', " a ", "a\nb"]),
    ]
    rows = [(LINE, KEY, "easy")] * 240 + odd
    Random(0).shuffle(rows)
    path = tmp_path / "list"
    path.write_bytes(long_list(form, rows).encode("utf-16" if form == "ids" else "utf-8"))
    assert read_lazily([str(path)])[0].stream.pattern
    keys = "source", "name", "verdict", "message", "warning"
    found = json_lines(cli("verify", str(path), "--json")[1])
    assert [[row[key] for key in keys] for row in found] == [
        [a.source, a.entry.name, a.verdict, a.message, a.entry.warning] for a in verify(path)
    ]


@pytest.mark.parametrize("form", LISTS)
def test_a_sound_row_of_a_table_becomes_no_object(cli, tmp_path, monkeypatch, form):
    (tmp_path / "list").write_bytes(long_list(form, [(LINE, KEY, "easy")] * 4000).encode())
    monkeypatch.setattr("puzzlebench.workshop.bulk.kernel_pool.KernelWork.answer", None)
    assert cli("verify", "list")[:2] == (0, "4000 puzzles: 4000 unique\n")


def test_pipes_folders_and_suites_keep_their_order(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/a.txt").write_text(f"{LINE}\n" * 300)
    done = command("count", "folder", "4x4", "-", "--json", input=f"{LINE}\n" * 7000, cwd=tmp_path)
    sources = [row["source"] for row in json_lines(done.stdout)]
    assert sources == [
        *(f"folder/a.txt:{n}" for n in range(1, 301)),
        *(entry.source for entry in read("4x4")),
        *(f"<stdin>:{n}" for n in range(1, 7001)),
    ]


def test_the_backend_follows_the_input():
    def solver(answers):
        return answers[0].message.split()[0]

    assert solver(verify([LINE], time_limit=1e-9)) == "sat"
    assert solver(count([LINE], time_limit=1e-9)) == "fast"
    mixed = verify([*[EASY.puzzle] * 200, *puzzles("6x6")])
    assert {answer.verdict for answer in mixed} == {"unique"}
    assert "classic 9×9" in verify("6x6", solvers="fast")[0].message
    for answer in count("multiple"):
        assert len(set(answer.solutions)) == answer.count == answer.entry.known_count


def test_without_the_kernel_sat_does_the_work(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('Numba is broken')")
    broken = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path)}
    done = command("verify", "-", input=f"{LINE}\n" * 300, env=broken)
    assert done.stdout == "300 puzzles: 300 unique\n"
    named = command("verify", LINE, "--solver=fast", env=broken)
    assert named.returncode == 1 and "unknown: fast is unavailable" in named.stdout
    assert "Numba is broken" in named.stdout


@pytest.mark.slow
def test_a_time_limit_costs_only_its_own_puzzle(cli, tmp_path, monkeypatch, no_process_is_left):
    # A worker that stalls must still get to count some, and to report them.
    monkeypatch.setattr("puzzlebench.solvers.runner.pool._GRACE_S", 60)
    (tmp_path / "list.txt").write_text(f"{LINE}\n" * 150 + "." * 81 + f"\n{LINE}" * 150)
    rows = json_lines(cli("count", "list.txt", "--time-limit=4", "--json")[1])
    assert [row["stop"] for row in rows] == ["complete"] * 150 + ["timeout"] + ["complete"] * 150
    assert not rows[150]["complete"] and rows[150]["count"] > 0


def test_the_kernel_gives_no_verdict_where_there_is_no_time(cli, tmp_path, no_process_is_left):
    (tmp_path / "list.txt").write_text(f"{LINE}\n" * 150 + "." * 81 + f"\n{LINE}" * 150)
    assert cli("verify", "list.txt", "--time-limit=1e-9")[1].endswith("301 puzzles: 301 unknown\n")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "source", [f"yes {'.' * 81} | head -n 9", f"yes {LINE}"], ids=["count", "list"]
)
def test_ctrl_c_leaves_whole_lines(jobs, source):
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    lines = ["sh", "-c", f"yes {LINE} | head -n 300; {source}"]
    with subprocess.Popen(lines, stdout=subprocess.PIPE) as feed:
        words = [*PATIENT_COMMAND, "count", "-", "--json", f"--jobs={jobs}"]
        with subprocess.Popen(
            words, stdin=feed.stdout, stdout=subprocess.PIPE, env=unbuffered
        ) as process:
            first = process.stdout.readline()
            process.send_signal(signal.SIGINT)
            rows = json_lines(first + process.stdout.read())
    assert process.returncode == 130
    assert [row["source"] for row in rows] == [f"<stdin>:{n + 1}" for n in range(len(rows))]


def test_a_wrong_solution_from_the_kernel_is_caught(cli, tmp_path, monkeypatch):
    kernel = load_kernel(fast_kernel, True)
    search = kernel.search

    def faulty(*arguments):
        going = search(*arguments)
        ctypes.memset(arguments[7] + 162 * 7, 9, 9)
        return going

    monkeypatch.setattr(kernel, "search", faulty)
    (tmp_path / "list.txt").write_text(f"{LINE}\n" * 300)
    status, out, _ = cli("verify", "list.txt")
    assert status == 1 and "list.txt:8: unknown: fast is wrong" in out and "299 unique" in out
    answers = verify_many([LINE] * 9)
    assert answers.verdicts[7] == "unknown" and not answers.solutions[7].any()


def test_lists_and_arrays_give_arrays():
    some = mutations(150)
    theirs = [outcome_of("sat", puzzle, Find(5)) for puzzle in some]
    digits = np.array([puzzle.givens for puzzle in some])
    texts = [f"{puzzle}\n" for puzzle in some]
    forms = [some, texts, np.array(texts), map(str.encode, texts), digits.tolist()]
    for form in *forms, digits, np.asfortranarray(digits.reshape(-1, 9, 9)):
        answers = verify_many(form, jobs=2)
        assert answers.verdicts.tolist() == [outcome.verdict for outcome in theirs]
        for grids, least in (answers.solutions, 1), (answers.others, 2):
            sound = [p.check(grid) for p, grid in zip(some, grids.tolist(), strict=True)]
            assert sound == grids.any(axis=1).tolist() == [o.count >= least for o in theirs]
    counted = count_many(np.tile(digits, (30, 1)), limit=5, jobs=2)
    assert counted.counts.tolist() == [outcome.count for outcome in theirs] * 30
    assert counted.complete.tolist() == [outcome.complete for outcome in theirs] * 30
    assert len(verify_many([])) == 0


def test_a_bad_row_of_an_array_is_invalid_and_harms_no_other():
    rows = [LINE[1:], f"{LINE}\n{LINE}", "", None, empty(4), [1.5] * 81, "é" * 81, GRID, LINE]
    answers = verify_many(rows)
    assert answers.verdicts.tolist() == ["invalid"] * 7 + ["unique"] * 2
    assert list(answers.messages) == list(range(7)) and "80 cells" in answers.messages[0]
    digits = np.array([EASY.puzzle.givens] * 4)
    digits[:3, 0] = 10, -1, 256
    assert verify_many(digits).verdicts.tolist() == ["invalid"] * 3 + ["unique"]
    assert digits[:3, 0].tolist() == [10, -1, 256]
    for wrong in LINE, digits[0], 5:
        with pytest.raises(InputError):
            verify_many(wrong)


def test_an_array_count_that_is_cut_off_says_so():
    answers = count_many([LINE, "." * 81], time_limit=0.2)
    assert answers.complete.tolist() == [True, False] and "out of time" in answers.messages[1]


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        *((name, "unique") for name in ["17_clue", "top1465", "forum_hardest_1106", "easy50"]),
        ("multi_solution_serg", "multiple"),
        ("unsolvable_with_reason", None),
    ],
)
def test_published_lists(name, verdict):
    path = shared(f"data/sudoku/{name}.txt")
    lines = path.read_text().splitlines()
    wanted = [verdict] * len(lines) if verdict else [a.verdict for a in verify(path)]
    assert verify_many(lines).verdicts.tolist() == wanted
