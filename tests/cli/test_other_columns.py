"""What stands beside a puzzle is used, kept or reported."""

import csv
import json
from pathlib import Path

import pytest

from puzzlebench.models import read
from puzzlebench.models.formats import inputs, long_list
from puzzlebench.workshop import convert

SMALL, OPEN = "12.4.4.221434321", "." * 16
NINE = str(read("easy")[0].puzzle)
BOOK = f'name,author,puzzle,clues\na,"Lee, Ann",{SMALL},13\nb,=Bob(),{SMALL},0\nc,,{SMALL},13\n'


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("name", ["csv", "tsv", "xlsx"])
def test_a_table_keeps_the_other_columns(tmp_path, name):
    (book := tmp_path / "book.csv").write_text(BOOK)
    assert not convert(book, out=tmp_path / f"a.{name}").warnings
    convert(tmp_path / f"a.{name}", out=tmp_path / "b.csv")
    kept = [(row["name"], row["author"], row["clues"]) for row in table(tmp_path / "b.csv")]
    assert kept == [("a", "Lee, Ann", "13"), ("b", "'=Bob()", "0"), ("c", "", "13")]


@pytest.mark.parametrize("name", ["line", "grid", "jsonl"])
def test_other_formats_name_the_lost_columns(tmp_path, name):
    (book := tmp_path / "book.csv").write_text(BOOK)
    assert convert(book, name).warnings == [f"{name} does not keep the columns 'author', 'clues'"]
    book.write_text(f"author,puzzle\nAnn Lee,{SMALL}\n")  # it is the name
    assert not convert(book, name).warnings


def test_a_value_that_would_be_misread_is_reported(tmp_path):
    record = {"name": "a", "puzzle": SMALL, "tags": ["new"], "stamp": "1234123412341234", "by": "A"}
    (book := tmp_path / "book.json").write_text(json.dumps(record))
    done = convert(book, "csv")
    assert done.text.split() == ["name,puzzle,solution,by", f"a,{SMALL},,A"]
    assert done.warnings == ["csv does not keep the columns 'tags', 'stamp'"]


def test_repair_keeps_the_other_columns_or_says_so(cli):
    Path("book.csv").write_text(BOOK.replace(SMALL, "11" + SMALL[2:], 1))
    assert "may be outdated" in cli("repair", "book.csv", "--out", "a.csv")[2]
    assert [row["author"] for row in table("a.csv")] == ["Lee, Ann", "'=Bob()", ""]
    errors = cli("repair", "book.csv", "--out", "a.txt")[2]
    assert "does not keep the columns 'author', 'clues'" in errors and "outdated" not in errors


@pytest.mark.parametrize("label", ["count", "solutions", "Number of solutions", "is_unique"])
@pytest.mark.parametrize("other", ["name", "author"])
def test_a_column_about_the_answer_is_reported_once(cli, label, other):
    Path("book.csv").write_text(f"{other},puzzle,{label},solution_time\n" + f"a,{SMALL},0,3\n" * 3)
    status, _, errors = cli("verify", "book.csv")
    assert status == 0 and len(errors.splitlines()) == 1
    assert f"{label!r} is '0', but such values are not checked" in errors


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "words"),
    [(300, "verify"), (1, "verify --audit"), (2, "compare --solver dlx --runs 1 --rate 0")],
)
def test_so_it_is_in_a_long_list_an_audit_and_a_comparison(cli, rows, words):
    Path("book.jsonl").write_text(f'{{"puzzle": "{NINE}", "solutions": 2}}\n' * rows)
    assert cli(*words.split(), "book.jsonl")[2].count("'solutions' is 2, but") == 1


def test_a_wrong_known_count_is_reported(cli):
    counts = (SMALL, 1), (SMALL, 2), (SMALL, 0), (OPEN, 288), (OPEN, 1)
    Path("book.txt").write_text("".join(f"{puzzle}:{count}\n" for puzzle, count in counts))
    rows = map(json.loads, cli("verify", "book.txt", "--json")[1].splitlines())
    notes = [row["message"].partition("the input gives a count of ")[2] for row in rows]
    assert notes == ["", "2, not 1", "0, not 1", "", "1, but there are more"]


def test_count_reports_a_wrong_count_or_key(cli):
    Path("book.txt").write_text(f"{SMALL}:1\n{SMALL}:2\n{SMALL} {'1234' * 4}\n")
    status, counts, errors = cli("count", "book.txt")
    count, key = errors.splitlines()
    assert (status, counts.split()) == (0, ["1"] * 3)
    assert count == "book.txt:2: the input gives a count of 2, not 1"
    assert key.startswith("book.txt:3: the solution given with it is wrong")


@pytest.mark.slow
def test_so_it_is_in_a_long_list(cli):
    Path("book.txt").write_text(f"{NINE}:1\n" * 300 + f"{NINE}:2\n")
    [line] = cli("verify", "book.txt")[2].splitlines()
    assert line == "book.txt:301: unique, but the input gives a count of 2, not 1"


@pytest.mark.slow
@pytest.mark.parametrize("row", [f"{NINE} {{}}", f'{{{{"name": "{{}}", "puzzle": "{NINE}"}}}}'])
def test_a_title_is_heeded_in_a_streamed_file(tmp_path, monkeypatch, row):
    names = ["Monday"] * 300 + ["KenKen 3"]
    (path := tmp_path / "a.txt").write_text("\n".join(map(row.format, names)))
    monkeypatch.setattr(inputs, "_STREAMED", 1)
    entries = list(inputs.read_each(path, {}))
    assert entries == read(path) and "another genre" in entries[-1].warning


def test_a_late_comment_warns_of_the_same_puzzles_in_a_streamed_file(tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text(f"{NINE}\n" * 300 + f"# killer cages\n{NINE}\n")
    monkeypatch.setattr(inputs, "_STREAMED", 1)
    for module in inputs, long_list:
        monkeypatch.setattr(module, "BLOCK", 20_000)
    entries = list(inputs.read_each(path, {}))
    assert entries == read(path) and len(entries) == 301 and "killer" in entries[-1].warning
