import codecs
import random

import pytest

from puzzlebench.models import InputError, Sudoku, read
from support import empty, json_lines, puzzles, shared

SYMBOLS = ".123456789ABCDEFG"
EASY = read("easy")[0]
LINE = str(EASY.puzzle)
KEY = EASY.puzzle.format(EASY.known_solutions[0])


def compact(puzzle):
    return "".join(SYMBOLS[digit] for digit in puzzle.givens)


def rows_of(puzzle, style):
    size, (high, wide) = puzzle.size, puzzle.box
    lines = []
    for r in range(size):
        digits = puzzle.givens[r * size : (r + 1) * size]
        boxes = ["".join(SYMBOLS[d] for d in digits[c : c + wide]) for c in range(0, size, wide)]
        if r and r % high == 0 and style in ("banded", "bordered"):
            lines.append("" if style == "banded" else "+".join(["-" * wide] * high))
        lines.append(
            {
                "compact": "".join(boxes),
                "numbers": " ".join(f"{digit:2}" for digit in digits),
                "commas": ",".join(str(digit or "") for digit in digits),
                "banded": " ".join(boxes),
                "bordered": "|".join(boxes),
            }[style]
        )
    return "\n".join(lines)


STYLES = ["compact", "numbers", "commas", "banded", "bordered"]
SUITES = ["4x4", "6x6", "8x8", "easy", "12x12", "16x16"]


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "book.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, **options)

    return load


@pytest.mark.parametrize("blank", ".0-_*")
def test_blanks(blank):
    assert puzzles(LINE.replace(".", blank)) == [EASY.puzzle]


@pytest.mark.parametrize(
    ("after", "name", "keys", "count"),
    [
        (" Monday's puzzle", "Monday's puzzle", 0, None),
        ("\t17", "17", 0, None),
        (" # by A. Setter", "by A. Setter", 0, None),
        ("#12", "12", 0, None),
        (f",{KEY}", "", 1, None),
        (f";{KEY};hard one", "hard one", 1, None),
        (f" No. 3 {KEY}", "No. 3", 1, None),
        (f":1:{KEY}", "", 1, 1),
        (":125", "", 0, 125),
        (":12 March", "12 March", 0, None),
        (":12:30", "12:30", 0, None),
        (" " + "-" * 60, "-" * 60, 0, None),
    ],
)
def test_what_follows_the_grid(after, name, keys, count):
    [entry] = read(LINE + after)
    assert (entry.puzzle, entry.name, entry.known_count) == (EASY.puzzle, name, count)
    assert entry.known_solutions == EASY.known_solutions * keys


@pytest.mark.parametrize("suite", SUITES)
def test_our_own_output_reads_back(suite, load):
    entries = read(suite)
    for gap in " ", ",", "\t":
        lines = [f"{e.puzzle}{gap}{e.puzzle.format(e.known_solutions[0])} name" for e in entries]
        again = load("\n".join(lines))
        assert [(e.puzzle, e.known_solutions, e.name) for e in again] == [
            (e.puzzle, e.known_solutions, "name") for e in entries
        ]


@pytest.mark.parametrize("name", ["7", "No 7", "A nice one", "2026-01-01"])
@pytest.mark.parametrize("suite", ["4x4", "6x6", "16x16"])
def test_names_after_other_sizes(suite, name):
    puzzle = puzzles(suite)[0]
    assert [(e.puzzle, e.name) for e in read(f"{compact(puzzle)} {name}")] == [(puzzle, name)]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\n# next\n", "\n\nGrid 02\n"])
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("suite", SUITES)
def test_grids_of_rows(suite, style, between, load):
    wanted = puzzles(suite)[:4]
    between += "\n" * (style == "banded")
    text = between.join(rows_of(puzzle, style) for puzzle in wanted)
    assert [entry.puzzle for entry in load(text)] == wanted


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("size", [4, 6, 9, 25, 36, 49])
def test_empty_grids(size, style, load):
    assert [entry.puzzle for entry in load(rows_of(empty(size), style))] == [empty(size)]


@pytest.mark.parametrize("rule", ["+-------+-------+-------+", "-" * 25, "-" * 16, "=" * 60])
def test_a_border_as_long_as_a_puzzle_is_still_a_border(rule, load):
    bands = rows_of(EASY.puzzle, "banded").split("\n\n")
    text = f"\n{rule}\n".join(["", *bands, ""])
    assert [entry.puzzle for entry in load(text)] == [EASY.puzzle]


