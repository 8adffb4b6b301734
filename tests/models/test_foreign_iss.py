import pytest

from puzzlebench.models import Sudoku
from puzzlebench.models import rules as r
from puzzlebench.models.families.sudoku.readers.links import read_link

ROW = "r2c1 r2c2 r2c3 r2c4"
JIGSAW = "0001011122332233"


def puzzle(text):
    entry = read_link(text, "here")
    assert entry.error == ""
    return entry.puzzle


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (".Diagonal~1.Diagonal~-1", [r.Diagonal("rising"), r.Diagonal("falling")]),
        (".AntiKnight.AntiKing", [r.AntiKnight(), r.AntiKing()]),
        (".Windoku.DisjointSets", [r.Windoku(), r.DisjointGroups()]),
        (".Lockout~2~R1C1~R1C2~R1C3", [r.LockoutLine("r1c1 r1c2 r1c3", 2)]),
        (".Modular~2~R1C1~R1C2", [r.ModularLine("r1c1 r1c2", 2)]),
        (".SumLine~5~R1C1~R1C2~R2C2~LOOP", [r.SumLine("r1c1 r1c2 r2c2", 5, True)]),
        (".Sum~3_=_1_-1~R1C1~R1C2", [r.WeightedSum("r1c1 r1c2", [1, -1], 3)]),
        (".SameValues~2~R1C1~R1C2~R3C3~R3C4", [r.SameDigits(["r1c1 r1c2", "r3c3 r3c4"])]),
        (".Lunchbox~3~R1C1~R1C2~R1C3", [r.Lunchbox("r1c1 r1c2 r1c3", 3)]),
        (".LookAndSay~2103~R1C1~R2C3", [r.LookAndSay("r1c1 r2c3", [1, 1], [3])]),
        (
            ".Pair~CB~_up%20one~R1C1~R1C2",
            [r.Relation("r1c1 r1c2", [(1, 2), (2, 3)], name="up one")],
        ),
        (".Regex~MS4~R1C1~R1C2", [r.Pattern("r1c1 r1c2", "1.")]),
        (".FullRank~R2~3~.FullRankTies~any", [r.FullRank(ROW, 3, may_tie=True)]),
        (".Var~A~~2.Thermo~VA2~R1C1", [r.ExtraCells(2), r.Thermometer("x2 r1c1")]),
        (
            ".Replicate~D~R2C1.X~R1C1~R1C2.End",
            [r.XV("r1c1 r1c2", 10), r.XV("r1c2 r1c3", 10)],
        ),
        (
            ".Or.~R1C1_1.And.Cage~3~R1C1~R1C2.~R4C4_1_2.End.End",
            [
                r.Or(
                    [
                        r.Candidates("r1c1", [1]),
                        r.And([r.Cage("r1c1 r1c2", 3), r.Candidates("r4c4", [1, 2])]),
                    ]
                )
            ],
        ),
        (".AntiConsecutive", [r.NonConsecutive()]),
        (".StrictKropki.StrictXV", [r.NegativeKropki(), r.NegativeXV()]),
        (".AllDifferent~R1C1~R3C3", [r.ExtraRegion("r1c1 r3c3")]),
        (".Cage~5~R1C1~R1C2", [r.Cage("r1c1 r1c2", 5)]),
        (".Cage~0~R1C1~R1C2.Cage~~R2C1", [r.Cage("r1c1 r1c2"), r.Cage("r2c1")]),
        (".Sum~4~R1C1~R3C3", [r.Sum("r1c1 r3c3", 4)]),
        (".Sum~4_=_1_1~R1C1~R3C3", [r.Sum("r1c1 r3c3", 4)]),
        (".LittleKiller~5~R3C1", [r.LittleKiller("r3c1 r4c2", 5)]),
        (".LittleKiller~5~R1C2", [r.LittleKiller("r1c2 r2c1", 5)]),
        (".LittleKiller~5~R2C4", [r.LittleKiller("r2c4 r1c3", 5)]),
        (".LittleKiller~5~R4C3", [r.LittleKiller("r4c3 r3c4", 5)]),
        (".Arrow~R1C1~R1C2~R1C3", [r.Arrow("r1c1", "r1c2 r1c3")]),
        (".PillArrow~2~R1C2~R1C1~R2C1", [r.Arrow("r1c1 r1c2", "r2c1")]),
        (".PillArrow~R1C1~R1C2~R2C1", [r.Arrow("r1c1 r1c2", "r2c1")]),
        (".DoubleArrow~R1C1~R1C2~R1C3", [r.Arrow("r1c2", "r1c1 r1c3")]),
        (".EqualSum~R1C1~R1C2~-~R3C3", [r.Arrow("r3c3", "r1c1 r1c2")]),
        (".WhiteDot~R1C1~R1C3~R1C2", [r.Difference("r1c1 r1c2"), r.Difference("r1c3 r1c2")]),
        (".BlackDot~R1C1~R2C1", [r.Ratio("r1c1 r2c1")]),
        (".X~R1C1~R2C1.V~R3C1~R4C1", [r.XV("r1c1 r2c1", 10), r.XV("r3c1 r4c1", 5)]),
        (".GreaterThan~R2C1~R1C1", [r.GreaterThan("r2c1 r1c1")]),
        (".Thermo~R2C1~R1C1", [r.Thermometer("r2c1 r1c1")]),
        (".Palindrome~R2C2~R3C3", [r.Palindrome("r2c2 r3c3")]),
        (".Between~R1C1~R1C2~R1C3", [r.BetweenLine("r1c1 r1c2 r1c3")]),
        (".Renban~R1C1~R1C2", [r.Renban("r1c1 r1c2")]),
        (".RegionSumLine~R2C2~R3C3", [r.RegionSumLine("r2c2 r3c3")]),
        (".Zipper~R1C1~R1C2~R1C3", [r.ZipperLine("r1c1 r1c2 r1c3")]),
        (".Whisper~2~R1C1~R1C2", [r.Whisper("r1c1 r1c2", 2)]),
        (".Whisper~R1C1~R1C2", [r.Whisper("r1c1 r1c2", 5)]),
        (".Modular~3~R1C1~R1C2", [r.EntropicLine("r1c1 r1c2", [[1, 4], [2], [3]])]),
        (".SameValues~2~R1C1~R3C3", [r.Clone("r1c1", "r3c3")]),
        (".Quad~R2C2~1~1", [r.Quadruple("r2c2 r2c3 r3c2 r3c3", [1, 1])]),
        (".ContainAtLeast~1_2~R1C1~R3C3", [r.Quadruple("r1c1 r3c3", [1, 2])]),
        (".Indexing~R~R1C2", [r.Indexer("r1c2", "row")]),
        (".Indexing~C~R2C1", [r.Indexer("r2c1", "column")]),
        (".Sandwich~0~R2", [r.Sandwich(ROW, 0)]),
        (".Lunchbox~2~R2C1~R2C2~R2C3~R2C4", [r.Sandwich(ROW, 2)]),
        (".XSum~R2~3~.", [r.XSum(ROW, 3)]),
        (".Skyscraper~C1~~2", [r.Skyscraper("r4c1 r3c1 r2c1 r1c1", 2)]),
        (".~R1C1_1_2_3.~R1C1_2_3_4", [r.Candidates("r1c1", [2, 3])]),
        (".~R1C1_1~R1C1_2", [r.Candidates("r1c1", [])]),
    ],
)
def test_constraints_become_rules(text, rules):
    assert list(puzzle(".Shape~4x4" + text).rules) == rules


