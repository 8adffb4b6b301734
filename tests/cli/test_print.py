import json
import re
import shutil
import subprocess
from pathlib import Path

import matplotlib
import pytest

from puzzlebench.models import InputError, Sudoku, Variant, read
from puzzlebench.models.rules import Sum
from puzzlebench.workshop.printing import pdf
from puzzlebench.workshop.printing.book import NotUniqueError, print_book

SMALL, SOLVED, TWO = "12.4.4.221434321", "1234341221434321", ".2.4.4.221434321"
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def pages(path):
    done = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True)
    return done.stdout.decode().split("\f")[:-1]


def digits(text):
    return "".join(filter(str.isdigit, text))


@needs_poppler
@pytest.mark.parametrize(("per_page", "count"), [(1, 7), (2, 4), (4, 2), (6, 2)])
def test_a_book_has_titles_levels_numbers_and_answers(cli, per_page, count):
    Path("in.txt").write_text(f"{SMALL} # Größe <b>Ω</b>\n" * 7, encoding="utf-8")
    words = f"print in.txt --out b.pdf --per-page {per_page} --title Зима --paper Letter"
    assert cli(*words.split()) == (0, f"b.pdf: 7 puzzles on {count + 1} pages\n", "")
    *puzzles, answers = pages("b.pdf")
    assert all(page.startswith("Зима") for page in puzzles) and "Answers" in answers
    assert "1. Größe <b>Ω</b>" in puzzles[0] and puzzles[0].count("Easy") == per_page
    assert SOLVED not in digits("".join(puzzles))
    assert all(answers.count(f"{n}. Größe") == 1 for n in range(1, 8))
    assert re.search(rb"/MediaBox \[0 0 612[.0]* 792", Path("b.pdf").read_bytes())


@needs_poppler
def test_an_unsound_puzzle_is_refused_or_has_no_answer(cli):
    Path("b.pdf").write_text("old")
    status, out, errors = cli("print", SMALL, TWO, "--out", "b.pdf")
    assert (status, out) == (1, "") and "multiple" in errors and "1 of 2 puzzles is not" in errors
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("b.pdf", "old")]
    assert cli("print", f"{TWO} {SOLVED}", "--out", "b.pdf", "--force")[0] == 0
    puzzle, answer = pages("b.pdf")
    assert "more than one solution" in puzzle and "Easy" not in puzzle
    assert "No answer" in answer and digits(answer) == "21"  # the page, and "Puzzle 1"


def test_invalid_rows_are_left_out_only_by_force(tmp_path):
    (tmp_path / "in.txt").write_text(f"{SMALL}\n{SMALL[1:]}\n{SMALL}\n")
    with pytest.raises(NotUniqueError) as refusal:
        print_book(tmp_path / "in.txt", tmp_path / "b.pdf")
    assert [each.verdict for each in refusal.value.answers] == ["invalid"]
    made = print_book(tmp_path / "in.txt", tmp_path / "b.pdf", force=True, answers=False)
    assert (made.puzzles, made.pages, len(made.unproved)) == (2, 1, 1)
    assert "left out" in made.warnings[0]


@needs_poppler
def test_names_that_have_numbers_get_no_others(tmp_path):
    print_book([f"{SMALL} # No. 7", f"{SMALL} # No. 9"], tmp_path / "b.pdf", levels=False)
    assert "No. 7" in pages(tmp_path / "b.pdf")[0].splitlines()


def test_a_failure_keeps_the_older_file(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf.Pdf, "output", lambda self: 1 / 0)
    (tmp_path / "b.pdf").write_text("old")
    with pytest.raises(ZeroDivisionError):
        print_book(SMALL, tmp_path / "b.pdf", levels=False)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@needs_poppler
def test_a_character_that_the_font_lacks_is_named_or_taken_from_another(tmp_path):
    out, title = tmp_path / "b.pdf", "A \N{MATHEMATICAL FRAKTUR CAPITAL A}"
    [warning] = print_book(SMALL, out, title=title, levels=False).warnings
    assert "U+1D504" in warning and "--font" in warning
    font = Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf")
    assert not print_book(SMALL, out, title=title, levels=False, fonts=[font]).warnings
    assert title[-1] in pages(out)[0]
    with pytest.raises(InputError, match="cannot be used as a font"):
        print_book(SMALL, out, fonts=[__file__])


@needs_poppler
def test_rules_that_need_room_get_it(tmp_path):
    cells = [(row, column) for row in range(1, 5) for column in range(1, 5)]
    solved = dict(zip(cells, map(int, SOLVED), strict=True))
    apart = [(a, b) for a in cells for b in cells if b[0] > a[0] and b[1] != a[1]]
    sums = [Sum([a, b], solved[a] + solved[b]) for a, b in apart]
    puzzle = Variant(map(int, SOLVED), sums)
    made = print_book(puzzle, tmp_path / "b.pdf", per_page=6, levels=False, answers=False)
    text = "".join(pages(made.path))
    assert made.pages > 1 and "more room" in made.warnings[0] and "overleaf" in text
    assert all(f"{each.cells[0]} {each.cells[1]}; total {each.total}." in text for each in sums)


def test_a_large_grid_fits_and_keeps_its_symbols(tmp_path):
    grid = Sudoku([(r % 5 * 5 + r // 5 + c) % 25 + 1 for r in range(25) for c in range(25)])
    made = print_book([*read(SMALL), grid], tmp_path / "b.pdf", per_page=2, levels=False)
    assert not made.warnings
    print_book(grid, tmp_path / "b.svg", symbols="A-Y", levels=False)
    assert (tmp_path / "b.svg").read_text(encoding="utf-8").count(">Y</text>") == 25


def test_svg_is_for_one_puzzle(cli):
    data = {"puzzle": SMALL, "name": "<Ours>", "rules": [{"rule": "fog"}]}
    Path("in.json").write_text(json.dumps(data))
    assert cli("print", "in.json", "--out", "p.svg")[0] == 1
    assert cli("print", "in.json", "--out", "p.svg", "--force")[0] == 0
    svg = Path("p.svg").read_text(encoding="utf-8")
    assert "&lt;Ours&gt;" in svg and "not proved" in svg and "fog" in svg
    status, _, errors = cli("print", SMALL, SMALL, "--out", "p.svg")
    assert status == 2 and "holds one" in errors
    assert cli("print", SMALL, "--out", "p.png")[0] == 2
