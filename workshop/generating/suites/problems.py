"""The bundled suite of classic problems. The counts and the rulers' lengths are published ones."""

from __future__ import annotations

from random import Random

_PUBLISHED = """\
queens 6 solutions=4
queens 8 solutions=92
magic-square 3 solutions=8
magic-square 4 solutions=7040
golomb 5 optimum=11
golomb 7 optimum=25
langford 5 solutions=0
langford 7 solutions=26"""


def _knapsack(items: int, random: Random) -> str:
    weights = [random.randint(5, 40) for _ in range(items)]
    pairs = (f"{weight}:{weight + random.randint(0, 15)}" for weight in weights)
    return f"knapsack {sum(weights) // 2} {' '.join(pairs)}"


def _job_shop(size: int, random: Random) -> str:
    jobs = (random.sample(range(size), size) for _ in range(size))
    tasks = (" ".join(f"{machine}:{random.randint(1, 9)}" for machine in job) for job in jobs)
    return f"job-shop {' | '.join(tasks)}"


def _suite() -> str:
    random = Random("classics")
    lines = [
        "# Queens, magic squares, Golomb rulers, Langford pairs, knapsacks and job shops",
        "# Made by `puzzlebench suites --generate DIR`.",
        _PUBLISHED,
        *(_knapsack(items, random) for items in (10, 20)),
        *(_job_shop(size, random) for size in (3, 5)),
    ]
    return "\n".join(lines) + "\n"


SUITES = {"classics": _suite}
