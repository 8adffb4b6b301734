"""The figures, on made-up records: against sums done by hand, and against scipy."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from puzzlebench.bench import diff, report
from puzzlebench.models import InputError
from puzzlebench.solvers import Judgement, Stop, Verdict
from support import made_up_run


def figures(times, **options):
    return json.loads(report(made_up_run(times, **options), "json"))


def noisy(seed, factor=1.0, count=20, noise=0.2):
    """Puzzles whose times differ a hundredfold, the same in every call, measured with noise."""
    hardness = np.random.default_rng(99).lognormal(-5, 1.5, count)
    return list(factor * hardness * np.random.default_rng(seed).lognormal(0, noise, count))


def test_the_ranking():
    times = {
        "liar": [0.1, 0.1, 0.1, "wrong"],
        "shy": [1.0, "stuck", "stuck", "stuck"],
        "b": [3.0, 2.0, 1.0, "timeout"],
        "a": [1.0, 2.0, 3.0, 4.0],
    }
    found = figures(times)
    keys = "rank solver solved wrong stuck timeout median_s p95_s par2_s borda fastest_on"
    assert [[row[key] for key in keys.split()] for row in found["ranking"]] == [
        [1, "a", 4, 0, 0, 0, 2.5, 4, 2.5, (0.75 + 0.5 + 0.25 + 1) + (0.5 + 3), 3],
        [2, "b", 3, 0, 0, 1, 2.5, None, 26 / 4, (0.25 + 0.5 + 0.75) + (0.25 + 2), 2],
        [3, "shy", 1, 0, 3, 0, None, None, 61 / 4, 0.5 + 0.75, 1],
        [None, "virtual best", 4, None, None, None, 1.5, 4, 2, None, None],
        [None, "liar", 3, 1, 0, 0, None, None, None, None, None],
    ]
    assert found["finding"] == "a wins: it solved 4 of 4 puzzles, and b 3."
    assert found["ratios"][0]["speed"] == pytest.approx((3 * 1 / 3 * 20 / 4) ** 0.25)
    rows = [line.split() for line in report(made_up_run(times), table="ranking").splitlines()]
    assert rows[3][8] == "timeout" and rows[4][6:8] == ["stuck", "stuck"]


def test_a_time_out_in_one_repeat_stays_in_the_mean():
    [row] = figures({"a": [[1.0, "timeout", 2.0]]})["ranking"]
    assert (row["solved"], row["median_s"], row["par2_s"]) == (1, 2, pytest.approx(23 / 3))


def test_a_time_out_in_one_repeat_stays_in_the_ratio():
    [pair] = figures({"a": [[2.0] * 3] * 2, "b": [[0.5, "timeout", 0.5]] * 2})["ratios"]
    assert (pair["solver"], pair["speed"], pair["unsolved"]) == ("a", pytest.approx(3.5), 2)


def test_no_winner_is_named_over_a_dispute():
    run = made_up_run({"a": [1.0, 1.0], "b": [2.0, 2.0]})
    doubt = {"judgement": Judgement.UNCONFIRMED, "disputed": True}
    run.records[::2] = [replace(record, **doubt) for record in run.records[::2]]
    found = json.loads(report(run, "json"))
    assert found["finding"].startswith("No winner") and "No wrong" not in found["correctness"]


def test_diff_of_a_solver_that_sometimes_fails():
    old = [[1.0, "timeout", 1.0]]
    assert changes(old, [["error"] * 3]) == [("lost", "s:0")]
    assert changes(old, [["timeout", 1.0, 1.0]]) == []


def test_with_no_limit_the_longest_attempt_stands_in():
    [row] = figures({"a": [4.0, "stuck"]}, limit=None)["ranking"]
    assert row["par2_s"] == (4 + 8) / 2


def test_an_unfinished_run_ranks_on_the_puzzles_that_all_tried():
    run = made_up_run({"a": [1.0, 9.0], "b": [2.0, 1.0]})
    run.records.pop()
    found = json.loads(report(run, "json"))
    assert [(row["solver"], row["par2_s"]) for row in found["ranking"][:2]] == [("a", 1), ("b", 2)]
    assert not found["finished"] and "3 of 4 attempts" in found["cautions"][0]


def test_the_interval_is_scipys_bootstrap_widened_by_3_per_cent():
    a, b = noisy(1, count=300, noise=0.8), noisy(2, 2, count=300, noise=0.8)
    # Minutes long, so that no allowance is made for a slow spell.
    [pair] = figures({"a": [100 * t for t in a], "b": [100 * t for t in b]}, limit=1e5)["ratios"]
    theirs = stats.bootstrap([np.log(b) - np.log(a)], np.mean, rng=0).confidence_interval
    assert np.log([pair["low"], pair["high"]]) == pytest.approx(
        np.add(theirs, [-0.03, 0.03]), abs=0.012
    )


@pytest.mark.slow
@pytest.mark.parametrize("count", [3, 20])
def test_equal_solvers_are_seldom_told_apart(count):
    twins = [
        {"a": noisy(n, count=count), "b": noisy(-n % 1000 + 500, count=count)} for n in range(100)
    ]
    readings = [figures(times)["ratios"][0]["reading"] for times in twins]
    assert readings.count("no clear difference") >= 92  # 95 is expected, give or take 2


@pytest.mark.parametrize(
    ("other", "finding"),
    [
        (noisy(2, 2), "a is fastest: it solved 20 of 20 puzzles, 1.9"),
        ([1.01 * t for t in noisy(1)], "a ranks first, but with no clear difference from b"),
        ([9.0, *noisy(2, 0.1)[1:]], "a takes the least time in all, but b is"),
    ],
)
def test_the_finding(other, finding):
    assert figures({"a": noisy(1), "b": other})["finding"].startswith(finding)


def test_one_puzzle_is_judged_by_its_repeats():
    assert figures({"a": [1.0], "b": [2.0]})["ratios"][0]["reading"] == "no clear difference"
    repeats = {"a": [[1.0, 1.1, 0.9, 1.0]], "b": [[2.0, 2.1, 2.0, 1.9]]}
    assert figures(repeats)["ratios"][0]["reading"] == "faster"


def test_a_short_run_proves_less_than_a_long_one():
    for seconds, reading in (1e-3, "no clear difference"), (1.0, "faster"):
        assert (
            figures({"a": [seconds] * 20, "b": [1.1 * seconds] * 20})["ratios"][0]["reading"]
            == reading
        )


def test_copies_of_one_puzzle_are_not_independent_evidence():
    run = made_up_run({"a": [1.0] * 60, "b": [0.8] * 20 + [2.0] * 20 + [3.0] * 20})
    assert json.loads(report(run, "json"))["ratios"][0]["reading"] == "faster"
    for number, puzzle in enumerate(run.puzzles):
        puzzle["original"] = f"o{number // 20}"
    assert json.loads(report(run, "json"))["ratios"][0]["reading"] == "no clear difference"


@pytest.mark.parametrize(
    ("doubt", "reading"),
    [
        ({}, "faster"),
        ({"batch": 20}, "no clear difference"),
        ({"error_s": 0.2}, "no clear difference"),
    ],
)
def test_times_that_were_shared_out_prove_less(doubt, reading):
    both = dict.fromkeys("ab", {"startup_s": 1} | doubt)
    assert (
        figures({"a": [1.0] * 20, "b": [1.3] * 20}, stats=both)["ratios"][0]["reading"] == reading
    )


def changes(old, new, **options):
    old, new = (made_up_run({"s": each}) if isinstance(each, list) else each for each in (old, new))
    return [(change.kind, change.source) for change in diff(old, new, **options).changes]


def test_diff_passes_noise_and_flags_a_twofold_slowdown():
    assert [changes(noisy(n), noisy(n + 100)) for n in range(20)] == [[]] * 20
    assert [changes(noisy(n), noisy(n + 100, 2)) for n in range(20)] == [[("slower", "")]] * 20
    assert changes(noisy(1), noisy(2, 0.5)) == [("faster", "")]
    assert changes(noisy(1), noisy(1, 1.2)) == []
    assert changes(noisy(1), noisy(1, 1.2), tolerance=0.1) == [("slower", "")]


def test_diff_sees_one_suite_or_one_puzzle_slow_down():
    names = ["big"] * 90 + ["small"] * 10
    old, new = (made_up_run({"s": [1e-3] * 90 + [t] * 10}, names=names) for t in (1e-3, 3e-3))
    assert changes(old, new) == [("slower", "small")]
    assert changes([1e-3] * 100, [1e-3] * 99 + [2.0]) == [("slower", "s:99")]


@pytest.mark.parametrize(
    ("cpu_share", "pace", "found"), [(1, 2, []), (1, 1, [("slower", "")]), (0, 2, [("slower", "")])]
)
def test_diff_excuses_only_what_a_slower_machine_explains(cpu_share, pace, found):
    old, new = made_up_run({"s": noisy(1)}), made_up_run({"s": noisy(2, 2)})
    for run, seconds in (old, 1e-4), (new, pace * 1e-4):
        run.records[:] = [
            replace(r, pace_s=seconds, cpu_s=cpu_share * r.solve_s) for r in run.records
        ]
    assert changes(old, new) == found


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        (1.0, "wrong", ["answer"]),
        ("timeout", "wrong", ["answer"]),
        (1.0, "stuck", ["lost"]),
        (1.0, "error", ["lost"]),
        (9.0, "timeout", ["note"]),
        (3.0, "timeout", ["lost"]),
        ("wrong", 1.0, ["fixed"]),
        ("wrong", "wrong", ["note"]),
        ("stuck", "stuck", []),
    ],
)
def test_diff_of_one_answer(old, new, kinds):
    assert [kind for kind, _ in changes([old, *[1.0] * 9], [new, *[1.0] * 9])] == kinds


def test_diff_sees_another_verdict_but_not_another_of_many_solutions():
    def run(**values):
        made = made_up_run({"s": [1.0]})
        made.info["options"]["limit"] = 2
        made.records[0] = replace(made.records[0], **values)
        return made

    unique = {"stop": Stop.COMPLETE, "verdict": Verdict.UNIQUE, "judgement": Judgement.UNCONFIRMED}
    multiple = {"count": 2, "verdict": Verdict.MULTIPLE}
    assert changes(run(**unique), run(**multiple)) == [("answer", "s:0")]
    assert changes(run(**unique), run(**unique, solutions=["4321"])) == [("answer", "s:0")]
    assert changes(run(**multiple), run(**multiple, solutions=["4321"])) == []
    with pytest.raises(InputError, match="different questions"):
        changes(run(), [1.0])


def test_diff_does_not_pass_what_it_could_not_compare():
    unfinished = made_up_run({"s": [1.0, 1.0]})
    unfinished.records.pop()
    assert changes([1.0, 1.0], unfinished) == [("missing", "")]
    with pytest.raises(InputError, match="in common"):
        changes([1.0], made_up_run({"other": [1.0]}))
