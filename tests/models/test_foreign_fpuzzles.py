import pytest

from puzzlebench.models import Sudoku
from puzzlebench.models import rules as r
from puzzlebench.models.families.sudoku.readers.links import read_variant_json

PAIR, LINE, CELLS = ["R1C1", "R1C2"], ["R1C1", "R1C2", "R1C3"], "r1c1 r1c2 r1c3"
LINES, DOT = [{"lines": [LINE]}], [{"cells": PAIR}]
SOLUTION = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]
JIGSAW = {3: {"region": 1}, 2: {"region": 0}, 5: {"region": 1}}


def read(keys=None, cells=None, size=4):
    """`cells` is by index from 0."""
    grid = [[(cells or {}).get(i * size + j, {}) for j in range(size)] for i in range(size)]
    return read_variant_json({"size": size, "grid": grid} | (keys or {}), "here")


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ({"diagonal+": True, "diagonal-": False}, [r.Diagonal("rising")]),
        ({"diagonal-": True}, [r.Diagonal("falling")]),
        ({"antiknight": True, "antiking": True}, [r.AntiKnight(), r.AntiKing()]),
        ({"disjointgroups": True}, [r.DisjointGroups()]),
        ({"extraregion": [{"cells": LINE}]}, [r.ExtraRegion(CELLS)]),
        ({"killercage": [{"cells": LINE, "value": "7"}]}, [r.Cage(CELLS, 7)]),
        ({"killercage": [{"cells": LINE, "value": ""}]}, [r.Cage(CELLS)]),
        (
            {"littlekillersum": [{"cell": "R0C3", "direction": "DL", "value": "5"}]},
            [r.LittleKiller("r1c2 r2c1", 5)],
        ),
        (
            {"arrow": [{"cells": ["R1C1"], "lines": [LINE, ["R1C1", "R2C1"]]}]},
            [r.Arrow("r1c1", "r1c2 r1c3"), r.Arrow("r1c1", "r2c1")],
        ),
        (
            {"arrow": [{"cells": PAIR, "lines": [["R1C2", "R2C2"]]}]},
            [r.Arrow("r1c1 r1c2", "r2c2")],
        ),
        ({"odd": [{"cell": "R1C1"}], "even": [{"cell": "R1C2"}]}, [r.Odd("r1c1"), r.Even("r1c2")]),
        ({"minimum": [{"cell": "R1C1"}, {"cell": "R1C2"}]}, [r.Minimum("r1c1 r1c2")]),
        ({"maximum": [{"cell": "R1C1"}]}, [r.Maximum("r1c1")]),
        ({"difference": [{"cells": PAIR, "value": "2"}]}, [r.Difference(PAIR, 2)]),
        ({"nonconsecutive": True}, [r.NonConsecutive()]),
        ({"nonconsecutive": True, "ratio": DOT}, [r.Ratio(PAIR), r.NegativeKropki([1], [])]),
        (
            {"nonconsecutive": True, "negative": ["ratio"], "difference": DOT},
            [r.Difference(PAIR), r.NegativeKropki()],
        ),
        (
            {"negative": ["ratio"], "ratio": [{"cells": PAIR, "value": "3"}]},
            [r.Ratio(PAIR, 3), r.NegativeKropki([], [3])],
        ),
        (
            {"negative": ["xv"], "xv": [{"cells": PAIR, "value": "V"}]},
            [r.XV(PAIR, 5), r.NegativeXV()],
        ),
        ({"quadruple": [{"cells": LINE, "values": [1, 2]}]}, [r.Quadruple(CELLS, [1, 2])]),
        ({"clone": [{"cells": ["R1C1"], "cloneCells": ["R3C3"]}]}, [r.Clone("r1c1", "r3c3")]),
        (
            {"thermometer": [{"lines": [LINE, ["R1C2", "R2C2"]]}]},
            [r.Thermometer(CELLS), r.Thermometer("r1c2 r2c2")],
        ),
        ({"slowthermometer": LINES}, [r.SlowThermometer(CELLS)]),
        ({"palindrome": LINES}, [r.Palindrome(CELLS)]),
        ({"betweenline": LINES}, [r.BetweenLine(CELLS)]),
        ({"renban": LINES}, [r.Renban(CELLS)]),
        ({"regionsumline": LINES}, [r.RegionSumLine(CELLS)]),
        ({"zipperline": LINES}, [r.ZipperLine(CELLS)]),
        ({"whispers": LINES, "dutchwhispers": LINES}, [r.Whisper(CELLS, 2), r.Whisper(CELLS, 1)]),
        ({"whispers": [{"lines": [LINE], "value": "3"}]}, [r.Whisper(CELLS, 3)]),
        ({"entropicline": LINES}, [r.EntropicLine(CELLS, [[1], [2, 3], [4]])]),
        ({"modularline": LINES}, [r.EntropicLine(CELLS, [[1, 4], [2], [3]])]),
        ({"sandwichsum": [{"cell": "R1C0", "value": "0"}]}, [r.Sandwich(CELLS + " r1c4", 0)]),
        ({"xsum": [{"cell": "R5C1", "value": "3"}]}, [r.XSum("r4c1 r3c1 r2c1 r1c1", 3)]),
        ({"skyscraper": [{"cell": "R1C5", "value": 2}]}, [r.Skyscraper("r1c4 r1c3 r1c2 r1c1", 2)]),
        ({"rowindexer": [{"cells": ["R1C2"]}]}, [r.Indexer("r1c2", "row")]),
        ({"columnindexer": [{"cells": ["R1C2"]}]}, [r.Indexer("r1c2", "column")]),
        ({"boxindexer": [{"cells": ["R1C2"]}]}, [r.Indexer("r1c2", "box")]),
    ],
)
def test_constraints_become_rules(keys, rules):
    entry = read(keys)
    assert (list(entry.puzzle.rules), entry.warning) == (rules, "")


