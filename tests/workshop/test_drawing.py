from dataclasses import dataclass
from xml.etree import ElementTree

import pytest

from puzzlebench.models import Cells, Rule, Variant, read, rules
from puzzlebench.models.families.sudoku.drawing.markings import Markings
from puzzlebench.workshop.printing.svg import puzzle_svg

LINE, PAIR = "r1c1 r1c2 r2c3", "r1c1 r1c2"
ROW = [(2, column) for column in range(1, 7)]
ARGUMENTS = {
    "Jigsaw": [[[(row, column) for column in range(1, 7)] for row in range(1, 7)]],
    "Diagonal": ["rising"],
    "Candidates": ["r1c1", [1, 2]],
    "Quadruple": ["r1c1 r1c2 r2c1 r2c2", [1, 2]],
    "LittleKiller": ["r1c2 r2c1", 5],
    "Arrow": ["r1c1", "r2c2 r3c3"],
    "Clone": [PAIR, "r4c4 r4c5"],
    "Indexer": ["r1c1", "row"],
    **{name: ["r1c1"] for name in ("Odd", "Even")},
    **{name: [PAIR, 5] for name in ("Cage", "Sum", "XV")},
    **{name: [PAIR] for name in ("Difference", "Ratio", "GreaterThan")},
    **{name: [ROW, 3] for name in ("Sandwich", "XSum", "Skyscraper")},
    **{
        name: [ROW, 3]
        for name in ("ParkSkyscraper", "HiddenSkyscraper", "NumberedRoom", "FullRank")
    },
    **{name: [PAIR, 5] for name in ("RellikCage", "Lunchbox", "SumLine")},
    **{name: [[PAIR, "r4c4 r4c5"]] for name in ("EqualSums", "SameDigits")},
    **{name: [PAIR, [1, 2]] for name in ("Contains", "LookAndSay")},
    **{name: [[rules.Odd("r1c1"), rules.Odd("r1c2")]] for name in ("Or", "And")},
    "Relation": [LINE, [(1, 2)]],
    "Pattern": [LINE, "1.*"],
    "Automaton": [LINE, [(0, 1, 0)], [0], [0]],
    "WeightedSum": [PAIR, [2, -1], 3],
    "CountDistinct": ["r3c3", LINE],
    "Pointer": ["r3c3", LINE, 2],
    "MatchCount": ["r3c3", "r3c3", [LINE]],
    "ConnectedDigits": [[1, 2]],
    "ChaosRegions": [[f"x{n}" for n in range(1, 37)], 6],
    "ExtraCells": [2],
    "EqualityCage": [PAIR],
    "GlobalEntropy": [],
}
LISTED = {"EqualSums", "SameDigits", "Contains", "Or", "And", "WeightedSum", "CountDistinct"}
LISTED |= {"Pointer", "MatchCount", "ConnectedDigits", "ChaosRegions"}
IN_WORDS = {"AntiKing", "AntiKnight", "DisjointGroups", "NonConsecutive"}
IN_WORDS |= {"NegativeKropki", "NegativeXV", "AntiTaxicab", "DutchFlatmates", "DistinctRanks"}
IN_WORDS |= {"GlobalEntropy", "Doppelganger", "RepeatsAllowed", "ExtraCells"}


def marked(*some, **options):
    return Markings(Variant([None] * 36, some, **options))


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg) if each.tag.endswith("}text")]


def example(name):
    return getattr(rules, name)(
        *ARGUMENTS.get(name, [] if name in {*IN_WORDS, "Windoku"} else [LINE])
    )


def puzzle_with(name):
    extras = [rules.ExtraCells(36)] * (name == "ChaosRegions")
    digits = range(7) if name == "Doppelganger" else None
    return Variant([None] * 36, [*extras, example(name)], digits=digits)


