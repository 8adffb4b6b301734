import random
import re

import pytest

from puzzlebench.models import InputError, read
from puzzlebench.models.formats.inputs import read_lazily
from support import puzzles, shared

EASY = read("easy")[0]
LINE = str(EASY.puzzle)
KEY = EASY.puzzle.format(EASY.known_solutions[0])


def compact(digits, blank="."):
    return "".join((blank + "123456789ABCDEFG")[digit] for digit in digits)


@pytest.mark.parametrize("blank", ".0")
@pytest.mark.parametrize("gap", [" ", ",", "\t", ";", ": "])
@pytest.mark.parametrize(
    "name",
    [
        *["7", "No. 7", "Monday's puzzle", "2026-01-01", "000111222333", "0000000000000012"],
        *["0123456789abcdef" * 4, "12345678" * 4, "123e4567-e89b-12d3-a456-426614174000"],
    ],
)
def test_a_name_before_the_grid(name, gap, blank):
    [entry] = read(gap.join([name, LINE.replace(".", blank), KEY, "1.2"]))
    assert (entry.puzzle, entry.name) == (EASY.puzzle, f"{name} 1.2")
    assert entry.known_solutions == EASY.known_solutions


@pytest.mark.parametrize("suite", ["6x6", "8x8", "12x12", "16x16"])
def test_other_sizes(suite):
    wanted = puzzles(suite)
    assert puzzles("\n".join(f"{n},{compact(p.givens)}" for n, p in enumerate(wanted))) == wanted


def test_a_numbered_row_of_a_large_grid_is_no_small_puzzle():
    assert puzzles("1 .2.4.4.221434321\n2 1......3......2.")[1:] == [None]
    assert puzzles("2 1......3......2.", box=(2, 2))[0].size == 4


@pytest.mark.slow
@pytest.mark.parametrize("blank", ".0")
@pytest.mark.parametrize("suite", ["6x6", "8x8", "easy", "adversarial", "12x12", "16x16"])
def test_a_broken_line_is_no_name_and_smaller_puzzle(suite, blank):
    for entry in read(suite)[:3]:
        line, key = compact(entry.puzzle.givens, blank), compact(entry.known_solutions[0])
        for at in range(1, len(line) - 1):
            for broken in f"{line[:at]} {line[at:]}", f"{line[:at]} {line[at + 1 :]}":
                for text in broken, f"id7 {broken}", f"{broken},{key}":
                    found = puzzles(f"{text}\n{LINE}")
                    assert found in ([None, EASY.puzzle], [entry.puzzle, EASY.puzzle]), text


@pytest.mark.parametrize("gap", ",;\t")
def test_a_header_is_skipped_only_above_its_table(gap):
    header, row = f"id{gap}puzzle", f"3{gap}{LINE}"
    assert puzzles(f"# note\n{header}\n{row}") == [EASY.puzzle]
    assert puzzles(f"{header}{gap}\n{row}{gap}") == [EASY.puzzle]
    assert puzzles(f"{row}\n{header}\n{row}") == [EASY.puzzle, None, EASY.puzzle]
    assert puzzles(f"{header}{gap}rating\n{row}") == [EASY.puzzle]
    assert puzzles(f"first{gap}\n{row}") == [None, EASY.puzzle]


def test_a_missing_file_is_not_a_name_and_a_puzzle():
    with pytest.raises(InputError, match="no such file"):
        read("scans/day 1234341221434321 copy.txt")


def test_a_long_list_reads_the_same_in_blocks(tmp_path):
    rng = random.Random(0)
    rows = [f"{rng.getrandbits(48):012x},{LINE[rng.random() < 0.1 :]},1.2" for _ in range(400)]
    path = tmp_path / "list.csv"
    path.write_text("\n".join(["id,puzzle,rating", *rows, "id,puzzle,rating", *rows]))
    [part] = read_lazily([str(path)])
    found, line = [], 1
    for block in part.blocks(lambda: 300):
        found += part.stream.read(block.decode(), line)
        line += block.count(b"\n")
    assert [(e.source, e.puzzle, e.name, e.error) for e in found] == [
        (e.source, e.puzzle, e.name, e.error) for e in read(path)
    ]


@pytest.mark.parametrize(
    "name",
    [
        "rated/sudoku_exchange_stratified.txt",
        "rated/human_solving_times.csv",
        "formats/third_column.csv",
        *(
            f"sudoku/exchange_{x}_with_solutions.txt"
            for x in ("easy", "medium", "hard", "diabolical")
        ),
    ],
)
def test_outside_lists(name):
    path = shared(f"data/{name}")
    wanted = re.findall(r"(?m)^.*?([0-9.]{81})", path.read_text())
    assert list(map(str, puzzles(path))) == [grid.replace("0", ".") for grid in wanted]
