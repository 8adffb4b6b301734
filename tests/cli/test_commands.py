import pytest

from puzzlebench.cli.main import _COMMANDS
from puzzlebench.models import read
from support import BACKENDS, FIVE, json_lines, puzzles

EASY = read("easy")[0]
LINE, KEY = str(EASY.puzzle), EASY.puzzle.format(EASY.known_solutions[0])
TWO = ".2.4.4.221434321"
CLASH = "11" + "." * 14


def test_solve(cli):
    assert cli("solve", LINE, CLASH)[:2] == (0, f"{KEY}\nnone\n")
    status, out, _ = cli("solve", LINE, "--json", CLASH, LINE[1:])
    assert status == 1
    assert [(row["source"], row["solution"], row["stop"]) for row in json_lines(out)] == [
        ("<input 1>:1", KEY, "limit"),
        ("<input 2>:1", None, "complete"),
        ("<input 3>:1", None, "error"),
    ]


def test_a_large_grid_is_spaced_numbers(cli):
    entry = read("16x16")[0]
    [row] = json_lines(cli("verify", entry.puzzle, "--json")[1])
    assert row["puzzle"].split(" ") == list(map(str, entry.puzzle.givens))
    assert row["solution"].split(" ") == list(map(str, entry.known_solutions[0]))


def test_count(cli):
    assert cli("count", TWO, CLASH, "." * 16, "--limit", 5)[:2] == (0, "2\n0\nat least 5\n")
    [row] = json_lines(cli("count", "." * 16, "--box", "none", "--json")[1])
    assert (row["count"], row["complete"], row["stop"]) == (576, True, "complete")


def test_verify_shows_each_faulty_puzzle_and_a_summary(cli):
    assert cli("verify", LINE) == (0, "1 puzzle: 1 unique\n", "")
    status, out, _ = cli("verify", LINE, f"{TWO} \x1b[2Jtwin", CLASH)
    assert status == 1
    assert out.replace("3/1", "1/3").splitlines() == [
        "<input 2>:1 (\\x1b[2Jtwin): multiple: two solutions differ at r1c1 r1c3 r2c1 r2c3",
        "  1/3  2  | 1/3  4",
        "  1/3  4  | 1/3  2",
        "  --------+--------",
        "   2   1  |  4   3",
        "   4   3  |  2   1",
        "",
        "<input 3>:1: none: the givens clash: row 1 has more than one 1",
        f"  {CLASH}",
        "",
        "3 puzzles: 1 unique, 1 with multiple solutions, 1 with no solution",
    ]


def test_verify_json(cli):
    unique, multiple = json_lines(cli("verify", LINE, TWO, "--json")[1])
    assert (unique["puzzle"], unique["solution"], unique["other"]) == (LINE, KEY, None)
    assert {multiple["solution"], multiple["other"]} == {"1234341221434321", "3214143221434321"}


def test_a_puzzle_cut_off_by_its_limit_is_unknown(cli):
    slow = puzzles("adversarial")[0]
    status, out, _ = cli("verify", slow, "--solver", "backtrack", "--time-limit", 0.01, "--json")
    [row] = json_lines(out)
    assert (status, row["verdict"], row["stop"]) == (1, "unknown", "timeout")


@pytest.mark.parametrize("damage", [lambda line: line[:-1], lambda line: line + "5"])
def test_one_bad_line_in_500(cli, tmp_path, damage):
    entries = (read(["easy", "multiple", "unsolvable"]) * 9)[:500]
    lines = [str(entry.puzzle) for entry in entries]
    wanted = [["none", "unique", "multiple"][min(entry.known_count, 2)] for entry in entries]
    lines[122], wanted[122] = damage(lines[122]), "invalid"
    (tmp_path / "book.txt").write_text("\n".join(lines))
    status, out, _ = cli("verify", "book.txt", "--json")
    rows = json_lines(out)
    assert status == 1 and [row["verdict"] for row in rows] == wanted
    assert rows[122]["source"] == "book.txt:123" and "line 123" in rows[122]["message"]


@pytest.mark.parametrize("grid", ["-" * 16, "--3-1---------4-", "-2" + "-" * 79, "- - 3 - " * 4])
def test_a_puzzle_may_start_with_a_dash(cli, grid):
    [row] = json_lines(cli("verify", "--json", grid)[1])
    assert row["puzzle"] == grid.replace(" ", "").replace("-", ".")


@pytest.mark.slow
def test_compare_with_no_arguments(cli, tmp_path):
    status, out, err = cli("compare")
    [folder] = (tmp_path / "results").iterdir()
    records = json_lines((folder / "records.jsonl").read_text())
    assert status == 0 and "No wrong answer" in out and folder.name in err
    assert {r["solver"] for r in records if r["judgement"] == "correct"} >= set(FIVE)


def test_compare_json(cli):
    status, out, err = cli("compare", TWO, LINE[1:], "--solver", "sat", "--task", "count", "--json")
    good, bad = json_lines(out)
    assert [(r["solver"], r["count"]) for r in good["records"]] == [("sat", 2)]
    assert status == 1 and bad["records"] == [] and "80 cells" in err


def test_listings(cli):
    rows = json_lines(cli("solvers", "--json")[1])
    assert [row["name"] for row in rows] == BACKENDS
    assert all(row["available"] for row in rows if row["name"] not in ("dimacs", "minizinc"))
    assert "order=first | mrv" in cli("solvers")[1]
    assert {"easy", "adversarial", "16x16"} <= set(cli("suites")[1].split())


@pytest.mark.parametrize("name", ["", *_COMMANDS])
def test_help_shows_an_example(cli, name):
    status, out, _ = cli(*name.split(), "--help")
    assert status == 0 and f"examples:\n  puzzlebench {name}" in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "usage"),
        ("verfy easy", "invalid choice"),
        ("verify", "INPUT"),
        ("verify easy absent.txt", "absent.txt: no such file"),
        ("verify .", "no file in this folder holds a puzzle"),
        ("verify easy --solver nope", "no solver is named 'nope'"),
        ("verify easy --solver ,", "at least one solver"),
        ("verify easy --time-limit 0", "above 0"),
        ("verify easy --time-limit nan", "above 0"),
        ("verify easy --jobs 0", "from 1 up"),
        ("verify easy --box 3", "ROWSxCOLUMNS"),
        ("count easy --limit -1", "from 1 up"),
        ("compare easy --solver sat,sat", "named twice"),
        ("compare easy --task optimise", "no cost"),
        ("compare easy --limit 3", "goes with the task count"),
        ("compare easy --external cat", "NAME=COMMAND"),
        ("compare easy --external a=", "NAME=COMMAND"),
        ("compare easy --external sat=cat", "named twice"),
        ("compare easy --solver none", "at least one solver"),
        ("compare easy --solver a=sat:amo=ladder|bitwise", "cannot have one name"),
        ("compare easy --solver sat:amo=ladder|", "cannot be ''"),
        ("compare easy --solver cpsat:threads=0", "at least 1"),
        ("compare easy --resume", "--out"),
        ("compare easy --cluster 127.0.0.1:x", "neither local nor an address"),
        ("compare absent.toml", "absent.toml: No such file"),
        ("report .", "not a run folder"),
        ("report . --out report.pdf", "name a --format"),
        ("diff a b", "a: not a run folder"),
        ("encode easy --format lp", "--out FOLDER"),
        ("compare easy --out /dev/null/run", "/dev/null/run"),
    ],
)
def test_a_wrong_call(cli, tmp_path, words, cause):
    status, out, err = cli(*words.split())
    assert (status, out) == (2, "") and cause in err
    assert list(tmp_path.iterdir()) == []
