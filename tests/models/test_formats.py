import json

import pytest

from puzzlebench.models import InputError, Sudoku, read
from support import json_lines, puzzles, shared

EASY = read("easy")[0]
LINE, KEY = str(EASY.puzzle), EASY.puzzle.format(EASY.known_solutions[0])
ZEROS = LINE.replace(".", "0")
ROWS = [list(map(int, ZEROS[n : n + 9])) for n in range(0, 81, 9)]
GRID = "\n".join(LINE[n : n + 9] for n in range(0, 81, 9))
LARGE = read("16x16")[0]
WIDE = str.maketrans("0123456789.,", "".join(chr(ord(c) + 0xFEE0) for c in "0123456789.,"))


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "book"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, **options)

    return load


def fields(delimiter, blank=""):
    return "\n".join(delimiter.join(str(digit or blank) for digit in row) for row in ROWS)


@pytest.mark.parametrize(
    "text",
    [
        *(GRID.replace(".", blank) for blank in "xX?e"),
        *(fields(delimiter) for delimiter in ",;\t"),
        fields(",").translate(WIDE),
        fields(";").replace("\n", ";\n") + ";",
        "sep=;\n" + fields(";"),
        '"' + fields('","').replace("\n", '"\n"') + '"',
        f"Monday,,,,,,,,\n{fields(',')}",
        f"0,1,2,3,4,5,6,7,8\n{fields(',', '0')}",
        ZEROS.translate(WIDE),
        "\n".join(",".join(f"{digit}.0" if digit else "" for digit in row) for row in ROWS),
        f"```json\n// mine\n{ROWS}\n```",
        f"puzzle\n{LINE}",
        f'id,puzzle\n1,="{ZEROS}"',
        f"id,puzzle\n1, {LINE[:40]} {LINE[40:]} ",
        f'id,puzzle\n1,"{GRID}"',
        f'id,puzzle\n1,"{ROWS}"',
        "Day 1," + ",".join(ZEROS),
        f"#AAnn\n[Puzzle]\n{GRID}\n[State]\n{GRID.replace('.', '1')}",
        "\n".join(f"{r[:3]}!{r[3:6]}!{r[6:]}" for r in GRID.replace(".", "X").split()),
        "\n".join(f"│{r[:3]}│{r[3:6]}│{r[6:]}│" for r in GRID.split()) + "\n└───┴───┴───┘",
        "\n".join(map(str, ROWS)),
        json.dumps(ROWS, indent=1),
        json.dumps([digit or None for row in ROWS for digit in row]),
        json.dumps(GRID.split()),
        json.dumps([LINE]),
        json.dumps({"newboard": {"grids": [{"value": ROWS, "difficulty": "Easy"}], "results": 1}}),
        json.dumps({"puzzle": LINE, "type": "classic", "rules": [], "diagonal": False}),
        f"<opensudoku><name>Mine</name>\n<game data='{ZEROS}' /></opensudoku>",
    ],
)
def test_one_puzzle_in_many_forms(load, text):
    for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-le":
        if text.isascii() or encoding != "utf-16-le":
            found = load(text.replace("\n", "\r\n").encode(encoding))
            assert [(e.puzzle, e.error, e.warning) for e in found] == [(EASY.puzzle, "", "")]


@pytest.mark.parametrize(
    "text",
    [
        f"Solution;Name;Puzzle\n{KEY};Monday;{LINE}",
        f'My book,,,\n\nname,notes,grid,answer\nMonday,"one,\ntwo",{LINE},{KEY}\n,,,',
        json.dumps({"title": "Monday", "board": ROWS, "solution": KEY}),
        json.dumps({"name": "Book", "puzzles": [{"id": "Monday", "grid": LINE, "answer": KEY}]}),
        json.dumps({"format": "puzzlebench", "name": "Monday", "puzzle": LINE, "solution": KEY}),
    ],
)
def test_names_and_solutions(load, text):
    [entry] = load(text)
    assert (entry.puzzle, entry.name, entry.warning) == (EASY.puzzle, "Monday", "")
    assert entry.known_solutions == EASY.known_solutions


def test_sdx_has_givens_and_progress(load):
    cells = [given if given != "." else "123456789" for given in LINE]
    entered = LINE.index(".")
    cells[entered] = f"u{KEY[entered]}"
    [entry] = load("\n".join(" ".join(cells[n : n + 9]) for n in range(0, 81, 9)))
    assert entry.puzzle == EASY.puzzle and entered in entry.position.filled


@pytest.mark.parametrize(
    ("marks", "option"),
    [
        *((marks, None) for marks in ["123456789ABCDEFG", "0123456789ABCDEF", "ABCDEFGHIJKLMNOP"]),
        ("0123456789abcdef", "0-F"),
        ("ABCDEFGHIJKLMNOP", "A-P"),
        ("QWERTYUIOPASDFGH", "QWERTYUIOPASDFGH"),
    ],
)
def test_symbols(load, marks, option):
    line, key = (
        "".join(f".{marks}"[digit] for digit in grid)
        for grid in (LARGE.puzzle.givens, LARGE.known_solutions[0])
    )
    rows = [line[n : n + 16] for n in range(0, 256, 16)]
    sheet = "\n".join(";".join(row).replace(".", "") for row in rows)
    for text in "\n".join(["Grid 1", *rows]), "\n".join(map(" ".join, rows)), sheet:
        assert [e.puzzle for e in load(text, symbols=option)] == [LARGE.puzzle]
    for text in f"{line} {key}", f"id,puzzle,solution\n1,{line},{key}":
        [entry] = load(text, symbols=option)
        assert (entry.puzzle, entry.known_solutions) == (LARGE.puzzle, LARGE.known_solutions)


