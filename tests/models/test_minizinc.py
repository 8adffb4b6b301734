"""MiniZinc and FlatZinc inputs, against brute force."""

import gzip
import itertools
import json
import random
import shutil

import pytest

from puzzlebench.bench import compare
from puzzlebench.cli.main import main
from puzzlebench.models import InputError, read, read_limits
from puzzlebench.models.families.problems.minizinc import compiler, translation
from puzzlebench.models.families.problems.minizinc.builtins import BUILTINS
from puzzlebench.models.families.problems.minizinc.problem import FlatZinc
from puzzlebench.models.formats.inputs import read_bytes
from puzzlebench.solvers import Find, Judgement, Optimise, ask, encode, judge

needs_minizinc = pytest.mark.skipif(not shutil.which("minizinc"), reason="minizinc is missing")
ALL = Find(None, keep=10**4)
QUEENS = """include "globals.mzn";
int: n;
array[1..n] of var 1..n: q;
constraint all_different(q) /\\ all_different(i in 1..n)(q[i] + i);
constraint all_different(i in 1..n)(q[i] - i);
solve :: int_search(q, input_order, indomain_max) satisfy;
"""


@pytest.fixture
def save(tmp_path):
    def save(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    return save


def puzzle_of(path):
    [entry] = read(path)
    assert entry.puzzle, entry.error
    return entry.puzzle


def solutions(solver, puzzle):
    outcome = ask(solver, puzzle, ALL).outcome
    assert outcome.complete, outcome.message
    return sorted(outcome.solutions)


def flatzinc(text):
    [entry] = read_bytes(text, "it.fzn", {})
    return entry


def divided(a, b):
    return int(a / b)


def is_tour(x, first, may_skip):
    nodes = [n for n, to in enumerate(x, first) if to != n or not may_skip]
    tours = itertools.permutations(nodes)
    return any(all(x[a - first] == b for a, b in zip(t, t[1:] + t[:1])) for t in tours)  # noqa: B905


# MiniZinc over a, b, c in -1..2 and the Boolean p, with its meaning, and whether it can be negated.
RULES = [
    ("a * b <= c", lambda a, b, c, p: a * b <= c, True),
    ("a div b = c", lambda a, b, c, p: b and divided(a, b) == c, True),
    ("a mod b = c", lambda a, b, c, p: b and a - b * divided(a, b) == c, True),
    ("abs(a - b) = c", lambda a, b, c, p: abs(a - b) == c, True),
    ("pow(a, 2) > c + p", lambda a, b, c, p: a * a > c + p, True),
    ("max([a, b, c]) - min(a, c) = 1", lambda a, b, c, p: max(a, b, c) - min(a, c) == 1, True),
    ("[b, c][a] = 1", lambda a, b, c, p: a in (1, 2) and (b, c)[a - 1] == 1, True),
    ("(a in {-1, 2}) xor p", lambda a, b, c, p: (a in (-1, 2)) != p, True),
    ("(if p then a else b endif) != c", lambda a, b, c, p: (a if p else b) != c, True),
    ("all_different([a, b, c])", lambda a, b, c, p: len({a, b, c}) == 3, True),
    ("table([a, b], [|0, 1|2, 2|1, -1|])", lambda *x: x[:2] in [(0, 1), (2, 2), (1, -1)], True),
    ("count([a, b], 1) = c", lambda a, b, c, p: [a, b].count(1) == c, True),
    ("lex_less([a, b], [c, a])", lambda a, b, c, p: (a, b) < (c, a), False),
    ("nvalue([a, b, c]) = 2", lambda a, b, c, p: len({a, b, c}) == 2, True),
    ("circuit(array1d(0..2, [a, b, c]))", lambda *x: is_tour(x[:3], 0, False), False),
    ("subcircuit(array1d(-1..1, [a, b, c]))", lambda *x: is_tour(x[:3], -1, True), False),
    ("regular([a, b], 2, 2, [|1, 2|0, 1|], 1, {1})", lambda a, b, c, p: a == b > 0, False),
    (
        "cumulative([a, b, c], [2, 1 + p, 1], [1, 1, 1], 2)",
        lambda a, b, c, p: not (a <= c < a + 2 and b <= c <= b + p),
        False,
    ),
    ("disjunctive([a, b], [2, p])", lambda a, b, c, p: not (p and a <= b < a + 2), False),
    ("disjunctive_strict([a, b], [2, p])", lambda a, b, c, p: a + 2 <= b or b + p <= a, False),
    ("let { var 0..3: h } in a + h <= b + 1", lambda a, b, c, p: a <= b + 1, False),
]
GOALS = [("a - 2 * b", lambda a, b, c, p: a - 2 * b), ("a * c + p", lambda a, b, c, p: a * c + p)]
SPACE = list(itertools.product(*[range(-1, 3)] * 3, range(2)))


def random_model(seed):
    """Its text, its solutions, and the best cost or None. Seed n has rule n among its own."""
    draw = random.Random(seed)
    text, holds, _ = RULES[seed % len(RULES)]
    (one, f, _), (other, g, _) = draw.sample([rule for rule in RULES if rule[2]], 2)
    joint, join = draw.choice([("\\/", max), ("->", lambda x, y: x <= y), ("xor", int.__ne__)])
    found = [x for x in SPACE if holds(*x) and join(int(bool(f(*x))), int(bool(g(*x))))]
    lines = 'include "globals.mzn"; var -1..2: a; var -1..2: b; var -1..2: c; var bool: p;\n'
    lines += f"constraint {text};\nconstraint ({one}) {joint} ({other});\noutput [show(a)];\n"
    if seed % 3:
        return lines + "solve satisfy;", found, None
    (goal, cost), (verb, best) = draw.choice(GOALS), draw.choice([("min", min), ("max", max)])
    optimum = best((cost(*x) for x in found), default=None)
    return f"{lines}solve {verb}imize {goal};", [x for x in found if cost(*x) == optimum], optimum


@needs_minizinc
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(RULES)))
def test_every_backend_equals_brute_force(save, seed):
    text, found, optimum = random_model(seed)
    puzzle = puzzle_of(save("model.mzn", text))
    for solver in "sat", "cpsat", "backtrack", "mip", "minizinc":
        assert solutions(solver, puzzle) == found, (solver, text)
        if optimum is not None:
            assert ask(solver, puzzle, Optimise()).outcome.cost == optimum, (solver, text)
    if optimum is None:
        assert [x for x in SPACE if puzzle.check(x)] == found
    else:
        assert {puzzle.cost(x) for x in found} == {optimum}
    again = puzzle_of(save("again.mzn", encode(puzzle, "minizinc")))
    assert [x[:4] for x in solutions("sat", again)] == found