@pytest.mark.parametrize("mark", "-_*")
def test_a_border_as_wide_as_a_row_is_told_by_the_grids_blanks(mark, load):
    wanted = puzzles("easy")[:9]
    text = "".join(f"{rows_of(puzzle, 'compact')}\n{mark * 9}\n" for puzzle in wanted)
    assert [entry.puzzle for entry in load(text)] == wanted
    short = f"12.4\n.4.2\n{mark * 4}\n2143"
    assert puzzles(short) == [None]
    assert puzzles(short.replace(".", mark)) == puzzles("12.4.4.2....2143")


def test_halves_of_two_grids_are_not_spliced():
    assert puzzles("12.4\n.4.2\n\n2143\n4321\n" * 2) == [None]


@pytest.mark.parametrize(
    "line",
    [f"Monday {LINE[1:]}", f"Monday {' '.join(LINE)}", "xxx4x4x2xy43xxx1", "Day 1 .2.4.4.22143432"],
)
def test_an_unread_puzzle_is_not_taken_for_a_title(line):
    assert puzzles(f"{line}\n\n{rows_of(EASY.puzzle, 'compact')}") == [None, EASY.puzzle]


@pytest.mark.parametrize("name", ["- Monday", "by Bob", "A1", "A nice one"])
def test_names_after_spaced_cells(name):
    assert [(e.puzzle, e.name) for e in read(f"{' '.join(LINE)} {name}")] == [(EASY.puzzle, name)]


@pytest.mark.parametrize("key", [KEY[:-1], KEY + "1", KEY[:-1] + "0", "x" + KEY[1:]])
def test_a_mistyped_solution_is_a_wrong_solution_and_not_a_name(key):
    [entry] = read(f"{LINE},{key}")
    assert entry.name == "" and [entry.puzzle.check(s) for s in entry.known_solutions] == [False]


def test_sixteen_cells_are_a_small_puzzle_or_a_row(load):
    small = (puzzles("4x4") * 2)[:16]
    assert [e.puzzle for e in load("\n".join(map(str, small)))] == small
    blank_rows = rows_of(empty(16), "compact")
    assert [e.puzzle for e in load(blank_rows)] == [empty(4)] * 16
    assert [e.puzzle for e in load(blank_rows, box=(4, 4))] == [empty(16)]
    sparse = Sudoku([1, 2] + [0] * 253 + [16])
    for style in STYLES:
        assert [e.puzzle for e in load(rows_of(sparse, style))] == [sparse]


def test_forms_and_sizes_may_be_mixed(load):
    wanted = [puzzles(suite)[0] for suite in SUITES]
    forms = [compact(p) for p in wanted] + [rows_of(p, "compact") for p in wanted]
    assert [entry.puzzle for entry in load("\n\n".join(forms))] == wanted * 2


def test_box_settles_shape_and_latin_squares():
    assert puzzles("." * 36, box=(3, 2))[0].box == (3, 2)
    assert puzzles("1" + "." * 24, box=None) == [Sudoku([1] + [0] * 24, None)]
    assert puzzles("1..\n...\n..2", box=None) == [Sudoku([1, 0, 0, 0, 0, 0, 0, 0, 2], None)]
    assert "--box none" in read("1" + "." * 24)[0].error
    assert "do not fit" in read(LINE, box=(2, 3))[0].error
    assert read("4x4", box=None)[0].known_count is None


def damaged(text, rng):
    at = rng.randrange(len(text))
    stray = rng.choice("15.0x?é #,-\0")
    return text[:at] + rng.choice([text[at + 1 :], stray + text[at:], stray + text[at + 1 :]])


