"""CNF, MaxSAT, OPB, JSPLIB and the classic problems, against brute force and published values."""

import bz2
import gzip
import itertools
import json
import lzma
from random import Random

import pytest

from puzzlebench.models import Clause, InputError, Model, Sudoku, read
from puzzlebench.models.core.registry import restore
from puzzlebench.models.families.problems.cnf import Cnf
from puzzlebench.solvers import Find, Optimise, encode
from puzzlebench.workshop import count
from support import outcome_of, puzzles

# Fisher and Thompson's 6×6 instance, whose least makespan is 55.
FT06 = """\
6 6
2  1  0  3  1  6  3  7  5  3  4  6
1  8  2  5  4 10  5 10  0 10  3  4
2  5  3  4  5  8  0  9  1  1  4  7
1  5  0  5  2  5  3  3  4  8  5  9
2  9  1  3  4  5  5  4  0  3  3  1
1  3  3  3  5  9  0 10  4  4  2  1
"""
SMALL = "c three solutions, twice over\np cnf 4 3\n1 -2 0\n2 3 0\n-1 -3 2 0\n"


def one(text):
    [entry] = read(text)
    assert entry.puzzle, entry.error
    return entry.puzzle


def random_clauses(random, variables, most):
    def literal():
        return random.choice([-1, 1]) * random.randint(1, variables - 1)  # the last is idle

    return [
        [literal() for _ in range(random.randint(1, 4))] for _ in range(random.randint(0, most))
    ]


def is_true(clause, values):
    return any(values[abs(literal) - 1] == (literal > 0) for literal in clause)


def lines(clauses):
    return "".join(f"{' '.join(map(str, clause))} 0\n" for clause in clauses)


@pytest.mark.parametrize("solver", ["backtrack", "cpsat", "sat", "mip", "deduction:guess=true"])
def test_a_random_formula_has_the_solutions_of_a_brute_force(solver):
    for seed in range(8 if solver == "mip" else 30):
        clauses = random_clauses(Random(seed), 5, 12)
        formula = one(f"p cnf 5 {len(clauses)}\n{lines(clauses)}")
        every = list(itertools.product([0, 1], repeat=5))
        expected = [values for values in every if all(is_true(c, values) for c in clauses)]
        assert list(filter(formula.check, every)) == expected
        assert sorted(outcome_of(solver, formula, Find(None)).solutions) == expected


def test_a_fault_in_the_translation_is_caught(monkeypatch):
    monkeypatch.setattr(Cnf, "_translate", lambda self: Model([[0, 1]] * 4))
    [answer] = count(SMALL)
    assert answer.disputed
    assert "is not a solution: it breaks clause" in answer.message


@pytest.mark.parametrize(
    "data",
    [
        *(pack(SMALL.encode()) for pack in (gzip.compress, lzma.compress, bz2.compress)),
        SMALL.replace("\n", "\r\n").encode("utf-16"),
        b"c SATLIB\np cnf 4  3 \n 1 -2 0\n2 3 0\n-1 -3 2 0\n%\n0\n\n",
        b"p cnf 4 3\n1\n-2\nc between\n0 2\t3 0 -1\n-3 2 0",
        b"c a long comment\n" * 20_000 + SMALL.encode(),
    ],
    ids=range(7),
)
def test_dimacs_as_it_is_really_saved(tmp_path, data):
    (tmp_path / "formula").write_bytes(data)
    assert puzzles(tmp_path / "formula") == [one(SMALL)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p cnf 2 2\n1 2 0\n", "promises 2 clauses, but the formula has 1"),
        ("p cnf 2 1\n1 0\n2 0\n", "correct that line"),
        ("p cnf 2 1\n1 3 0\n", "line 2, '1 3 0': there is no variable 3"),
        ("p cnf 2 1\n1 two 0\n", "'two' is not a whole number"),
        ("p cnf 2 1\nx1 2 0\n", "an XOR clause"),
        ("p cnf 2 1\na 1 0\n1 2 0\n", "a quantifier"),
        ("p cnf 2 1\n1 0\n%\n2 0\n", "after the closing %"),
        ("p cnf 9999999999 0\n", "at most 5,000,000 variables"),
        ("p cnf 2\n", "p cnf VARIABLES CLAUSES"),
        ("p wcnf 1 1 9\n-3 1 0\n", "a weight cannot be -3"),
        ("* #variable= 1 #constraint= 2\n+1 x1 >= 1 ;\n", "#constraint= 2, but it has 1"),
        ("* #variable= 1 #constraint= 1\n+1 x1 >= 1.5 ;\n", "line 2"),
        ("* #variable= 1 #constraint= 1\n+1 x1 >= 1\n", "no closing ;"),
        (FT06.rpartition("1  3  3")[0], "promises 6 jobs"),
        (FT06[:-3], "line 7: a job is 6 pairs"),
        ("queens 0", "a size from 1 to"),
        ("queens 8 optimum=3", "has no cost"),
        ("knapsack 5 1:2 3", "'3' is not two numbers"),
    ],
)
def test_a_damaged_text_is_invalid(text, cause):
    [entry] = read(text)
    assert entry.puzzle is None
    assert cause in entry.error


def test_a_packed_file_that_is_cut_short_is_refused(tmp_path):
    (tmp_path / "a.cnf.gz").write_bytes(gzip.compress(SMALL.encode())[:-9])
    with pytest.raises(InputError, match=r"a\.cnf\.gz: it is packed, but damaged"):
        read(tmp_path / "a.cnf.gz")


