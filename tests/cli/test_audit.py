import csv
import json
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from puzzlebench.cli.commands import verify
from puzzlebench.models import read
from puzzlebench.models.formats import spreadsheet
from puzzlebench.workshop import generate
from puzzlebench.workshop.auditing import audit

SMALL, SOLVED, WRONG = "12.4.4.221434321", "1234341221434321", "1244341221434321"
BOOK = f"""\
{SMALL} {SOLVED} # =1+1
{SMALL} {WRONG} # <r>Größe</r>
.2.4.4.221434321
{SMALL[:-1]}
"""


def sheets(path):
    if path.endswith(".csv"):
        return [list(csv.reader(Path(path).read_text(encoding="utf-8-sig").splitlines()))]
    book = CalamineWorkbook.from_path(path)
    return [
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    ]


def rows(path):
    return [dict(zip(head, row, strict=True)) for head, *body in sheets(path) for row in body]


def test_a_wrong_answer_key_is_a_finding(cli):
    status, out, _ = cli("verify", f"{SMALL} {WRONG}")
    assert status == 1 and "They differ at r1c3." in out
    assert out.endswith("1 puzzle: 1 unique; 1 with a wrong answer key\n")
    status, out, _ = cli("verify", f"{SMALL} {WRONG}", f"{SMALL} {SOLVED}", SMALL, "--json")
    found = list(map(json.loads, out.splitlines()))
    assert [each["answer_key"] for each in found] == ["wrong", "fits", None]
    assert (status, found[0]["verdict"]) == (1, "unique") and "wrong" in found[0]["message"]
    assert cli("verify", f"{SMALL} {SOLVED}")[0] == cli("solve", f"{SMALL} {WRONG}")[0] == 0


@pytest.mark.parametrize("path", ["audit.csv", "audit.xlsx"])
def test_every_row_is_in_the_audit(cli, path):
    Path("book.txt").write_text(BOOK, encoding="utf-8")
    assert cli("verify", "book.txt", "--out", path) == cli("verify", "book.txt")
    found = rows(path)
    assert [(row["verdict"], row["key check"], row["source"]) for row in found] == [
        ("unique", "fits", "book.txt:1"),
        ("unique", "wrong", "book.txt:2"),
        ("multiple", "", "book.txt:3"),
        ("invalid", "", "book.txt:4"),
    ]
    assert found[1]["name"].strip() == "<r>Größe</r>" and found[3]["message"]
    if path.endswith(".csv"):
        assert (found[0]["name"], found[0]["solution"]) == ("'=1+1", "1234 3412 2143 4321")
    else:
        assert (found[0]["name"], found[0]["solution"]) == ("=1+1", SOLVED)
        with ZipFile(path) as book:
            xml = book.read("xl/worksheets/sheet1.xml").decode()
        assert "<f>" not in xml and 'state="frozen"' in xml and '<autoFilter ref="A1:J5"' in xml


def test_keys_are_checked_in_a_long_list(cli):
    entries = read("easy") * 15
    pairs = [[str(e.puzzle), e.puzzle.format(e.known_solutions[0])] for e in entries]
    pairs[7][1] = pairs[8][1]
    Path("long.csv").write_text("\n".join(map(",".join, [["puzzle", "solution"], *pairs])))
    status, out, _ = cli("verify", "long.csv", "--json", "--out", "audit.csv")
    expected = ["fits"] * 7 + ["wrong"] + ["fits"] * 292
    assert status == 1 and [row["key check"] for row in rows("audit.csv")] == expected
    assert [json.loads(line)["answer_key"] for line in out.splitlines()] == expected


def test_a_long_list_goes_on_in_another_sheet(cli, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 201)
    lines = [str(entry.puzzle) for entry in read("easy")] * 15
    lines[250] = lines[250][1:]
    Path("long.txt").write_text("\n".join(lines) + "\n")
    assert cli("verify", "long.txt", "--out", "audit.xlsx")[0] == 1
    assert list(map(len, sheets("audit.xlsx"))) == [201, 101]
    found = rows("audit.xlsx")
    assert [row["source"] for row in found] == [f"long.txt:{n}" for n in range(1, 301)]
    assert (found[250]["verdict"], found[299]["puzzle"]) == ("invalid", lines[299])


@pytest.mark.parametrize("path", ["audit.csv", "audit.xlsx"])
def test_an_interruption_keeps_what_is_finished(cli, monkeypatch, path):
    def interrupt(answer, output):
        if answer.source.endswith(":2"):
            raise KeyboardInterrupt

    monkeypatch.setattr(verify, "_show", interrupt)
    Path("book.txt").write_text(BOOK, encoding="utf-8")
    assert cli("verify", "book.txt", "--out", path)[0] == 130
    assert [row["verdict"] for row in rows(path)] == ["unique", "unique", "unfinished"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("book.csv --out book.csv", "one of the inputs"),
        ("book.csv --out audit.pdf", "ends in .xlsx"),
        ("book.csv --out book.csv/audit.xlsx", "Not a directory"),
        ("missing.txt --out book.csv", "no such file"),
    ],
)
def test_a_wrong_call_changes_nothing(cli, words, message):
    Path("book.csv").write_text(SMALL)
    status, out, errors = cli("verify", *words.split())
    assert (status, out) == (2, "") and message in errors
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("book.csv", SMALL)]


