"""Oracles that share no code with the project, and solvers that misbehave."""

import functools
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from puzzlebench.bench import Record, Run
from puzzlebench.models import AllDifferent, Clause, Linear, Sudoku, Table, read
from puzzlebench.models.core.registry import suite_owner
from puzzlebench.solvers import (
    Budget,
    Built,
    Find,
    Judgement,
    Outcome,
    Solver,
    Stop,
    Verdict,
    get_solver,
)

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "puzzlebench.cli"]
# After Ctrl-C the command allows itself only a moment to finish, which a stall could use up.
PATIENT_COMMAND = [
    sys.executable,
    "-c",
    "from puzzlebench.solvers.runner import interrupt; interrupt._LONGEST_DELAY_S = 60\n"
    "import runpy; runpy.run_module('puzzlebench.cli', run_name='__main__')",
]
FIVE = ["deduction", "backtrack", "cpsat", "sat", "colouring"]
SEARCHES = ["bfs", "astar", "idastar", "minimax", "alphabeta"]
BACKENDS = [*FIVE, "fast", *SEARCHES, "cp", "auto", "dlx", "mip", "dimacs", "minizinc", "cpmpy"]
COMPLETE = ["deduction:guess=true", "backtrack", "cpsat", "sat", "colouring", "dlx", "mip"]


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"the outside data ../shared/{name} is absent")
    return path


def program(name):
    """Another project's program. CI installs them all, and may not skip."""
    if not shutil.which(name):
        missing = pytest.fail if os.environ.get("PUZZLEBENCH_NEEDS_PROGRAMS") else pytest.skip
        missing(f"{name} is not installed; .ci/run lists the packages")
    return name


def suite_path(name):
    return suite_owner(name).suites[name]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def puzzles(inputs, **options):
    return [entry.puzzle for entry in read(inputs, **options)]


def empty(size):
    return Sudoku([0] * size**2)


def outcome_of(name, puzzle, query, seconds=None):
    with get_solver(name).build(puzzle) as built:
        return built.run(query, Budget(seconds))


def command(*words, **options):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, **options)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_running(pid):
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@functools.cache
def all_4x4(boxes=True):
    grids = []
    for rows in itertools.permutations(itertools.permutations(range(1, 5)), 4):
        groups = list(zip(*rows, strict=True))
        if boxes:
            groups += [rows[r][c : c + 2] + rows[r + 1][c : c + 2] for r in (0, 2) for c in (0, 2)]
        if all(len(set(group)) == 4 for group in groups):
            grids.append(sum(rows, ()))
    return grids


def true_of(literal, values):
    return (values[literal[0]] == literal[1]) is literal[2]


def satisfies(constraint, values):
    match constraint:
        case AllDifferent():
            return all(
                values[a] != values[b] for a, b in itertools.combinations(constraint.variables, 2)
            )
        case Clause():
            return any(true_of(literal, values) for literal in constraint.literals)
        case Table():
            return [values[x] for x in constraint.variables] in map(list, constraint.rows)
        case Linear():
            total = sum(weight * values[x] for weight, x in constraint.terms)
            below = constraint.at_least is not None and total < constraint.at_least
            above = constraint.at_most is not None and total > constraint.at_most
            return not ((below or above) and all(true_of(x, values) for x in constraint.only_if))


def brute_force(model, assume=()):
    return {
        values[: model.decisions]
        for values in itertools.product(*model.domains)
        if all(satisfies(constraint, values) for constraint in model.constraints)
        and all(true_of(literal, values) for literal in assume)
    }


