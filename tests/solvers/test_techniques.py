"""Each technique: sound against all solutions, and complete against published cases."""

import re
from collections import Counter
from functools import cache
from random import Random

import pytest

import grids
import library
from puzzlebench.models import (
    AllDifferent,
    Clause,
    Linear,
    Literal,
    Model,
    PencilMarks,
    Sudoku,
    Table,
    read,
)
from puzzlebench.solvers import Find, technique_names
from puzzlebench.solvers.backends.deduction.board import Board
from puzzlebench.solvers.backends.deduction.catalogue import CATALOGUE, EXPLAINER
from puzzlebench.solvers.backends.deduction.engine import Engine, step_of
from puzzlebench.solvers.backends.deduction.techniques import network
from puzzlebench.solvers.backends.deduction.techniques.implications import chain_kernel
from puzzlebench.solvers.native.loader import load_kernel
from puzzlebench.workshop import explain
from support import ROOT, outcome_of, puzzles, shared


def all_steps(puzzle, solutions, positions):
    """Every step of every technique, at the first few positions that have no single."""
    board, unique = Board(puzzle), len(solutions) == 1
    singles, engine = Engine(CATALOGUE[:2]), Engine(CATALOGUE, unique)
    for _ in range(positions):
        list(singles.deduce(board))
        for finder in *CATALOGUE, *EXPLAINER:
            for _, move in Engine([finder], unique).available(board):
                yield step_of(board, finder.name, move)
        if not next(engine.deduce(board), None):
            return


def assert_sound(step, solutions):
    facts = [*step.placements, *(~literal for literal in step.eliminations)]
    assert facts and all(fact.holds(each) for fact in facts for each in solutions), step.text
    # In these, a link stands for a group of cells, or has others beside it.
    if not step.technique.startswith(("grouped", "dynamic", "Nishio")):
        for cause, effect in step.links:
            assert all(effect.holds(each) for each in solutions if cause.holds(each)), step.text


@pytest.mark.slow
@pytest.mark.parametrize("kind", grids.KINDS)
def test_no_step_removes_what_a_solution_uses(kind):
    used = Counter()
    for seed, (size, most) in enumerate([(6, 1), (6, 1), (6, 4), (6, 9), (8, 1), (8, 3)]):
        random = Random(seed)
        puzzle, solutions = grids.thinned(size, kind(size, random), random, most)
        for step in all_steps(puzzle, solutions, 3):
            assert_sound(step, solutions)
            used[step.technique] += 1
    assert len(used) >= 8


@pytest.mark.slow
def test_every_step_open_in_the_bundled_puzzles_is_sound():
    used = Counter()
    for puzzle in puzzles("hard")[:12] + puzzles("multiple")[:6]:
        solutions = outcome_of("sat", puzzle, Find(None)).solutions
        for step in all_steps(puzzle, solutions, 2):
            assert_sound(step, solutions)
            used[step.technique] += 1
    assert len(used) >= 45


def test_uniqueness_waits_for_its_proof():
    steps = [
        step for each in explain("multiple", techniques="basic,uniqueness") for step in each.steps
    ]
    assert not {step.technique for step in steps} & set(technique_names("uniqueness"))
    assert any(step.technique.startswith("unique") for e in explain("hard") for step in e.steps)


def test_a_rectangle_that_marks_alone_have_broken_is_no_threat():
    """Both solutions fit the givens. A mark picks one, and no step may take it for deadly."""
    for puzzle in puzzles("multiple"):
        one, *others = outcome_of("sat", puzzle, Find(None)).solutions
        marks = [{given} if given else set(range(1, 10)) for given in puzzle.givens]
        for other in others:
            if all(digit in each for digit, each in zip(other, marks, strict=True)):
                cell = next(cell for cell in range(81) if one[cell] != other[cell])
                marks[cell].remove(other[cell])
        [told] = explain(PencilMarks(puzzle, marks), techniques="basic,uniqueness", guess=True)
        assert (told.verdict, told.solution) == ("unique", one), told.message


def test_the_plain_chain_search_finds_what_the_compiled_one_does(monkeypatch):
    assert network.load_chain_kernel().compiled
    puzzle = puzzles("hard")[1]
    position = explain(puzzle, techniques="advanced")[0].positions()[30]
    marked = PencilMarks(puzzle, map(position.candidates, range(81)))
    [compiled] = explain(marked, techniques="forcing", extent="all")
    monkeypatch.setattr(network, "load_chain_kernel", lambda: load_kernel(chain_kernel, False))
    [plain] = explain(marked, techniques="forcing", extent="all")
    assert len(plain.steps) > 20 and plain.steps == compiled.steps


def test_chains_come_shortest_first():
    stories = explain(read("hard")[:4], techniques="AIC", extent="all")
    lengths = [[len(step.links) for step in told.steps] for told in stories]
    assert lengths == list(map(sorted, lengths)) and any(len(set(each)) > 2 for each in lengths)


DIGITS = [range(1, 10)] * 3


@pytest.mark.parametrize(
    ("rules", "technique", "left"),
    [
        ([Linear.sum([0, 1, 2], equals=4, label="R")], "sum", [(1, 2)] * 3),
        (
            [Linear.sum([0, 1, 2], equals=7, label="R"), AllDifferent([0, 1, 2])],
            "sum",
            [(1, 2, 4)] * 3,
        ),
        (
            [Linear.sum([0, 1], equals=19, only_if=[~Literal(2, 5)], label="R")],
            "sum",
            [tuple(DIGITS[0])] * 2 + [(5,)],
        ),
        ([Table([0, 1, 2], [(1, 2, 3), (2, 4, 6)], label="R")], "table", [(1, 2), (2, 4), (3, 6)]),
        (
            [Clause([Literal(0, 1), Literal(0, 2), Literal(1, 10)], label="R")],
            "clause",
            [(1, 2)] + [tuple(DIGITS[0])] * 2,
        ),
    ],
)
def test_a_constraint_is_named_where_it_removes_a_candidate(rules, technique, left):
    [told] = explain(Model(DIGITS, rules), extent="hint", techniques="no-killer")
    [step] = told.steps
    assert (step.technique, step.where) == (technique, "R") and " R" in step.text
    assert [told.positions()[1].candidates(cell) for cell in range(3)] == left


def test_a_house_with_spare_digits_has_no_hidden_single():
    [told] = explain(Model([(1, 2, 3), (1, 2)], [AllDifferent([0, 1])]))
    assert (told.steps, told.stop) == ((), "stuck")


def test_a_fish_needs_no_boxes():
    marks = [set(range(1, 6)) for _ in range(25)]
    for cell in 2, 3, 4, 7, 8, 9:
        marks[cell].remove(1)
    [told] = explain(PencilMarks(Sudoku([0] * 25, None), marks), extent="hint")
    assert told.steps[0].technique == "X-wing"
    assert {each.variable for each in told.steps[0].eliminations} == {10, 11, 15, 16, 20, 21}


@cache
def published():
    return list(library.cases_in(shared("data/techniques/reglib-1.3.txt")))


@pytest.mark.slow
@pytest.mark.parametrize("technique", dict.fromkeys(library.OURS.values()))
def test_published_cases_give_just_the_listed_result(technique):
    cases = [case for case in published() if case.technique == technique]
    assert cases and [case.line for case in cases if not case.passes()] == []
    manual = (ROOT / "docs/measurements.md").read_text(encoding="utf-8")
    assert f"{technique} ({len(cases)})" in re.split(r"[,.]\s|\n", manual)