@pytest.mark.parametrize("name", ["", "Given", "Givens", "FixedValues"])
def test_givens_alone_are_a_sudoku(name):
    text = f"# a comment\n.{name}~R1C1_5\n  ~R1C3_7\n.SearchPriority~9~R1C1."
    assert puzzle(text) == Sudoku([5, 0, 7] + [0] * 78)


def test_cells_count_in_base_17_and_lines_in_base_10():
    read = puzzle(".~RaCg_12.XSum~R10~9~.Shape~16x16")
    assert read.givens[9 * 16 + 15] == 12
    assert read.rules[0].cells[0] == (10, 1)


@pytest.mark.parametrize(
    ("text", "size", "digits", "box"),
    [
        ("9x9~0-8", (9, 9), range(9), (3, 3)),
        ("6x8", (6, 8), range(1, 9), (2, 4)),
        ("6x4", (6, 4), range(1, 7), (3, 2)),
        ("5x5~9", (5, 5), range(1, 10), None),
        ("6x6~9", (6, 6), range(1, 10), (2, 3)),
        ("6x6~9.RegionSize~9", (6, 6), range(1, 10), (3, 3)),
        ("6x6~0-5.NoBoxes", (6, 6), range(6), None),
    ],
)
def test_shapes(text, size, digits, box):
    shape = puzzle(".Shape~" + text).shape
    assert ((shape.rows, shape.columns), shape.digits, shape.box) == (size, digits, box)


def test_entropic_lines_have_the_usual_groups():
    assert puzzle(".Entropic~R1C1~R1C2").rules == (r.EntropicLine("r1c1 r1c2"),)


def test_a_given_0_is_a_digit_where_they_run_from_0():
    assert puzzle(".Shape~4x4~0-3.~R1C2_0").givens[:2] == (None, 0)


