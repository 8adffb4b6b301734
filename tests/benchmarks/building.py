"""How much sooner we build variants than another installation does, such as the last release.

The two take turns, each round in a new process, so no cache is filled beforehand. Puzzles that
either cannot read are left out. The Model's making is included, and the clock is CPU time.
"""

import argparse
import json
import subprocess
import sys
from statistics import geometric_mean, median

PASS = """
import json, sys, time
from puzzlebench.models import Variant, read
from puzzlebench.solvers import get_solver
wanted, solver, times = json.load(sys.stdin), get_solver(sys.argv[1]), {}
solver.load()
for entry in read(sys.argv[2:]):
    is_wanted = wanted is None or entry.source in wanted
    if is_wanted and isinstance(entry.puzzle, Variant) and not entry.puzzle.unknown_rules:
        start = time.process_time()
        with solver.build(entry.puzzle):
            times[entry.source] = time.process_time() - start
print(json.dumps(times))
"""


def one_pass(python, solver, lists, wanted):
    command = [python, "-I", "-c", PASS, solver, *lists]
    return json.loads(subprocess.check_output(command, input=json.dumps(wanted), text=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the other installation's interpreter")
    parser.add_argument("lists", nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for solver in "sat", "cpsat":
        wanted, passes = None, ([], [])
        for _ in range(arguments.rounds):
            for python, own in zip([arguments.python, sys.executable], passes, strict=True):
                own.append(one_pass(python, solver, arguments.lists, wanted))
                wanted = list(own[-1])
        theirs, ours = ([min(each[s] for each in own) for s in wanted] for own in passes)
        print(
            f"{solver}, {len(wanted)} puzzles: a median of {1000 * median(ours):.1f} ms against "
            f"{1000 * median(theirs):.1f}; {geometric_mean(theirs) / geometric_mean(ours):.2f} "
            f"times as fast by the geometric mean, and {sum(theirs) / sum(ours):.2f} in all"
        )


if __name__ == "__main__":
    main()
