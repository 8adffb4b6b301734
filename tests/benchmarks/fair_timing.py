"""Checks that `compare` times solvers alike, and that a busy machine does not mislead it.

peers   Its ratio of `fast` to each program, against that of whole processes on a long list.
twins   One solver as a class and as a program, at three speeds. With --spin its work is a fixed
        time and not a fixed loop, which leaves only the harness's own error.
busy    A comparison beside two busy loops, by both clocks, against one without them.

It exits with 1 if a target is missed.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from random import Random

import twin
from peers import DATA, QQWING

from puzzlebench.bench import compare, report
from puzzlebench.models import read
from puzzlebench.solvers import External

LISTS = ["17_clue", "top1465", "easy50"]
COMPARED = 2000
LONG_S = 1.0
"""A long list takes at least this long, start-up aside."""
VERIFY = shlex.join([sys.executable, "-m", "puzzlebench.cli", "verify"]) + " {file} --jobs 1"


def figures(puzzles, solvers, clock, **options):
    return json.loads(report(compare(puzzles, solvers, clock=clock, rate=0, **options), "json"))


def speed(found, first, second):
    """How many times as fast the first is, and what the report makes of that."""
    [pair] = [p for p in found["ratios"] if {p["solver"], p["against"]} == {first, second}]
    value = pair["speed"] if pair["solver"] == first else 1 / pair["speed"]
    return value, "withheld" if pair["withheld"] else pair["reading"].replace("faster", "clear")


def process_s(command, text, clock):
    """The least of three times, with input from a file and output thrown away."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        file.write(text)
        file.flush()
        words = command.replace("{file}", file.name)
        times = []
        for _ in range(3):
            with open(file.name) as stdin:
                start, quiet = time.perf_counter(), subprocess.DEVNULL
                child = subprocess.Popen(words, shell=True, stdin=stdin, stdout=quiet, stderr=quiet)
                _, child.returncode, usage = os.wait4(child.pid, 0)
            assert child.returncode == 0, words
            wall_s = time.perf_counter() - start
            times.append(wall_s if clock == "wall" else usage.ru_utime + usage.ru_stime)
    return min(times)


def whole_s(command, puzzles, guess_s, clock):
    """Seconds a puzzle: the difference that a long list makes over one of a tenth its length."""
    text = "".join(f"{puzzle}\n" for puzzle in puzzles)
    few = round(LONG_S / 10 / guess_s / len(puzzles))
    many = max(10 * few, round(LONG_S / guess_s / len(puzzles)), 1)
    short, long = (process_s(command, text * copies, clock) for copies in (few, many))
    return (long - short) / (many - few) / len(puzzles)


def peers(lists, programs, clock):
    for name in lists:
        path = DATA / f"sudoku/{name}.txt"
        puzzles = [entry.puzzle for entry in read(path if path.exists() else "hard")]
        puzzles = Random(0).sample(puzzles, min(COMPARED, len(puzzles)))
        externals = [External(*each) for each in programs.items()]
        found = figures(puzzles, ["fast", *externals], clock, task="unique")
        mean = {row["solver"]: row["par2_s"] for row in found["ranking"]}
        ours = whole_s(VERIFY, puzzles, mean["fast"], clock)
        for peer, command in programs.items():
            value, reading = speed(found, "fast", peer)
            whole = whole_s(command, puzzles, mean[peer], clock) / ours
            line = f"{name if path.exists() else 'hard'}, fast against {peer}: {value:.3g}×"
            line += f" ({reading}); whole processes {whole:.3g}×"
            yield line, abs(value / whole - 1) <= 1 / 3


def twins(clock, spin):
    entries, random = read("easy"), Random(0)
    step_s = min(timeit.repeat(lambda: twin.work(200, {0: 0}, 0), number=20)) / 4000
    for seconds, count in (5e-6, 2000), (5e-4, 500), (5e-2, 20):
        answers = {}
        for number in range(count):
            entry = entries[number % len(entries)]
            puzzle, move = entry.puzzle.isomorph(random)
            answers[puzzle] = move(entry.known_solutions[0])
        steps = seconds if spin else round(seconds / step_s)
        by_cells = {p._cells: s for p, s in answers.items()}
        with tempfile.NamedTemporaryFile("w") as file:
            json.dump({str(p): p.format(s) for p, s in answers.items()}, file)
            file.flush()
            command = shlex.join([sys.executable, "-ES", twin.__file__, str(steps), file.name])
            classes = [kind(steps, by_cells) for kind in (twin.ByCall, twin.InBatches)]
            found = figures(list(answers), [*classes, External("program", command)], clock)
        for name in map(str, classes):
            value, reading = speed(found, name, "program")
            line = f"{seconds * 1e6:g} µs, {name} against the program: {value:.2f}× ({reading})"
            yield line, 0.8 <= value <= 1.25 or reading == "withheld"


def busy():
    def order(clock):
        found = figures("hard", "sat,cpsat,dlx", clock, task="unique")
        ranked = [row["solver"] for row in found["ranking"] if row["rank"]]
        return ranked, [text for text in found["cautions"] if "busy" in text]

    quiet, cautions = order("wall")
    yield f"with no loops: {', '.join(quiet)}; {cautions or 'no caution'}", not cautions
    # Two cores are shared with the loops, however many the machine has.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        (_, cautions), (by_cpu, _) = order("wall"), order("cpu")
    finally:
        os.sched_setaffinity(0, cores)
        for loop in loops:
            loop.kill()
            loop.wait()
    yield f"beside the loops: {cautions or 'no caution'}", bool(cautions)
    yield f"beside the loops, by CPU time: {', '.join(by_cpu)}", by_cpu == quiet


def main():
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=raw)
    parser.add_argument("check", choices=["peers", "twins", "busy"])
    parser.add_argument("--external", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--list", action="append", choices=LISTS, help="default: all")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    parser.add_argument("--spin", action="store_true")
    arguments = parser.parse_args()
    programs = {"qqwing": QQWING} if shutil.which("qqwing") else {}
    programs |= dict(each.split("=", 1) for each in arguments.external)
    lists, clock = arguments.list or LISTS, arguments.clock
    checks = {"peers": peers(lists, programs, clock), "twins": twins(clock, arguments.spin)}
    missed = False
    for line, is_met in (checks | {"busy": busy()})[arguments.check]:
        print(f"{'met   ' if is_met else 'MISSED'} {line}", flush=True)
        missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