def random_call(name, draw):
    """FlatZinc that calls one predicate on variables and constants."""
    base = name.removesuffix("_reif").removesuffix("_imp")
    kinds = ["bool" if "bool" in name else "int"] * len(BUILTINS[name].signature)
    if base != name:
        kinds[-1] = "bool"
    if base in ("bool2int", "bool_lin_eq"):
        kinds[-1] = "int"
    if "element" in name:
        kinds[0] = "int"

    def term(kind):
        return draw.choice(["p", "q", "q", "true", "false"] if kind == "bool" else [*"abcabc12"])

    def argument(letter, kind):
        if letter in "VC":
            items = (term(kind) if letter == "V" else str(draw.randint(-1, 2)) for _ in range(3))
            return f"[{', '.join(items)}]"
        sets = ["0..1", "{-1, 2}", "{}"]
        return {"v": term(kind), "c": str(draw.randint(-1, 1)), "s": draw.choice(sets)}[letter]

    arguments = list(map(argument, BUILTINS[name].signature, kinds))
    if base == "regular":
        arguments[1:5] = "2", "2", "[1, 2, 0, 1]", "1"
    if "imum" in name:
        arguments.reverse()
    variables = "".join(f"var -1..2: {x};" for x in "abc") + "var bool: p; var bool: q;"
    return f"{variables}\nconstraint {name}({', '.join(arguments)});\nsolve satisfy;"


@pytest.mark.slow
@pytest.mark.parametrize("name", BUILTINS)
def test_each_predicate_is_translated_as_it_is_checked(name):
    draw = random.Random(name)
    for text in (random_call(name, draw) for _ in range(2)):
        puzzle = flatzinc(text).puzzle
        found = [x for x in itertools.product(*puzzle.domains) if puzzle.check(x)]
        assert solutions("sat", puzzle) == found, text


def test_a_fault_in_the_translation_is_caught(monkeypatch):
    monkeypatch.setitem(translation.NUMBERS, "int_times", lambda a, b: ("sum", a, b))
    puzzle = flatzinc(
        "var 1..3: x :: output_var; var 0..9: h :: var_is_introduced;"
        "constraint int_times(x, x, h); constraint int_eq(h, 6); solve satisfy;"
    ).puzzle
    [ruling] = judge(puzzle, ALL, [ask("sat", puzzle, ALL)])
    assert ruling.judgement is Judgement.WRONG and "int_" in ruling.reason


