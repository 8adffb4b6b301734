import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from puzzlebench.models import Entry, InputError, PencilMarks, Sudoku, UnknownRule, Variant, read
from puzzlebench.models.families.sudoku.writers import formats
from puzzlebench.models.families.sudoku.writers.conversions import marked, simplify
from puzzlebench.models.families.sudoku.writers.formats import FORMATS
from puzzlebench.models.rules import AntiKnight, Cage
from puzzlebench.workshop import convert

SMALL, SOLVED = "12.4.4.221434321", "1234341221434321"
KEEP_NAMES = set(FORMATS) - {"sdk", "sdm", "ss", "sdx", "link"}
KEEP_KEYS = {"line", "candidates", "csv", "tsv", "xlsx", "json", "jsonl"}
KEEP_MARKS = ["candidates", "marks", "sdx", "json", "jsonl"]


def named(suite, count):
    return [
        replace(entry, name=f'Größe {n}, "Monday" & <co>', known_count=None)
        for n, entry in enumerate(read(suite)[:count], 1)
    ]


def round_trip(entries, name, folder):
    path = folder / f"out{FORMATS[name].ending}"
    done = convert(entries, name, out=path)
    assert done.count == len(entries)
    return done, read(path)


def position():
    marks = marked(read("hard")[0].puzzle)
    cell = next(n for n, each in enumerate(marks.candidates) if len(each) > 2)
    candidates = [each[n == cell :] for n, each in enumerate(marks.candidates)]
    return PencilMarks(marks.sudoku, candidates)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("suite", ["4x4", "6x6", "hard", "12x12", "16x16"])
def test_every_format_reads_back(name, suite, tmp_path):
    format = FORMATS[name]
    entries = named(suite, 3 if format.several else 1)
    if entries[0].puzzle.size not in format.sizes:
        with pytest.raises(
            InputError, match=r"cannot hold a (\d+×\d+ grid|Sudoku); line, .* would keep"
        ):
            round_trip(entries, name, tmp_path)
        return
    done, back = round_trip(entries, name, tmp_path)
    for one, other in zip(entries, back, strict=True):
        if format.marks:
            assert other.puzzle.candidates == marked(one.puzzle).candidates
        else:
            assert other.puzzle == one.puzzle
        assert (other.name == one.name) == (name in KEEP_NAMES)
        assert (other.known_solutions == one.known_solutions) == (name in KEEP_KEYS)
    assert any("name" in each for each in done.warnings) == (name not in KEEP_NAMES)
    assert any("answer key" in each for each in done.warnings) == (name not in KEEP_KEYS)


@pytest.mark.parametrize("name", [n for n, each in FORMATS.items() if each.several and each.sizes])
def test_bare_full_and_oddly_named_grids_read_back(name, tmp_path):
    full = read("easy")[0].known_solutions[0]
    grids = [[0] * 81, full, [0, *full[1:]], [0] * 40 + [5] + [0] * 40, (0,) * 72 + full[:9]]
    names = ["", "17", "=1+1", "<r>a</r>", "1234 5678"]
    entries = [
        Entry(source="s", puzzle=Sudoku(grid), name=title)
        for grid, title in zip(grids, names, strict=True)
    ]
    if name == "xlsx-grids":  # nothing shows where a grid of blanks lies on a sheet
        entries = [e for e in entries if sum(map(bool, e.puzzle.givens)) > 1]
    _, back = round_trip(entries, name, tmp_path)
    assert [marked(e.puzzle).candidates for e in back] == [
        marked(e.puzzle).candidates for e in entries
    ]


@pytest.mark.parametrize("name", ["grid", "rows", "marks", "xlsx-grids"])
def test_a_number_becomes_a_title(name, tmp_path):
    entries = [replace(entry, name=f"0{n}") for n, entry in enumerate(read("hard")[:9], 1)]
    _, back = round_trip(entries, name, tmp_path)
    assert [entry.name for entry in back] == [f"Grid {entry.name}" for entry in entries]


@pytest.mark.parametrize("suite", ["multiple", "unsolvable", "16x16"])
def test_a_line_keeps_counts_and_all_keys(suite):
    assert convert(suite, "line").warnings == []


@pytest.mark.parametrize("name", FORMATS)
def test_pencil_marks_are_kept_or_refused(name, tmp_path):
    if name in KEEP_MARKS:
        _, [back] = round_trip([position()], name, tmp_path)
        assert simplify(back.puzzle).candidates == position().candidates
        assert convert(back, "candidates").text == f"{position()}\n"
    else:
        with pytest.raises(InputError, match="lose its pencil marks; candidates, marks, sdx, json"):
            round_trip([position()], name, tmp_path)


