"""All that a file states is used or reported, and a reader takes only what is its own."""

import json

import pytest
import xlsxwriter

from puzzlebench.models import (
    InputError,
    OthelloEndgame,
    OthelloPosition,
    Sliding,
    Sudoku,
    read,
    rules,
)
from puzzlebench.models.formats.inputs import read_bytes, read_lazily
from puzzlebench.models.formats.long_list import entries_in
from puzzlebench.models.formats.text import decode
from puzzlebench.workshop import solve

NINE, SIX = read("easy")[0].puzzle, read("6x6")[0].puzzle
LINE = str(NINE)
TALL = Sudoku(SIX.givens, (3, 2))


def rows(text, **options):
    return read_bytes(text if isinstance(text, bytes) else text.encode(), "file", options)


def one(text, **options):
    [entry] = rows(text, **options)
    return entry


def drawn(puzzle, high, wide, *, gap=" ", bar=" | ", rule="+-----+", blank=".", frame=True):
    size, lines = puzzle.size, []
    for r in range(size):
        cells = [str(digit or blank) for digit in puzzle.givens[r * size : (r + 1) * size]]
        row = bar.join(gap.join(cells[c : c + wide]) for c in range(0, size, wide))
        lines += [rule] * (r % high == 0 and rule is not None) + [f"| {row} |" if frame else row]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"rule": None},
        {"gap": "", "bar": "|", "frame": False},
        {"bar": " ", "frame": False, "rule": "-" * 11},
        {"gap": "", "bar": " ", "frame": False, "rule": ""},
        {"gap": " │ ", "bar": " ┃ ", "rule": "┣━━━╋━━━┫"},
        {"blank": " "},
    ],
)
def test_borders_give_the_boxes(style):
    assert one(drawn(SIX, 3, 2, **style)).puzzle == TALL
    assert one(drawn(SIX, 2, 3, **style)).puzzle == SIX


def test_borders_that_make_no_boxes_are_refused_or_overridden():
    assert "borders" in one(drawn(SIX, 3, 3)).error
    entry = one(drawn(SIX, 3, 2), box=(2, 3))
    assert entry.puzzle == SIX and "drawn borders" in entry.warning
    jigsaw = "\n".join(
        "|" + "|".join([row[:n], row[n:6], row[6:]]) + "|"
        for n, row in zip([2, 4, 3] * 3, (LINE[r : r + 9] for r in range(0, 81, 9)), strict=True)
    )
    assert "borders" in one(" ".join(jigsaw).replace("\n ", "\n")).error


@pytest.mark.parametrize("high, wide", [(1, 1), (3, 3)])
@pytest.mark.parametrize("frame", [True, False])
def test_spaces_are_blanks_in_a_ruled_grid(high, wide, frame):
    assert one(drawn(NINE, high, wide, blank=" ", frame=frame)).puzzle == NINE


def workbook(path, write):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for cell, digit in enumerate(SIX.givens):
            write(book, sheet, *divmod(cell, 6), digit)
    return read(path)[0]


def test_a_workbooks_heavy_borders_give_the_boxes(tmp_path):
    def write(book, sheet, r, c, digit):
        sides = {"border": 1, "right": 2 if c % 2 else 1, "top": 1 if r % 3 else 2}
        sheet.write(r, c, digit, book.add_format(sides))

    assert workbook(tmp_path / "a.xlsx", write).puzzle == TALL

    def frame_givens(book, sheet, r, c, digit):
        sheet.write(r, c, digit, book.add_format({"border": 2} if digit else {}))

    assert workbook(tmp_path / "b.xlsx", frame_givens).puzzle == SIX


def test_a_formula_counts_only_with_a_real_saved_value(tmp_path):
    def formulas(is_saved):
        return lambda _, sheet, r, c, digit: (
            sheet.write_formula(r, c, f"={digit}", None, digit * is_saved)
            if digit
            else sheet.write(r, c, 0)
        )

    assert "have no saved value" in workbook(tmp_path / "a.xlsx", formulas(False)).error
    assert workbook(tmp_path / "b.xlsx", formulas(True)).puzzle == SIX


