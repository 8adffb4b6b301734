"""The setter's tools: verify, explain, rate, repair, certify, generate, convert and print."""

import typing as _typing

from ..models.core.lazy import lazy_names as _lazy_names
from ._answers import Answer
from ._questions import count, solve, verify

if _typing.TYPE_CHECKING:
    from ._audit import Audit, audit
    from ._clues import Clue
    from ._convert import Conversion, convert
    from ._duplicates import Likeness, duplicates
    from ._explain import Explanation, explain
    from ._generating._generate import Generated, generate
    from ._generating._study import MethodSummary, study_methods
    from ._many import Answers, count_many, verify_many
    from ._printing._print import NotUniqueError, Printout, print_book
    from ._printing._svg import puzzle_svg
    from ._proofs._certify import Certification, certify
    from ._proofs._check import ProofCheck, check_proof
    from ._rate import Rating, rate
    from ._repair import Repair, Typo, repair
    from ._shuffling import ShuffleSummary, generate_sliding, study_shuffles
    from ._why import Diagnosis, why
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "_audit": ["Audit", "audit"],
            "_clues": ["Clue"],
            "_convert": ["Conversion", "convert"],
            "_duplicates": ["Likeness", "duplicates"],
            "_explain": ["Explanation", "explain"],
            "_generating._generate": ["Generated", "generate"],
            "_generating._study": ["MethodSummary", "study_methods"],
            "_many": ["Answers", "count_many", "verify_many"],
            "_printing._print": ["NotUniqueError", "Printout", "print_book"],
            "_printing._svg": ["puzzle_svg"],
            "_proofs._certify": ["Certification", "certify"],
            "_proofs._check": ["ProofCheck", "check_proof"],
            "_rate": ["Rating", "rate"],
            "_repair": ["Repair", "Typo", "repair"],
            "_shuffling": ["ShuffleSummary", "generate_sliding", "study_shuffles"],
            "_why": ["Diagnosis", "why"],
        },
    )

__all__ = [
    "Answer",
    "Answers",
    "Audit",
    "Certification",
    "Clue",
    "Conversion",
    "Diagnosis",
    "Explanation",
    "Generated",
    "Likeness",
    "MethodSummary",
    "NotUniqueError",
    "Printout",
    "ProofCheck",
    "Rating",
    "Repair",
    "ShuffleSummary",
    "Typo",
    "audit",
    "certify",
    "check_proof",
    "convert",
    "count",
    "count_many",
    "duplicates",
    "explain",
    "generate",
    "generate_sliding",
    "print_book",
    "puzzle_svg",
    "rate",
    "repair",
    "solve",
    "study_methods",
    "study_shuffles",
    "verify",
    "verify_many",
    "why",
]
