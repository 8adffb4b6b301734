"""Regular as clauses (Bacchus's encoding, with parallel transitions merged)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from ....models import Regular
from ..booleans import TRUE
from .templates import Draft


def encode_regular(
    draft: Draft,
    columns: Sequence[dict[int, int]],
    transitions: Sequence[tuple[int, int, int]],
    start: int,
    accepting: Sequence[int],
) -> None:
    """A Boolean for each state and edge of the unrolled automaton, each of which needs support.

    Unit propagation then removes every value that is on no accepted word.
    """
    regular, add = Regular(range(len(columns)), transitions, start, accepting), draft.add
    layers = regular._layers(list(map(tuple, columns)))
    if not (all(layers) if layers else start in accepting):
        return add([])
    states = {start: TRUE}
    for values, layer in zip(columns, layers, strict=True):
        edges: dict[tuple[int, int], list[int]] = {}
        for state, value, after in layer:
            edges.setdefault((state, after), []).append(values[value])
        exits, entries = (Counter(edge[end] for edge in edges) for end in (0, 1))
        following = {after: draft.new() for after in entries}
        supports: dict[int, list[int]] = {boolean: [] for boolean in values.values()}
        leaving, entering = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        for (state, after), reads in edges.items():
            ends = states[state], following[after]
            # An edge that is the only way into or out of a state shares its Boolean.
            edge = ends[1] if entries[after] == 1 else ends[0] if exits[state] == 1 else draft.new()
            for needed in [ends[0]], [ends[1]], reads:
                if edge not in needed:
                    add([-edge, *needed])
            for edges_of in leaving[ends[0]], entering[ends[1]], *map(supports.__getitem__, reads):
                edges_of.append(edge)
        for boolean, ways in chain(supports.items(), leaving.items(), entering.items()):
            if boolean not in ways:
                add([-boolean, *ways])
        states = following
