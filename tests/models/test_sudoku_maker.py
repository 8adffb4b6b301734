"""Sudoku Maker's links, one-line killers and jigsaws, and what their warnings come to."""

import json

import pytest

from puzzlebench.cli.main import main
from puzzlebench.models import read
from puzzlebench.models import rules as r
from puzzlebench.workshop import verify
from support import shared

KEY = "1234341221434321"
BASICS = [{"type": 0}, {"type": 1, "regions": list(map(int, "0011001122332233"))}]
LINE, CELLS = {"lines": [[0, 1, 6]]}, "r1c1 r1c2 r2c3"
DRAWING = {"type": 2000, "lines": [[{"x": 0.5, "y": 0.5}, {"x": 1.5, "y": 0.5}]]}


def text(*constraints, givens=0, key="", **keys):
    cells = [{"value": int(d), "given": n < givens} for n, d in enumerate(key)] or [{}] * 16
    puzzle = {"cells": cells, "constraints": [*BASICS, *constraints]} | keys
    return json.dumps({"formatVersion": "1.5.0", "puzzle": puzzle})


def entry(*constraints, **keys):
    [found] = read(text(*constraints, **keys))
    return found


@pytest.mark.parametrize(
    ("constraint", "rules"),
    [
        ({"type": 10}, [r.Diagonal("falling")]),
        ({"type": 16, "groups": [6, 24]}, [r.GlobalEntropy([[1, 2], [3, 4]])]),
        ({"type": 102, "cells": [5]}, [r.Maximum("r2c2")]),
        ({"type": 201, "clues": [{"edge": 5, "value": 3}]}, [r.Ratio("r1c2 r2c2", 3)]),
        (
            {"type": 202, "clues": [{"edge": 9, "value": 5}], "negative": [5]},
            [r.XV("r2c1 r2c2", 5), r.NegativeXV([5], ["r2c1 r2c2"])],
        ),
        ({"type": 300, "slow": True, "thermometers": [[0, 1, 6]]}, [r.SlowThermometer(CELLS)]),
        ({"type": 303, "clues": [{"corner": 1, "digits": [2]}]}, [r.Quadruple("r1c1 r1c2", [2])]),
        (
            {"type": 304, "cages": [{"cells": [0, 1, 6], "value": "21"}]},
            [r.LookAndSay(CELLS, [1, 1])],
        ),
        ({"type": 400, "lines": [[0, 1, 6, 0]]}, [r.Renban(CELLS)]),
        ({"type": 404, "singleRegionTotals": True} | LINE, [r.EqualSums(["r1c1 r1c2", "r2c3"])]),
        ({"type": 405} | LINE, [r.SequenceLine(CELLS)]),
        (
            {"type": 500, "clues": [{"outerCell": 3, "diagonal": 1, "value": 5}]},
            [r.LittleKiller("r1c2 r2c1", 5)],
        ),
        (
            {"type": 504, "clues": [{"outerCell": 17, "value": 2}]},
            [r.NumberedRoom("r2c4 r2c3 r2c2 r2c1", 2)],
        ),
        ({"type": 13, "disabled": True}, []),
        ({"type": 4000, "cells": [0]}, []),
    ],
)
def test_constraints_become_rules(constraint, rules):
    found = entry(constraint)
    assert (list(found.puzzle.as_variant().rules), found.warning) == (rules, "")


@pytest.mark.parametrize(
    ("constraint", "name"),
    [
        (
            {"type": 1000, "definition": {"name": "Slingshot", "backend": {"code": "x"}}},
            "Slingshot",
        ),
        ({"type": 777}, "type 777"),
        ({"type": 400, "wraps": True} | LINE, "renban with wraps"),
        ({"type": 301, "cages": [{"cells": [0], "value": 1, "repeats": True}]}, "with repeats"),
        ({"type": 2003, "areas": [{"x": 1}]}, "with areas"),
        ({"type": 407} | LINE, "lockout line"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(constraint, name):
    [unknown] = entry(constraint).puzzle.unknown_rules
    assert name in unknown


def test_a_custom_grid_has_rows_only_if_it_says_so():
    assert entry(type="custom", maxDigit=4).puzzle.rules == (r.RepeatsAllowed(),)
    assert entry({"type": 2003}, type="custom").puzzle.rule_names() == ["digits 1 to 9"]


@pytest.mark.parametrize(
    ("constraint", "error"),
    [({"type": 100, "cells": [16]}, "r5c1 is outside"), ({"type": 400, "lines": 3}, "a list")],
)
def test_damage_is_named(constraint, error):
    assert "constraint 3" in entry(constraint).error and error in entry(constraint).error


@pytest.mark.parametrize(
    ("drawings", "keys", "warned"),
    [
        ([], {"givens": 12, "key": KEY}, []),
        ([], {"givens": 2, "key": KEY}, ["rule text"]),
        ([], {"givens": 12, "key": KEY[:-2] + "12"}, ["rule text"]),
        ([DRAWING], {"givens": 12, "key": KEY}, ["drawn line"]),
        ([DRAWING], {}, ["drawn line", "rule text"]),
    ],
)
def test_rule_text_needs_no_warning_if_the_key_is_the_only_solution(drawings, keys, warned):
    [answer] = verify([entry(*drawings, comment="Lines are odd.", **keys)])
    warning = answer.entry.warning
    assert [each for each in ("drawn line", "rule text") if each in warning] == warned
    assert bool(warning) == bool(warned)


@pytest.mark.parametrize("options", [[], ["--audit"]])
def test_unread_drawings_lead_and_are_counted_apart(options, tmp_path, capsys):
    (path := tmp_path / "two.jsonl").write_text(f"{text(DRAWING)}\n{text({'type': 10})}\n")
    assert main(["verify", str(path), *options]) == 1
    out = capsys.readouterr().out
    assert ":1: its drawings were not read (drawn line ×1); without them, multiple" in out
    assert "1 with multiple solutions, 1 not unique without the drawings" in out


def test_published_links_are_read_whole_and_fit_their_keys():
    for found in read(shared("data/variants/sudokumaker.jsonl")):
        assert not found.puzzle.unknown_rules, found.source
        assert all(map(found.puzzle.check, found.known_solutions)), found.source


def test_one_line_killers():
    [arrows] = read("3<j" + "0" * 6 + "0<^" + "0" * 6 + "j<<<<<<<<" + "0" * 54)
    assert arrows.puzzle.rules[:3] == (
        r.Cage("r1c1 r1c2", 3),
        r.Cage("r1c3 r2c3", 45),
        r.Cage("r2c1 r2c2"),
    )
    [coded] = read("3x3:d:k:769:769:" + "0:" * 79)
    assert coded.puzzle.rule_names() == ["diagonal ×2", "cage"]
    assert coded.puzzle.rules[-1] == r.Cage("r1c1 r1c2", 3)
    assert "lead to no cage" in read("<" * 81)[0].error
    assert "80 cells" in read("3x3::k:" + "0:" * 80)[0].error


def test_a_one_line_jigsaw_is_told_from_a_puzzle_with_its_solution():
    [jigsaw] = read("1" + "." * 15 + "0001011122332233")
    assert jigsaw.puzzle.rule_names() == ["jigsaw"] and jigsaw.puzzle.givens[0] == 1
    assert read(KEY)[0].puzzle.rule_names() == []


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_links_on_several_lines(end):
    link = "https://sigh.github.io/Interactive-Sudoku-Solver/?q=.Shape~4x4.AntiKing"
    assert [each.puzzle.rule_names() for each in read(link + end + link)] == [["anti-king"]] * 2
