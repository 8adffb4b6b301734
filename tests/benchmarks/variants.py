"""Which backend proves variants unique soonest, rule by rule, as a Markdown table."""

import argparse
from collections import defaultdict
from statistics import fmean

from puzzlebench.bench import compare
from puzzlebench.models import Variant, read

SOLVERS = ["sat", "cpsat", "deduction:guess=true", "backtrack:order=mrv"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("--time-limit", type=float, default=2)
    parser.add_argument("--most", type=int, default=100, help="puzzles from each input")
    arguments = parser.parse_args()
    entries = []
    for name in arguments.inputs:
        known = [
            e for e in read(name) if isinstance(e.puzzle, Variant) and not e.puzzle.unknown_rules
        ]
        entries += known[:: -(-len(known) // arguments.most) or 1]
    run = compare(entries, SOLVERS, task="unique", time_limit=arguments.time_limit, rate=0)
    assert run.ok

    kinds = {each["id"]: {rule["rule"] for rule in each["rules"]} for each in run.puzzles}
    scores = defaultdict(lambda: defaultdict(list))
    for record in run.records:
        seconds = record.build_s + record.solve_s
        if record.verdict == "unknown":
            seconds = None if record.stop == "unsupported" else 2 * arguments.time_limit
        for kind in *kinds[record.puzzle], "all":
            scores[kind][record.solver].append(seconds)

    print("| Rule | Puzzles |", " | ".join(f"`{name}`" for name in SOLVERS), "|")
    print("|---|" + "--:|" * (len(SOLVERS) + 1))
    for kind, times in sorted(scores.items(), key=lambda item: (item[0] == "all", item[0])):
        means = {name: fmean(each) for name, each in times.items() if None not in each}
        cells = {name: f"{1000 * mean:,.0f}" for name, mean in means.items()}
        best = min(means, key=means.get)
        cells[best] = f"**{cells[best]}**"
        print(
            f"| {kind} | {len(times[best])} |", " | ".join(cells.get(n, "") for n in SOLVERS), "|"
        )


if __name__ == "__main__":
    main()