@pytest.mark.parametrize(
    ("text", "solutions"),
    [
        (SMALL, 6),
        ("p cnf 0 0\n", 1),
        ("p cnf 3 1\n0\n", 0),
        (f"c p show 1 0\n{SMALL}c p show 2 0\n", 2),
        ("* #variable= 3 #constraint= 2\n+1 x1 >= 1 ;\n+2 x1 ~x2 -1 x2 = 2;\n", 2),
        *((f"queens {n}", k) for n, k in enumerate([1, 0, 0, 2, 10, 4, 40, 92, 352], 1)),
        *((f"langford {n}", k) for n, k in enumerate([0, 0, 1, 1, 0, 0, 26], 1)),
        *((f"magic square {n}", k) for n, k in enumerate([1, 0, 8], 1)),
    ],
)
def test_counts(text, solutions):
    problem = one(text)
    outcome = outcome_of("sat", problem, Find(None))
    assert (outcome.complete, outcome.count) == (True, solutions)
    assert all(map(problem.check, outcome.solutions))
    assert [problem.parse(problem.format(x)) for x in outcome.solutions] == list(outcome.solutions)
    assert restore(json.loads(json.dumps(problem.to_dict()))) == problem


@pytest.mark.parametrize(
    "text",
    ["queens 4", "langford 3", "golomb 3", "knapsack 5 2:1 3:1 4:9", "job-shop 0:1 1:2 | 1:1 0:0"],
)
def test_a_classic_problems_check_and_model_agree(text):
    problem = one(text)
    model = problem.full_model()
    for values in itertools.product(*problem.domains):
        assert problem.check(values) == model.check(values), values


@pytest.mark.parametrize(
    ("text", "optimum"),
    [
        *((f"golomb {n}", length) for n, length in enumerate([0, 1, 3, 6, 11, 17, 25], 1)),
        pytest.param("golomb 8", 34, marks=pytest.mark.slow),
        (FT06, 55),
        (FT06.replace("\n", "\r"), 55),
        ("#+++++\n# instance ft06\n#+++++\n" + FT06.replace("  ", "\t"), 55),
        ("knapsack 10 5:10 4:40 6:30 3:50", 90),
        ("min: -2 x1 +1 x2 -1 x3 ;\n+1 x1 +1 x3 <= 1 ;\n-1 x1 +1 x2 >= 0;\n", -1),
    ],
)
def test_optima(text, optimum):
    problem = one(text)
    outcome = outcome_of("cpsat", problem, Optimise())
    assert (outcome.complete, problem.fault(outcome.solutions[0])) == (True, None)
    assert outcome.cost == problem.cost(outcome.solutions[0]) == optimum


@pytest.mark.parametrize("has_header", [True, False])
def test_max_sat_has_the_optimum_of_a_brute_force(has_header):
    for seed in range(15):
        random = Random(seed)
        hard = [[1, 5], *random_clauses(random, 5, 6)]
        soft = [[random.randint(1, 9), *clause] for clause in random_clauses(random, 5, 12)]
        text = lines([*soft, *([10 if has_header else "h", *clause] for clause in hard)])
        problem = one(f"p wcnf 5 {len(hard + soft)} 10\n" * has_header + text)
        costs = [
            sum(clause[0] for clause in soft if not is_true(clause[1:], values))
            for values in itertools.product([0, 1], repeat=5)
            if all(is_true(clause, values) for clause in hard)
        ]
        outcome = outcome_of("sat", problem, Optimise())
        assert (outcome.complete, outcome.cost) == (True, min(costs, default=None))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Sudoku([0] * 16),
        lambda: Model([[0, 1], [3], [1, 2, 5], [0, 1, 2]], decisions=3),  # an idle auxiliary
        lambda: Model([[1, 2], [0, 1]], decisions=0),
        lambda: Model([range(3)], [Clause([])]),
        lambda: puzzles("p edge 4 3; e 1 2; e 2 3; e 3 4", colours=3)[0],
        *(lambda text=text: one(text) for text in ("queens 6", "magic-square 3", SMALL)),
        lambda: one(f"c p show 1 0\n{SMALL}"),
        lambda: one("+3 x1 +5 x2 +7 x3 +2 x4 x5 +9 x6 >= 11 ;\n"),
    ],
)
def test_what_encode_writes_as_dimacs_reads_back_with_the_same_count(make):
    puzzle = make()
    formula = one(encode(puzzle, "dimacs"))
    ours, again = (outcome_of("sat", each, Find(None)) for each in (puzzle, formula))
    assert (again.complete, again.count) == (True, ours.count)
    assert all(map(formula.check, again.solutions[:20]))


def test_a_grid_of_spaced_numbers_is_still_a_sudoku():
    assert one(" ".join(["0"] * 256)).family == "sudoku"


def test_job_shops_as_the_or_library_has_them_and_with_machines_from_1(tmp_path):
    rule = " " + "+" * 29
    parts = {"ft06": FT06, "short": " 2 2\n 0 3 1 2\n", "from1": " 2 2\n 1 3 2 2\n 2 4 1 1\n"}
    blocks = [
        f"{rule}\n\n instance {name}\n\n{rule}\n A 6x6 instance (Table 1)\n{text}"
        for name, text in parts.items()
    ]
    text = (
        f"This file contains a set of 3 JSP test instances.\n\n{''.join(blocks)}{rule} EOF {rule}"
    )
    (tmp_path / "jobshop1.txt").write_text(text)
    first, short, last = read(tmp_path / "jobshop1.txt")
    assert (first.name, first.puzzle) == ("ft06", read(FT06)[0].puzzle)
    assert "promises 2 jobs, but 1 lines follow" in short.error
    assert str(last.puzzle) == "job-shop 1:3 2:2 | 2:4 1:1"
    assert read(parts["from1"])[0].puzzle == last.puzzle
