"""What cannot be checked, and is weighed against other claims: a count, or the best cost."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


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
    """That a number is from `least` to `most`."""

    who: str
    backend: str
    least: float
    most: float

    def __str__(self) -> str:
        if self.least == math.inf:  # the best cost of nothing
            return f"{self.who} has no solution"
        return f"{self.who} has {'exactly' if self.least == self.most else 'at least'} {self.least}"

    def implies(self, other: Claim) -> bool:
        return other.least <= self.least and self.most <= other.most

    def contradicts(self, other: Claim) -> bool:
        return self.most < other.least or other.most < self.least


def weigh(
    claim: Claim | None,
    checked: Claim,
    known: Claim | None,
    witnesses: Sequence[Claim],
    about: tuple[str, str],
) -> Ruling:
    """`checked` is what we can see for ourselves. `about` names the number, and several."""
    if claim is None:
        return Ruling(Judgement.NO_ANSWER)
    if checked.implies(claim) or (known and known.implies(claim)):
        return Ruling(Judgement.CORRECT)

    def is_seconded(one: Claim) -> bool:
        return any(other.backend != one.backend and other.implies(one) for other in witnesses)

    against = [other for other in [known, *witnesses] if other and other.contradicts(claim)]
    # One solver's bare word stays in dispute, but cannot cost two others their result.
    if is_seconded(claim) and not any(other is known or is_seconded(other) for other in against):
        return Ruling(Judgement.CORRECT)
    if against:
        return dispute(about[1], claim, against[0])
    reason = f"no second backend or known answer confirms the {about[0]}"
    return Ruling(Judgement.UNCONFIRMED, reason)


def dispute(about: str, claim: Claim, other: Claim) -> Ruling:
    return Ruling(Judgement.UNCONFIRMED, f"the {about} disagree: {claim}, {other}", disputed=True)
