"""The setter's tools: verify, explain, rate, repair, certify, generate, convert and print."""

import typing as _typing

from ..models.core.lazy import lazy_names as _lazy_names
from .solving.answers import Answer
from .solving.questions import count, solve, verify

if _typing.TYPE_CHECKING:
    from .auditing import Audit, audit
    from .bulk.many import Answers, count_many, verify_many
    from .certificates.certify import Certification, certify
    from .certificates.check import ProofCheck, check_proof
    from .converting import Conversion, convert
    from .diagnosis.clues import Clue
    from .diagnosis.corrections import Correction
    from .diagnosis.repair import Repair, Typo, repair
    from .diagnosis.why import Diagnosis, why
    from .explaining.explain import Explanation, explain
    from .explaining.rate import Rating, rate
    from .generating.generate import Generated, generate
    from .generating.sliding import ShuffleSummary, generate_sliding, study_shuffles
    from .generating.study import MethodSummary, study_methods
    from .isomorphism.duplicates import Likeness, duplicates
    from .printing.book import NotUniqueError, Printout, print_book
    from .printing.svg import puzzle_svg
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "auditing": ["Audit", "audit"],
            "bulk.many": ["Answers", "count_many", "verify_many"],
            "certificates.certify": ["Certification", "certify"],
            "certificates.check": ["ProofCheck", "check_proof"],
            "converting": ["Conversion", "convert"],
            "diagnosis.clues": ["Clue"],
            "diagnosis.corrections": ["Correction"],
            "diagnosis.repair": ["Repair", "Typo", "repair"],
            "diagnosis.why": ["Diagnosis", "why"],
            "explaining.explain": ["Explanation", "explain"],
            "explaining.rate": ["Rating", "rate"],
            "generating.generate": ["Generated", "generate"],
            "generating.sliding": ["ShuffleSummary", "generate_sliding", "study_shuffles"],
            "generating.study": ["MethodSummary", "study_methods"],
            "isomorphism.duplicates": ["Likeness", "duplicates"],
            "printing.book": ["NotUniqueError", "Printout", "print_book"],
            "printing.svg": ["puzzle_svg"],
        },
    )

__all__ = [
    "Answer",
    "Answers",
    "Audit",
    "Certification",
    "Clue",
    "Conversion",
    "Correction",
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
