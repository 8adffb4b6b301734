from random import Random

import pytest
from scipy.stats import spearmanr

from puzzlebench.models import InputError, Literal, read
from puzzlebench.solvers import Step, Technique, technique_names
from puzzlebench.workshop import explain, rate
from support import empty, shared


@pytest.mark.slow
def test_the_steps_replay_to_the_known_solution():
    for told in explain(["hard", "6x6", "12x12"]):
        assert (told.verdict, told.stop) == ("unique", "complete")
        end = told.positions()[-1]
        assert (told.solution,) == told.entry.known_solutions and not end.open_cells
        assert tuple(map(end.value, range(len(told.solution)))) == told.solution
        for step, before in zip(told.steps, told.positions(), strict=False):
            changes = [*step.placements, *step.eliminations]
            assert all(value in before.candidates(cell) for cell, value, _ in changes)
            assert all(before.puzzle.variable_name(cell) in step.text for cell, _, _ in changes)


@pytest.mark.parametrize("options", [{}, {"techniques": "singles", "guess": True}])
def test_a_puzzle_with_no_solution_ends_in_a_contradiction(options):
    for told in explain(["unsolvable", "11" + "." * 14], **options):
        assert (told.solved, told.verdict) == (False, "none")
        assert told.contradiction and told.message.startswith("Contradiction: ")


def test_stuck_is_said_and_guesses_are_marked():
    entries = read("multiple")[:2]
    for stuck, guessed in zip(explain(entries), explain(entries, guess=True), strict=True):
        assert (stuck.stop, stuck.solved, stuck.verdict) == ("stuck", False, "multiple")
        assert guessed.steps[len(stuck.steps)].technique == "guess"
        assert guessed.verdict == "multiple" and "several solutions" in guessed.message
        assert guessed.entry.puzzle.check(guessed.solution)


def test_a_hint_is_the_first_step_and_is_among_all():
    entry = read("hard")[0]
    [whole], [hint], [every] = (explain(entry, extent=e) for e in ("solve", "hint", "all"))
    assert hint.steps == whole.steps[:1] == every.steps[:1]
    assert not hint.solved and len({step.technique for step in every.steps}) > 3


def test_workers_tell_the_same_story():
    entries = read(["hard", "not a puzzle\n" + "1" * 80])[-3:]
    assert explain(entries, jobs=2) == explain(entries)
    assert rate(entries, jobs=2) == rate(entries)


def test_a_time_out_is_neither_stuck_nor_a_verdict():
    [told], [rated] = explain(empty(36), time_limit=0.2), rate(empty(36), time_limit=0.2)
    assert (told.stop, told.solved, told.verdict) == ("timeout", False, "unknown")
    assert (rated.stop, rated.rating, rated.verdict) == ("timeout", None, "unknown")


@pytest.mark.parametrize(
    ("choice", "names"),
    [
        ("xwing, Singles", ["hidden single", "naked single", "X-wing"]),
        (["bug+1+W-Wing"], ["BUG+1", "W-wing"]),
        ("coloring,no-multi colouring", ["simple colouring"]),
    ],
)
def test_names_are_read_kindly_and_tried_simplest_first(choice, names):
    assert technique_names(choice) == names


@pytest.mark.parametrize(
    ("choice", "message"),
    [("swordfsh", "did you mean swordfish"), ("", "at least one"), ("fish,-fish", "leaves no")],
)
def test_a_bad_choice_is_refused(choice, message):
    with pytest.raises(InputError, match=message):
        explain("easy", techniques=choice)


def oracle(entry, truthful):
    def find(position):
        cell = position.open_cells[0]
        for value in position.candidates(cell):
            if (value != entry.known_solutions[0][cell]) == truthful:
                yield Step("", eliminations=(Literal(cell, value),), text="we peeked")

    return Technique("peek", find, after="singles")


def test_a_technique_of_the_users_takes_its_place():
    entry = read("hard")[0]
    [told] = explain(entry, techniques=["all", oracle(entry, True)])
    assert told.solved
    assert {step.technique for step in told.steps} == {"hidden single", "naked single", "peek"}
    assert any(step.text.startswith("Peek: we peeked, so r") for step in told.steps)


def test_an_unsound_technique_is_caught():
    entry = read("hard")[0]
    [told] = explain(entry, techniques=["all", oracle(entry, False)])
    assert (told.stop, told.solved) == ("error", False) and "peek is unsound" in told.message


def test_the_rating_is_that_of_a_step_that_is_needed():
    for rated in rate(["easy", "hard"]):
        assert (rated.level == "easy") == (rated.entry.suite == "easy") == (rated.rating < 1.5)
        [told] = explain(rated.entry, techniques="explainer")
        assert told.solved and rated.hardest in {step.technique for step in told.steps}


def test_a_rating_hardly_depends_on_how_the_puzzle_is_turned():
    puzzles = [entry.puzzle for entry in read("hard")]
    turned = [puzzle.isomorph(Random(0))[0] for puzzle in puzzles]
    for one, other in zip(rate(puzzles), rate(turned), strict=True):
        assert one.rating == pytest.approx(other.rating, abs=0.11)


def test_only_a_unique_puzzle_is_rated():
    rated = rate([read("multiple")[0], read("unsolvable")[0]])
    assert [each.verdict for each in rated] == ["multiple", "none"]
    assert all(each.rating is each.level is each.effort is None and each.message for each in rated)


def test_a_puzzle_beyond_the_techniques_gets_no_number():
    [rated] = rate(read(shared("data/sudoku/forum_hardest_1106.txt"))[0])
    assert (rated.stop, rated.rating, rated.level) == ("stuck", None, "extreme")


def published(every):
    lines = shared("data/rated/sudoku_exchange_stratified.txt").read_text().splitlines()
    return [line.split()[1:] for line in lines[::every]]


@pytest.mark.slow
def test_ratings_agree_with_the_published_ones():
    grids, theirs = zip(*published(50), strict=True)
    ours, theirs = [each.rating for each in rate(grids)], list(map(float, theirs))
    close = [abs(a - b) < 0.31 for a, b in zip(ours, theirs, strict=True)]
    assert sum(close) >= 0.95 * len(close) and spearmanr(ours, theirs).statistic > 0.99


@pytest.mark.slow
def test_published_puzzles_are_solved_with_no_guess():
    grids = [grid for grid, _ in published(300)]
    assert all(
        told.solved for told in explain([*grids, *read(shared("data/sudoku/top95.txt"))[::5]])
    )
