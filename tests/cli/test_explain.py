"""`explain` as text, as JSON and as a page."""

import json
import os
import re
from html.parser import HTMLParser

import pytest

from puzzlebench.models import PencilMarks, Sudoku, read
from puzzlebench.workshop import explain
from support import command, empty, json_lines, puzzles

EASY, HARD = str(puzzles("easy")[0]), str(puzzles("hard")[18])
TWO = ".2.4.4.221434321"
FORCING = "--techniques", "basic,forcing"
UNSOUND = """
from puzzlebench.models import Literal
from puzzlebench.solvers import Step, Technique

def find(position):
    cell = position.open_cells[0]
    yield Step("wipe", eliminations=tuple(Literal(cell, n) for n in position.candidates(cell)))

wipe = Technique("wipe", find)
"""


def last_position(puzzle, **options):
    position = explain(puzzle, **options)[0].positions()[-1]
    return tuple(map(position.candidates, range(len(puzzle.givens))))


def test_the_steps_in_json_lead_to_the_solution(cli):
    status, out, _ = cli("explain", HARD, "--json", "--seed", 3)
    [row] = json_lines(out)
    assert (status, row["solved"], row["verdict"], row["position"]) == (0, True, "unique", None)
    grid = list(HARD)
    for step in row["steps"]:
        assert step["text"].lower().startswith(step["technique"].lower()) and step["cells"]
        for key in "placements", "eliminations":
            for fact in step[key]:
                r, c, digit = re.fullmatch(r"r(\d)c(\d)=(\d)", fact).groups()
                cell = int(r) * 9 + int(c) - 10
                assert (row["solution"][cell] == digit) == (key == "placements")
                grid[cell] = digit if key == "placements" else grid[cell]
    assert "".join(grid) == row["solution"]


def test_text_has_both_grids_and_a_line_for_each_step(cli):
    status, out, _ = cli("explain", EASY, EASY)
    start, notation, steps, end, message = out.split("\n\n")[:5]
    [told] = explain(EASY)
    assert status == 0 and out.count("Notation:") == 1 and "chain" not in notation
    assert str(puzzles(start.partition("\n")[2])[0]) == EASY
    assert [line.split(". ", 1)[1] for line in steps.split("\n")] == [s.text for s in told.steps]
    assert (puzzles(end)[0].givens, message) == (told.solution, told.message)


