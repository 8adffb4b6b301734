"""Rating a run's puzzles: which are rated, and how that is stored and resumed."""

import json
import os
import shutil
import signal
from collections import Counter
from dataclasses import replace

import pytest

from puzzlebench.bench import compare, diff, load_run, report
from puzzlebench.bench.running import rating_sample
from puzzlebench.models import InputError, Variant, read
from puzzlebench.models.rules import Cage
from puzzlebench.solvers.runner.limits import Limits
from support import Scripted, honest

SMALL = ["4x4", "6x6"]
pytestmark = pytest.mark.usefixtures("patient_rating")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return compare(SMALL, "dlx", rate=4, out=tmp_path_factory.mktemp("run"))


@pytest.fixture
def folder(whole, tmp_path):
    return shutil.copytree(whole.folder, tmp_path / "run")


def suites_rated(run):
    return Counter(line["suite"] for line in run.puzzles if line["id"] in run.ratings)


def findings(run):
    return {key: each | {"seconds": 0} for key, each in run.ratings.items()}


def test_compare_rates_by_default_and_says_how_far_each_set_gets(cli):
    grids = [read(name)[0].puzzle for name in ("easy", "hard", "unsolvable")]
    status, out, _ = cli("compare", "--full", *grids, "--solver", "dlx", "--out", "run")
    assert status == 0 and "How far techniques get" in out and "1 with no solution" in out
    run = load_run("run")
    easy, hard, none = (run.ratings[line["id"]] for line in run.puzzles)
    assert easy["reach"]["singles"] == 1 == hard["reach"]["all"] > hard["reach"]["basic"]
    assert easy["rating"] < hard["rating"] and (none["verdict"], none["level"]) == ("none", None)
    assert cli("report", "run", "--out", "run/ratings.jsonl")[0] == 2


def test_the_sample_is_of_each_suite_and_is_stored(whole):
    assert suites_rated(whole) == {"4x4": 4, "6x6": 4}
    assert load_run(whole.folder) == whole
    assert "4 of 10" in report(whole) and "sample, 8 of 20" in " ".join(report(whole).split())


def test_the_sample_follows_the_seed_and_grows_from_a_smaller_one():
    [entry] = read("4x4")[:1]
    rows = [(entry, {"id": str(n), "suite": "s", "family": "sudoku"}) for n in range(1000)]

    def sample(rate, seed=0):
        survey = rating_sample.RatingSample(rows, rate, Limits(seed=seed))
        return [int(line["id"]) for line, _ in survey.sample]

    assert sample(10) == sample("auto")[:10] == sample("all")[:10] != sample(10, seed=1)
    assert (len(sample("auto")), len(sample("all")), sample(0)) == (100, 1000, [])
    assert 400 < sum(sample("auto")) / 100 < 600


def test_one_copy_of_a_puzzle_is_rated():
    run = compare("6x6", "dlx", permute=3, rate="all", jobs=2)
    assert [line["copy"] for line in run.puzzles if line["id"] in run.ratings] == [1] * 10
    found = json.loads(report(run, "json"))
    assert found["correlation"][0]["n"] == found["reach"][0]["puzzles"] == 10
    assert all(not row.endswith(",") for row in report(run, "csv").splitlines())


def test_the_limit_on_the_whole_is_shared_and_holds_on_resuming(monkeypatch, tmp_path):
    real = rating_sample._rating

    def costed(puzzle, result, *rest):
        is_large = len(result.value.solution) == 36
        return real(puzzle, result, *rest) | {"seconds": 4.0 if is_large else 0.1}

    monkeypatch.setattr(rating_sample, "_rating", costed)
    for _ in range(2):
        run = compare(SMALL, "dlx", out=tmp_path, resume=True)
        assert suites_rated(run) == {"4x4": 10, "6x6": 3}