@pytest.mark.parametrize(
    "text, warned",
    [
        (f"# Killer\n{LINE}\n# two\n{LINE}", [True, True]),
        (f"{LINE}\n# anti-king\n{LINE}\n# plain\n{LINE}", [False, True, False]),
        (f"{LINE}\n\n# Windoku\n\n{LINE}\n# 3\n{LINE}", [False, True, True]),
        (f"{drawn(NINE, 3, 3)}\n# with both diagonals", [True]),
        (f"# thermo\nname,puzzle\na,{LINE}", [True]),
        (f'# thermo\n{{"puzzle": "{LINE}"}}', [True]),
        (f"# boxes of 3x2\n{SIX}", [True]),
        (f"# boxes of 2x3\n{SIX}", [False]),
    ],
)
def test_a_comment_that_names_a_rule_gives_a_warning(text, warned):
    assert ["comment" in entry.warning for entry in rows(text)] == warned


@pytest.mark.slow
def test_a_long_list_keeps_such_a_comment(cli, tmp_path):
    (path := tmp_path / "list").write_text("# Anti-knight\n" + f"{LINE}\n" * 300)
    assert all(entry.warning for entry in entries_in(read_lazily([str(path)])))
    path.write_text(f"{LINE}\n" * 7000 + f"# Anti-knight\n{LINE}\n")
    assert "Anti-knight" in "".join(cli("verify", str(path))[1:])


def test_a_grid_that_clashes_everywhere_gets_a_hint():
    assert "--family" in one("1 1 2 3\n2 4 4 1\n3 2 3 4\n4 3 1 1").warning
    assert not one("1 1 . .\n. . . .\n. . 2 .\n. . . .").warning


def test_solo_game_ids():
    givens = [1, 0, 0, 2] + [0] * 11 + [4]
    assert one("2x2:1b2k4").puzzle == Sudoku(givens)
    assert one("3x2:zj").puzzle == Sudoku([0] * 36, (3, 2))
    assert set(one("2x2x:1b2k4").puzzle.rules) == {*map(rules.Diagonal, ["falling", "rising"])}
    # Every edge within a row is open, and every other is a wall.
    jigsaw = one("4j:p,l" + "_" * 12).puzzle.rules[0]
    assert jigsaw == rules.Jigsaw(tuple(c.cells for c in one(KILLER).puzzle.rules))
    assert [(c.cells[0].row, c.total) for c in one(KILLER).puzzle.rules] == [
        (row, 10) for row in (1, 2, 3, 4)
    ]
    assert "fill 15 cells" in one("2x2:1b2j4").error


KILLER = "2x2k:p,l" + "_" * 12 + ",10c10c10c10c"
FULL = "123456789" * 9


@pytest.mark.parametrize(
    "text",
    [f"9x9:{FULL}", f"Monday 9x9:{FULL}", f"https://puzz.link/p?ripple/9/9/{FULL}", "4x4:a1b2l"],
)
def test_another_games_id_or_link_is_no_sudoku(text):
    assert not isinstance(one(text, family="sudoku").puzzle, Sudoku)
    assert not isinstance(rows(f"{LINE}\n{text}")[1].puzzle, Sudoku)


@pytest.mark.parametrize("label", ["12:", "9x9:", "Monday 10:30am "])
def test_a_label_is_no_game_id(label):
    assert one(label + LINE).puzzle == one(label + LINE.replace(".", "0")).puzzle == NINE


@pytest.mark.parametrize("link", ["https://a.example/play/{}", "http://a.example/?n=1&bd={}#top"])
def test_a_grid_in_a_link(link):
    assert one(link.format(LINE)).puzzle == one(link.format(LINE.replace(".", "0"))).puzzle == NINE
    assert one(f"https://a.example/jigsaw.htm?bd={LINE}").puzzle.unknown_rules
    assert one(f"puzzle,source\n{LINE},{link.format(LINE)}").puzzle == NINE


@pytest.mark.parametrize(
    "text, name",
    [("(;GM[1]FF[4]SZ[19];B[aa])", "SGF"), ("{\\rtf1 123}", "RTF"), (b"\x89PNG\r\n", "PNG")],
)
def test_a_known_format_is_refused_by_name(text, name):
    with pytest.raises(InputError, match=name):
        rows(text)


