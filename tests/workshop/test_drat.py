"""The proof checker, against one written straight from the definitions."""

from itertools import product
from random import Random

import pytest

from puzzlebench.workshop.certificates.dimacs import parse
from puzzlebench.workshop.certificates.drat import Flaw, _Clauses, check

# The lemma -1 is RAT here, and not RUP.
FORMULA = [
    *([1, 2, -3], [-1, -2, 3], [2, 3, -4], [-2, -3, 4]),
    *([-1, -3, -4], [1, 3, 4], [-1, 2, 4], [1, -2, -4]),
]
SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def flaw_in(clauses, proof):
    try:
        check(clauses, parse(proof.split("/")), lambda: None)
    except Flaw as flaw:
        return str(flaw)
    return None


@pytest.mark.parametrize(
    ("clauses", "proof", "flaw"),
    [
        (FORMULA, "-1 0/d -1 -2 3 0/d -1 -3 -4 0/d -1 2 4 0/2 0/0", None),
        (SQUARE, "c a comment/1/0 0", None),
        (SQUARE, "9999999999 -1 0/1 1 0/0", None),
        (SQUARE, "d 3 4 0/1 0/0", None),
        ([*SQUARE, [2, 1]], "d 1 2 0/1 0/0", None),
        ([[1], [-1]], "0", None),
        (SQUARE, "d 2 1 0/1 0/0", "line 2 does not follow"),
        (SQUARE, "0", "line 1 does not follow"),
        (SQUARE, "1 0", "ends before the empty clause"),
        (SQUARE, "1 0/d 0", "ends before the empty clause"),
        (SQUARE, "1 0/2", "middle of a clause"),
        (SQUARE, "1 0/0/x", "line 3 has 'x'"),
        (SQUARE, "1 d 0", "line 1 has 'd'"),
        ([[1], [2, 3]], "d 1 0/-1 0/0", "line 2 does not follow"),
        ([[1], [-1, 2]], "d -1 2 0/-2 0/0", "line 2 does not follow"),
    ],
)
def test_proofs(clauses, proof, flaw):
    found = flaw_in(clauses, proof)
    assert found is None if flaw is None else flaw in found


def is_rup(clauses, lemma):
    true = {-literal for literal in lemma}
    while not any(-literal in true for literal in true):
        left = [{x for x in c if -x not in true} for c in clauses if true.isdisjoint(c)]
        if set() in left:
            break
        if not (units := {x for c in left if len(c) == 1 for x in c}):
            return False
        true |= units
    return True


def is_satisfiable(clauses):
    worlds = map(set, product(*[(v, -v) for v in range(1, 7)]))
    return any(all(world.intersection(c) for c in clauses) for world in worlds)


@pytest.mark.parametrize("deletes", [False, True])
def test_random_lemmas(deletes):
    random, outcomes = Random(0), set()

    def clause(length):
        return [random.randint(1, 6) * random.choice([1, -1]) for _ in range(length)]

    for _ in range(150):
        clauses, known = [clause(3) for _ in range(random.randint(6, 26))], _Clauses()
        satisfiable = is_satisfiable(clauses)
        for each in clauses:
            known.add(each)
        for _ in range(20):
            if known.refuted:
                break
            if deletes and clauses and random.random() < 0.3:
                known.delete(clauses.pop(random.randrange(len(clauses)))[::-1])
            lemma = clause(random.randint(1, 3))
            rup = known.implies(lemma)
            rat = rup or known.has_rat(lemma)
            if not deletes:
                rests = [[x for x in c if x != -lemma[0]] for c in clauses if -lemma[0] in c]
                assert rup == is_rup(clauses, lemma)
                assert rat == (rup or all(is_rup(clauses, lemma + rest) for rest in rests))
            outcomes.add((rup, rat))
            if rat:
                known.add(lemma)
                clauses.append(lemma)
        assert not (known.refuted and satisfiable)
    assert len(outcomes) == 3
