import json
import os
import re

import pytest

from puzzlebench.bench import load_run
from puzzlebench.models import read
from support import ROOT, lookup_program

STUDY = """\
inputs = ["book.txt", "4x4"]
solvers = ["sat:engine=glucose4|minisat22", "dlx"]
time-limit = 5
runs = 2
seed = -3
rate = 2

[external]
mine = "sh solve.sh"
"""


def test_paths_start_from_the_files_folder_and_flags_win(cli, tmp_path):
    folder = tmp_path / "study"
    folder.mkdir()
    (folder / "book.txt").write_text(str(read("6x6")[0].puzzle))
    (folder / "solve.sh").write_text(lookup_program(folder, read(["4x4", "6x6"])))
    (folder / "a.toml").write_text(STUDY, encoding="utf-8-sig", newline="\r\n")
    assert cli("compare", "study/a.toml", "--runs", 1, "--out", "one")[0] == 0
    run = load_run("one")
    options = run.info["options"]
    assert options["solvers"] == ["sat:engine=glucose4", "sat:engine=minisat22", "dlx", "mine"]
    assert (options["time_limit"], options["runs"], options["seed"]) == (5, 1, -3)
    assert [record.judgement for record in run.records] == ["correct"] * 44
    assert len(run.ratings) == 3

    os.chdir(folder)
    assert (
        cli("compare", "--experiment", "a.toml", "--runs", 1, "--out", "../one", "--resume")[0] == 0
    )


def test_the_example_in_the_docs_runs(cli, tmp_path):
    manual = (ROOT / "docs/comparing.md").read_text(encoding="utf-8")
    (tmp_path / "study.toml").write_text(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[0])
    assert cli("compare", "study.toml", "4x4", "--runs", 1, "--out", "run")[0] == 0
    assert len(json.loads((tmp_path / "run/run.json").read_text())["options"]["solvers"]) == 6


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no keys"),
        ("runs = ", "not TOML: Invalid value (at"),
        ("repeats = 3", "there is no key 'repeats'"),
        ("runs = 0", "runs: '0' is not a whole number from 1 up"),
        ("runs = 2.5", "runs: '2.5' is not"),
        ("time_limit = '1s'", "time_limit: '1s' is not a number"),
        ("time_limit = 1\ntime-limit = 2", "given twice"),
        ("task = 'all'", "task: invalid choice"),
        ("rate = 'some'", "rate: 'some' is neither"),
        ("inputs = [1]", "inputs must be a text"),
        ("inputs = []", "inputs is empty"),
        ("solvers = ['nope']", "no solver is named 'nope'"),
        ("external = 'cat'", "[external] must hold"),
        ("[external]\ntask = 'unique'", "move it above"),
        ("format = 2", "format 2 is not known"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(cli, tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text + "\n")
    status, _, err = cli("compare", "a.toml")
    assert status == 2 and "a.toml: " in err and cause in err


def test_more_jobs_than_cores_is_warned_of_then_and_in_the_report(cli):
    words = "compare", "1" + "." * 15, "--solver", "dlx", "--rate", 0
    _, out, err = cli(*words, "--jobs", os.cpu_count() + 1)
    assert "warning: --jobs" in err and "times are too long" in out
    assert "warning" not in cli(*words)[2]