@pytest.mark.parametrize("heading", ["variant", "solved", "constraint", "NAME", "c", "p"])
def test_a_tables_heading_is_no_other_format(heading):
    assert one(f"{heading};puzzle\n;{LINE}\n").puzzle == NINE


@pytest.mark.parametrize("version, notes", [(1, "-|"), (3, "0|"), (4, "0|7|"), (5, "0|7|1|")])
@pytest.mark.parametrize("key", ["data", "cells_data"])
def test_opensudoku_exports(version, notes, key):
    cells = "".join(f"{digit or 5}|{notes}{int(not digit)}|" for digit in NINE.givens)
    game = f'<game {key}="version: {version}&#10;{cells}" user_note="" hint_usage="2"/>'
    entry = one(f"<opensudoku>{game}</opensudoku>")
    assert (entry.puzzle, entry.warning) == (NINE, "")


def test_only_harmless_keys_in_a_cell_are_passed_over():
    def cells(extra):
        return json.dumps({"size": 4, "grid": [[extra, {}, {}, {}], *[[{}] * 4] * 3]})

    assert one(cells({"_region": 0, "row": 1, "selected": True})).puzzle == Sudoku([0] * 16)
    assert one(cells({"_region": 3})).puzzle.unknown_rules


TILES, SPIRAL = "1 2 3 0 8 4 7 6 5", "1 2 3 8 0 4 7 6 5"
TO_SPIRAL = Sliding(map(int, TILES.split()), goal="spiral")


@pytest.mark.parametrize(
    "text",
    [
        f"id,initial,final\n1,{TILES},{SPIRAL}",
        f"{TILES} -> {SPIRAL}",
        f"{TILES} spiral",
        f"# goal: {SPIRAL}\n{TILES}",
        f"goal: spiral\n{TILES}",
        f"start: {TILES}\ngoal: {SPIRAL}",
        "Start\n1 2 3\n0 8 4\n7 6 5\n\nGoal:\n1 2 3\n8 0 4\n7 6 5",
        json.dumps({"tiles": TO_SPIRAL.tiles, "goal": [[1, 2, 3], [8, 0, 4], [7, 6, 5]]}),
    ],
)
def test_a_sliding_goal_is_used(text):
    entry = one(text)
    assert (entry.puzzle, entry.warning) == (TO_SPIRAL, "")


def test_a_sliding_goal_that_is_not_used_is_reported():
    assert "spiral" in one(f"spiral: {TILES}").warning
    assert len(rows(f"id,tiles\na,{TILES}\ngoal,{SPIRAL}")) == 2
    assert "spiral" in one(f"# To the spiral\n{TILES}").warning
    assert "'other' may hold its goal" in one(f"tiles,other\n{TILES},{SPIRAL}").error
    assert "the goal has 4 cells" in one(TILES, goal="1 2 3 0").error
    assert {entry.known_cost for entry in read("8-puzzle", goal="spiral")} == {None}


@pytest.mark.parametrize("shape", ["rows,cols 2,8", "width 8", "height 2", "shape 2x8"])
def test_a_sliding_tables_shape_is_used(shape):
    (names, values), tiles = shape.split(), " ".join(map(str, range(16)))
    assert one(f"{names},tiles\n{values},{tiles}").puzzle == Sliding(range(16), columns=8)
    assert "shape" in one(f"{names},tiles\n{values},{TILES}").error
    found = rows("rows,cols,tiles\n" + "3,2,1 2 3 4 0 5\n" * 3)
    assert [entry.puzzle for entry in found] == [Sliding([1, 2, 3, 4, 0, 5], columns=2)] * 3


ENDGAME = "X" * 62 + "O- X"


@pytest.mark.parametrize("rest", ["; +10;", " 10", "; score: 10", "; h8:+10"])
def test_an_endgames_score_is_kept(rest):
    assert one(ENDGAME + rest).known_cost == 10


