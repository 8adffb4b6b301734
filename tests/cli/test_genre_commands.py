"""Pencil puzzles as people write them, through the readers and the commands."""

import contextlib
import json
import subprocess
import sys

import pytest

from puzzlebench.bench import compare, report
from puzzlebench.cli.main import main
from puzzlebench.models import InputError, read
from puzzlebench.models.pencil.family import all_genres
from puzzlebench.solvers import Built, Outcome, Solver, Stop
from puzzlebench.workshop import convert, duplicates, print_book, rate, verify, why
from support import json_lines, puzzles

ISLANDS = "3 3\n1 - -\n- - -\n- 5 -\n"
SEA = "3 3\n- x -\nx x -\n- - -\n"
LINK = "https://puzz.link/p?nurikabe/3/3/1l5g"
NURIKABE = read(LINK)[0].puzzle
TWO_LOOPS = "masyu 3 3 / - w - / - - - / - - -"
NON = 'title "T"\nwidth 2\nheight 3\n\nrows\n2\n\n1\n\ncolumns\n1,1\n1\n\ngoal "110010"\n'


def run(capsys, *words):
    status = main(list(map(str, words)))
    return status, capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        f"Nurikabe\n{ISLANDS}",
        f"NURIKABE:\r\n\r\n{ISLANDS}".replace("-", ".").replace(" ", "\t"),
        f"# Monday\nnurikabe {ISLANDS}\n{SEA}",
        f"nurikabe {ISLANDS}Solution:\n{SEA[4:]}",
        "pzv.jp/p.html?nurikabe/3/3/1l5g/",
        "https://pzprxs.vercel.app/p?type=editor&nurikabe_edit/3/3/1l5g&from=mail",
        "https://pzplus.tck.mn/p.html?nurikabe%2F3%2F3%2F1l5g",
        json.dumps({"url": LINK, "text": ISLANDS, "solution": SEA}),
        json.dumps([{"family": "nurikabe", "puzzle": ISLANDS}], indent=1),
        f"name,puzzle\nMonday,{LINK}\n",
        f"name,puzzle,solution\nMonday,{LINK},- x - / x x - / - - -\n",
        json.dumps({"url": LINK, "answer": SEA}),
        f"{LINK}\nAnswer:\n{SEA}",
        "http://localhost:8000/p.html?nurikabe/3/3/1l5g",
        "nurikabe 3x3 # easy\n1 – –\n_ _ _ # empty\n- 5 -\n",
        "nurikabe 3 3\n1..\n...\n.5.\nsolution\n.#.\n##.\n...\n",
    ],
)
def test_each_form_gives_the_same_puzzle(text):
    [entry] = read(text)
    assert entry.puzzle == NURIKABE and all(map(NURIKABE.check, entry.known_solutions))
    assert bool(entry.known_solutions) == ("x -" in text or "##" in text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nurikabe 3 3\n1 - -\n- -\n- 5 -", "line 3 has 2 entries, not 3"),
        (f"nurikabe {ISLANDS}- - -", "line 5 is one too many"),
        ("nurikabe 3 3\n1 - -", "it ends before all its sizes"),
        ("nurikabe 1 2 / 0 -", "'0' at r1c1 is not a number from 1 up"),
        (LINK[:-1], "is it cut short?"),
        (f"{LINK} {LINK}", "several links"),
        ("nurikabe 2 2\n12\n- -", "line 2 has 1 entry, not 2"),
        (f"{LINK}3", "does not fit a 3×3 grid at character 5"),
        (json.dumps({"url": LINK, "text": "1 1\n1"}), "are different puzzles"),
        ("kakuro 1 2 / 3,3 0", "r1c1 down=3 has no white cell"),
        ("kenken 2 2 / 3+ 3+ / - - / a a / b b", "has two clues"),
        ("star-battle 1 3 1 / a b a", "in separate pieces"),
        ("star-battle 1 1 / a", "number of stars is missing"),
        ("5x5t1:abc", "only on a grid of squares"),
        ("2x2:1221", "--family"),
        (NON.replace("rows", "color a #ff0000\nrows"), "in colour"),
    ],
)
def test_a_fault_is_named(text, cause):
    [entry] = read(f"{text}\n")
    assert cause in entry.error


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("shikaku 1 4\n2 - 2 -\n\n1 4\n7 7 8 8", [1]),
        ("fillomino 1 4\n1 - - -\n\n1 4\n1 2 2 2", [1]),
        ("fillomino 1 4\n1 - - -\n\n1 4\n1 3 - -", [0, 0]),
        ("hitori 1 4\n1 1 2 3\n\n1 4\n1 1 2 3", [0, 0]),
        ("akari 1 4\n- x 1 -\n1 4\no x x o", [1]),
    ],
)
def test_an_untitled_grid_is_a_key_or_a_further_puzzle(text, keys):
    assert [len(each.known_solutions) for each in read(text) if each.puzzle] == keys