@needs_minizinc
def test_all_that_is_declared_is_counted_and_shown(save):
    text = """enum Colour = {Red, Blue};
    var Colour: c :: add_to_output; var 1..3: unused; var 7..7: fixed; % var 1..9: remark;
    array[0..1] of var 1..2: same; array[Colour, 1..2] of var bool: g = [|true, _ | false, false|];
    var opt 1..2: o; var int: total = sum(same);
    constraint same[0] = same[1] /\\ let { var 1..5: local } in local > same[0];
    constraint symmetry_breaking_constraint(c = Blue);"""
    [entry] = read(save("model.mzn", text))
    puzzle, found = entry.puzzle, solutions("sat", entry.puzzle)
    assert len(found) == 3 * 2 * 2 * 3 and found == solutions("minizinc", puzzle)
    assert "symmetry_breaking" in entry.warning
    assert puzzle.format(found[-1]) == (
        "c = Blue; unused = 3; fixed = 7; same = array1d(0..1, [2, 2]); "
        "g = [| true, true | false, false |]; 'occurs(o)' = true; o = 2; total = 4;"
    )
    assert all(puzzle.check(x) and puzzle.parse(puzzle.format(x)) == x for x in found)
    assert puzzle.named(found[-1])["g[Blue,1]"] == 0
    assert "must equal" in puzzle.fault((2, 3, 7, 1, *found[-1][4:]))


@needs_minizinc
def test_a_constructed_enum_is_read_back(save):
    text = "enum F = anon_enum(2); enum G = A(F) ++ {Z}; array[1..2] of var G: g;"
    puzzle = puzzle_of(save("model.mzn", text))
    assert puzzle.parse(puzzle.format((2, 3))) == (2, 3)


@needs_minizinc
def test_two_inequalities_between_local_variables_both_hold(save):
    text = """var -1..2: a; var -1..2: b; var -1..2: c; var bool: p;
    constraint let { var -2..4: u; var -2..4: v } in
        u - v >= 0 /\\ u - v <= 0 /\\ a * b = u /\\ (p -> v - c <= 0) /\\ (p \\/ v - c >= 1);"""
    puzzle = puzzle_of(save("model.mzn", text))
    found = [(a, b, c, p) for a, b, c, p in SPACE if p == (a * b <= c)]
    assert solutions("sat", puzzle) == solutions("minizinc", puzzle) == found


@needs_minizinc
def test_an_objective_of_local_variables_is_part_of_the_solution(save):
    text = "var 1..3: x; solve maximize let { var 0..9: h; constraint h <= 2 * x } in h;"
    puzzle = puzzle_of(save("model.mzn", text))
    for solver in "cpsat", "minizinc":
        assert ask(solver, puzzle, Optimise()).outcome.solutions == ((3, 6),)
    assert puzzle.cost((3, 5)) == 5 and not puzzle.check((3, 7))


@pytest.mark.slow
@needs_minizinc
def test_data_files_are_instances_and_a_run_needs_none_of_them(save, tmp_path, capsys):
    save("in/parts/rules.mzn", QUEENS)
    files = [
        save("in/a.dzn", "\ufeff% n = 9;\rn = 4"),
        save("in/queens.mzn", 'include "parts/rules.mzn";\n% tents\n'),
        save("in/b.json", json.dumps({"n": 5})),
        save("in/c.dzn.gz", gzip.compress(b"n = 6;")),
    ]
    entries = read(files)
    assert [(e.suite, e.parameters) for e in entries] == [("queens", {"n": n}) for n in (4, 5, 6)]
    assert [len(solutions("minizinc", e.puzzle)) for e in entries] == [2, 10, 4]
    run = tmp_path / "run"
    assert compare(entries, ["sat", "minizinc"], task="count", out=run).ok
    shutil.rmtree(tmp_path / "in")
    (run / "records.jsonl").write_text("")
    assert main(["compare", "--out", str(run), "--resume"]) == 0
    assert len((run / "records.jsonl").read_text().splitlines()) == 6
    assert main(["report", str(run), "--by", "n"]) == 0
    assert main(["report", str(run)]) == 0
    is_decomposed = "decomposed_globals" in (run / "records.jsonl").read_text()
    assert ("globals.mzn" in capsys.readouterr().out) == is_decomposed
    stored = FlatZinc.from_dict(json.loads(json.dumps(entries[1].puzzle.to_dict())))
    # The author's search takes the largest value first.
    assert ask("minizinc", stored, Find(1)).outcome.solutions == ((5, 3, 1, 4, 2),)


@needs_minizinc
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("var 1..3: x;\nvar float: f;", "model.mzn:2: f is a float variable"),
        ("var 1..3: x; constraint x * 1.5 < 4.0;", "one of its expressions is a float variable"),
        ("var set of 1..3: s;", "model.mzn:1: s is a set variable"),
        ("var 1..3: x; constraint x * 0.5 > 0.7;", "float"),
        ("var 1..3: x; predicate odd(var int: x); constraint odd(x);", "predicate odd is not"),
        ("var int: x; constraint x > 3;", "x has no upper bound"),
        ("var 1..3: x;\n\nconstraint y > 1;", "model.mzn:3: type error: undefined identifier `y'"),
        ("int: n; var 1..n: x;", "name its .dzn files after the model"),
    ],
)
def test_what_cannot_be_taken_is_refused_by_name(save, text, cause):
    [entry] = read(save("model.mzn", text))
    assert cause in entry.error


