"""Times a solver beside its rivals, puzzle by puzzle and for any family. `peers.py` calls it.

The task is to prove uniqueness, building included and reading left out. A rival is one of our
solvers, or a program that speaks the JSON protocol and stays running. Its requests also have the
puzzle's `source`, so that it can take the text as published. If it reports `solve_s` and `cpu_s`
in `stats`, those count in place of the round trip.

Each side goes through the list several times and keeps its least time, so that both are warm.
"""

import gc
import json
import os
import pickle
import select
import signal
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean

from puzzlebench.models import family_names, read
from puzzlebench.solvers import Find, Outcome, Stop, Verdict, get_solver
from puzzlebench.solvers.backends.external.json_protocol import line_for, read_answer
from puzzlebench.solvers.runner.attempt import measure
from puzzlebench.solvers.runner.limits import Limits

QUERY = Find(2)
REPEATED_S = 0.1
"""A puzzle that takes longer is not timed again."""


class Ours:
    def __init__(self, name, limit, clock):
        self.solver, self.limits = get_solver(name), Limits(time_limit=limit, clock=clock)
        self.solver._precompile()
        self.solver.load()

    def answer(self, entry):
        self.solver._warm_cache([entry.puzzle])
        self.solver._load_tables(entry.puzzle)
        fresh = pickle.loads(pickle.dumps(entry.puzzle))  # without its Model
        attempt = measure(self.solver, fresh, QUERY, self.limits)
        wall = attempt.build_s + attempt.solve_s
        return attempt.outcome, attempt.cpu_s if self.limits.clock == "cpu" else wall

    def close(self):
        pass


class Program:
    def __init__(self, command, limit, clock):
        self.command, self.limit, self.clock, self.process = command, limit, clock, None

    def answer(self, entry):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        wait = self.limit * (4 if self.clock == "cpu" else 1) + (0 if self.process else 1)
        self.process = process = self.process or subprocess.Popen(
            self.command, shell=True, start_new_session=True, **pipes
        )
        request = json.loads(line_for(entry.puzzle, QUERY)) | {"source": entry.source}
        start = time.perf_counter()
        print(json.dumps(request), file=process.stdin, flush=True)
        if not select.select([process.stdout], [], [], wait)[0]:
            self.close()
            return Outcome(Stop.TIMEOUT), self.limit
        line, seconds = process.stdout.readline(), time.perf_counter() - start
        if not line:
            self.close()
        outcome = read_answer(entry.puzzle, QUERY, line)
        return outcome, outcome.stats.get("cpu_s" if self.clock == "cpu" else "solve_s", seconds)

    def close(self):
        if self.process:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.communicate()
            self.process = None


def sample(name, most):
    """Evenly spaced puzzles of an input. A file that is named after a family is read as that."""
    stem = Path(name).stem
    entries = read(name, family=stem if stem in family_names() else None)
    entries = [e for e in entries if e.puzzle and not e.puzzle.unknown_rules]
    count = min(most, len(entries))
    return [entries[(2 * n + 1) * len(entries) // (2 * count)] for n in range(count)]


def time_list(entries, sides, rounds, limit):
    """For each entry, each side's times in order, and why it cannot be compared, if it cannot."""
    times = [{name: [] for name in sides} for _ in entries]
    outcomes = [{} for _ in entries]
    gc.freeze()  # or some puzzle would be charged for a scan of all the others
    for number in range(rounds):
        # The side that goes first finds the caches cold, so they take turns.
        turns = [*sides.items()][number % len(sides) :] + [*sides.items()][: number % len(sides)]
        for entry, spent, found in zip(entries, times, outcomes, strict=True):
            for name, side in turns:
                if min(spent[name], default=0) < min(REPEATED_S, limit):
                    outcome, seconds = side.answer(entry)
                    found.setdefault(name, []).append(outcome)
                    is_settled = outcome.verdict is not Verdict.UNKNOWN
                    spent[name].append(min(seconds, limit) if is_settled else limit)
    flaws = [flaw(entry.puzzle, found) for entry, found in zip(entries, outcomes, strict=True)]
    return list(zip(entries, times, flaws, strict=True))


def flaw(puzzle, outcomes):
    """A wrong answer, a dispute or a failure; or "refused" if one side alone takes the puzzle."""
    every = [(name, outcome) for name, some in outcomes.items() for outcome in some]
    for name, outcome in every:
        if outcome.stop in (Stop.ERROR, Stop.UNAVAILABLE):
            return f"{name} failed: {outcome.message}"
        if len(set(outcome.solutions)) < min(outcome.count, 2):
            return f"{name} does not show the solutions that it counts"
        if fault := next(filter(None, map(puzzle.fault, outcome.solutions)), None):
            return f"{name} is wrong: {fault}"
    verdicts = {f"{n} says {o.verdict}": o.verdict for n, o in every if o.verdict != "unknown"}
    if len(set(verdicts.values())) > 1:
        return ", ".join(verdicts)
    refusing = {name for name, outcome in every if outcome.stop is Stop.UNSUPPORTED}
    return "refused" if len(outcomes) - len(refusing) < 2 else ""


def summary(label, rows, limit):
    """A row of the table. Each of `rows` is (source, our times, the rival's times)."""
    ours, theirs = ([min(row[side]) for row in rows] for side in (1, 2))
    ratios = [b / a for a, b in zip(ours, theirs, strict=True)]
    first = geometric_mean(b[0] / a[0] for _, a, b in rows)
    cells = [label, len(rows), f"{geometric_mean(ratios):.2f}", f"{first:.2f}"]
    cells += [f"{sum(each):.2f} ({each.count(limit)})" for each in (ours, theirs)]
    cells += [f"{min(ratios):.2g}", Path(rows[ratios.index(min(ratios))][0]).name]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main(arguments, programs):
    """Returns whether every answer was right, as far as the other sides' answers show."""
    limit, clock, own = arguments.time_limit, arguments.clock, arguments.solver
    sides = {name: Ours(name, limit, clock) for name in [own, *arguments.beside]}
    sides |= {name: Program(command, limit, clock) for name, command in programs.items()}
    rivals = list(sides)[1:]
    rival = rivals[0] if len(rivals) == 1 else f"the best of {', '.join(rivals)}"
    print(f"{own}'s speed over that of {rival}, by {clock} time. Totals are in seconds; the number")
    print(f"in brackets were not settled, and count as {limit:g} s.\n")
    print("| Input | Puzzles | Geometric mean | First pass | Our total | Theirs | Worst | At |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    every, flaws, lines = [], [], []
    try:
        for name in arguments.lists:
            rows = []
            for entry, times, why in time_list(
                sample(name, arguments.most), sides, arguments.rounds, limit
            ):
                lines.append({"source": entry.source, "seconds": times, "flaw": why})
                if why:
                    flaws.append(f"{entry.source} is left out: {why}")
                else:
                    rows.append((entry.source, times[own], min(map(times.get, rivals), key=min)))
            if rows:
                summary(Path(name).stem, rows, limit)
            every += rows
    finally:
        for side in sides.values():
            side.close()
    if every:
        summary("all", every, limit)
    print("", *flaws, sep="\n")
    if arguments.times:
        Path(arguments.times).write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return all(line["flaw"] in ("", "refused") for line in lines)
