"""Random puzzles and Models, each with assumptions and its solutions by brute force."""

from random import Random

from hypothesis import strategies as st

from puzzlebench.models import AllDifferent, Clause, Linear, Literal, Model, Sudoku, Table, read
from support import all_4x4, brute_force, true_of


def mutations(count, seed=0):
    """Bundled 9×9 puzzles in new guises, with up to three cells cleared, filled or changed."""
    random, found = Random(seed), []
    sources = [entry.puzzle for entry in read(["easy", "hard", "adversarial"])]
    for _ in range(count):
        givens = list(random.choice(sources).isomorph(random)[0].givens)
        for cell in random.sample(range(81), random.randrange(4)):
            givens[cell] = random.choice([0, 0, 0, random.randint(1, 9)])
        found.append(Sudoku(givens))
    return found


@st.composite
def small_sudoku(draw):
    """A puzzle, assumptions, and its solutions. Some have clashing givens."""
    boxes = draw(st.sampled_from([True, True, False]))
    grid = draw(st.sampled_from(all_4x4(boxes)))
    shown = draw(st.sets(st.integers(0, 15), min_size=2, max_size=9))
    givens = [digit if cell in shown else 0 for cell, digit in enumerate(grid)]
    for cell, digit in draw(st.lists(st.tuples(st.integers(0, 15), st.integers(1, 4)), max_size=1)):
        givens[cell] = digit
    literal = st.builds(Literal, st.integers(0, 15), st.integers(1, 4), st.booleans())
    assume = draw(st.lists(literal, max_size=2))
    solutions = {
        each
        for each in all_4x4(boxes)
        if all(given in (0, digit) for given, digit in zip(givens, each, strict=True))
        and all(true_of(x, each) for x in assume)
    }
    return Sudoku(givens, "auto" if boxes else None), assume, solutions


@st.composite
def small_model(draw, only_all_different=False):
    count = draw(st.integers(2, 5))
    value, variable = st.integers(-1, 3), st.integers(0, count - 1)
    domain = st.sets(value, min_size=draw(st.sampled_from([0, 1, 2, 3])), max_size=4)
    literals = st.lists(st.builds(Literal, variable, value, st.booleans()), max_size=3)
    bound = st.none() | st.integers(-6, 9)
    kinds = [st.builds(AllDifferent, st.lists(variable, unique=True, min_size=2))]
    if not only_all_different:
        scope = draw(st.lists(variable, min_size=1, max_size=3))
        terms = st.lists(st.tuples(st.integers(-3, 3), variable), max_size=4)
        kinds += [
            st.builds(Linear, terms, at_least=bound, at_most=bound, only_if=literals),
            st.builds(
                Table, st.just(scope), st.lists(st.tuples(*[value] * len(scope)), max_size=30)
            ),
            st.builds(Clause, literals),
        ]
    model = Model(
        draw(st.lists(domain, min_size=count, max_size=count)),
        draw(st.lists(st.one_of(kinds), min_size=1, max_size=4)),
        decisions=count if only_all_different else count - draw(st.integers(0, 2)),
    )
    assume = draw(literals)[:1]
    return model, assume, brute_force(model, assume)