def test_only_givens_are_givens():
    cells = {0: {"value": 1, "given": True}, 1: {"value": 2}, 2: {"centerPencilMarks": [3]}}
    entry = read({"title": "Mine", "solution": SOLUTION, "novel": []}, cells)
    assert entry.puzzle == Sudoku([1] + [0] * 15)
    assert (entry.name, entry.known_solutions, entry.warning) == ("Mine", (tuple(SOLUTION),), "")


def test_marks_and_parity_in_cells():
    entry = read(cells={0: {"givenPencilMarks": [2, 1]}, 1: {"parity": "Odd"}})
    assert entry.puzzle.rules == (r.Candidates("r1c1", [1, 2]), r.Odd("r1c2"))


@pytest.mark.parametrize(("size", "box"), [(6, (2, 3)), (7, None), (8, (2, 4)), (12, (3, 4))])
def test_usual_boxes(size, box):
    assert read(size=size).puzzle == Sudoku([0] * size**2, box)


def test_regions():
    assert r.Jigsaw(read(cells=JIGSAW).puzzle.shape.regions).regions[0][2] == (1, 3)
    assert read(cells={n: {"region": None} for n in range(16)}).puzzle == Sudoku([0] * 16, None)
    assert read(cells={0: {"region": None}}).puzzle.unknown_rules[0].startswith("region")
    assert "disjointgroups" in read({"disjointgroups": True}, JIGSAW).puzzle.unknown_rules[0]


@pytest.mark.parametrize(
    "keys",
    [
        {"novel": True},
        {"lockout": LINES},
        {"negative": ["difference"]},
        {"killercage": [{"cells": PAIR, "value": "<7"}]},
        {"killercage": [{"cells": PAIR, "repeats": True}]},
        {"cage": [{"cells": PAIR, "value": "DR5"}]},
        {"renban": [{"lines": [[*LINE, LINE[1]]]}]},
        {"thermometer": [{"lines": [LINE], "value": "2"}]},
        {"arrow": [{"cells": PAIR[::-1], "lines": [["R1C2", "R2C2"]]}]},
        {"arrow": [{"cells": ["R3C3"], "lines": [LINE]}]},
        {"difference": [{"cells": ["R1C1", "R2C2"]}], "nonconsecutive": True},
        {"xv": [{"cells": PAIR, "value": "XV"}], "negative": ["xv"]},
        {"xv": DOT, "negative": ["xv"]},
        {"sandwichsum": [{"cell": "R0C0", "value": "2"}]},
        {"sandwichsum": [{"cell": "R0C1", "value": "?"}]},
        {"littlekillersum": [{"cell": "R0C3", "direction": "DL", "cells": PAIR, "value": "5"}]},
        {"quadruple": [{"cells": PAIR, "values": ["?"]}]},
    ],
)
def test_what_is_not_matched_exactly_is_refused_by_name(keys):
    puzzle = read(keys).puzzle
    assert next(iter(keys)) in puzzle.unknown_rules[0]
    assert {rule.kind for rule in puzzle.rules} == {"unknown"}