def test_branches_have_their_own_lines_and_survive_ascii():
    done = command("explain", HARD, *FORCING, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and "\\u" not in done.stdout and "In a chain, ->" in done.stdout
    assert re.search(r";\n +if r\dc\d=\d, then r\dc\d<>\d -> .*;\n +if ", done.stdout)


@pytest.mark.parametrize(
    ("puzzle", "box"),
    [
        (puzzles("hard")[0], "auto"),
        (puzzles("unsolvable")[1], "auto"),
        (puzzles(TWO)[0], "auto"),
        *((empty(size), "auto") for size in (4, 6, 9, 16)),
        (Sudoku([1] + [0] * 35, (3, 2)), "3x2"),
        *((Sudoku([1] + [0] * (size**2 - 1), None), "none") for size in (3, 5)),
    ],
    ids=lambda value: str(getattr(value, "size", value)),
)
def test_an_unfinished_position_reads_back(cli, puzzle, box):
    words = "explain", puzzle, "--box", box, "--techniques", "singles"
    [row] = json_lines(cli(*words, "--json")[1])
    end = cli(*words)[1].split("\n\n")[-2]
    expected = last_position(puzzle, techniques="singles")
    for text in row["position"], end.split("\n")[-1] if "candidate string" in end else end:
        assert read(text, box=puzzle.box)[0].puzzle.candidates == expected


def test_stuck_and_guessing(cli):
    status, out, _ = cli("explain", HARD, "--techniques", "singles")
    assert status == 0 and "Stuck" in out and "--guess" in out and "Solved" not in out
    out = cli("explain", HARD, "--techniques", "singles", "--guess")[1]
    assert ". >>> Guess:" in out and "Solved" in out


@pytest.mark.parametrize("puzzle", [*puzzles("unsolvable")[:3], "11" + "." * 14], ids=str)
def test_no_solution_ends_in_a_contradiction(cli, puzzle):
    status, out, _ = cli("explain", puzzle, "--guess")
    assert status == 0 and "Contradiction:" in out and "solved" not in out.lower()
    [row] = json_lines(cli("explain", puzzle, "--json")[1])
    assert (row["solved"], row["verdict"]) == (False, "none") and row["contradiction"]


def test_hint_and_all_take_pencil_marks(cli):
    [stuck] = json_lines(cli("explain", HARD, "--techniques", "singles", "--json")[1])
    [hint] = json_lines(cli("explain", stuck["position"], "--hint", "--json")[1])
    [every] = json_lines(cli("explain", stuck["position"], "--all", "--json")[1])
    assert hint["steps"] == every["steps"][:1] and len(every["steps"]) > 1
    assert every["position"] == stuck["position"] != hint["position"]
    assert (
        f"{len(every['steps'])} steps are available"
        in cli("explain", every["position"], "--all")[1]
    )
    assert cli("explain", EASY, "--hint")[1].count("+\n") == 4  # one grid


def test_an_invalid_row_and_an_unsound_technique_are_findings(cli, tmp_path):
    status, out, _ = cli("explain", EASY[1:], TWO, "--json")
    assert status == 1 and [row["verdict"] for row in json_lines(out)] == ["invalid", "multiple"]
    (tmp_path / "mine.py").write_text(UNSOUND)
    status, out, _ = cli("explain", HARD, "--techniques", "singles", "--techniques", "mine.py")
    assert status == 1 and "unsound" in out


@pytest.mark.parametrize(
    "words",
    [
        "--hint --all",
        "--all --guess",
        "--step --json",
        "--step --hint",
        "--step --html",
        "--json --html",
        "--json --view values",
        "--out steps.txt",
        "--html a.html --out b.html",
        "--html page",
        "--techniques x-wong",
        "--html a.html --techniques x-wong",
    ],
)
def test_a_wrong_call(cli, tmp_path, words):
    status, out, errors = cli("explain", EASY, *words.split())
    assert (status, out) == (2, "") and "error: " in errors and not list(tmp_path.iterdir())


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text, self.solves = [], "", []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        for name, value in attributes:
            assert name != "src" and (name != "href" or value.startswith("#"))
            self.solves += [json.loads(value)] if name == "data-solve" else []

    def handle_data(self, data):
        self.text += data


def test_the_page_holds_every_sentence_and_keeps_names_as_text(cli):
    name = '</script><img src="x">'
    status, out, _ = cli("explain", f"{HARD} {name}", TWO, EASY[1:], *FORCING, "--html")
    page = Page(out)
    assert status == 1 and name in page.text and "Invalid" in page.text
    assert "img" not in page.tags and page.tags.count("script") == 1
    steps = explain(HARD, techniques=FORCING[1])[0].steps
    assert all(step.text in page.text for step in steps)
    assert [len(solve["steps"]) for solve in page.solves] == [len(steps), 0]
    assert any(step["links"] for step in page.solves[0]["steps"])


@pytest.mark.parametrize(
    "words", ["--html p.html", "--out p.html", "--html --out p.html --all", "--hint --html=p.html"]
)
def test_the_page_goes_to_a_file(cli, tmp_path, words):
    for _ in "written", "replaced":
        assert cli("explain", *words.split(), EASY) == (0, "", "")
        assert Page((tmp_path / "p.html").read_text(encoding="utf-8")).solves


def test_the_page_never_overwrites_an_input(cli, tmp_path):
    names = "a.txt", "b.txt", "c.html"
    for name in names:
        (tmp_path / name).write_text(EASY)
    status, out, _ = cli("explain", "--html", "a.txt", "b.txt")
    assert status == 0 and out.index("a.txt:1") < out.index("b.txt:1")
    for words in (
        "--html c.html",
        "--html c.html a.txt",
        "a.txt --html --out ./a.txt",
        ". --out c.html",
    ):
        assert cli("explain", *words.split())[0] == 2
    assert [(tmp_path / name).read_text() for name in names] == [EASY] * 3


def test_verify_draws_where_two_solutions_of_a_position_differ(cli):
    [puzzle] = puzzles(TWO)
    marks = PencilMarks(puzzle, last_position(puzzle))
    assert "1/3" in cli("verify", marks)[1].replace("3/1", "1/3")
