"""The frozen encoding means what the rules mean, and never changes."""

import hashlib
import json
from itertools import islice

import pytest
from drawn_rules import KINDS, cases, fillings
from pysat.solvers import Solver

from puzzlebench.models import Variant
from puzzlebench.models.families.sudoku.puzzle_json import from_json
from puzzlebench.workshop.certificates import formula_1
from puzzlebench.workshop.certificates.check import check_proof
from puzzlebench.workshop.certificates.dimacs import cnf_text
from puzzlebench.workshop.certificates.encoding_1 import RULES, encode
from support import ROOT

STORED = ROOT / "tests/workshop/certificate-1"


def models_of(puzzle):
    """The grids that the clauses allow, before the last excludes one."""
    digits, cells = puzzle.shape.digits, len(puzzle.givens)
    _, clauses = encode(puzzle, [digits[0]] * cells)
    found = set()
    with Solver(name="glucose4", bootstrap_with=clauses[:-1]) as engine:
        while engine.solve():
            true = [v for v in engine.get_model()[: cells * len(digits)] if v > 0]
            found.add(tuple(digits[(v - 1) % len(digits)] for v in true))
            engine.add_clause([-v for v in true])
    return found


@pytest.mark.parametrize("kind", [k for k in KINDS if k.kind in RULES], ids=lambda k: k.kind)
def test_each_rule_allows_just_the_grids_in_which_it_holds(kind):
    for size, count in (4, 9), (6, 1):
        for puzzle, _, solutions in islice(cases(kind, size), count):
            assert models_of(puzzle) == solutions, puzzle


def test_a_cage_with_too_many_combinations_is_added_up_instead(monkeypatch):
    monkeypatch.setattr(formula_1, "_MOST_COMBINATIONS", 0)
    [cage] = [kind for kind in KINDS if kind.kind == "cage"]
    for puzzle, _, solutions in islice(cases(cage, 4), 12):
        assert models_of(puzzle) == solutions


@pytest.mark.parametrize("box", [(2, 2), None])
def test_an_empty_grid_allows_every_filling(box):
    assert models_of(Variant([None] * 16, box=box)) == set(fillings(box))


def test_version_1_never_changes():
    """If this fails, stored certificates would be rejected. Do not update the hashes."""
    kinds = set()
    for line in (STORED.parent / "encoding-1.jsonl").read_text().splitlines():
        pinned = json.loads(line)
        puzzle = from_json(pinned["puzzle"]).as_variant()
        text = cnf_text(*encode(puzzle, [puzzle.shape.digits[-1]] * len(puzzle.givens)))
        assert hashlib.sha256(text.encode()).hexdigest() == pinned["sha256"], line
        kinds.update(rule.kind for rule in puzzle.rules)
    assert kinds == set(RULES)


def test_a_stored_certificate_of_version_1_holds():
    """Never regenerate it."""
    [check] = check_proof(STORED)
    assert (check.holds, check.message) == (True, "")