def test_ctrl_c_keeps_the_records_and_the_ratings_so_far(whole, tmp_path, monkeypatch):
    monkeypatch.setattr("puzzlebench.solvers.runner.interrupt._LONGEST_DELAY_S", 60)

    def interrupt(done, due):
        assert len(load_run(tmp_path).records) == 20  # the timing is over
        if done == 3:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        compare(SMALL, "dlx", rate=4, out=tmp_path, on_rating=interrupt)
    path = tmp_path / "ratings.jsonl"
    kept = path.read_text()
    path.write_text(kept + '{"puzzle": "')
    assert len(load_run(tmp_path).ratings) == 3
    run = compare(SMALL, "dlx", rate=4, out=tmp_path, resume=True)
    assert findings(run) == findings(load_run(tmp_path)) == findings(whole)
    assert path.read_text().startswith(kept) and path.read_text().count("\n") == 8


def test_resuming_can_rate_more_and_retries_what_ran_out_of_time(whole, folder):
    path, late = folder / "ratings.jsonl", next(iter(whole.ratings.values()))
    cut_short = late | {"stop": "timeout", "rating": None, "level": None, "time_limit": 0.5}
    path.write_text(path.read_text() + json.dumps(cut_short) + "\n")
    assert compare(SMALL, "dlx", rate=0, out=folder, resume=True) == load_run(folder)
    run = compare(SMALL, "dlx", rate="all", out=folder, resume=True)
    assert len(run.ratings) == 20 and run.ratings[late["puzzle"]]["rating"] == late["rating"]
    assert run.records == whole.records and load_run(folder) == run
    assert not diff(whole, run).changes


def test_a_rater_that_fails_changes_no_judgement(monkeypatch):
    def broken(reach, puzzle, budget):
        raise RuntimeError("no rating")

    monkeypatch.setattr("puzzlebench.solvers.backends.deduction.difficulty.rating._rate", broken)
    run = compare(read("4x4")[:2], Scripted("s", honest))
    assert run.ok and {each["stop"] for each in run.ratings.values()} == {"error"}
    assert "0–2 (0–100%)" in report(run) and "(2 error)" in " ".join(report(run).split())


def test_a_run_without_ratings_has_no_word_of_them(whole):
    for name in "text", "md", "latex", "html":
        assert "How far" in report(whole, name)
        assert "How far" not in report(replace(whole, ratings={}), name)
    assert "--resume --rate all" in report(replace(whole, ratings={}), table="levels")


@pytest.mark.parametrize("damage", [{"puzzle": "x"}, {"rating": "1"}, {"reach": {"all": 2}}])
def test_a_damaged_rating_is_named(whole, folder, damage):
    line = next(iter(whole.ratings.values())) | damage
    (folder / "ratings.jsonl").write_text(json.dumps(line) + "\n")
    with pytest.raises(InputError, match=r"ratings\.jsonl:1: damaged"):
        load_run(folder)


def test_a_later_format_is_named(whole, folder):
    (folder / "run.json").write_text(json.dumps(whole.info | {"ratings": {"format": 2}}))
    with pytest.raises(InputError, match="ratings of format 2"):
        load_run(folder)


@pytest.mark.parametrize("rate", [-1, 1.5, "some", None, True])
def test_a_wrong_rate_is_refused(rate):
    with pytest.raises(InputError, match="rate must be"):
        compare("4x4", "dlx", rate=rate)


def test_ratings_of_an_earlier_scale_are_not_mixed_in_silence(tmp_path):
    killer = Variant([None, *map(int, "234341221434321")], [Cage("r1c1 r1c2", 3)])
    inputs = [killer, *read("4x4")[:2]]
    first, second, third = compare(inputs, "sat", rate="all", out=tmp_path).ratings.values()
    ruled = load_run(tmp_path).puzzles[0]["id"]
    lines = [
        {key: value for key, value in each.items() if key != "scale"} | {"rating": 9.0}
        if each["puzzle"] == ruled
        else each
        for each in (first, second, third)
    ]
    (tmp_path / "ratings.jsonl").write_text("".join(json.dumps(each) + "\n" for each in lines))
    assert "Two scales are mixed" in report(load_run(tmp_path), "md")
    renewed = compare(inputs, "sat", rate="all", out=tmp_path, resume=True)
    assert renewed.ratings[ruled]["rating"] == 1.0
    assert "Two scales" not in report(renewed, "md")
