import csv
import io
import json
import re
import shlex
import shutil
from dataclasses import replace
from html import unescape

import pytest
from toys import Climber, Pick, Player, Stairs, by_ones, entries, picks_most

from puzzlebench.bench import compare, diff, load_run, report
from puzzlebench.bench.reports.render import ENDINGS, TABLES
from puzzlebench.models import Entry, InputError, Variant, read
from puzzlebench.solvers import External, Judgement, Stop

PUZZLES = [*entries(Stairs(1), Stairs(4), Stairs(7), Pick(3), Pick(5)), *read("4x4")[:2]]
SOLVERS = [
    "backtrack",
    Climber("liar", by_ones("complete")),
    Climber("greedy", by_ones("limit")),
    Player("player", picks_most),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return load_run(compare(PUZZLES, SOLVERS, rate=0, out=tmp_path_factory.mktemp("run")).folder)


def values(run, table):
    return json.loads(report(run, "json", table=table))


def changed(run, solver, **fields):
    return replace(
        run, records=[replace(r, **fields) if r.solver == solver else r for r in run.records]
    )


def test_each_family_has_its_own_winner_and_ranking(run):
    winners = {each["family"]: each["winner"] for each in values(run, "winners")}
    assert winners == {"stairs": "backtrack", "pick": "player", "sudoku": "backtrack"}
    ranked = [(each["family"], each["solver"], each["rank"]) for each in values(run, "ranking")]
    assert ranked == [
        *[("stairs", "backtrack", 1), ("stairs", "liar", None), ("stairs", "greedy", None)],
        *[("pick", "player", 1), ("sudoku", "backtrack", 1)],
    ]
    # It is charged nothing for the family that it does not take.
    assert all(each["par2_s"] < 4 for each in values(run, "ranking") if each["rank"])
    found = json.loads(report(run, "json"))
    assert found["finding"] == "backtrack ranks first on stairs and Sudoku; player on pick."
    assert "liar is not ranked on stairs" in found["correctness"]


def test_not_applying_is_no_time_out(run):
    late = changed(run, "player", judgement=Judgement.NO_ANSWER, cost=None)
    late.records[:] = [
        replace(r, stop=Stop.TIMEOUT) if r.solver == "player" and r.count else r
        for r in late.records
    ]
    assert report(late, "md", table="families").splitlines()[2:] == [
        "| backtrack | 1st: 3/3 | n/a | 1st: 2/2 |",
        "| liar | wrong | n/a | n/a |",
        "| greedy | unproved | n/a | n/a |",
        "| player | n/a | timeout | n/a |",
    ]
    assert "Not run" not in report(late)


def test_unproved_answers_are_measured_against_the_best_known(run):
    [greedy] = values(run, "quality")
    assert [greedy[k] for k in ("solver", "answers", "at_best", "mean_gap", "worst_gap")] == [
        *("greedy", 3, 1, 2, 4)
    ]
    assert [each["best"] for each in values(run, "optima")] == [1, 2, 3, 3, 5]
    rows = list(csv.DictReader(io.StringIO(report(run, "csv"))))
    assert [rows[4][k] for k in ("family", "cost", "bound", "best")] == ["stairs", "2", "2", "2"]


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # of other tests' garbage
@pytest.mark.parametrize("records", [0, 5, 17, None])
def test_every_format_and_table_takes_it_finished_or_not(run, records):
    run = replace(run, records=run.records[:records])
    for name in set(ENDINGS) - {"html"}:
        for table in None, *(TABLES if name in ("csv", "text") else ()):
            text = report(run, name, table=table)
            assert not re.search(r"\b(nan|NaN|inf|None)\b", text), (name, table)
            assert name != "csv" or len(set(map(len, csv.reader(io.StringIO(text))))) <= 1


def test_the_page_starts_with_who_wins_where(run):
    html = report(replace(run, records=run.records[:12]), "html")
    assert html.index("wins where") < html.index("Correctness") < html.index("unproved (cost 7)")
    ids = re.findall(r' id="([^"]*)"', html)
    assert len(ids) == len(set(ids))


def test_diff_shows_a_changed_optimum_and_a_worse_heuristic(run):
    def kinds(old, new):
        return {(c.kind, c.solver) for c in diff(old, new).changes if c.kind != "note"}

    def costlier(solver):
        new = [
            replace(r, cost=r.cost + 1) if r.solver == solver and r.cost else r for r in run.records
        ]
        return replace(run, records=new)

    assert not kinds(run, run)
    assert kinds(run, costlier("player")) == {("answer", "player")}
    assert kinds(run, costlier("greedy")) == {("worse", "greedy")}
    assert kinds(costlier("greedy"), run) == {("better", "greedy")}
    assert not diff(run, costlier("greedy")).ok and diff(costlier("greedy"), run).ok
    solving = run.info | {"options": run.info["options"] | {"task": "solve"}}
    with pytest.raises(InputError, match="different questions"):
        diff(run, replace(run, info=solving))


def test_resuming_refutes_an_optimum_that_was_stored(run, tmp_path):
    path = shutil.copytree(run.folder, tmp_path / "run") / "records.jsonl"
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    kept = [each for each in lines if each["solver"] != "backtrack"]
    for each in kept:
        each["judgement"] = each["judgement"].replace("wrong", "unconfirmed")
    path.write_text("".join(json.dumps(each) + "\n" for each in kept))
    resumed = compare(PUZZLES, SOLVERS, rate=0, out=path.parent, resume=True)
    facts = [[(r.judgement, r.cost, r.bound) for r in each.records] for each in (run, resumed)]
    assert facts[0] == facts[1]


def test_a_program_gets_only_what_it_takes_and_no_toy_is_rated():
    cases = "'stairs 4') echo 2 2;; 'stairs 0') echo empty;; pick*) echo unproved 0;;"
    mine = External("mine", f"while read x; do case $x in {cases} *) echo unsupported; esac; done")
    variant = Entry(source="variant", puzzle=Variant([1] + [None] * 15))
    puzzles = [*entries(Stairs(4), known_cost=2), variant, *entries(Stairs(0), Pick(3))]
    run = compare(puzzles, mine, rate=0)
    assert [(r.stop, r.judgement, r.cost) for r in run.records] == [
        ("complete", "correct", 2),
        ("unsupported", "no_answer", None),
        ("complete", "unconfirmed", 0),
        ("limit", "no_answer", 0),
    ]
    assert "line protocol" in run.records[1].message
    assert not compare(entries(Stairs(4)), mine, rate="all", permute=2).ratings


def test_a_wrong_answer_in_any_family_has_a_command_that_reproduces_it(cli):
    puzzles = ["1 2 3 4 0 5 7 8 6", "p edge 2 1; e 1 2"]
    run = compare([e for text in puzzles for e in read(text)], External("no", "sed s/.*/empty/"))
    commands = re.findall(r"<pre[^>]*>(.*)</pre>", report(run, "html"))
    typed = [shlex.split(unescape(command)) for command in commands]
    assert [words[2] for words in typed] == puzzles
    assert cli(*typed[0][1:])[0] == 1
