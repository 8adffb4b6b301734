from dataclasses import dataclass
from xml.etree import ElementTree

import pytest

from puzzlebench.bench import compare, report
from puzzlebench.cli.commands.verify import _difference
from puzzlebench.models import Model, Picture, PictureCell, Puzzle, Sudoku, Variant, rules
from puzzlebench.models.core.picture import lay_out
from puzzlebench.models.formats.svg import render_svg
from puzzlebench.models.formats.terminal import cell_texts, render_text
from puzzlebench.models.formats.wrapping import width_of, wrap
from puzzlebench.solvers import SimpleSolver
from puzzlebench.workshop import puzzle_svg
from puzzlebench.workshop.printing.pdf import Pdf

SOLVED = tuple(map(int, "1234341221434321"))


@dataclass(frozen=True)
class Rook(Puzzle):
    """One rook, anywhere in a row of three."""

    def model(self):
        return Model([range(3)], [])

    def fault(self, solution):
        return None if solution[0] in range(3) else "off the board"

    def to_picture(self, solution=None):
        return Picture([["<R>" if solution == (column,) else None for column in range(3)]])


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg) if each.tag.endswith("}text")]


def faulty(picture):
    return {number for number, cell in enumerate(picture.cells) if cell.faulty}


def test_any_rows_make_a_grid():
    picture = Picture([[0, None, "a"], [PictureCell(shaded=True)]], legend="One sentence.")
    assert picture.sides == (2, 3) and picture.legend == ("One sentence.",)
    assert cell_texts(picture) == ["0", ".", "a", "#", ".", "."]
    assert Picture([]).sides == Picture([[]]).sides == (1, 1)


def test_borders_run_between_regions():
    picture = Picture([[PictureCell("数", region=each) for each in row] for row in ("aa", "ab")])
    assert render_text(picture, cell_texts(picture)) == [
        "+---------+",
        "| 数   数 |",
        "|    +----+",
        "| 数 | 数 |",
        "+----+----+",
    ]
    [thick] = [mark.paths for mark in lay_out(picture).marks if mark.style == "thick"]
    assert len(thick) == 6
    assert [(100, 100), (200, 100)] in thick and [(100, 100), (100, 200)] in thick


def test_text_stays_text_and_every_kind_of_cell_is_drawn():
    picture = Picture([["<b>&", PictureCell("1", given=True, shaded=True, faulty=True)]])
    assert texts(render_svg(picture)) == ["<b>&", "1"]
    assert texts(render_svg(Picture([["a\0"]]))) == ["a\ufffd"]
    pdf = Pdf((300, 300), "", [])
    pdf.add_page()
    pdf.draw(lay_out(picture).marks)
    assert pdf.output().startswith(b"%PDF")


def test_a_wrong_sudoku_has_its_faults_marked():
    puzzle = Sudoku([1] + [0] * 15)
    assert faulty(puzzle.to_picture()) == faulty(puzzle.to_picture(SOLVED)) == set()
    assert faulty(puzzle.to_picture((*SOLVED[:15], 2))) == {15, 14, 7}
    assert faulty(puzzle.to_picture(tuple(5 - digit for digit in SOLVED))) == {0}
    assert faulty(puzzle.to_picture((*SOLVED[:14], -7))) == {14, 15}
    assert len(faulty(puzzle.to_picture(()))) == 16
    assert puzzle.to_picture(SOLVED * 2).sides == (4, 4)
    caged = Variant([None] * 16, [rules.Cage("r1c1 r1c2", 7)])
    assert faulty(caged.to_picture(SOLVED)) == {0, 1}


def test_another_family_is_drawn_everywhere(monkeypatch):
    # As the registry would, if the family were installed.
    monkeypatch.setattr("puzzlebench.bench.reports.exhibits.restore", lambda stored: Rook())

    class Astray(SimpleSolver):
        name = "astray"

        def solutions(self, puzzle, budget):
            yield (1,)
            yield (1,)

    assert texts(puzzle_svg(Rook(), solution=(2,))) == ["<R>"]
    assert _difference(Rook(), (0,), (2,)) == ["<R>/.   .   ./<R>"]
    html = report(compare(Rook(), Astray, task="count"), "html")
    assert "&lt;R&gt;</text>" in html and "Its answer." in html


@pytest.mark.parametrize("text", ["数独 の 解き方 は 色々 です", "a  b " + "x" * 30])
def test_wrapping_counts_columns(text):
    lines = wrap(text, 10, width_of, "1. ", "   ")
    assert max(map(width_of, lines)) <= 10 and all(line.startswith("   ") for line in lines[1:])
    assert "".join(lines).replace(" ", "") == "1." + text.replace(" ", "")
