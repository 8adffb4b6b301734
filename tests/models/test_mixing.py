"""Files that mix families and formats, sound or damaged: each row is right or invalid."""

import io
import json
import re
from functools import cache
from random import Random
from zipfile import ZipFile

import pytest

from puzzlebench.models import InputError, Sliding, Sudoku, Variant, family_names, get_family, read
from puzzlebench.models.families.sudoku.writers.formats import FORMATS
from puzzlebench.models.formats.inputs import read_bytes, read_lazily
from puzzlebench.models.formats.long_list import entries_in
from puzzlebench.models.rules import AntiKing
from puzzlebench.workshop import convert

NINE = read("easy")[0].puzzle
TALL = Sudoku(read("6x6")[0].puzzle.givens, (3, 2))
EXTRA = {
    "sudoku": [Variant(NINE.givens, [AntiKing()]), TALL],
    "sliding": [
        Sliding([1, 2, 3, 4, 0, 5], columns=2, goal="spiral"),
        Sliding([1, 2, 3, 4, 0, 5, 6, 7, 8], goal=[8, 7, 6, 5, 0, 4, 3, 2, 1]),
    ],
}


@cache
def written(name):
    """A family's puzzles, each with a text that we write: its line, and all that `convert` has."""
    family = get_family(name)
    puzzles = [read(suite)[0].puzzle for suite in family.suites] + EXTRA.get(name, [])
    lines = [each for each in puzzles if each is not TALL]  # a line has the usual boxes
    texts = [(each, family.write(each)) for each in lines if not each.left_out_of_line()]
    for puzzle in dict.fromkeys([*puzzles[:1], *puzzles[-5:]]):
        for format in FORMATS:
            try:
                convert([puzzle], format, out=(out := io.BytesIO()))
            except InputError:
                continue  # the format cannot hold it
            if text := out.getvalue().decode().strip("\r\n"):
                texts.append((FORMATS[format].fit(read(puzzle)[0]).puzzle, text))
    return texts


def rows(text):
    try:
        return read_bytes(text if isinstance(text, bytes) else text.encode(), "file", {})
    except InputError:
        return []


def damaged(text, random):
    """With a mark that no format has, put among its cells or in place of one."""
    places = [n for n in range(1, len(text) - 1) if text[n - 1 : n + 2].isdigit()]
    at = random.choice(places or range(len(text) // 2, len(text)))
    return text[:at] + "§" + text[at + random.randrange(2) :]


def lines():
    return [
        (puzzle, text)
        for name in family_names()
        for puzzle, text in written(name)
        if "\n" not in text and len(text) < 3000
    ]


@pytest.mark.parametrize("name", family_names())
def test_what_we_write_reads_back_and_damage_gives_no_other_puzzle(name):
    if not written(name):
        pytest.skip("the family has no suite; give it puzzles in EXTRA")
    random = Random(name)
    for puzzle, text in written(name):
        assert [each.puzzle for each in rows(text)] == [puzzle], text
        for _ in range(4):
            bad = damaged(text, random)
            assert {each.puzzle for each in rows(bad)} <= {puzzle, None}, bad


def broken(text, random):
    """Cut short, with a line dropped, and with a line doubled.

    The first line stays, since a grid without its heading is a sound Sudoku. So do the givens in
    our JSON, as a puzzle need not have any.
    """
    lines = text.split("\n")
    for _ in range(3):
        yield text[: random.randrange(1, len(text))]
        if lines[1:]:
            at = random.randrange(len(lines))
            if at and not lines[at].lstrip().startswith('"puzzle":'):
                yield "\n".join(lines[:at] + lines[at + 1 :])
            yield "\n".join(lines[: at + 1] + lines[at:])


@pytest.mark.parametrize("name", family_names())
def test_a_cut_or_a_lost_or_doubled_line_gives_no_other_puzzle(name):
    random = Random(name)
    for puzzle, text in written(name):
        for bad in broken(text, random):
            for other in {each.puzzle for each in rows(bad) if not each.warning} - {puzzle, None}:
                assert get_family(name).write(other) == bad.strip(), "it is no whole line either"


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "xlsx-grids"])
def test_a_damaged_table_or_workbook_gives_no_other_puzzle(tmp_path, format):
    random, path = Random(format), tmp_path / f"book{FORMATS[format].ending}"
    puzzles = [each.puzzle for each in [*read("easy")[:3], *read("6x6")[:2]]]
    convert(puzzles, format, out=path)
    assert [each.puzzle for each in read(path)] == puzzles
    whole = path.read_bytes()
    for _ in range(10):
        assert {each.puzzle for each in rows(whole[: random.randrange(len(whole))])} <= {
            *puzzles,
            None,
        }
        if format.startswith("xlsx"):
            copies = [with_sheets(whole, change, random) for change in (without_row, with_mark)]
        else:
            copies = [*broken(whole.decode(), random), damaged(whole.decode(), random)]
        for bad in copies:
            found = [each.puzzle for each in rows(bad)]
            assert set(found) <= {*puzzles, None}, bad
            is_cut = isinstance(bad, str) and whole.decode().startswith(bad)
            assert is_cut or not found or len(found) >= len(puzzles) - 1, bad


def without_row(xml, random):
    return xml.replace(random.choice(re.findall("<row .*?</row>", xml)), "")


def with_mark(xml, random):
    cell, place = random.choice(re.findall('(<c r="([A-Z]+[0-9]+)"[^>]*(?<!/)>.*?</c>)', xml))
    return xml.replace(cell, f'<c r="{place}" t="str"><v>§</v></c>')


def with_sheets(workbook, change, random):
    """The workbook with a change to the XML of its first sheet."""
    with ZipFile(io.BytesIO(workbook)) as old, ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, change(data.decode(), random) if "sheet1.xml" in name else data)
    return out.getvalue()


