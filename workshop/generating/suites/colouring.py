"""The bundled suite of graphs."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from random import Random

from ....models.families.colouring import ChromaticNumber
from ....solvers import Budget, Optimise, get_solver

_DESCRIPTION = "Graphs of 23 to 200 vertices, from easy to hard, with their chromatic numbers"


def mycielski(colours: int) -> ChromaticNumber:
    """The Mycielski graph that needs this many colours. It has no triangle."""
    n, edges = 2, [(1, 2)]
    for _ in range(colours - 2):
        shadows = [edge for a, b in edges for edge in ((a, b + n), (b, a + n))]
        edges += shadows + [(vertex + n, 2 * n + 1) for vertex in range(1, n + 1)]
        n = 2 * n + 1
    return ChromaticNumber(n, edges)


def _where(vertices: int, joined: Callable[[int, int], bool]) -> ChromaticNumber:
    pairs = combinations(range(vertices), 2)
    return ChromaticNumber(vertices, [(a + 1, b + 1) for a, b in pairs if joined(a, b)])


def queens(side: int) -> ChromaticNumber:
    def attacks(one: int, other: int) -> bool:
        rows, columns = abs(one // side - other // side), abs(one % side - other % side)
        return 0 in (rows, columns) or rows == columns

    return _where(side * side, attacks)


def _random(vertices: int, density: float, seed: int) -> ChromaticNumber:
    random = Random(seed)
    return _where(vertices, lambda a, b: random.random() < density)


def _planted(vertices: int, colours: int, density: float, seed: int) -> ChromaticNumber:
    """Random edges, but none within the classes of a hidden colouring."""
    random = Random(seed)
    hidden = [int(random.random() * colours) for _ in range(vertices)]
    return _where(vertices, lambda a, b: hidden[a] != hidden[b] and random.random() < density)


def _geometric(vertices: int, reach: float, seed: int) -> ChromaticNumber:
    """Points in a unit square, joined where they are close."""
    random = Random(seed)
    points = [complex(random.random(), random.random()) for _ in range(vertices)]
    return _where(vertices, lambda a, b: abs(points[a] - points[b]) < reach)


def _chromatic_number(graph: ChromaticNumber) -> int:
    costs: set[int | None] = set()
    for solver in map(get_solver, ["sat", "cpsat"]):
        with solver.build(graph) as built:
            outcome = built.run(Optimise(), Budget())
        costs.add(outcome.cost if outcome.complete and graph.check(outcome.solutions[0]) else None)
    if len(costs) > 1 or (cost := costs.pop()) is None:
        raise RuntimeError("the backends do not agree on a chromatic number")
    return cost


def _graphs() -> str:
    graphs = {
        "geometric-60": _geometric(60, 0.25, seed=1),
        "mycielski-23": mycielski(5),
        "queens-6x6": queens(6),
        "random-40": _random(40, 0.5, seed=1),
        "random-100": _random(100, 0.1, seed=1),
        "mycielski-47": mycielski(6),
        "planted-200": _planted(200, 5, 0.13, seed=1),
        "random-60": _random(60, 0.5, seed=1),
        "queens-8x8": queens(8),
        "random-65": _random(65, 0.5, seed=2),
    }
    lines = [f"# {_DESCRIPTION}"]
    for name, graph in graphs.items():
        header, *edges = graph._lines()
        lines += ["", f"c name: {name}", f"c chromatic number: {_chromatic_number(graph)}", header]
        lines += edges
    return "\n".join(lines) + "\n"


SUITES = {"graphs": _graphs}