@pytest.mark.parametrize(
    "form", ["{} +10 FFO 40", "{} 10 FFO 40", "{}; +10 FFO 40", "{},10,FFO 40"]
)
def test_an_endgame_may_have_a_score_and_then_a_name(form):
    line = form.format(ENDGAME)
    for entry in one(line), rows(f"{LINE}\n{line}")[1]:
        assert (entry.puzzle, entry.known_cost) == (one(ENDGAME).puzzle, 10)
        assert (entry.name, entry.warning) == ("FFO 40", "")
    assert one(f"{ENDGAME}; Monday").name == "Monday"


def test_a_sliding_tables_moves_are_not_passed_over():
    for text in f"tiles,moves\n{TILES},20", json.dumps({"tiles": TILES, "moves": 20}):
        entry = one(text)
        assert entry.known_cost is None and "'moves' is not checked" in entry.warning
    assert one(f"tiles,moves,optimal_length\n{TILES},20,4").warning == ""


def test_othello_passes_over_no_line():
    assert "not a score" in one(f"{ENDGAME}; +1O").warning
    found = rows(f"{LINE}\n{ENDGAME}\n{TILES}", family="othello")
    assert [entry.puzzle is None for entry in found] == [True, False, True]


def test_games_in_ggf():
    start = str(OthelloPosition.start()).replace("X", "*")
    game = f"(;GM[Othello]PB[a]PW[b]TY[8]\nBO[8 {start}]B[F5//1.2]W[d6/-2.0/3];)"
    expected = OthelloEndgame(OthelloPosition.start().replay("f5d6"))
    assert [(e.source, e.puzzle) for e in rows(f"{game}\n{game}")] == [
        ("file:1", expected),
        ("file:3", expected),
    ]
    assert "anti-Othello" in one(game.replace("TY[8]", "TY[8a]")).error
    assert "white's turn" in one(game.replace("W[d6", "B[d6")).error
    assert "cut short" in one(game[:-9]).error


def test_a_graph_reports_what_it_leaves_out():
    entry = one("p edge 3 4\nn 1 7\ne 1 2\ne 2 1\ne 3 3\ne 3 3\n")
    assert "1 self-loop" in entry.warning and "weights" in entry.warning
    assert solve(entry)[0].cost == 2


@pytest.mark.parametrize(
    "name, encoding, options",
    [
        ("Трудная задача недели", "cp1251", {}),
        ("Größe", "cp1252", {}),
        ("Łódź", "cp1250", {"encoding": "cp1250"}),
        ("数独", "shift-jis", {"encoding": "shift-jis"}),
    ],
)
@pytest.mark.parametrize("count", [2, 300])
def test_names_are_decoded(tmp_path, name, encoding, options, count):
    (path := tmp_path / "a").write_bytes(
        f"name,puzzle\n{f'{name},{LINE}{chr(10)}' * count}".encode(encoding)
    )
    assert {entry.name for entry in entries_in(read_lazily([str(path)], **options))} == {name}


def test_western_names_are_not_taken_for_cyrillic():
    names = ["café", "été", "Difícil", "Müller", "9×9", "Übung", "½ way"] * 4
    grids = [f"{name}\n{drawn(NINE, 3, 3, blank='0')}\n\n" for name in names]
    for count in range(1, len(grids)):
        text = "".join(grids[:count])
        assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("command", ["verify", "rate", "duplicates", "convert --format line"])
def test_a_wrong_encoding_is_named(cli, tmp_path, command):
    (path := tmp_path / "a").write_bytes(f"{LINE} café".encode("cp1252"))
    status, _, errors = cli(*command.split(), str(path), "--encoding", "utf-8")
    assert status == 2 and "0xe9 in line 1 is not utf-8" in errors


def test_a_comparison_of_no_puzzle_saves_no_run(cli, tmp_path):
    status, _, errors = cli("compare", LINE[:80], "--out", str(tmp_path / "run"))
    assert status == 1 and "no run is saved" in errors and not (tmp_path / "run").exists()


def test_check_proof_shows_what_was_proved(cli, tmp_path):
    out = str(tmp_path / "proof")
    cli("certify", ".234234134124123", "--box", "none", "--out", out)
    assert "as a 4×4 Latin square of the digits 1 to 4, with no boxes" in cli("check-proof", out)[1]