@pytest.mark.slow
@pytest.mark.parametrize("suite", SUITES)
def test_a_damaged_line_is_one_row_and_harms_no_other(suite, load):
    rng = random.Random(suite)
    wanted = (puzzles(suite) * 2)[:16]
    for _ in range(150):
        lines = list(map(compact, wanted))
        at = rng.randrange(16)
        lines[at] = damaged(lines[at], rng)
        if lines[at].startswith("#"):
            continue
        entries = load("\n".join(lines))
        assert [e.source.rpartition(":")[2] for e in entries] == [str(n) for n in range(1, 17)]
        found = [entry.puzzle for entry in entries]
        assert found[:at] + found[at + 1 :] == wanted[:at] + wanted[at + 1 :]
        assert found[at] is None or compact(found[at]) == lines[at].strip(" ,#").translate(
            str.maketrans("0-", "..")
        )


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("suite", SUITES)
def test_a_lost_or_repeated_row_never_makes_a_new_puzzle(suite, style, load):
    wanted = puzzles(suite)[:3]
    grids = [rows_of(puzzle, style).split("\n") for puzzle in wanted]
    for row, text in enumerate(grids[1]):
        for change in ([], [text, text], [text[:-1].rstrip(" ,")]):
            if change[:1] == [text] * len(change[:1]) and (not text or "+" in text):
                continue
            middle = grids[1][:row] + change + grids[1][row + 1 :]
            entries = load("\n\n".join("\n".join(rows) for rows in (grids[0], middle, grids[2])))
            found = [entry.puzzle for entry in entries]
            if style not in ("numbers", "commas"):  # "12" cut to "1" is another sound grid
                assert set(found) <= {None, *wanted}
            assert None in found or len(found) == 3
            if style != "banded":
                assert (found[0], found[-1]) == (wanted[0], wanted[2])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINE[:80], "line 2 has 80 cells, but a 9×9 puzzle has 81"),
        (LINE + "5", "line 2 has 82 cells"),
        (LINE[:80] + " 5", "line 2 has 80 cells"),
        (LINE[:80] + " " + KEY, "line 2 has 80 cells"),
        (LINE[:10] + "x" + LINE[11:], "r2c2 is 'x'"),
        ("." * 16 + " " + LINE[16:], "breaks after 16 cells"),
        ("." * 64 + "#" + "." * 17, "breaks after 64 cells"),
        (f"{LINE} {LINE}", "one puzzle a line"),
        (f"{LINE},{LINE[:80]}", "one puzzle a line"),
        (f"Monday {LINE[1:]}", "line 2 has 80 cells"),
        (f"1 {LINE[:10]}x{LINE[11:]}", "r2c2 is 'x'"),
        (f'{{"grid": "{LINE}", "cages": []}},', "put a name after the grid"),
        (" ".join(LINE[:80]) + " - hard", "line 2 has 80 cells"),
        ("-" * 20, "line 2 has 20 cells"),
        ("puzzle,solution", "line 2 is not a puzzle"),
        ("0123456789ABCDEF" + "." * 240, "seem to start at 0"),
    ],
)
def test_an_invalid_row_names_its_place_and_cause(line, cause, load):
    first, bad, last = load(f"{LINE}\n{line}\n{LINE}\n")
    assert first.puzzle == last.puzzle == EASY.puzzle
    assert bad.puzzle is None and bad.source.endswith("book.txt:2") and cause in bad.error


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_encodings_and_line_ends(save, load):
    entries = load(save(f"{LINE} café\n# note\n\n  {LINE}  \n"))
    assert [(e.source[-2:], e.puzzle, e.name) for e in entries] == [
        (":1", EASY.puzzle, "café"),
        (":4", EASY.puzzle, ""),
    ]


@pytest.mark.parametrize("content", [b"", b"# only\n\n", b"Dear editor,\nsee below.\n", bytes(99)])
def test_a_file_with_no_puzzle_is_an_error(content, load):
    with pytest.raises(InputError, match=r"book\.txt: (holds no puzzle|not a text file)"):
        load(content)


@pytest.mark.parametrize("name", ["missing.txt", "20260101_000001.txt", "2026/01/01/0001", "eazy"])
def test_a_missing_file_is_not_taken_for_a_puzzle(name):
    with pytest.raises(InputError, match="no such file"):
        read(name)


def test_a_folder_skips_nothing_in_silence(tmp_path):
    for name, text in {"a/p.txt": LINE, "b/p.txt": LINE, "c.xlsx": "\0" * 9, ".x": "?"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "b/loop").symlink_to(tmp_path)
    sheet, a, b = read(tmp_path)
    assert "not a text file" in sheet.error
    assert a.puzzle == b.puzzle == EASY.puzzle and a.suite != b.suite


def test_outside_files_are_read_right():
    folder = shared("data/formats")
    for case in json_lines((folder / "expected.jsonl").read_text()):
        found = [
            (e.puzzle and list(e.puzzle.givens), e.warning) for e in read(folder / case["file"])
        ]
        assert found == [(list(map(int, p)), "") for p in case["puzzles"]], case["file"]
