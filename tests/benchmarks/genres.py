"""Which backend and which encoding of connectivity proves each genre unique soonest.

It prints a Markdown table of geometric means in milliseconds, building included. A puzzle that is
not settled counts as twice the time limit, and their number stands in brackets.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

from puzzlebench.bench import compare
from puzzlebench.models import family_names, read

SOLVERS = "sat,sat:connectivity=full,cpsat,cpsat:globals=decompose"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "inputs", nargs="+", help="suites, or files; kakuro.jsonl is read as Kakuro"
    )
    parser.add_argument("--solver", default=SOLVERS)
    parser.add_argument("--time-limit", type=float, default=2)
    parser.add_argument("--mem-limit", type=float, default=2000)
    parser.add_argument("--most", type=int, default=10**6, help="puzzles from each input")
    arguments = parser.parse_args()
    solvers, limit = arguments.solver.split(","), arguments.time_limit
    print("| Input | Puzzles |", " | ".join(f"`{name}`" for name in solvers), "| Most MB |")
    print("|---|" + "--:|" * (len(solvers) + 2))
    for name in arguments.inputs:
        stem = Path(name).stem
        entries = read(name, family=stem if stem in family_names() else None)
        count = min(arguments.most, len(entries))
        entries = [entries[(2 * n + 1) * len(entries) // (2 * count)] for n in range(count)]
        limits = {"time_limit": limit, "mem_limit": arguments.mem_limit}
        run = compare(entries, solvers, task="unique", runs=1, rate=0, **limits)
        assert run.ok, name
        times, missed = defaultdict(list), defaultdict(int)
        for record in run.records:
            is_missed = record.verdict == "unknown"
            missed[record.solver] += is_missed
            times[record.solver].append(2 * limit if is_missed else record.build_s + record.solve_s)
        means = {solver: geometric_mean(each) for solver, each in times.items()}
        cells = {
            s: f"{1000 * mean:,.0f}" + f" ({missed[s]})" * bool(missed[s])
            for s, mean in means.items()
        }
        best = min(means, key=means.get)
        cells[best] = f"**{cells[best]}**"
        memory = max(record.peak_mb or 0 for record in run.records)
        row = " | ".join(cells[solver] for solver in solvers)
        print(f"| {stem} | {count} | {row} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