@needs_minizinc
def test_an_index_out_of_range_is_reported(save):
    [entry] = read(save("model.mzn", "array[1..2] of var 1..3: x;\nconstraint x[3] = 1;"))
    assert "model.mzn:2: undefined result" in entry.warning
    assert solutions("sat", entry.puzzle) == solutions("minizinc", entry.puzzle) == []


@needs_minizinc
def test_random_numbers_are_drawn_once(save):
    puzzle = puzzle_of(save("model.mzn", "var int: x; constraint x = uniform(1, 10000000);"))
    assert solutions("sat", puzzle) == solutions("minizinc", puzzle)


@pytest.mark.slow
@needs_minizinc
def test_a_task_of_no_duration_may_ask_for_more_than_there_is(save):
    text = """include "cumulative.mzn"; array[1..2] of var 0..1: d; var 0..2: most;
        constraint cumulative([0, 0], d, [2, 1], most);"""
    values = itertools.product([0, 1], [0, 1], range(3))
    expected = [(a, b, most) for a, b, most in values if 2 * a + b <= most]
    assert solutions("minizinc", puzzle_of(save("model.mzn", text))) == expected


@pytest.mark.slow
@needs_minizinc
def test_traces_and_quoted_members_of_an_enum_are_no_obstacle(save):
    text = """enum T = {'New York', 'a;b'}; var T: t; constraint trace_stdout("hello", true);"""
    puzzle = puzzle_of(save("model.mzn", text))
    assert puzzle.format((2,)) == "t = 'a;b';"
    assert [puzzle.parse(puzzle.format(each)) for each in solutions("sat", puzzle)] == [(1,), (2,)]


@needs_minizinc
def test_flattening_has_limits(save, monkeypatch):
    endless = "var 1..3: x; constraint x < sum(i, j in 1..99999 where i < 0 - j)(1);"
    large = "array[1..2000] of var 1..3: x;"
    monkeypatch.setattr(compiler, "MOST_FLATZINC_MB", 0.02)
    assert "writes over" in read(save("large.mzn", large))[0].error
    monkeypatch.setattr(read_limits, "_DEFAULT_LIMITS", (0.1, 4096))
    assert read(save("model.mzn", endless))[0].error == "reading it takes over 0.1 s"


def test_only_a_named_file_starts_the_program(save, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    path = save("model.mzn", QUEENS)
    for attempt, cause in [
        (lambda: read(path), "not on the PATH"),
        (lambda: read_bytes(QUEENS, "upload.mzn", {}), "starts a program"),
        (lambda: read(QUEENS), "only from a .mzn file"),
        (lambda: read(tmp_path), "no file in this folder.*model.mzn.*starts a program"),
        (lambda: read(save("n.dzn", "n = 4;")), "after its model"),
    ]:
        with pytest.raises(InputError, match=cause):
            attempt()


def test_bounds_that_follow_from_the_constraints_are_used():
    puzzle = flatzinc(
        "var int: x; var int: y; var int: z; constraint int_times(x, y, z);"
        "constraint int_le(-2, x); constraint int_lt(x, y);"
        "constraint int_lin_le([3, 2], [x, y], 4); solve satisfy;"
    ).puzzle
    pairs = itertools.product(range(-20, 20), repeat=2)
    found = [(x, y, x * y) for x, y in pairs if -2 <= x < y and 3 * x + 2 * y <= 4]
    assert solutions("sat", puzzle) == found


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("var 1..3: x;\nconstraint int_le(x, y);\nsolve satisfy;", "line 2: y is not declared"),
        ("var 1..3: x;\nconstraint int_le(x);\nsolve satisfy;", "line 2: int_le cannot take"),
        ("var 1..3: x;\nconstraint int_le(x, 2);", "no solve item"),
        ("var 1..3: x;\nconstraint int_le(x,", "line 2: this item has no closing ;"),
        ("var 0.0..1.0: x; solve satisfy;", "x is a float variable"),
        ("array[1..9999999999] of var 1..2: x; solve satisfy;", "over 2,000,000 variables"),
    ],
)
def test_damaged_flatzinc_is_refused_at_its_line(text, cause):
    assert cause in flatzinc(text).error


@needs_minizinc
@pytest.mark.parametrize(("name", "count"), [("langford 3", 1), ("1" + "." * 15, 72)])
def test_what_encode_writes_reads_back(save, name, count):
    puzzle = puzzle_of(name)
    again = puzzle_of(save("again.mzn", encode(puzzle, "minizinc")))
    assert solutions("sat", again) == solutions("sat", puzzle)
    assert len(solutions("minizinc", again)) == count
