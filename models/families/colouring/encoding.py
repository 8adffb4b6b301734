"""The Model of a colouring. It has one solution for each way to split the vertices into colours.

A clique takes the first colours, and the others first appear in rising order.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...core.constraints import AllDifferent, Clause, Constraint, Literal
from ...core.model import Model
from .bitmasks import Ranked, clique_cover, large_clique

_IN_ORDER = "the order of the colours"
_MAX_LITERALS = 400_000
_SHORT_RUN = 8
_CORE = 50


def colouring_model(graph: Ranked, colours: int, *, core_first: bool = False) -> Model:
    """The colours appear in the order of the vertices' numbers, which naive backtracking follows.

    `core_first` starts beside the clique instead, where it shortens an engine's proofs.
    """
    vertices = len(graph.variables)
    colours = min(colours, vertices)
    # If the clique is too large, its last vertex is given a colour that does not exist.
    core = large_clique(graph.adjacent)[: colours + 1]
    clique = [graph.variables[rank] for rank in core]
    constraints: list[Constraint] = [
        Clause([Literal(variable, colour)], label=f"vertex {variable + 1} of the first clique")
        for colour, variable in enumerate(clique, 1)
    ]
    for ranks in clique_cover(graph.adjacent, colours):
        house = sorted(graph.variables[rank] for rank in ranks)
        names = "-".join([str(variable + 1) for variable in house])
        kind = "clique" if ranks[2:] else "edge"
        constraints.append(AllDifferent(house, label=f"{kind} {names}"))

    others = sorted(set(range(vertices)).difference(clique))
    if core_first:
        others = [graph.variables[rank] for rank in _outwards(graph.adjacent, core)]
    domains: list[Sequence[int]] = [range(1, colours + 1)] * vertices
    for highest, variable in enumerate(others, len(clique) + 1):
        domains[variable] = range(1, min(highest, colours) + 1)
    spare = range(len(clique) + 1, colours)
    is_small = len(spare) * len(others) ** 2 <= 2 * _MAX_LITERALS
    for skipped, colour in enumerate(spare):
        run = vertices if is_small else _SHORT_RUN
        constraints += _precedence(others[skipped:], colour, run, domains)
    return Model(domains, constraints, decisions=vertices)


def _outwards(adjacent: Sequence[int], clique: list[int]) -> list[int]:
    """The other vertices. Each of the first has the most neighbours among those before it."""
    others = sorted(set(range(len(adjacent))).difference(clique))
    before = sum(1 << vertex for vertex in clique)
    for place in range(min(_CORE, len(others))):
        counts = [(adjacent[vertex] & before).bit_count() for vertex in others[place:]]
        others.insert(place, others.pop(place + counts.index(max(counts))))
        before |= 1 << others[place]
    return others


def _precedence(
    variables: Sequence[int], colour: int, run: int, domains: list[Sequence[int]]
) -> Iterator[Clause]:
    """A vertex takes the next colour only if an earlier one has this.

    After each `run` of vertices, a new variable in `domains` says whether any so far has it.
    """
    earlier: list[Literal] = []
    for variable in variables:
        if len(earlier) > run:
            seen = Literal(len(domains), 1)
            domains.append((0, 1))
            yield Clause([~seen, *earlier], label=_IN_ORDER)
            yield from (Clause([seen, ~each], label=_IN_ORDER) for each in earlier)
            earlier = [seen]
        if earlier:
            yield Clause([Literal(variable, colour + 1, False), *earlier], label=_IN_ORDER)
        earlier.append(Literal(variable, colour))
