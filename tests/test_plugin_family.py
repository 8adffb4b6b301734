"""The manual's recipe for a family, installed as a plug-in and used through the command line."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

from support import ROOT

BOOK = "queens 2 . . .\nqueens . . . . . .\nqueens 1 . . .\n"
COMPARE = (
    "compare",
    "book.txt",
    "--solver",
    "sat,backtrack",
    "--task=unique",
    "--runs=1",
    "--out=run",
)


@pytest.fixture
def puzzlebench(tmp_path):
    manual = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    recipe = manual.partition("## Adding a family\n")[2].partition("\n## ")[0]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", recipe, re.DOTALL))
    project = tomllib.loads(blocks["toml"])["project"]
    name, version = project["name"], project["version"]
    site = tmp_path / "site"
    info = site / f"{name}-{version}.dist-info"
    info.mkdir(parents=True)
    (site / f"{name}.py").write_text(blocks["python"], encoding="utf-8")
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    with (info / "entry_points.txt").open("w") as file:
        for group, points in project["entry-points"].items():
            print(f"[{group}]", *map(" = ".join, points.items()), sep="\n", file=file)
    (tmp_path / "book.txt").write_text(BOOK)
    path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))

    def run(*words, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "puzzlebench.cli", *words],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_it_is_listed(puzzlebench):
    assert "queens" in puzzlebench("solve", "--help")


def test_it_is_read_solved_counted_and_verified(puzzlebench, tmp_path):
    assert puzzlebench("solve", "queens 2 . . .", "--family", "queens") == "2 4 1 3\n"
    assert puzzlebench("count", "book.txt").split() == ["1", "4", "0"]
    (tmp_path / "book.txt").write_text(BOOK + "queens 9 . . .\n")
    answers = rows(puzzlebench("verify", "book.txt", "--json", status=1))
    assert [each["verdict"] for each in answers] == ["unique", "multiple", "none", "invalid"]
    assert answers[3]["source"] == "book.txt:4"


def test_it_is_compared_resumed_and_reopened(puzzlebench, tmp_path):
    puzzlebench(*COMPARE)
    records = tmp_path / "run/records.jsonl"
    kept = records.read_text().splitlines(keepends=True)[:2]
    records.write_text("".join(kept))
    puzzlebench(*COMPARE, "--resume")
    assert rows(records.read_text())[:2] == rows("".join(kept))
    assert [each["judgement"] for each in rows(records.read_text())] == ["correct"] * 6
    report = json.loads(puzzlebench("report", "run", "--format", "json"))
    assert (report["ok"], report["finished"], report["puzzles"]) == (True, True, 3)


def test_a_wrong_answer_is_drawn_in_the_report(puzzlebench):
    liar = "liar=while read -r line; do echo 2 1 3 4; done"
    puzzlebench("compare", "queens 2 . . .", "--external", liar, "--out", "run", status=1)
    page = puzzlebench("report", "run", "--format", "html")
    assert "two queens share a diagonal" in page
    assert "--family queens" in page
    assert page.count(">Q</text>") == 4