@pytest.mark.parametrize("other", ["3x1m2:1a1", "hashi 1 3\n1 - 1", "hashi 1 3 / 1 - 1"])
@pytest.mark.parametrize("doubtful", ["3x1:2a2", "3x1:2a2 # A", "3x1:2a2 A"])
def test_a_doubtful_game_id_is_not_given_to_its_neighbours_genre(other, doubtful):
    for text in f"{other}\n{doubtful}\n", f"{doubtful}\n\n{other}\n":
        assert [each.puzzle for each in read(text) if each.puzzle] == puzzles(other)


def test_nor_is_a_grid_that_names_no_genre():
    assert [each.puzzle for each in read(f"{LINK}\n\n{ISLANDS}") if each.puzzle] == [NURIKABE]


def test_reading_carries_on_after_a_fault():
    entries = read(f"3 3\n1 - -\n\n{ISLANDS}{ISLANDS}", family="nurikabe")
    assert [each.puzzle for each in entries] == [None, NURIKABE, NURIKABE]


@pytest.mark.parametrize(
    "text",
    [
        "https://puzz.link/p?nurikabe/v:/3/3/1l5g",
        "https://puzz.link/p?nurikabe/q/3/3/1l5g",
        "https://puzz.link/p?slither/f/1/1/4",
        "https://puzz.link/p?yajilin/2/1/01a",
        "https://puzz.link/p?fillomino/2/1/2gg",
        "https://puzz.link/p?nonogram/1/1/.1",
        "https://puzz.link/p?heyawake/2/2/g0g",
        "https://puzz.link/p?sudoku/v:/4/4/v",
        "3x1m3:1a1",
        "2a:0R,0L,0,0,",
        "skyscrapers 2 2 1 / - - / - - / - - / - - / - - / - -",
        "kenken 2 2 / 3 - / - - / a a / b b",
        "binairo 1 1 / -",
    ],
)
def test_a_rule_that_we_lack_makes_the_verdict_unknown(text):
    [answer] = verify(text)
    assert (answer.verdict, answer.stop) == ("unknown", "unsupported"), answer.message
    assert puzzles(convert(text, "json").text)[0].unknown_rules
    with contextlib.suppress(InputError):  # most cannot be written at all
        assert puzzles(convert(text, "link").text)[0].unknown_rules


def test_a_non_file_has_empty_lines_and_a_goal():
    [answer] = verify(NON)
    assert (answer.verdict, answer.answer_key, answer.entry.name) == ("unique", "fits", "T")


@pytest.mark.parametrize(
    "text",
    [
        f"nurikabe {ISLANDS}solution\n- x x\nx x -\n- - -",
        "masyu 2 2 / - - / - - / solution se sw / ne -",
        "fillomino 1 3 / 1 - - / solution 1 3 3",
        "hashi 1 4 / 1 - - 1 / solution - 1 2 -",
        "shikaku 1 3 / 1 2 - / solution a a b",
        "yajilin 2 3 / - - ? / - - - / solution se sw - / ne nw -",
    ],
)
def test_a_wrong_key_is_shown(text, capsys):
    status, out = run(capsys, "verify", text)
    assert status == 1 and "1 unique; 1 with a wrong answer key" in out and "[" in out


def test_solve_draws_a_loop_and_bridges(capsys):
    _, out = run(capsys, "solve", "--draw", "slitherlink 1 2 / 4 -", "hashi 1 3 / 2 - 2")
    assert "┌───┐   ·\n│ 4 │\n└───┘   ·\n" in out and "2═══════2" in out


def test_solve_draws_only_on_a_terminal(capsys, monkeypatch):
    assert run(capsys, "solve", LINK, "hashi 1 3 / 2 - 2")[1] == "- x - / x x - / - - -\n- 2 -\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "█" in run(capsys, "solve", LINK)[1]
    assert run(capsys, "solve", LINK, "--no-draw")[1] == "- x - / x x - / - - -\n"


@pytest.mark.parametrize(
    "text",
    [
        f"nurikabe {ISLANDS}\nRule: no lakes",
        f"nurikabe {ISLANDS}solution\n{SEA}Variant: no lakes",
        f"{LINK}\nrule: no lakes",
        f"name,url,rules\nMonday,{LINK},no lakes\n",
        json.dumps({"url": LINK, "rule": "no lakes"}),
    ],
)
def test_a_stated_rule_makes_the_verdict_unknown(text):
    assert [answer.verdict for answer in verify(text)] == ["unknown"]