def test_refusals_from_cells_and_the_solution():
    assert read(cells={0: {"novel": 1}}).puzzle.unknown_rules == ("novel in a cell",)
    assert "given 0" in read(cells={0: {"value": 0, "given": True}}).puzzle.unknown_rules[0]
    assert "from 0" in read({"solution": [n - 1 for n in SOLUTION]}).puzzle.unknown_rules[0]


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"line": LINES}, "drawn line ×1"),
        ({"line": [{"lines": [LINE], "fromConstraint": "Nabner"}], "renban": LINES}, "drawn line"),
        ({"cage": [{"cells": PAIR, "value": "3"}], "killercage": DOT}, "drawn cage"),
        ({"cage": [{"value": "antiknight: true"}]}, "drawn cage"),
        ({"circle": DOT, "rectangle": DOT}, "drawn circle ×1; drawn rectangle ×1"),
        ({"text": [{"cells": PAIR, "value": ">"}]}, "drawn text"),
        ({"killercage": [{"cells": PAIR, "value": "0"}]}, "the 0 on a killercage"),
        ({"sandwichsum": [{"cell": "R0C1"}]}, "sandwichsum with no value"),
        ({"arrow": [{"cells": ["R1C1"], "lines": []}]}, "arrow with no line"),
        ({"ruleset": "Normal rules apply. One clue lies."}, '"One clue lies."'),
        ({"ruleset": "Normal anti-knight rules apply."}, "anti-knight"),
        ({"cage": [{"value": "rules: No 1 touches a 4."}]}, "No 1 touches a 4."),
    ],
)
def test_what_may_state_a_rule_is_warned_of(keys, named):
    warning = read(keys).warning
    assert "covers only the listed rules" in warning and named in warning


def test_shading_is_warned_of_unless_it_shows_a_rule():
    cells = {0: {"c": "#A8A8A8"}, 1: {"c": "#A8A8A8"}}
    assert "shaded cell ×2" in read(cells=cells).warning
    assert read({"extraregion": DOT}, cells).warning == ""


@pytest.mark.parametrize(
    "keys",
    [
        {"renban": LINES, "line": [{"lines": [LINE], "fromConstraint": "Renban"}]},
        {"whispers": LINES, "line": [{"lines": [LINE[::-1]]}]},
        {"ruleset": "Normal Sudoku rules apply.\nStandard renban lines.", "renban": LINES},
        {"fogofwar": ["R1C1"], "foglight": ["R1C1"], "cage": [{"cells": PAIR, "value": "FOW"}]},
        {"solution": [0] * 16, "disabledlogic": ["wings"]},
    ],
)
def test_what_states_no_further_rule_is_not(keys):
    entry = read(keys)
    assert (entry.warning, entry.known_solutions) == ("", ())
    assert not getattr(entry.puzzle, "unknown_rules", ())


def test_sudokupads_fields_in_cages():
    cages = [{"value": "title: Mine"}, {"value": "solution: " + "".join(map(str, SOLUTION))}]
    entry = read({"cage": cages})
    assert (entry.name, entry.known_solutions, entry.warning) == ("Mine", (tuple(SOLUTION),), "")


@pytest.mark.parametrize(
    ("keys", "cells", "error"),
    [
        ({"size": 9}, {}, "size is 9, but grid has 4 rows"),
        ({}, {5: {"value": 7, "given": True}}, "r2c2 of grid: it has 7"),
        ({}, {5: 7}, "r2c2 of grid must be an object"),
        ({"killercage": [*DOT, {"cells": ["R5C1"]}]}, {}, "killercage 2: r5c1 is outside"),
        ({"thermometer": [{"lines": LINE}]}, {}, "thermometer 1: a line must be a list"),
        ({"antiknight": "no"}, {}, "antiknight must be true or false"),
        ({"odd": [{"cell": "R1C1"}] * 10_001}, {}, "more than 10,000 rules"),
    ],
)
def test_damage_is_named(keys, cells, error):
    entry = read(keys, cells)
    assert entry.puzzle is None and error in entry.error


def test_closed_lines_and_those_of_newer_scripts():
    loop = [{"lines": [["R1C2", "R2C2", "R2C3", "R2C1", "R1C2"]]}]
    found = read({"renban": loop, "regionsumline": loop, "nabner": LINES, "doublearrow": LINES})
    assert {rule.kind: " ".join(map(str, rule.cells)) for rule in found.puzzle.rules} == {
        "renban": "r1c2 r2c2 r2c3 r2c1",
        "region-sum-line": "r2c3 r2c1 r1c2 r2c2",
        "nabner": " ".join(LINE).lower(),
        "double-arrow": " ".join(LINE).lower(),
    }
