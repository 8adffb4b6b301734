"""The figures that rest on ratings, on made-up runs: against hand sums and scipy."""

import json
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from puzzlebench.bench import report, save_plots
from puzzlebench.bench.reports.render import ENDINGS
from puzzlebench.bench.stats.ratings import spearman
from support import made_up_run

SETS = ["singles", "basic", "all"]


def rated(rating):
    """None is beyond every technique."""
    level = "extreme" if rating is None else "easy" if rating < 3 else "hard"
    return {"rating": rating, "level": level, "reach": dict.fromkeys(SETS, 1)}


def rated_run(times, ratings):
    run = made_up_run(times)
    run.info["ratings"] = {"format": 1, "rate": "auto", "sets": SETS}
    blank = {"stop": "complete", "verdict": "unique", "reach": {}, "rating": None, "level": None}
    for line, each in zip(run.puzzles, ratings, strict=False):
        given = each if isinstance(each, dict) else rated(each)
        run.ratings[line["id"]] = blank | {"time_limit": 2} | given
    return run


def figures(run, table):
    return json.loads(report(run, "json", table=table))


def words(run, table):
    return " ".join(report(run, table=table).split())


def test_reach_gives_bounds_where_the_assessment_ran_out_of_time():
    ratings = [
        {"reach": {"singles": 0.5, "basic": 1, "all": 1}},
        {"reach": {"singles": 0.25}, "stop": "timeout"},
        {"reach": {"singles": 0.25, "basic": 0.5}, "stop": "timeout", "verdict": "multiple"},
        {"reach": {"singles": 0.5}, "stop": "timeout", "verdict": "unknown"},
        {"verdict": "none"},
    ]
    run = rated_run({"a": [1.0] * 9}, ratings)
    keys = ["undecided", "solved_low", "solved_high", "filled_low", "filled_high"]
    assert [[row[key] for key in keys] for row in figures(run, "reach")] == [
        [1, 0, 1, 1 / 4, 2 / 4],
        [2, 1, 3, 1.75 / 4, 3.5 / 4],
        [3, 1, 3, 1.75 / 4, 1],
    ]
    assert "s 4 of 9 0–1 (25–50%) 1–3 (44–88%) 1–3 (44–100%)" in words(run, "reach")
    assert "(3 timeout)" in words(run, "reach")


def test_nearly_filled_is_not_shown_as_filled():
    run = rated_run({"a": [1.0]}, [{"reach": dict.fromkeys(SETS, 0.999)}])
    assert "0 (99%)" in words(run, "reach")


def test_the_correlation_is_scipys_with_time_outs_tied_for_slowest():
    random = np.random.default_rng(0)
    ratings = random.integers(1, 8, 30).astype(float)
    seconds = ratings * random.lognormal(0, 0.6, 30)
    times = [each if each < 6 else "timeout" for each in seconds.tolist()]
    failures = ["wrong", "stuck", "unsupported"]
    run = rated_run({"a": [*times, 0.5, *failures]}, [*ratings.tolist(), None, 1, 1, 1])
    [row] = figures(run, "correlation")
    expected = stats.spearmanr([*ratings, 99], [*np.minimum(seconds, 6), 0.5]).statistic
    assert row["spearman"] == pytest.approx(expected)
    assert (row["n"], row["timeout"], row["left_out"]) == (31, times.count("timeout"), 3)
    margin = 1.96 * math.sqrt((1 + expected**2 / 2) / 28)
    bounds = np.tanh(np.arctanh(expected) + np.array([-margin, margin]))
    assert [row["low"], row["high"]] == pytest.approx(bounds)
    assert "1 wrong, 1 stuck, 1 unsupported" in words(run, "correlation")


@pytest.mark.parametrize("link", [0.0, 0.7])
def test_the_interval_holds_the_truth_95_times_in_100(link):
    def drawn(count):
        hardness, noise = random.normal(size=(2, count))
        seconds = link * hardness + math.sqrt(1 - link**2) * noise
        return spearman(hardness.round(), np.minimum(seconds, 1))

    random = np.random.default_rng(1)
    truth = drawn(100_000).value
    held = [each.low <= truth <= each.high for each in (drawn(20) for _ in range(1000))]
    assert 0.93 < np.mean(held) < 0.98


def test_a_perfect_order_of_five_is_not_certain():
    found = spearman(np.arange(5), np.arange(5))
    assert found.low < 0 and found.value == pytest.approx(1) == found.high


def test_medians_by_level_keep_time_outs_and_say_what_they_rest_on():
    times = {
        "a": [1.0, 2.0, "timeout", 5.0, "timeout", "timeout", 1.0],
        "b": [1.0, "wrong", 2.0, "stuck", "stuck", "error", 1.0],
    }
    run = rated_run(times, [1, 2, 2, 4, 5, 6, {"stop": "timeout"}])
    text = words(run, "levels")
    assert "easy (3) hard (3) a 2.00 s (3) timeout (3) b 1.50 s (2) stuck" in text
    assert "missing (1 timeout), which may be the hardest" in text
    assert [row["median_s"] for row in figures(run, "levels")] == [2, None, 1.5, None]


def test_repeats_and_copies_make_one_point():
    run = rated_run({"a": [[1.0, 2.0], [3.0, "timeout"], [1.0, "wrong"], [1.0, "stuck"]]}, [1])
    run.puzzles[1]["original"] = "p0"
    run.ratings.update(dict.fromkeys(("p2", "p3"), run.ratings["p0"]))
    [row] = figures(run, "levels")
    assert (row["rated"], row["n"], row["median_s"]) == (3, 1, 2.5)


@pytest.mark.parametrize(
    ("times", "ratings"),
    [
        ([1.0, 2.0, 3.0, 4.0], [0, 2, 3, None]),
        ([1.0, 2.0, 3.0, 4.0, 5.0], [None] * 5),
        (["timeout"] * 5, [1, 2, 3, 4, 5]),
        (["stuck", "stuck", 1.0], [1, 2]),
        ([0.0], [{"verdict": "none"}]),
    ],
)
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # of other tests' garbage
def test_an_undefined_correlation_is_left_blank_in_every_format(times, ratings):
    run = rated_run({"a": times}, ratings)
    assert all(row["spearman"] is row["low"] is None for row in figures(run, "correlation"))
    for name in ENDINGS:
        assert not re.search(r"\b(nan|NaN|inf)\b", report(run, name)), name


def test_the_plot_has_ranked_solvers_only(tmp_path):
    times = {"_a": [1.0, 2.0, "timeout"], "liar": [1.0, 1.0, "wrong"]}
    save_plots(rated_run(times, [1, 5, None]), tmp_path)
    texts = set(ElementTree.parse(tmp_path / "rating.svg").getroot().itertext())
    assert {"_a", "beyond"} <= texts and "liar" not in texts