@pytest.mark.parametrize("name", sorted(LISTED))
def test_a_rule_with_no_drawing_is_listed_with_its_cells(name):
    found = Markings(puzzle_with(name))
    assert not found.marks and found.legend[-2].startswith("Not clear")
    cells = example(name)._cells()
    assert all(str(cell) in found.legend[-1] for cell in cells[:1] + cells[-1:])


@pytest.mark.parametrize("name", sorted(set(rules.__all__) - LISTED))
def test_every_rule_is_stated_and_those_with_cells_are_drawn(name):
    found = Markings(puzzle_with(name))
    assert len(found.legend) == 1 + (name in ("Doppelganger", "RepeatsAllowed"))
    assert bool(found.marks) == (name not in {*IN_WORDS, "Jigsaw"})
    assert texts(puzzle_svg(puzzle_with(name)))


def test_no_two_rules_look_alike():
    drawn = [Markings(puzzle_with(name)).marks for name in rules.__all__]
    # All lines are the same grey, so the words after a style's name do not count.
    seen = [repr([(m.style.split()[0], *m[1:]) for m in marks]) for marks in drawn if marks]
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize(
    ("some", "words"),
    [
        ([rules.Cage("r1c1 r6c6", 7)], "Cage: r1c1 r6c6; total 7."),
        ([rules.Cage(PAIR, 3), rules.Cage("r1c2 r1c3", 4)], "Cage: r1c2 r1c3; total 4."),
        ([rules.Renban("r1c1 r1c3")], "Renban (R): r1c1 r1c3."),
        ([rules.Renban(LINE), rules.Whisper(PAIR)], "Whisper (W): r1c1 r1c2."),
        ([rules.XV(PAIR, 5), rules.Difference(PAIR)], "White dot: r1c1 r1c2; difference 1."),
        ([rules.GreaterThan("r1c1 r3c3")], "r1c1 is greater than r3c3."),
        ([rules.LittleKiller("r1c3 r2c2", 3)], "Little-killer: r1c3 r2c2; total 3."),
        ([rules.XSum(ROW, 3), rules.Skyscraper(ROW, 2)], "count 2."),
        ([rules.Arrow("r1c2 r1c1", "r2c2")], "bulb r1c2 r1c1"),
        ([rules.Clone(PAIR, "r4c5 r4c4")], "r1c1 = r4c5, r1c2 = r4c4"),
        ([rules.NegativeXV(exempt=[PAIR])], "except r1c1–r1c2"),
        ([rules.Whisper(PAIR), rules.Whisper("r5c5 r6c6", 2)], "(W2): neighbours"),
    ],
)
def test_what_marks_cannot_say_is_spelled_out(some, words):
    assert words in " ".join(marked(*some).legend)


def test_a_jigsaw_beside_boxes_is_spelled_out():
    assert "regions r1c1" in marked(example("Jigsaw"), box=(2, 3)).legend[-1]


def test_a_users_rule_is_stated_in_its_own_words():
    @dataclass(frozen=True)
    class Lucky(rules.Thermometer):
        """The digits are lucky."""

    @dataclass(frozen=True)
    class Bare(Rule):
        cells: Cells
        holds = constraints = None

    Bare.kind = "bare"  # late, so that it is not registered for reading
    found = marked(Lucky(PAIR), Bare(PAIR))
    assert not found.marks and found.legend[0] == "Thermometer: The digits are lucky."
    assert found.legend[-2:] == ["Thermometer: r1c1 r1c2.", "Bare: r1c1 r1c2."]


def test_svg_keeps_a_title_as_text_and_shows_a_solution():
    [entry] = read("12.4.4.221434321 1234341221434321")
    svg = puzzle_svg(entry.puzzle, title="<b>数独\x00\udcff", solution=entry.known_solutions[0])
    assert texts(svg) == [*"1234341221434321", "<b>数独\ufffd\ufffd"]
    assert "".join(texts(puzzle_svg(entry.puzzle))) == "1244221434321"