@pytest.fixture
def planted(cli):
    """A book in which each line's name is its faults."""
    first, second, third = read("easy")[:3]
    copy, _ = first.puzzle.isomorph(Random(1))
    lines = [
        f"{first.puzzle} {first.puzzle.format(first.known_solutions[0])} # <b>sound</b>",
        f"{second.puzzle} {second.puzzle.format(third.known_solutions[0])} # wrong-key",
        f"{copy} # duplicate",
        f"{'.' * 81} # multiple",
        f"{'11' + '.' * 79} # none",
        f"{str(third.puzzle)[1:]} # invalid",
    ]
    Path("book.txt").write_text("\n".join(lines) + "\n")
    return ["", "wrong-key", "duplicate", "multiple", "none", "invalid"]


def test_an_audit_finds_each_fault_and_keeps_the_keys_of_verify(cli, planted):
    status, out, _ = cli("verify", "book.txt", "--audit", "--json")
    found = list(map(json.loads, out.splitlines()))
    assert status == 1 and ["".join(each["faults"]) for each in found] == planted
    assert found[2]["same_as"] == "book.txt:1" and found[2]["rating"] == found[0]["rating"]
    assert [each["minimal"] is None for each in found] == [False] * 3 + [True] * 3
    assert not any(each["unsettled"] for each in found)
    plain = map(json.loads, cli("verify", "book.txt", "--json")[1].splitlines())
    assert all(old.items() <= new.items() for old, new in zip(plain, found, strict=True))
    out = cli("verify", "book.txt", "--audit")[1]
    assert "the same as book.txt:1" in out and "6 puzzles: 1 sound, 5 faulty" in out


def test_symmetry_and_minimality_are_no_faults(cli):
    minimal = next(generate(size=4, minimal=True)).puzzle
    full, bare = audit([SOLVED, minimal])
    assert (full.clues, full.symmetry, full.minimal, bare.minimal) == (16, "full", False, True)
    assert cli("verify", SMALL, minimal, "--audit")[0] == 0
    assert cli("verify", SMALL, SMALL, "--audit")[0] == 1


@pytest.mark.parametrize("path", ["audit.csv", "audit.xlsx"])
def test_an_audit_in_a_spreadsheet(cli, planted, path):
    assert cli("verify", "book.txt", "--audit", "--out", path)[0] == 1
    found, clues = rows(path), 81 - str(read("easy")[0].puzzle).count(".")
    assert [row["faults"] for row in found] == planted and found[2]["same as"] == "book.txt:1"
    assert found[0]["clues"] == (clues if path.endswith("xlsx") else str(clues))


def test_an_audit_as_a_page(cli, planted):
    assert cli("verify", "book.txt", "--out", "audit.html")[0] == 2
    assert cli("verify", "book.txt", "--audit", "--out", "audit.html")[0] == 1
    page = Path("audit.html").read_text(encoding="utf-8")
    assert (page.count("<article>"), page.count("<svg"), page.count("<tr id=")) == (5, 4, 6)
    assert "&lt;b&gt;sound" in page and "<b>" not in page and "<script" not in page


def test_a_check_that_runs_out_of_time_is_unknown(cli, monkeypatch):
    def late(*arguments):
        raise TimeoutError

    monkeypatch.setattr("puzzlebench.workshop.diagnosis.redundant.spare_givens", late)
    monkeypatch.setattr("puzzlebench.workshop.isomorphism.duplicates.canonical_form", late)
    monkeypatch.setattr(
        "puzzlebench.solvers.backends.deduction.difficulty.rating._add_rating", late
    )
    status, out, _ = cli("verify", SMALL, "--audit", "--out", "audit.csv")
    [row] = rows("audit.csv")
    assert {row[key] for key in ("minimal", "rating", "level", "same as")} == {"unknown"}
    assert status == 0 and "minimal for 1, rating for 1, duplicates for 1" in out


def test_a_shared_solution_is_a_fault_and_a_disguised_one_a_note(cli):
    entry = read("easy")[0]
    [solution], givens = entry.known_solutions, entry.puzzle.given_digits()
    blanks = [cell for cell in range(81) if cell not in givens]
    one, two = (
        entry.puzzle.with_givens(givens | {cell: solution[cell] for cell in blanks[:count]})
        for count in (1, 2)
    )
    disguised, _ = two.isomorph(Random(1))
    Path("book.txt").write_text(f"{entry.puzzle}\n{one}\n{disguised}\n{entry.puzzle}\n")
    found = audit("book.txt")
    assert [each.faults for each in found] == [(), ("same-solution",), (), ("duplicate",)]
    assert [each.same_solution_as for each in found] == [None, "book.txt:1", None, None]
    assert [each.isomorphic_solution_as for each in found] == [None, None, "book.txt:1", None]
    status, out, _ = cli("verify", "book.txt", "--audit")
    assert status == 1 and "the same solution as book.txt:1" in out and "1 isomorphic" in out