def made_up_run(times, *, limit=10.0, names=None, stats=None):
    """From each solver's results by puzzle: seconds, a stop, "wrong", or a list for repeats."""

    def record(solver, number, repeat, result):
        answered = not isinstance(result, str) or result == "wrong"
        return Record(
            puzzle=f"p{number}",
            solver=solver,
            repeat=repeat,
            stop=Stop("limit" if answered else result),
            verdict=Verdict.UNKNOWN,
            judgement=Judgement(
                "wrong" if result == "wrong" else "correct" if answered else "no_answer"
            ),
            count=int(answered),
            solutions=["1234341221434321"] * answered,
            build_s=0.0,
            solve_s=limit if result == "timeout" else 1e-6 if isinstance(result, str) else result,
            cpu_s=0.0,
            peak_mb=None,
            stats=(stats or {}).get(solver, {}),
        )

    records = [
        record(solver, number, repeat, result)
        for solver, results in times.items()
        for number, repeats in enumerate(results)
        for repeat, result in enumerate(repeats if isinstance(repeats, list) else [repeats])
    ]
    count = len(next(iter(times.values())))
    options = {"solvers": list(times), "task": "solve", "limit": 1, "time_limit": limit}
    options["runs"] = 1 + max(each.repeat for each in records)
    lines = [
        {"id": f"p{n}", "suite": names[n] if names else "s", "source": f"s:{n}", "name": ""}
        | empty(4).to_dict()
        for n in range(count)
    ]
    info = {"format": 1, "options": options, "machine": {}, "versions": {}, "invalid": []}
    return Run(info=info, puzzles=lines, records=records)


def lookup_program(folder, entries, *, first="", each="", style="flush"):
    """A command that answers from a table. `first` and `each` are Python; `line` is the puzzle."""
    table = {
        str(e.puzzle): e.puzzle.format(e.known_solutions[0]) if e.known_solutions else "none"
        for e in entries
    }
    loop = {
        "flush": "for line in sys.stdin: print(answer(line.strip()), flush=True)",
        "buffered": "sys.stdout = open(1, 'w', 10**6)\nfor line in sys.stdin: print(answer(line.strip()))",  # noqa: E501
        "at the end": "for text in [answer(line.strip()) for line in sys.stdin]: print(text)",
        "file": "for line in open(sys.argv[1]): print(answer(line.strip()), flush=True)",
        "one only": "for line in sys.stdin: print(answer(line.strip())); break",
    }[style]
    code = f"import os, sys, time\n{first}\ndef answer(line):\n    {each}\n    return {table}[line]"
    path = Path(folder, f"solver{len(list(Path(folder).glob('solver*.py')))}.py")
    path.write_text(f"{code}\n{loop}\n")
    return shlex.join([sys.executable, "-S", str(path)]) + " {file}" * (style == "file")


class Gate:
    """`solver` names a right solver for `--solver`. It waits at each puzzle that is held."""

    SOURCE = """if True:
        import pathlib, time
        from puzzlebench.solvers import Budget, Find, SimpleSolver, get_solver

        class Gated(SimpleSolver):
            def solutions(self, puzzle, budget):
                while str(puzzle) in pathlib.Path({!r}).read_text():
                    time.sleep(0.02)
                yield from get_solver("dlx").build(puzzle).run(Find(None), Budget()).solutions
    """

    def __init__(self, folder):
        self.held, self.solver = folder / "held.txt", f"gated={folder / 'gated.py'}:Gated"
        (folder / "gated.py").write_text(self.SOURCE.format(str(self.held)))
        self.open()

    def hold(self, entries):
        self.held.write_text("\n".join(str(entry.puzzle) for entry in entries))

    def open(self):
        self.hold([])


class Scripted(Solver, Built):
    """Answers by `script(puzzle, query)`."""

    def __init__(self, name, script):
        self.name, self.script = name, script

    def build(self, puzzle):
        self.puzzle = puzzle
        return self

    def run(self, query, budget):
        return self.script(self.puzzle, query)


def honest(puzzle, query):
    return outcome_of("deduction:guess=true", puzzle, query)


def invalid_grid(puzzle, query):
    return Outcome("limit", [[given or 1 for given in puzzle.givens]])


def changes_a_given(puzzle, query):
    """A sound grid, but of another puzzle."""
    solution = honest(puzzle, Find(1)).solutions[0]
    return Outcome("limit", [[digit % puzzle.size + 1 for digit in solution]])


def always_impossible(puzzle, query):
    return Outcome("complete")


def always_unique(puzzle, query):
    return Outcome("complete", honest(puzzle, Find(1)).solutions)


def stuck_in_c(puzzle, query):
    return sum(range(10**15))  # one C call that keeps the GIL


def leaves_a_child(pid_file, then, **options):
    def script(puzzle, query):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], **options)
        Path(pid_file).write_text(f"{os.getpid()} {child.pid}\n")
        return then(puzzle, query)

    return script
