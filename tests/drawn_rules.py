"""Random instances of every rule, as tests/models/test_rules.py draws them."""

import runpy
from random import Random

from support import ROOT

# Not an import: the name `models` is also that of a folder of the source.
_TESTS = runpy.run_path(str(ROOT / "tests/models/test_rules.py"))
KINDS = list(_TESTS["ARGUMENTS"])
cases = _TESTS["cases"]
"""For a kind and a size: puzzles, their fillings without the rule, and their solutions."""


def drawn(kind, size, seed):
    draw = _TESTS["Draw"](Random(f"{kind.kind} {seed}"), size, range(1, size + 1))
    return kind(*_TESTS["ARGUMENTS"][kind](draw))


def fillings(box):
    """Every full 4×4 grid."""
    return list(_TESTS["latin_grids"](4, range(1, 5), [None] * 16, box))