@pytest.mark.parametrize("seed", range(10))
def test_in_a_mixed_file_every_line_is_right_or_invalid(seed):
    random, pool = Random(seed), lines()
    by_family = {}
    for puzzle, text in pool:
        by_family.setdefault(puzzle.family, []).append((puzzle, text))
    right = 0
    for _ in range(15):
        chosen = [random.choice(random.choice([*by_family.values()])) for _ in range(5)]
        texts = [damaged(text, random) if random.random() < 0.2 else text for _, text in chosen]
        found = rows(whole := random.choice(["\n", "\r\n"]).join(texts))
        covered = set()
        for entry in found:
            line = int(entry.source.split(":")[1])
            assert entry.puzzle in (chosen[line - 1][0], None), whole
            covered.update(range(line, line + 1 + entry.text.count("\n")))
            right += entry.puzzle is not None
        assert covered == {1, 2, 3, 4, 5}, whole
    assert right > 40


@pytest.mark.parametrize("seed", range(5))
def test_mixed_texts_of_several_lines_give_no_other_puzzle_and_lose_none(seed):
    random = Random(seed)
    pool = [pair for name in family_names() for pair in written(name) if len(pair[1]) < 3000]
    for _ in range(20):
        chosen = [*random.sample(pool, 2), random.choice(lines())]
        random.shuffle(chosen)
        found = rows(whole := "\n\n".join(text for _, text in chosen))
        puzzles, read_ones = [puzzle for puzzle, _ in chosen], [each.puzzle for each in found]
        givens = {getattr(each, "sudoku", each) for each in puzzles}
        assert set(read_ones) <= {*puzzles, *givens, None}, whole
        assert not found or None in read_ones or len(read_ones) == 3, whole


STRANGERS = [str(read("endgames")[0].puzzle), "8 6 7 2 5 4 3 0 1", f'{{"puzzle": "{NINE}"}}']


GRID = "\n".join(str(NINE)[n : n + 9] for n in range(0, 81, 9))
SQUARES, SIDE = STRANGERS[0].split()
BOARD = "\n".join([*(SQUARES[n : n + 8] for n in range(0, 64, 8)), SIDE])


@pytest.mark.parametrize("other", ["1 2 3\n4 0 5\n7 8 6", "p edge 2 1\ne 1 2", BOARD])
def test_a_grid_and_another_family_in_rows_are_both_read(other):
    [alone] = rows(other)
    assert alone.puzzle and alone.puzzle.family != NINE.family
    assert [each.puzzle for each in rows(f"{GRID}\n\n{other}\n")] == [NINE, alone.puzzle]
    assert [each.puzzle for each in rows(f"{other}\n\n{GRID}\n")] == [alone.puzzle, NINE]


@pytest.mark.parametrize("suite", ["4x4", "8-puzzle", "endgames", "graphs", "akari"])
def test_a_json_line_of_any_family_carries_parameters(suite):
    puzzle, own = read(suite)[0].puzzle, {"n": 8, "density": 0.5, "by": "me"}
    lines = [json.dumps(puzzle.to_dict() | {"parameters": each}) for each in (own, {"n": [8]})]
    first, second = rows("\n".join(lines))
    assert (first.puzzle, first.parameters, first.warning) == (puzzle, own, "")
    assert (second.puzzle, second.parameters) == (puzzle, {}) and "parameters" in second.warning


def test_converting_to_json_lines_keeps_parameters():
    convert([(NINE, {"n": 8})], "jsonl", out=(out := io.BytesIO()))
    assert rows(out.getvalue())[0].parameters == {"n": 8}


@pytest.mark.parametrize("title", ["Windoku", "Diagonal puzzles\n", "% killer", "# Miracle sudoku"])
def test_a_title_that_names_a_variant_is_reported(title):
    assert [title.strip() in each.warning for each in rows(f"{title}\n{NINE}\n{NINE}")] == [
        True
    ] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("blank", "between"), [("□", ""), ("□", ","), ("·", " "), (".", "│")])
def test_a_grid_of_signs_needs_no_byte_order_mark(encoding, blank, between):
    text = "\n".join(between.join(row) for row in GRID.replace(".", blank).split())
    assert [each.puzzle for each in rows(text.encode(encoding))] == [NINE]


@pytest.mark.parametrize("form", ["{}", "7,{}"])
@pytest.mark.slow
def test_a_clashing_grid_in_a_long_list_gets_the_hint(cli, tmp_path, form):
    grids = [NINE] * 300 + ["112233445" * 9, NINE]
    (path := tmp_path / "list").write_text("".join(form.format(each) + "\n" for each in grids))
    assert ["--family" in each.warning for each in read(path)] == [False] * 300 + [True, False]
    assert "".join(cli("verify", path)[1:]).count("--family") == 1


def test_sound_lines_of_every_family_are_all_read():
    pairs = [written(name)[0] for name in family_names() if written(name)]
    text = "".join(f"{line}\n{NINE}\n" for _, line in pairs)
    assert [each.puzzle for each in rows(text)] == [x for p, _ in pairs for x in (p, NINE)]


@pytest.mark.parametrize("line", STRANGERS)
def test_a_stranger_far_down_a_long_list_is_read(tmp_path, line):
    (path := tmp_path / "list").write_text(f"{NINE}\n" * 7000 + f"{line}\n{NINE}\n")
    [part] = read_lazily([str(path)])
    assert not isinstance(part, list)
    *_, stranger, last = entries_in([part])
    assert (stranger.source, stranger.puzzle) == (f"{path}:7001", read(line)[0].puzzle)
    assert last.puzzle == NINE