def test_marks_beside_the_givens(tmp_path):
    entry = Entry(source="s", puzzle=position().sudoku, position=position())
    done, [back] = round_trip([entry], "ss", tmp_path)
    assert (back.puzzle, back.position, done.warnings) == (entry.puzzle, entry.position, [])
    cell = entry.puzzle.givens.index(0)
    marks = [each[:1] if n == cell else each for n, each in enumerate(position().candidates)]
    played = replace(entry, position=PencilMarks(entry.puzzle, marks, {cell, *position().filled}))
    _, [back] = round_trip([played], "sdx", tmp_path)
    assert back.position.candidates == played.position.candidates and cell in back.position.filled
    assert "apart from the puzzle" in convert(entry, "marks").warnings[0]
    with pytest.raises(InputError, match="lose its pencil marks"):
        convert(entry, "line")


@pytest.mark.parametrize(
    ("puzzle", "warning", "lost"),
    [
        (Variant([0] * 81, [AntiKnight(), Cage("r1c1 r1c2", 3)]), "", "anti-knight, cage"),
        (Variant([0] * 81, [UnknownRule("fog")]), "", "fog"),
        (Variant([0, *[None] * 80], digits=range(9)), "", "digits 0 to 8"),
        (Variant([1, *[0] * 23], box=(2, 3), columns=6), "", "a 4×6 grid"),
        (Sudoku([1] + [0] * 35, (3, 2)), "", "boxes of 3×2"),
        (Sudoku([1] + [0] * 80, None), "", "no boxes"),
        (Sudoku([1] + [0] * 80), "it has drawings", "it has drawings"),
    ],
)
def test_only_json_holds_more_than_a_sudoku(puzzle, warning, lost, tmp_path):
    entry = Entry(source="book:3", puzzle=puzzle, warning=warning)
    for name in sorted(set(FORMATS) - {"json", "jsonl"}):
        with pytest.raises(InputError, match=f"book:3: {name} .*{lost}.*; json or jsonl would"):
            round_trip([entry], name, tmp_path)
    assert not list(tmp_path.iterdir())
    for name in "json", "jsonl":
        done, [back] = round_trip([entry], name, tmp_path)
        assert (back.puzzle, back.warning, done.warnings) == (puzzle, warning, [])


def test_a_long_list_keeps_its_places(cli):
    lines = [f"{entry.puzzle} # day {n}" for n, entry in enumerate(read("easy") * 50)]
    Path("long.txt").write_text("\n".join([*lines[:900], lines[900][1:], *lines[900:]]))
    status, out, errors = cli("convert", "long.txt", "--format", "line")
    assert (status, out.splitlines()) == (1, lines) and errors.startswith("long.txt:901")


def test_a_late_refusal_leaves_the_older_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    with pytest.raises(InputError, match="anti-knight"):
        convert([*read(SMALL) * 1001, Variant([0] * 16, [AntiKnight()])], out=path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_file_that_reads_back_differently_is_not_kept(tmp_path, monkeypatch):
    faulty = replace(FORMATS["line"], write=lambda e, path: list(e) and path.write_text(SOLVED))
    monkeypatch.setitem(formats.FORMATS, "line", faulty)
    with pytest.raises(InputError, match="read back as another puzzle"):
        convert(SMALL, "line", out=tmp_path / "out.txt")
    assert not list(tmp_path.iterdir())


def test_an_invalid_row_is_reported_and_the_rest_written(cli):
    Path("book.txt").write_text(f"{SMALL} {SOLVED} # =cmd()\n{SMALL[:-1]}\n")
    status, out, errors = cli("convert", "book.txt", "--format", "csv")
    assert status == 1 and "book.txt:2: invalid, left out: " in errors
    assert list(csv.reader(out.splitlines()))[1:] == [["'=cmd()", SMALL, "1234 3412 2143 4321"]]
    assert cli("convert", "book.txt", "--out", "new/book.json")[:2] == (1, "")
    assert json.loads(Path("new/book.json").read_text())["solution"] == SOLVED


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("in/book.txt", "name a --format"),
        ("in/book.txt --out a.dat", "its ending stands for no format"),
        ("in/book.txt --format xlsx", "name its file with --out"),
        ("in/book.txt --format csv --out a.xlsx", "stands for xlsx, not csv"),
        ("in/book.txt --out link.txt", "one of the inputs"),
        ("in --out in/book.txt", "one of the inputs"),
        ("in/book.txt --format line --out in", "is a folder"),
        ("easy --out a.sdk", "holds one puzzle, and the input has more; line, grid"),
    ],
)
def test_wrong_calls(cli, words, message):
    Path("in").mkdir()
    Path("in/book.txt").write_text(SMALL)
    Path("link.txt").symlink_to("in/book.txt")
    status, out, errors = cli("convert", *words.split())
    assert (status, out) == (2, "") and message in errors
    assert sorted(map(str, Path().rglob("*"))) == ["in", "in/book.txt", "link.txt"]
    assert Path("in/book.txt").read_text() == SMALL


def test_a_warning_is_lost_only_when_that_is_asked_for():
    entry = Entry(source="book:1", puzzle=read(SMALL)[0].puzzle, warning="it has drawings")
    with pytest.raises(InputError, match="--drop-warnings"):
        convert([entry], "line")
    done = convert([entry], "line", drop_warnings=True)
    assert done.text.strip() == SMALL
    assert "it has drawings" in str(done.warnings)
