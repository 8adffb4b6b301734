"""Cross-checks the claims that no checker can verify: a count of solutions, or the best cost."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

ODD_INPUT = "the input's known answer is the odd one out"
"""How a reason starts if independent backends agree against the input, and no others do."""


class Judgement(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    UNCONFIRMED = "unconfirmed"
    NO_ANSWER = "no_answer"


@dataclass(frozen=True)
class Ruling:
    judgement: Judgement
    reason: str = ""
    disputed: bool = False
    """Whether another claim contradicts this one, with no checked solution to settle it."""


class Claim(NamedTuple):
    """A solver's claim that a count or a cost is from `least` to `most`."""

    who: str
    backends: frozenset[str]
    """The engines behind it. Two claims that share one are no check on each other."""
    least: float
    most: float

    def __str__(self) -> str:
        if self.least == math.inf or self.most == -math.inf:  # the best cost of no solution
            return f"{self.who} has no solution"
        if self.least == -math.inf:
            return f"{self.who} has at most {self.most}"
        return f"{self.who} has {'exactly' if self.least == self.most else 'at least'} {self.least}"

    def implies(self, other: Claim) -> bool:
        return other.least <= self.least and self.most <= other.most

    def contradicts(self, other: Claim) -> bool:
        return self.most < other.least or other.most < self.least


def cross_check(
    claim: Claim | None,
    checked: Claim,
    known: Claim | None,
    witnesses: Sequence[Claim],
    about: tuple[str, str],
) -> Ruling:
    """Rule on a claim. `checked` is what the checker proves; `about` is a noun and its plural."""
    if claim is None:
        return Ruling(Judgement.NO_ANSWER)
    if checked.implies(claim) or (known and known.implies(claim)):
        return Ruling(Judgement.CORRECT)

    def is_confirmed(one: Claim) -> bool:
        return any(other.implies(one) and not other.backends & one.backends for other in witnesses)

    against = [other for other in [known, *witnesses] if other and other.contradicts(claim)]
    # One unconfirmed claim stays disputed, but does not count against two that agree.
    if is_confirmed(claim) and not any(other is known or is_confirmed(other) for other in against):
        return Ruling(Judgement.CORRECT)
    if is_confirmed(claim) and not any(is_confirmed(each) for each in against if each is not known):
        assert known
        ruling = dispute(about[1], claim, known)
        return replace(ruling, reason=f"{ODD_INPUT}; {ruling.reason}")
    if against:
        return dispute(about[1], claim, against[0])
    reason = f"no second backend or known answer confirms the {about[0]}"
    return Ruling(Judgement.UNCONFIRMED, reason)


def dispute(about: str, claim: Claim, other: Claim) -> Ruling:
    return Ruling(Judgement.UNCONFIRMED, f"the {about} disagree: {claim}, {other}", disputed=True)
