"""One solver as two classes and as a program: a fixed amount of work, then a look-up.

As a program: twin.py STEPS ANSWERS.json, where that file maps each puzzle's line to its solution.
STEPS is a whole number; or else, as in 0.05, the seconds to spin for, whatever the core's speed.
"""

import json
import sys
from time import perf_counter


def work(steps, table, key):
    if isinstance(steps, float):
        end = perf_counter() + steps
        while perf_counter() < end:
            pass
    else:
        total = 0
        for step in range(steps):
            total ^= step & 7
    return table[key]


if __name__ == "__main__":
    steps = json.loads(sys.argv[1])
    with open(sys.argv[2]) as file:
        answers = {f"{line}\n": f"{solution}\n" for line, solution in json.load(file).items()}
    write = sys.stdout.write
    for line in sys.stdin:
        write(work(steps, answers, line))
else:
    from puzzlebench.solvers import Outcome, SimpleSolver

    class ByCall(SimpleSolver):
        def __init__(self, steps, answers):
            self.steps, self.answers = steps, answers

        def solutions(self, puzzle, budget):
            yield work(self.steps, self.answers, puzzle._cells)

    class InBatches(ByCall):
        def run_batch(self, puzzles, query, budget):
            steps, answers = self.steps, self.answers
            return [work(steps, answers, puzzle._cells) for puzzle in puzzles]

        def read_batch(self, answers, query):
            return [Outcome("limit", [solution]) for solution in answers]