def test_a_jigsaw_keeps_the_boxes_unless_told():
    assert puzzle(f".Shape~4x4.Jigsaw~{JIGSAW}").shape.box == (2, 2)
    older = puzzle(f".Shape~4x4.NoBoxes.Jigsaw~4x4~{JIGSAW}")
    assert (older.shape.box, len(older.shape.regions)) == (None, 4)
    assert len(puzzle(".Shape~4x4.NoBoxes.Jigsaw~0001011122222222").shape.regions) == 2


def test_windows_and_disjoint_sets_outlive_the_boxes():
    window, *sets = puzzle(".Shape~4x4.NoBoxes.Windoku.DisjointSets").rules
    assert window == r.ExtraRegion("r2c2 r2c3 r3c2 r3c3")
    assert len(sets) == 4 and r.ExtraRegion("r1c1 r1c3 r3c1 r3c3") in sets


@pytest.mark.parametrize(
    "text",
    [
        ".Novel~R1C1",
        ".Lockout~0~R1C1~R1C2~R1C3",
        ".Or.~R1C1_1.And.Novel~3~R1C1~R1C2.End.End",
        ".And.~R1C1_1.AntiKing.End",
        ".Replicate~B.Sandwich~3~R1.End",
        ".Regex~KDE~R1C1",
        ".Thermo~R1C1~VA1",
        ".PairX~C~R1C1~R1C2",
        ".Renban~R1C1~R1C2~R2C2~R1C1",
        ".Whisper~5~R1C1~R1C2~R2C2~LOOP",
        ".Modular~0~R1C1~R1C2",
        ".WhiteDot~R1C1~R3C3",
        ".PillArrow~2~R1C2~R2C1~R3C1",
        ".LookAndSay~1121~R1C1~R1C2",
        ".Lunchbox~3~R1C1",
        ".AntiKnight~2",
        ".GlobalEntropy.Shape~9x9~0-8",
        ".Entropic~R1C1~R1C2.Shape~6x6",
        ".Sandwich~3~R1.Shape~6x6~9",
        ".RegionSumLine~R1C1~R1C2.NoBoxes",
        ".Windoku.Shape~7x7",
    ],
)
def test_what_is_not_matched_exactly_is_refused_by_name(text):
    read = puzzle(text)
    [name] = read.unknown_rules
    assert name.split()[0] == text.split(".")[1].split("~")[0]
    assert len(read.rules) == 1 and not any(read.givens)


def test_refusals_that_depend_on_other_constraints():
    assert "StrictXV" in puzzle(".StrictXV.Or.X~R1C1~R1C2.End").unknown_rules[0]
    assert "regions" in puzzle(".ChaosConstruction.Thermo~CC1~CC2").unknown_rules[0]
    assert "two clues" in puzzle(".Sandwich~3~R1.Sandwich~4~R1").unknown_rules[0]
    assert not puzzle(".XSum~R1~3~.XSum~R1~~8").unknown_rules


def test_a_raw_grid_has_no_rows_for_its_givens_to_clash_in():
    read = puzzle(".Shape~4x4~~Raw.~R1C1_1~R1C2_1")
    assert read.rules == (r.RepeatsAllowed(),) and read.check([1] * 16)
    assert puzzle(".Shape~4x4~~Other").unknown_rules == ("Shape of the type Other",)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (".AntiKing.Cage~x~R1C1", "constraint 2 (Cage): 'x' is not a whole number"),
        (".Thermo~R1C1~RaC1", "r10c1 is outside the 9×9 grid"),
        (".Thermo~R1C1~R1", "'R1' is not a cell"),
        (".Cage~3", "no cells"),
        (".~R1C1_0", "digits from 1 to 9"),
        (".Shape~99x99", "1 to 16"),
        (".Shape~4x4.Shape~6x6", "2 different Shape"),
        (".Shape~4x4.Jigsaw~0000011122233333", "4 cells each"),
        (".LittleKiller~5~R5C5", "no diagonal starts"),
        (".Or.~R1C1_1", "has no .End"),
        (".~R1C1_1.End", "has no .Or"),
        (".Or" * 51, "nested more than 50"),
        pytest.param(".~R1C1_1" * 10_001, "more than 10,000 rules", id="rules"),
        pytest.param(".Thermo" + "~R1C1" * 1001, "more than 1,000 cells", id="cells"),
        pytest.param((".Thermo" + "~R1C1" * 1000) * 101, "100,000 cells in all", id="all"),
        pytest.param(".~R1C1_1" + "_1" * 10**6, "2,000,000 characters", id="length"),
    ],
)
def test_damage_is_named(text, error):
    entry = read_link(text, "here")
    assert entry.puzzle is None and error in entry.error
