"""Reads each model of MiniZinc/minizinc-benchmarks, and holds our answers against Gecode's.

    python tests/benchmarks/minizinc_trial.py FOLDER CACHE [--seconds 10]

Each model gets the smallest data file of its problem with which it flattens, if it needs one.
Where a problem has no data files, its models are its instances, and the smallest stands for them.
Gecode runs the author's files, and our solver runs our translation. Each step is kept in CACHE, so
a run that was stopped goes on, and another limit or solver flattens nothing again.
"""

import argparse
import json
import pickle
import re
from collections import Counter
from pathlib import Path

from puzzlebench.models import read
from puzzlebench.models.families.problems.minizinc.problem import FlatZinc
from puzzlebench.solvers import Judgement, Optimise, ask, judge

# Our own refusals. Any other error is the compiler's.
REFUSAL = re.compile(r"only int and bool|is not supported|has no .* bound|beyond ±|over [0-9]")


def instances(folder):
    def by_size(paths):
        return sorted(paths, key=lambda path: (path.stat().st_size, path.name))

    for problem in sorted(path for path in folder.iterdir() if path.is_dir()):
        models, data = by_size(problem.rglob("*.mzn")), by_size(problem.rglob("*.dzn"))
        for model in models if data else models[:1]:
            choices = [[each] for each in data[:25]]
            yield model, [*choices[:1], [], *choices[1:]]


def cached(path, work, form=pickle):
    if not path.exists():
        data = form.dumps(work())
        path.with_suffix(".part").write_bytes(data if isinstance(data, bytes) else data.encode())
        path.with_suffix(".part").rename(path)
    return form.loads(path.read_bytes())


def flattened(model, choices):
    for data in choices:
        [entry] = read([model, *data])
        if entry.puzzle or REFUSAL.search(entry.error):
            break
    return {"source": entry.source, "error": entry.error} | (
        entry.puzzle.to_dict() if entry.puzzle else {}
    )


def compared(stored, prefix, arguments):
    puzzle, seconds = FlatZinc.from_dict(stored), arguments.seconds

    def attempt(solver):
        return cached(
            Path(f"{prefix}.{solver}.{seconds:g}"),
            lambda: ask(solver, puzzle, Optimise(), time_limit=seconds),
        )

    attempts = [attempt("minizinc"), attempt(arguments.solver)]
    rulings = judge(puzzle, Optimise(), attempts)
    faults = [x.reason for x in rulings if x.judgement is Judgement.WRONG or x.disputed]
    outcomes = [each.outcome for each in attempts]
    told = [f"{x.stop} count={x.count} cost={x.cost} {x.message}".strip() for x in outcomes]
    answered = [bool(x.count or x.complete) for x in outcomes]
    kind = "contradicted" if faults else "agreed" if all(answered) else "not both answered"
    return kind, " | ".join([*told, *(fault[-300:] for fault in faults)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="0 only reads the models")
    parser.add_argument("--solver", default="cpsat")
    arguments = parser.parse_args()
    arguments.cache.mkdir(exist_ok=True)
    counts = Counter()
    for model, choices in instances(arguments.folder):
        name = "+".join(model.relative_to(arguments.folder).parts)
        prefix = arguments.cache / name
        stored = cached(Path(f"{prefix}.json"), lambda: flattened(model, choices), json)  # noqa: B023
        if note := stored["error"]:
            kind = "refused" if REFUSAL.search(note) else "not flattened"
        elif not arguments.seconds:
            kind = "read"
        else:
            path = Path(f"{prefix}.{arguments.solver}.{arguments.seconds:g}.ruling")
            kind, note = cached(path, lambda: compared(stored, prefix, arguments))  # noqa: B023
        counts[kind] += 1
        print(f"{name}: {kind}: {note}", flush=True)
    flat = counts.total() - counts["not flattened"]
    print(f"{dict(counts)}\n{flat - counts['refused']} read, of {flat} that flatten")
    return int(counts["contradicted"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
