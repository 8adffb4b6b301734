"""Regular: the values of a sequence of variables are accepted by an automaton."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Constraint, Domain, Global, Table

Transition = tuple[int, int, int]
"""A state, the value that is read in it, and the next state."""
_Restate = Callable[[], Iterable[Constraint]] | None


@dataclass(frozen=True)
class Regular(Global):
    """A deterministic automaton reads the variables in order, and ends in an accepting state."""

    variables: Sequence[int]
    transitions: Sequence[Transition]
    start: int
    accepting: Sequence[int]
    _restate: ClassVar[_Restate] = None
    """Makes constraints that suit clause learning better, and say the same if the values differ."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "transitions", dict.fromkeys(map(tuple, self.transitions)))
        self._freeze("variables", "transitions", "accepting")
        if sum(map(len, self._moves.values())) < len(self.transitions):
            raise ValueError(f"Regular {self.label!r} has two transitions for a state and a value")

    @classmethod
    def from_function(
        cls,
        variables: Sequence[int],
        values: Iterable[int],
        start: Hashable,
        step: Callable[[Any, int], Hashable | None],
        accepts: Callable[[Any], bool],
        *,
        most_states: int = 100_000,
        label: str = "",
    ) -> Regular:
        """The automaton whose next state is `step(state, value)`, or None to reject."""
        alphabet, numbers, newest = list(values), {start: 0}, [start]
        transitions: list[Transition] = []
        for _ in variables:
            states, newest = newest, list[Hashable]()
            for state in states:
                for value in alphabet:
                    if (after := step(state, value)) is None:
                        continue
                    if after not in numbers:
                        numbers[after] = len(numbers)
                        newest.append(after)
                    transitions.append((numbers[state], value, numbers[after]))
                if len(numbers) > most_states:
                    raise ValueError(f"{label or 'an automaton'} has over {most_states} states")
        accepting = [number for state, number in numbers.items() if accepts(state)]
        return cls(variables, transitions, 0, accepting, label=label)

    def _on(self, variables: Iterable[int], label: str, restate: _Restate = None) -> Regular:
        """The same automaton, shared, on other variables. It may have been cut at this length."""
        regular = object.__new__(Regular)
        vars(regular).update(vars(self), variables=tuple(variables), label=label, _restate=restate)
        return regular

    @property
    def scope(self) -> Sequence[int]:
        return self.variables

    @cached_property
    def _moves(self) -> dict[int, dict[int, int]]:
        moves: dict[int, dict[int, int]] = {}
        for state, value, after in self.transitions:
            moves.setdefault(state, {})[value] = after
        return moves

    def holds(self, values: Sequence[int]) -> bool:
        state = self.start
        for variable in self.variables:
            if (state := self._moves.get(state, {}).get(values[variable])) is None:
                return False
        return state in self.accepting

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        return all(self._layers(domains))

    def _layers(self, domains: Sequence[Domain]) -> list[list[Transition]]:
        """For each variable, the transitions that are on some way to an accepting state."""
        layers: list[list[Transition]] = []
        states = {self.start}
        for variable in self.variables:
            moves = ((s, *move) for s in sorted(states) for move in self._moves.get(s, {}).items())
            layers.append([move for move in moves if move[1] in domains[variable]])
            states = {after for _, _, after in layers[-1]}
        states = set(self.accepting)
        for layer in reversed(layers):
            layer[:] = [move for move in layer if move[2] in states]
            states = {state for state, _, _ in layer}
        return layers

    def decompose(self, builder: ConstraintBuilder) -> None:
        """A variable for the state after each value, and a Table for each step."""
        layers = self._layers(builder.domains)
        if not (all(layers) if layers else self.start in self.accepting):
            builder.clause()
            return
        state = builder.constant(self.start)
        for variable, layer in zip(self.variables, layers, strict=True):
            after = builder.variable({move[2] for move in layer})
            builder.add(Table([state, variable, after], layer, label=self.label))
            state = after
