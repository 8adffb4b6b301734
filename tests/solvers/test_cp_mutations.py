"""`cp` against `sat`, on small variants and pencil puzzles whose Models are changed at random."""

from dataclasses import replace
from random import Random

import pytest

from puzzlebench.models import Clause, Linear, Literal, Model, Regular, Table
from puzzlebench.models.families.sudoku.readers.links import read_link
from puzzlebench.solvers import Find
from support import outcome_of, puzzles

GENRES = [
    "akari",
    "binairo",
    "fillomino",
    "futoshiki",
    "hashi",
    "heyawake",
    "hitori",
    "kakuro",
    "kenken",
    "masyu",
    "nonogram",
    "nurikabe",
    "shikaku",
    "skyscrapers",
    "slitherlink",
    "star-battle",
    "suguru",
    "tents",
    "yajilin",
]
VARIANTS = [
    ".Shape~4x4.Cage~6~R1C1~R1C2~R2C1.Cage~7~R2C2~R2C3~R3C3.Cage~8~R3C4~R4C3~R4C4",
    ".Shape~6x6.Arrow~R1C1~R2C2~R3C3.Renban~R4C1~R4C2~R5C2~R6C3.Sum~17~R1C2~R2C3~R3C4~R4C5",
    ".Shape~6x6.Sandwich~5~R1.Sandwich~9~C2.Skyscraper~R3~3~.XSum~C5~10~.Thermo~R6C1~R6C2~R5C3",
    ".Shape~6x6.Whisper~3~R1C1~R2C2~R3C3.Between~R4C4~R4C5~R5C5~R6C6.Quad~R2C4~1~2",
]


def mutant(model, solution, random):
    """It loses some constraints, has some altered, and gains givens that are mostly right."""

    def altered(rule):
        if isinstance(rule, Linear) and rule.at_least is not None and rule.at_most is not None:
            step = random.choice([-1, 1])
            return replace(rule, at_least=rule.at_least + step, at_most=rule.at_most + step)
        if isinstance(rule, Clause):
            return Clause([~x if random.random() < 0.5 else x for x in rule.literals])
        if isinstance(rule, Table | Regular):
            return replace(rule, variables=rule.variables[::-1])
        return rule

    rules, lost = [*model.constraints, *model.globals], random.choice([0, 0.02, 0.1, 0.3])
    for place in random.sample(range(len(rules)), random.choice([0, 0, 1, 2])):
        rules[place] = altered(rules[place])
    rules = [rule for rule in rules if random.random() >= lost]
    for x in random.sample(range(model.decisions), random.randint(0, model.decisions // 3)):
        value = solution[x] if random.random() < 0.98 else random.choice(model.domains[x])
        rules.append(Clause([Literal(x, value)]))
    return Model(model.domains, rules, decisions=model.decisions)


def agreed_counts(sources, count, seed):
    """The number of solutions, up to 6, of each of so many mutants; None where `cp` gave up."""
    random = Random(seed)
    solved = [(x.full_model(), outcome_of("sat", x, Find(1)).solutions[0]) for x in sources]
    for _ in range(count):
        model = mutant(*random.choice(solved), random)
        name = random.choice(["cp", "cp", "cp:propagation=matching", "cp:propagation=basic"])
        ours, theirs = (outcome_of(x, model, Find(6)) for x in (f"{name}:conflicts=20000", "sat"))
        if ours.stop == "stuck":
            yield None
            continue
        assert (ours.stop, len(set(ours.solutions))) == (theirs.stop, theirs.count), (name, model)
        if ours.complete:
            assert sorted(ours.solutions) == sorted(theirs.solutions), (name, model)
        else:
            given = [Literal(x, value) for x, value in enumerate(random.choice(ours.solutions))]
            assert outcome_of("sat", model, Find(1, given)).count == 1, (name, model)
        yield ours.count


@pytest.mark.slow
def test_mutants_have_the_solutions_that_sat_finds():
    variants = [read_link(text, "here").puzzle for text in VARIANTS]
    sources = [*variants * 4, *(puzzles(genre)[0] for genre in GENRES)]
    counts = list(agreed_counts(sources, 300, seed=0))
    assert {0, 1, 2, 6} <= set(counts) and counts.count(None) < 10
