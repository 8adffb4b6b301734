import csv
import zipfile
from random import Random

import pytest
import xlsxwriter
import xlwt

from puzzlebench.models import InputError, Sudoku, read
from support import puzzles

EASY = read("easy")[:6]
WANTED = [entry.puzzle for entry in EASY]
LINES = [str(puzzle).replace(".", "0") for puzzle in WANTED]
KEYS = [entry.puzzle.format(entry.known_solutions[0]) for entry in EASY]


def at(rows, top=0, left=0):
    return {(top + r, left + c): v for r, row in enumerate(rows) for c, v in enumerate(row) if v}


def drawn(puzzle, top=0, left=0, blank=""):
    size = puzzle.size
    cells = [digit or blank for digit in puzzle.givens]
    return at([cells[n : n + size] for n in range(0, size * size, size)], top, left)


def without(puzzle, rows=(), columns=()):
    size, cells = puzzle.size, enumerate(puzzle.givens)
    return Sudoku([0 if n // size in rows or n % size in columns else d for n, d in cells])


def write_xlsx(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for place, value in cells.items():
                if isinstance(value, tuple):
                    sheet.write_formula(*place, value[0], None, value[1])
                else:
                    sheet.write(*place, value)
    return path


def write_csv(path, cells, delimiter=","):
    height, width = (max(side) + 1 for side in zip(*cells, strict=True))
    with open(path, "w", newline="") as file:
        rows = ([cells.get((r, c), "") for c in range(width)] for r in range(height))
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


@pytest.fixture
def book(tmp_path):
    # The ending is wrong on purpose.
    return lambda **sheets: read(write_xlsx(tmp_path / "book.dat", sheets))


def random_layout(random, pool):
    """Cells, and the puzzles and titles in reading order."""
    across, down = random.choice([1, 1, 2, 3]), random.randint(1, 4)
    top, left = random.choice([0, 0, 1, 3]), random.choice([0, 0, 1, 2])
    drop, gap, side = random.choice([0, 1, 1, 2]), random.randint(1, 3), random.randint(1, 2)
    blank, cells, wanted = random.choice(["", "", "", "0", "."]), {}, []
    for n in range(across * down):
        puzzle = random.choice(pool)
        lines = [0, puzzle.size - 1, 2]
        puzzle = without(puzzle, *([k for k in lines if random.random() < 0.15] for _ in "rc"))
        row = top + n // across * (puzzle.size + drop + gap)
        column = left + n % across * (puzzle.size + side)
        title = f"Puzzle {n + 1}" * bool(drop)
        cells |= at([[title]], row, column) | drawn(puzzle, row + drop, column, blank)
        wanted.append((puzzle, title))
    return cells, wanted


def test_drawn_grids_are_read_right_or_refused_or_flagged(tmp_path):
    random, right, total = Random(0), 0, 0
    for _ in range(80):
        cells, wanted = random_layout(random, WANTED)
        found = read(write_xlsx(tmp_path / "book.xlsx", {"A": cells}))
        assert all((e.puzzle, e.name) in wanted or e.error or e.warning for e in found)
        assert len(found) == len(wanted) or any(e.error for e in found)
        right, total = right + sum((e.puzzle, e.name) in wanted for e in found), total + len(wanted)
    assert right > 0.97 * total


def test_a_puzzle_a_row(book):
    rows = [[n + 1, f"Day {n}", LINES[n], KEYS[n], "easy"] for n in range(3)]
    table = [
        ["Spring"],
        [],
        ["ID", "Title", "Puzzle", "Answer key", "Level"],
        *rows[:2],
        [],
        rows[2],
    ]
    found = book(List=at(table, 1, 1), Notes=at([["Dear editor"]]))
    assert [(e.source.partition(".dat:")[2], e.name, e.puzzle) for e in found] == [
        ("List!D5", "1 Day 0", WANTED[0]),
        ("List!D6", "2 Day 1", WANTED[1]),
        ("List!D8", "3 Day 2", WANTED[2]),
    ]
    assert [e.known_solutions for e in found] == [e.known_solutions for e in EASY[:3]]
    assert "'Notes' holds no puzzle" in found[0].warning


@pytest.mark.parametrize("header", [[], [f"r{n // 9 + 1}c{n % 9 + 1}" for n in range(81)]])
@pytest.mark.parametrize("first", [None, "Day {}".format, int])
def test_a_column_for_each_cell(book, header, first):
    wanted = [without(puzzle, columns=[8]) for puzzle in WANTED]
    rows = [
        [first(n)] * bool(first) + [*p.givens] if first else p.givens
        for n, p in enumerate(wanted, 1)
    ]
    found = book(A=at([["id"] * bool(first and header) + header, *rows]))
    assert [e.puzzle for e in found] == wanted
    assert found[1].name == (str(first(2)) if first else "")


@pytest.mark.parametrize("bad", [5.3e80, "5.3E+80", "5,30E+80", "53007000060019" + "0" * 67])
def test_a_number_is_named_and_harms_no_other_row(book, bad):
    found = book(A=at([["puzzle", "solution"], [bad, KEYS[0]], [LINES[1], 8.6e80], [LINES[2]]]))
    assert [e.puzzle for e in found] == [None, *WANTED[1:3]]
    assert "into the number" in found[0].error and "as Text" in found[0].error
    assert "not checked" in found[1].warning


def test_sheets_sizes_and_solutions(book):
    small, large, key = puzzles("6x6")[0], puzzles("16x16")[0], Sudoku(map(int, KEYS[0]))
    found = book(
        One=at([["Monday", *[""] * 9, "Solution"]]) | drawn(WANTED[0], 1) | drawn(key, 1, 10),
        Two=drawn(small, 2, 1, "0") | drawn(large, 10, 1, "0"),
    )
    assert [(e.puzzle, e.name) for e in found] == [(WANTED[0], "Monday"), (small, ""), (large, "")]
    assert found[0].known_solutions == (key.givens,) and found[1].source.endswith("Two!B3")


def test_titles_of_other_kinds(book):
    one, two = drawn(WANTED[0], 1, 1), drawn(WANTED[1], 12, 1)
    found = book(
        Above=one | two | {(0, 1): 1, (11, 1): 2},
        Beside=one | two | {(1, 0): "Monday", (12, 0): "Tuesday"},
        Split=one | at([["Puzzle", 7]], 0, 1),
    )
    assert [e.name for e in found] == ["1", "2", "Monday", "Tuesday", "Puzzle 7"]
    assert [e.puzzle for e in found] == [*WANTED[:2] * 2, WANTED[0]]


def test_labels_and_gaps_between_boxes(book):
    labels = at([["", *"ABCDEFGHI"], *([n] for n in range(1, 10))])
    spaced = {(r + r // 3, c + c // 3): v for (r, c), v in drawn(WANTED[1]).items()}
    assert [e.puzzle for e in book(A=labels | drawn(WANTED[0], 1, 1), B=spaced)] == WANTED[:2]


@pytest.mark.parametrize("bad", [10, 55, "five", 2.5, "x", ("=1/0", "#DIV/0!"), ("=A1", "")])
def test_a_bad_cell_spoils_only_its_grid(book, bad):
    cells = drawn(WANTED[0]) | drawn(WANTED[1], 10) | drawn(WANTED[2], 20) | {(14, 3): bad}
    first, middle, last = book(A=cells)
    assert [first.puzzle, middle.puzzle, last.puzzle] == [WANTED[0], None, WANTED[2]]
    assert "r5c4 (D15)" in middle.error


@pytest.mark.parametrize("blank", ["", "0"])
def test_an_extra_row_makes_no_new_puzzle(book, blank):
    cells = drawn(WANTED[0]) | drawn(WANTED[1], 10, 0, blank) | at([[1, 0, 2]], 19)
    assert [e.puzzle for e in book(A=cells | drawn(WANTED[2], 21))] == [WANTED[0], None, WANTED[2]]


def test_a_title_without_a_grid_and_a_title_with_a_rule(book):
    cells = at([["Killer 1"]]) | drawn(WANTED[0], 1) | at([["Killer 2"]], 11)
    first, second = book(A=cells)
    assert "further rule" in first.warning and "no grid" in second.error


@pytest.mark.parametrize("delimiter", ",;\t")
def test_empty_rows_between_grids_make_no_tenth_grid(tmp_path, delimiter):
    wanted = puzzles("easy")[:10]
    cells = {k: v for n, p in enumerate(wanted) for k, v in drawn(p, 10 * n).items()}
    assert puzzles(write_csv(tmp_path / "book.csv", cells, delimiter)) == wanted


def ods(path, rows, styles=""):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="A">{rows}</table:table>'
        archive.writestr("content.xml", f"<d>{styles}{table}</d>")
    return path


def test_ods(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(line)}</table:table-row>" for line in LINES)
    assert puzzles(ods(tmp_path / "book.ods", rows)) == WANTED


SIX = read("6x6")[0].puzzle
TALL = Sudoku(SIX.givens, (3, 2))


def six_cells():
    return [(*divmod(cell, 6), digit) for cell, digit in enumerate(SIX.givens)]


def test_borders_of_whole_rows_and_columns_in_xlsx(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.set_row(2, None, book.add_format({"bottom": 5}))
        for column in 1, 3:
            sheet.set_column(column, column, None, book.add_format({"right": 5}))
        for row, column, digit in six_cells():
            sheet.write(row, column, digit or (0 if row == column else None))
    assert puzzles(tmp_path / "a.xlsx") == [TALL]


@pytest.mark.parametrize("across, wanted", [(2, TALL), (3, None)])
def test_borders_in_xls(tmp_path, across, wanted):
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Grid")
    for row, column, digit in six_cells():
        left, top = ("thin" if n else "medium" for n in (column % across, row % 3))
        sheet.write(row + 1, column, digit, xlwt.easyxf(f"borders: left {left}, top {top}"))
    book.save(tmp_path / "a.xls")
    [entry] = read(tmp_path / "a.xls")
    assert entry.puzzle == wanted and ("borders" in entry.error) == (wanted is None)


@pytest.mark.parametrize(
    "thin, heavy",
    [
        ("0.74pt solid #000000", "1.76pt solid #000000"),
        ("0.002cm solid #000000", "0.088cm solid #000000"),
        ("thin solid #000000", "2pt solid #000000"),
        ("1pt dashed #000000", "1pt solid #000000"),
        ("none", "thin solid"),
    ],
)
def test_borders_in_ods(tmp_path, thin, heavy):
    def style(name, parent, line):
        return (
            f'<style:style style:name="{name}" style:family="table-cell" '
            f'style:parent-style-name="{parent}">'
            f"<style:table-cell-properties {line}/></style:style>"
        )

    styles = (
        style("plain", "Default", f'fo:border="{thin}"')
        + style("side", "plain", f'fo:border-right="{heavy}"')
        + style("floor", "plain", f'fo:border-bottom="{heavy}"')
        + style("corner", "side", f'fo:border-bottom="{heavy}"')
    )
    # Only the third row's cells have styles of their own.
    columns = '<table:table-column table:default-cell-style-name="{}"/>'
    xml = "".join(map(columns.format, ["plain", "side"] * 3))
    xml += '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    for row, column, digit in six_cells():
        own = f' table:style-name="{["floor", "corner"][column % 2]}"' * (row == 2)
        cell = f'<table:table-cell{own} office:value-type="float" office:value="{digit}"/>'
        xml += "<table:table-row>" * (column == 0) + cell + "</table:table-row>" * (column == 5)
    assert puzzles(ods(tmp_path / "a.ods", xml, styles)) == [TALL]


def test_limits(book, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="spans 1,000,001 rows"):
        book(A=drawn(WANTED[0]) | {(10**6, 16000): 1})
    row = (
        '<table:table-row table:number-rows-repeated="999999"><table:table-cell '
        'table:number-columns-repeated="9999" office:value-type="float" office:value="1"/>'
        "</table:table-row>"
    )
    with pytest.raises(InputError, match="limit"):
        read(ods(tmp_path / "book.ods", row))
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "book.dat").read_bytes()[:900])
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / "cut.xlsx")
    monkeypatch.setattr("puzzlebench.models.formats.workbooks.cells.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        book(A=drawn(WANTED[0]))


@pytest.mark.parametrize(
    "add, is_warned",
    [
        (lambda book, sheet: sheet.write_comment(0, 0, "anti-knight"), True),
        (lambda book, sheet: sheet.write_comment(0, 0, "start here"), False),
        (lambda book, sheet: sheet.insert_textbox(0, 8, "Both diagonals too"), True),
        (lambda book, sheet: sheet.set_row(0, None, book.add_format({"diag_type": 2})), True),
    ],
)
def test_notes_and_diagonal_lines_are_reported(tmp_path, add, is_warned):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        add(book, sheet := book.add_worksheet())
        for cell in six_cells():
            sheet.write(*cell)
    [entry] = read(tmp_path / "a.xlsx")
    assert (entry.puzzle, "further rule" in entry.warning) == (SIX, is_warned)