@pytest.mark.parametrize(
    "text",
    [
        f"# Toroidal\nnurikabe {ISLANDS}",
        json.dumps({"url": LINK, "toroidal": True}),
        f"name,url,mirrored\nMonday,{LINK},yes\n",
        "ripple 4 4\n1 2 3 4\n- - - -\n- - - -\n- - - -\n",
    ],
)
def test_a_hint_of_other_rules_is_a_warning(text):
    [entry] = read(text)
    assert entry.puzzle and entry.warning


def test_a_rule_stays_with_its_link_among_other_families():
    answers = verify(f"{LINK}\nrule: no lakes\nhashi 1 3 / 2 - 2\n")
    assert [answer.verdict for answer in answers] == ["unknown", "unique"]


def test_a_hash_is_a_black_cell_in_a_grid_and_a_comment_elsewhere():
    text = "akari 2 3\n# . 1\n# # #\n# 12\nakari 2 3\n#.1\n###\n# --------\n"
    walls = read("akari 2 3 / x - 1 / x x x")[0].puzzle
    assert [(each.puzzle, each.name) for each in read(text)] == [(walls, ""), (walls, "12")]


def test_verify_shows_where_two_solutions_differ(capsys):
    status, out = run(capsys, "verify", "nurikabe 1 2 / ? -")
    assert status == 1 and "differ at r1c2" in out and "[█]" in out and "[·]" in out


def test_why_names_a_minimal_conflict_the_cells_that_vary_or_spare_clues():
    none, several, one = why(["slitherlink 1 4 / 3 1 - 3", TWO_LOOPS, "slitherlink 1 2 / 4 1"])
    puzzle, names = none.entry.puzzle, set(map(str, none.conflict))
    others = [clue for clue in puzzle.clues() if clue.label not in names]
    assert verify(puzzle.without(others))[0].verdict == "none" and 0 < len(names) < 3
    for clue in set(puzzle.clues()).difference(others):
        assert verify(puzzle.without([*others, clue]))[0].solutions
    assert set(map(str, several.cells)) == {f"r{r}c{c}" for r in (2, 3) for c in (1, 2, 3)}
    assert list(map(str, one.redundant)) == ["r1c1=4", "r1c2=1"]


def test_why_draws_clues_outside_the_grid(capsys):
    _, out = run(capsys, "why", "tents 1 2 / - - / 0 / x -")
    assert "row 1=0 cannot hold" in out and "[0]" in out


def test_a_mixed_file_is_counted_converted_and_printed(tmp_path, capsys):
    mixed = [puzzles(genre.family)[0] for genre in all_genres()] + puzzles("easy")[:1]
    for format in "line", "grid", "json":
        convert(mixed, format, out=(path := tmp_path / format))
        assert puzzles(path) == mixed
    status, out = run(capsys, "count", path, "--json")
    assert status == 0 and [row["count"] for row in json_lines(out)] == [1] * 21
    printed = print_book(path, tmp_path / "book.pdf", levels=False)
    assert (printed.puzzles, printed.warnings) == (21, ())


class AllSea(Solver, Built):
    def build(self, puzzle):
        return self

    def run(self, query, budget):
        return Outcome(Stop.COMPLETE, [(1,) * 9])


def test_a_report_draws_a_wrong_answer():
    page = report(compare(LINK, ["sat", AllSea()], task="unique", runs=1, rate=0), "html")
    assert "the number at r1c1 is shaded" in page and "Nurikabe. Shade a connected sea" in page


def test_a_tool_for_sudoku_refuses_by_name():
    assert "this is a Nurikabe puzzle, not a Sudoku" in rate(LINK)[0].message


@pytest.mark.parametrize("form", [str, lambda line: json.dumps({"puzzle": line})])
def test_verifying_a_sudoku_imports_no_genre(form):
    code = (
        "import sys; from puzzlebench.cli.main import main; assert main(sys.argv[1:]) == 0; "
        "assert not [name for name in sys.modules if '.pencil.' in name]"
    )
    subprocess.run(
        [sys.executable, "-c", code, "verify", form(str(puzzles("easy")[0]))], check=True
    )


def test_repair_keeps_the_rows_that_are_no_sudoku(cli, tmp_path):
    (book := tmp_path / "book.txt").write_text(f"{LINK} Monday\n")
    cli("repair", str(book), "--out", str(out := tmp_path / "mended.jsonl"))
    assert [(each.puzzle, each.name) for each in read(out)] == [(read(LINK)[0].puzzle, "Monday")]
    status, _, errors = cli("repair", "1 2 3 / 4 0 5", "--out", str(out))
    assert status == 2 and "would lose this" in errors


def test_a_repeated_pencil_puzzle_is_found():
    entries = read([LINK, "nurikabe 1 2 / 1 -", str(read(LINK)[0].puzzle)])
    assert [each.same_as for each in duplicates(entries)] == [None, None, entries[0].source]
