"""How much sooner we build variants than another installation does, such as the last release.

The two take turns puzzle by puzzle, so that a slow spell of the machine falls on both. Each round
is in new processes, so no cache is filled beforehand. Puzzles that either cannot read are left out.
The Model's making is included, and the clock is CPU time.
"""

import argparse
import json
import subprocess
import sys
from statistics import geometric_mean, median

BUILDER = """
import json, sys, time
from puzzlebench.models import Variant, read
from puzzlebench.solvers import get_solver
solver, entries = get_solver(sys.argv[1]), read(sys.argv[2:])
solver.load()
puzzles = {e.source: e.puzzle for e in entries if isinstance(e.puzzle, Variant)}
print(json.dumps([name for name, puzzle in puzzles.items() if not puzzle.unknown_rules]))
for line in sys.stdin:
    puzzle, start = puzzles[json.loads(line)], time.process_time()
    with solver.build(puzzle):
        seconds = time.process_time() - start
    print(seconds)
"""


def one_round(pythons, solver, lists):
    """For each puzzle, the time of each installation."""

    def build(process, source):
        print(json.dumps(source), file=process.stdin, flush=True)
        return float(process.stdout.readline())

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    first, second = ([python, "-Iu", "-c", BUILDER, solver, *lists] for python in pythons)
    with subprocess.Popen(first, **pipes) as one, subprocess.Popen(second, **pipes) as other:
        sources, known = (json.loads(each.stdout.readline()) for each in (one, other))
        return [(build(one, each), build(other, each)) for each in sources if each in known]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the other installation's interpreter")
    parser.add_argument("lists", nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for solver in "sat", "cpsat":
        pythons = arguments.python, sys.executable
        rounds = [one_round(pythons, solver, arguments.lists) for _ in range(arguments.rounds)]
        puzzles = list(zip(*rounds, strict=True))
        theirs, ours = ([min(t[side] for t in times) for times in puzzles] for side in (0, 1))
        print(
            f"{solver}, {len(puzzles)} puzzles: a median of {1000 * median(ours):.1f} ms against "
            f"{1000 * median(theirs):.1f}; {geometric_mean(theirs) / geometric_mean(ours):.2f} "
            f"times as fast by the geometric mean, and {sum(theirs) / sum(ours):.2f} in all"
        )


if __name__ == "__main__":
    main()