def test_symbols_reach_the_commands(cli):
    line = LINE.translate(str.maketrans("123456789", "WORDPLAYS"))
    for command in ["solve"], ["rate"], ["explain"], ["convert", "--format=line"]:
        assert cli(*command, line, "--symbols=wordplays")[0] == 0
    assert cli("solve", line, "--symbols=A-A")[0] == 2
    assert "--symbols 0-8" in read(LINE.translate(str.maketrans("123456789", "012345678")))[0].error


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"2,5.3E+80,{KEY}", "into the number 5.3E+80"),
        (f"2,{int(float('5' + ZEROS[1:]))},{KEY}", "into the number"),
        (f"2,{ZEROS[1:]},{KEY}", "leading zeros"),
        (f"2,,{KEY}", "missing"),
        (f"{LINE},{KEY}", "not in the columns"),
        (f'2,"{LINE[1:]},{KEY}', "80 cells"),
        ("2,to do,", "cells"),
    ],
)
@pytest.mark.parametrize("place", [0, 1])
def test_a_bad_row_of_a_table(load, row, cause, place):
    rows = [f"1,{LINE},{KEY}", f'"3",{LINE},{KEY}']
    rows.insert(place, row)
    found = load("\n".join(["id,puzzle,solution", *rows]))
    bad = found.pop(place)
    assert [e.puzzle for e in found] == [EASY.puzzle] * 2
    assert cause in bad.error and bad.source.endswith(f":{place + 2}")


@pytest.mark.parametrize("key", ["#REF!", f"{KEY}.0", f"8.{KEY[1:]}E+80", f'"{int(KEY):,}1"'])
def test_a_solution_is_never_passed_over(load, key):
    [entry] = load(f"puzzle,solution\n{LINE},{key}")
    assert entry.warning or not entry.puzzle.check(entry.known_solutions[0])


def test_a_spoiled_puzzle_is_no_name_for_its_solution(load):
    found = load(f"5.3E+80,{KEY}\n" * 9)
    assert len(found) == 9 and all("into the number" in e.error for e in found)
    for line in f",{KEY}", f"2,,{KEY}", f"{KEY},5.3E+80":
        assert [e.puzzle for e in load(f"{LINE},{KEY}\n{line}")] == [EASY.puzzle, None]


@pytest.mark.parametrize(
    "beside", ["killer", ".Cage~10~R1C1~R1C2", "https://f-puzzles.com/?load=N4Ig"]
)
@pytest.mark.parametrize("gap", " ,")
def test_a_rule_beside_a_grid_is_not_dropped(load, beside, gap):
    [entry] = load(gap.join([LINE, beside]))
    assert entry.error or "further rule" in entry.warning


@pytest.mark.parametrize(
    ("key", "value", "is_unknown"),
    [
        *[("variant", "miracle", True), ("type", "Killer", True), ("diagonal", "1", True)],
        *[("type", "X", True), ("constraints", "r1c1>r1c2", True), ("type", "miracle", False)],
        *[("notes", "the diagonals too", False), ("extra", "r1c1 r2c2", False)],
    ],
)
def test_what_may_be_a_rule_is_never_dropped(load, key, value, is_unknown):
    for text in (
        f"puzzle,{key}\n{LINE},{value}",
        json.dumps({"puzzle": LINE, key: value}),
        json.dumps({key: value, "puzzles": [LINE]}),
        f'<opensudoku><game data="{ZEROS}" {key}="{value}"/></opensudoku>',
    ):
        [entry] = load(text)
        assert entry.puzzle.unknown_rules or (entry.warning and not is_unknown)


def test_our_own_json(load):
    own = {"puzzle": LINE, "rules": [{"rule": "never heard of"}]}
    lines = [json.dumps(own), '{"puzzle": "', json.dumps(own | {"colour": 1}), '{"a": 1, "a": 2}']
    good, *bad = load("\n".join(lines))
    assert good.puzzle.unknown_rules == ("never heard of",)
    for entry, cause in zip(bad, ["line 2, column", "'colour'", "twice"], strict=True):
        assert cause in entry.error
    assert [e.puzzle for e in load(json.dumps([own, own], indent=2))] == [good.puzzle] * 2


def test_a_file_may_give_its_boxes(load):
    assert load(f"puzzle,box\n1{'.' * 35},3x2")[0].puzzle == Sudoku([1] + [0] * 35, (3, 2))
    for path in shared("data/sizes").glob("*.jsonl"):
        records = json_lines(path.read_text())
        boxes = [r["box_rows"] and (r["box_rows"], r["box_cols"]) for r in records]
        assert puzzles(path) == [
            Sudoku(r["givens"], b) for r, b in zip(records, boxes, strict=True)
        ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 50 + "]" * 50, "nested"),
        ("[" * 10**5, "nested"),
        ("<opensudoku>" + "<a>" * 50, "nested"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><opensudoku>&b;</opensudoku>', "entities"),
        ("<html></html>", "not OpenSudoku"),
        ('{"name": "a package"}', "no puzzle"),
        ('{\n"puzzle": [1,\n}', "line 3, column 1 is not JSON"),
    ],
    ids=lambda text: text[:20],
)
def test_files_that_are_refused(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)
