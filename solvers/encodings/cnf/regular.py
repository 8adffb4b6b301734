"""Regular as clauses (Bacchus's encoding, with parallel transitions merged)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

from ....models import Regular
from ....models.core.constraints import Domain
from ..booleans import TRUE, Booleans


def encode_regular(
    regular: Regular,
    domains: Sequence[Domain],
    booleans: Booleans,
    add: Callable[[list[int]], None],
) -> None:
    """A Boolean for each state and edge of the unrolled automaton, each of which needs support.

    Unit propagation then removes every value that is on no accepted word.
    """
    layers = regular.layers(domains)
    if not (all(layers) if layers else regular.start in regular.accepting):
        return add([])
    states = {regular.start: TRUE}
    for variable, layer in zip(regular.variables, layers, strict=True):
        values, edges = booleans.values[variable], dict[tuple[int, int], list[int]]()
        for state, value, after in layer:
            edges.setdefault((state, after), []).append(values[value])
        exits, entries = (Counter(edge[end] for edge in edges) for end in (0, 1))
        following = {after: booleans.new() for after in entries}
        supports: dict[int, list[int]] = {boolean: [] for boolean in values.values()}
        leaving, entering = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        for (state, after), reads in edges.items():
            ends = states[state], following[after]
            # An edge that is the only way into or out of a state shares its Boolean.
            edge = (
                ends[1] if entries[after] == 1 else ends[0] if exits[state] == 1 else booleans.new()
            )
            for needed in [ends[0]], [ends[1]], reads:
                if edge not in needed:
                    add([-edge, *needed])
            for edges_of in leaving[ends[0]], entering[ends[1]], *map(supports.__getitem__, reads):
                edges_of.append(edge)
        for boolean, ways in chain(supports.items(), leaving.items(), entering.items()):
            if boolean not in ways:
                add([-boolean, *ways])
        states = following
