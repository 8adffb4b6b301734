import random

import pytest

from puzzlebench.models import PencilMarks, Sudoku, read
from support import empty, puzzles, shared

EASY = read("easy")[0]
KEY = EASY.known_solutions[0]


def marked(sudoku, digits=None):
    """With the candidates that `digits` (by default, the givens) allow."""
    digits, size, (high, wide) = digits or sudoku.givens, sudoku.size, sudoku.box

    def houses(cell):
        row, column = divmod(cell, size)
        return {("row", row), ("column", column), (row // high, column // wide)}

    def allowed(cell):
        seen = {n for other, n in enumerate(digits) if n and houses(cell) & houses(other)}
        return [digits[cell]] if digits[cell] else set(range(1, size + 1)) - seen

    return PencilMarks(sudoku, map(allowed, range(size**2)), [c for c, n in enumerate(digits) if n])


MARKS = marked(EASY.puzzle)
STRING = str(MARKS)
BORDERS = {
    "hodoku": (".{}.{}.{}.", ":{}+{}+{}:", "'{}'{}'{}'"),
    "simple": ("*{}-{}-{}*", "|{}+{}+{}|", "*{}-{}-{}*"),
    "plus": ("+{}+{}+{}+",) * 3,
    "drawn": ("┌{}┬{}┬{}┐", "├{}┼{}┼{}┤", "└{}┴{}┴{}┘"),
    "banded": ("", "", ""),
}
STYLES = [*BORDERS, "bare", "commas"]


def groups(marks):
    return ["".join(map(str, each)) for each in marks.candidates]


def grid(marks, style):
    size, (high, wide), cells = marks.sudoku.size, marks.sudoku.box, groups(marks)
    rows = [cells[start : start + size] for start in range(0, size**2, size)]
    if style not in BORDERS:
        return "\n".join(map(("," if style == "commas" else " ").join, rows))
    top, middle, bottom = (each.format(*["-" * 20] * 3) for each in BORDERS[style])
    lines = [top]
    for number, row in enumerate(rows, 1):
        boxes = [" ".join(f"{x:5}" for x in row[n : n + wide]) for n in range(0, size, wide)]
        lines.append(f"| {' | '.join(boxes)} |")
        lines += [bottom] if number == size else [middle] * (number % high == 0)
    return "\n".join(lines)


def plain_grid(digits):
    text = str(Sudoku(digits))
    rows = [
        f"|{text[n : n + 3]}|{text[n + 3 : n + 6]}|{text[n + 6 : n + 9]}|" for n in range(0, 81, 9)
    ]
    bands = "\n|---+---+---|\n".join("\n".join(rows[n : n + 3]) for n in (0, 3, 6))
    return f"*-----------*\n{bands}\n*-----------*"


def candidates(text, **options):
    return [puzzle and puzzle.candidates for puzzle in puzzles(text, **options)]


@pytest.mark.parametrize("suite", ["4x4", "6x6", "8x8", "easy", "12x12", "16x16"])
def test_the_one_line_form_reads_back(suite):
    for marks in map(marked, puzzles(suite)[:3]):
        assert candidates(str(marks)) == [marks.candidates]
        entries = read(f"{marks} one\n{str(marks).replace('.', '0')},two\nthree {marks}")
        assert [(e.puzzle.candidates, e.name) for e in entries] == [
            (marks.candidates, name) for name in ("one", "two", "three")
        ]


@pytest.mark.parametrize("size", [3, 4, 5, 9, 36])
def test_latin_squares_read_back(size):
    marks = PencilMarks(Sudoku([0] * size**2, None), [range(1, size + 1)] * size**2)
    assert puzzles(str(marks), box=None) == [marks]


def test_a_string_that_is_also_a_sound_plain_puzzle_stays_one():
    assert puzzles("1....2.." + "." * 56) == [Sudoku([1, 0, 0, 0, 0, 2] + [0] * 58)]
    assert puzzles("123456789" + "." * 720)[0].size == 27
    assert puzzles("1234" * 16, box=(2, 4))[0].size == 8
    nothing = PencilMarks(empty(9), [()] * 81)
    assert puzzles(nothing.command_arguments()[0], box=(3, 3)) == [nothing]


def test_a_lone_mark_is_filled_unless_an_open_peer_has_it():
    [marks] = puzzles("1... .234 .2.. 1234".replace(" ", "") + ".234" * 12)
    assert marks.filled == set()
    [marks] = puzzles("1... .234 .2.. .234".replace(" ", "") + ".234" * 12)
    assert marks.filled == {0} and marks.sudoku == Sudoku([1] + [0] * 15)


@pytest.mark.slow
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n# next\n", "\n\nGrid 02\n"])
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("suite", ["6x6", "8x8", "easy"])
def test_grids(suite, style, between):
    wanted = list(map(marked, puzzles(suite)[:3]))
    text = between.join(grid(marks, style) for marks in wanted)
    assert candidates(text) == [marks.candidates for marks in wanted]
    assert read(text)[1].name == ("Grid 02" if "Grid" in between else "")


@pytest.mark.parametrize("style", STYLES)
def test_a_grid_that_is_nearly_solved_or_double_spaced(style):
    marks = PencilMarks(empty(9), [{KEY[0], KEY[1]}, *zip(KEY[1:])])
    assert candidates(grid(marks, style)) == [marks.candidates]
    assert candidates(grid(MARKS, style).replace("\n", "\n\n")) == [MARKS.candidates]


def test_a_grid_with_every_mark():
    marks = PencilMarks(empty(9), [range(1, 10)] * 81)
    assert puzzles(grid(marks, "plus")) == puzzles(" ".join(groups(marks))) == [marks]


def test_marks_among_plain_puzzles():
    other, small = puzzles("hard")[0], puzzles("4x4")[0]
    forms = [small, grid(MARKS, "hodoku"), other, STRING, "", plain_grid(other.givens), ""]
    marks = puzzles(STRING)[0]
    text = "\n".join(map(str, [*forms, grid(MARKS, "bare")]))
    assert puzzles(text) == [small, marks, other, marks, other, marks]


@pytest.mark.parametrize("gap", [" ", ",", ", ", "\t"])
def test_groups_on_one_line(gap):
    [entry] = read(gap.join([*groups(MARKS), MARKS.format(KEY), "Monday"]))
    assert entry.puzzle.candidates == MARKS.candidates
    assert (entry.name, entry.known_solutions) == ("Monday", (KEY,))


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_a_damaged_grid_is_one_invalid_entry(style):
    lines = grid(MARKS, style).split("\n")
    for at, line in enumerate(lines):
        if not (digit := next(filter(str.isdigit, line), None)):
            continue
        typos = [line.replace(digit, typo, 1) for typo in ("x", "0", digit * 2, f"{digit} 5 ")]
        for change in [[], [line, line], *([typo] for typo in typos)]:
            middle = "\n".join(lines[:at] + change + lines[at + 1 :])
            text = f"{grid(MARKS, style)}\n\nNext\n{middle}\n\nNext\n{grid(MARKS, style)}"
            before, damaged, after = read(text)
            assert before.puzzle.candidates == after.puzzle.candidates == MARKS.candidates
            assert damaged.puzzle is None and damaged.error.startswith("line")


def test_a_damaged_string_is_never_a_plain_puzzle():
    rng = random.Random(0)
    for _ in range(300):
        at = rng.randrange(1, 728)
        wrong = rng.choice(["", "x", " ", "..", str((at + 1) % 9 + 1)])
        for text in STRING[:at] + wrong + STRING[at + 1 :], STRING[: rng.choice([144, 256, 625])]:
            assert puzzles(f"{text}\n{EASY.puzzle}") == [None, EASY.puzzle]


LIBRARY = ":0100-1:5:1+2" + "." * 79 + ":399 499:511::"


def test_a_library_line():
    [entry] = read(LIBRARY)
    marks = entry.puzzle
    assert (entry.name, marks.sudoku, marks.filled) == ("0100-1", Sudoku([1] + [0] * 80), {0, 1})
    assert marks.candidates[:3] == ((1,), (2,), (3, 4, 5, 6, 7, 8, 9))
    assert marks.candidates[80] == (1, 2, 5, 6, 7, 8, 9)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (STRING[:-1], "has 728 characters"),
        ("2" + STRING[1:], "where r1c1 has either 1 or a blank"),
        (" ".join(groups(MARKS)[:80]), "has 80 groups"),
        (" ".join(groups(MARKS)[:40]), "has 40 groups"),
        (" ".join(["1x", *groups(MARKS)[1:]]), "'1x' for r1c1"),
        (LIBRARY.replace("..", ".", 1), "has 80 cells"),
        (LIBRARY.replace("+2", "+."), "'+' for r1c2"),
        (LIBRARY.replace("499", "49"), "removes '49'"),
        (LIBRARY.replace("499", "212"), "removes 2 from r1c2"),
        (LIBRARY.partition(" ")[0], "lacks a part"),
        (LIBRARY.replace("+", "")[1:], "lacks a part"),
    ],
)
def test_a_damaged_line_names_its_place_and_cause(line, cause):
    first, bad, last = read(f"{STRING}\n{line}\n{LIBRARY}")
    assert first.puzzle and last.puzzle and not bad.puzzle
    assert bad.error.startswith("line 2 ") and cause in bad.error


PROGRESS = KEY[:20] + EASY.puzzle.givens[20:]


@pytest.mark.parametrize("between", ["\n", "\n\n \n"])
@pytest.mark.parametrize("progress", [[], [PROGRESS]])
def test_a_clipboard_is_one_entry(progress, between):
    marks = marked(EASY.puzzle, *progress)
    grids = [*map(plain_grid, [EASY.puzzle.givens, *progress]), grid(marks, "simple")]
    other = puzzles("hard")[0]
    entries = read(between.join([plain_grid(other.givens), *grids, *grids]))
    assert [(e.puzzle, e.position) for e in entries] == [(other, None), *[(EASY.puzzle, marks)] * 2]


def test_a_clipboard_that_disagrees_with_itself_is_invalid():
    givens, marks = plain_grid(EASY.puzzle.givens), grid(MARKS, "simple")
    [entry] = read(f"{givens}\n\n{plain_grid((KEY[1], *EASY.puzzle.givens[1:]))}\n\n{marks}")
    assert entry.puzzle is None and "line 30 disagrees with line 16 about r1c1" in entry.error
    assert len(read(f"{givens}\n\nAnother\n{marks}")) == 2


@pytest.mark.parametrize("name", ["clipboard_pencilmarks", "clipboard_progress_pencilmarks"])
def test_simple_sudokus_own_clipboard(name):
    [entry] = read(shared(f"data/formats/{name}.txt"))
    assert entry.position.sudoku == entry.puzzle
    assert (len(entry.position.filled) > 81 - entry.puzzle.givens.count(0)) == ("progress" in name)


def test_hodokus_own_library():
    entries = read(shared("data/techniques/reglib-1.3.txt"))
    assert len(entries) == 1112 and all(all(entry.puzzle.candidates) for entry in entries)
    assert len({entry.name[:4] for entry in entries}) == 69
