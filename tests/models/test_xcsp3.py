"""XCSP3, against a brute force over each constraint's meaning in the specification."""

import itertools
import lzma
import operator
import sys
from dataclasses import replace
from importlib.util import find_spec
from random import Random

import pytest

from puzzlebench.models import InputError, read
from puzzlebench.models.families.problems.expressions import value_of
from puzzlebench.models.formats.inputs import read_bytes
from puzzlebench.solvers import Find, Optimise
from support import outcome_of

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def needs_the_extra():
    if not (find_spec("cpmpy") and find_spec("pycsp3")):
        pytest.skip("the extra cp is not installed")


def instance(constraints, more=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<instance format="XCSP3" type="CSP">
  <variables> <array id="x" size="[4]"> 0..3 </array> <var id="b"> 0 1 </var> </variables>
  <constraints> {constraints} </constraints> {more}
</instance>"""


def entry(tmp_path, text):
    (tmp_path / "it.xml.lzma").write_bytes(lzma.compress(text.encode(), lzma.FORMAT_ALONE))
    [found] = read(tmp_path / "it.xml.lzma")
    return found


def is_one_cycle(x):
    moved = [node for node in range(4) if x[node] != node]
    walk = list(itertools.accumulate(moved, lambda node, _: x[node]))
    return len(set(x)) == 4 and len(moved) > 1 and sorted(walk) == moved


MEANINGS = {
    "<circuit> x[] </circuit>": lambda x, b: is_one_cycle(x),
    "<element> <matrix> (1,2,3)(0,3,1) </matrix> <index> b x[0] </index> <value> x[1] </value> "
    "</element>": lambda x, b: x[0] < 3 and [[1, 2, 3], [0, 3, 1]][b][x[0]] == x[1],
    "<element> <list> x[0] x[1] </list> <index> b </index> <value> 2 </value> </element>": (
        lambda x, b: x[b] == 2
    ),
    "<intension> eq(b,lt(x[0],2)) </intension>": lambda x, b: b == (x[0] < 2),
    "<intension> eq(x[0],if(gt(x[1],1),x[2],dist(x[3],2))) </intension>": (
        lambda x, b: x[0] == (x[2] if x[1] > 1 else abs(x[3] - 2))
    ),
    "<group> <intension> ne(%0,%1) </intension> <args> x[0] x[1] </args> <args> x[2] 1 </args> "
    "</group>": lambda x, b: x[0] != x[1] and x[2] != 1,
    "<extension> <list> x[0] x[1] </list> <conflicts> (0,*)(2,1) </conflicts> </extension>": (
        lambda x, b: x[0] != 0 and x[:2] != (2, 1)
    ),
    "<extension> <list> x[0] </list> <conflicts> 1..2 </conflicts> </extension>": (
        lambda x, b: x[0] in (0, 3)
    ),
    "<sum> <list> x[] </list> <coeffs> 1 2 -1 3 </coeffs> <condition> (in,2..4) </condition> "
    "</sum>": lambda x, b: 2 <= x[0] + 2 * x[1] - x[2] + 3 * x[3] <= 4,
    "<cardinality> <list> x[] </list> <values> 1 2 </values> <occurs> 1..2 b </occurs> "
    "</cardinality>": lambda x, b: x.count(1) in (1, 2) and x.count(2) == b,
    "<noOverlap> <origins> x[0] x[1] x[2] </origins> <lengths> 2 0 1 </lengths> </noOverlap>": (
        lambda x, b: x[2] not in (x[0], x[0] + 1)
    ),
    "<noOverlap> <origins> (x[0],x[1])(x[2],x[3]) </origins> <lengths> (1,2)(1,2) </lengths> "
    "</noOverlap>": lambda x, b: x[0] != x[2] or abs(x[1] - x[3]) > 1,
    "<cumulative> <origins> x[0] x[1] </origins> <lengths> 1 1 </lengths> <heights> 2 1 </heights> "
    "<condition> (lt,3) </condition> </cumulative>": lambda x, b: x[0] != x[1],
    "<binPacking> <list> x[0] x[1] </list> <sizes> 2 2 </sizes> <condition> (le,3) </condition> "
    "</binPacking>": lambda x, b: x[0] != x[1],
    "<intension> in(x[0],set(x[1],add(b,2))) </intension>": lambda x, b: x[0] in (x[1], b + 2),
    "<intension> notin(x[0],set(1,3)) </intension>": lambda x, b: x[0] in (0, 2),
    "<group> <clause> %... </clause> <args> b </args> </group>": lambda x, b: b,
    '<slide> <list offset="2"> x[] </list> <intension> lt(%0,%1) </intension> </slide>': (
        lambda x, b: x[0] < x[1] and x[2] < x[3]
    ),
    "<intension> eq(x[0],if(eq(x[1],0),2,div(x[2],x[1]))) </intension>": (
        lambda x, b: x[0] == (x[2] // x[1] if x[1] else 2)
    ),
    "<intension> or(mul(b,x[0]),not(x[1])) </intension>": lambda x, b: b * x[0] or not x[1],
    "<count> <list> x[0] x[1] </list> <values> x[2] 2 </values> <condition> (eq,1) </condition> "
    "</count>": lambda x, b: sum(value in (x[2], 2) for value in x[:2]) == 1,
    "<nValues> <list> x[] </list> <except> 0 2 </except> <condition> (eq,b) </condition> "
    "</nValues>": lambda x, b: len(set(x) - {0, 2}) == b,
    "<minimum> <list> x[] </list> <condition> (in,1..2) </condition> </minimum>": (
        lambda x, b: min(x) in (1, 2)
    ),
    "<element> <list> x[0] x[1] </list> <index> b </index> <condition> (notin,{0,3}) </condition> "
    "</element>": lambda x, b: x[b] in (1, 2),
    "<channel> x[] </channel>": lambda x, b: all(x[x[i]] == i for i in range(4)),
    "<mdd> <list> x[0] x[1] </list> <transitions> (a,1,t)(r,0,a)(r,2,c)(c,3,t) </transitions> "
    "</mdd>": lambda x, b: x[:2] in ((0, 1), (2, 3)),
    "<allDifferent> <list> x[0] x[1] </list> <list> x[2] x[3] </list> </allDifferent>": (
        lambda x, b: x[:2] != x[2:]
    ),
    "<allDifferent> <list> x[0] x[1] </list> <list> x[2] x[3] </list> <except> (0,1) </except> "
    "</allDifferent>": lambda x, b: x[:2] != x[2:] or x[:2] == (0, 1),
}


def test_each_constraint_means_what_the_specification_says(tmp_path):
    # One file for all, as the loader is slow to start. A false constraint stands between them.
    mark = "<extension> <list> x[0] x[1] </list> <supports> </supports> </extension>"
    whole = entry(tmp_path, instance(mark.join(MEANINGS))).puzzle
    assert whole.names == ["x[0]", "x[1]", "x[2]", "x[3]", "b"]
    assert "pycsp3" not in sys.modules
    parts = [tuple(part) for is_own, part in itertools.groupby(whole.constraints, bool) if is_own]
    for (text, meaning), part in zip(MEANINGS.items(), parts, strict=True):
        problem, every = replace(whole, constraints=part), list(itertools.product(*whole.domains))
        expected = [values for values in every if meaning(values[:4], values[4])]
        assert list(filter(problem.check, every)) == expected, text
        assert sorted(outcome_of("sat", problem, Find(None)).solutions) == expected, text


@pytest.mark.parametrize(
    ("terms", "best"),
    [
        ("x[]", 3 + 2 + 1 + 3),
        ("<list> x[] </list>", 3 + 2 + 1 + 3),
        ("<list> x[0] x[1] </list> <coeffs> x[2] x[3] </coeffs>", 3 * 3 + 2 * 1),
    ],
)
def test_an_objective(tmp_path, terms, best):
    goal = f'<objectives> <maximize type="sum"> {terms} </maximize> </objectives>'
    found = entry(tmp_path, instance("<allDifferent> x[0..2] </allDifferent>", goal))
    assert outcome_of("cpsat", found.puzzle, Optimise()).cost == best
    assert found.warning.startswith("only their domains restrict b, so")


@pytest.mark.parametrize(
    ("constraint", "cause"),
    [
        ('<allDifferent reifiedBy="b"> x[] </allDifferent>', 'reifiedBy="b"> cannot be modelled'),
        ("<not> <allDifferent> x[] </allDifferent> </not>", "<not> around constraints"),
        ("<allDifferent> x[]", "its XML is damaged"),
        (
            "<minimumArg> <list> x[] </list> <condition> (eq,1) </condition> </minimumArg>",
            "minimumArg",
        ),
        ("<intension> open('ran','w') </intension>", "cannot be read"),
    ],
)
def test_what_cannot_be_modelled_is_refused_by_name(tmp_path, constraint, cause):
    assert cause in entry(tmp_path, instance(constraint)).error


def test_only_a_named_file_starts_the_loader(tmp_path, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", lambda *_, **__: pytest.fail("it started a program"))
    (tmp_path / "it.xml").write_text(text := instance(""))
    (tmp_path / "queens.txt").write_text("queens 4\n")
    assert "starts a program" in read(tmp_path)[0].error
    for pasted in lambda: read(text), lambda: read_bytes(text.encode(), "it.xml", {}):
        with pytest.raises(InputError, match="starts a program"):
            pasted()


OPERATORS = {
    **{"neg": lambda x: -x, "abs": abs, "sqr": lambda x: x * x, "dist": lambda x, y: abs(x - y)},
    **{"add": lambda x, y, z: x + y + z, "sub": lambda x, y: x - y, "mul": lambda x, y: x * y},
    **{"min": lambda x, y: min(x, y), "max": lambda x, y: max(x, y)},
    **{"div": lambda x, y: int(x / y), "mod": lambda x, y: x - y * int(x / y)},
}
RELATIONS = {name: getattr(operator, name) for name in ("lt", "le", "ge", "gt", "eq", "ne")}
CONNECTIVES = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
CONNECTIVES |= {"iff": operator.eq, "imp": operator.le}


def call(name, meaning, *operands):
    text = f"{name}({','.join(text for text, _ in operands)})"
    return text, lambda x: meaning(*(value(x) for _, value in operands))


def constant(n):
    return str(n), lambda x: n


def number(random, depth):
    if not depth or random.random() < 0.3:
        n = random.randrange(2)
        leaves = [(f"x[{n}]", lambda x: x[n])] * 2 + [constant(random.randint(-3, 3))]
        return random.choice(leaves)
    name = random.choice([*OPERATORS, "if"])
    operands = [number(random, depth - 1) for _ in range(3)]
    if name == "if":
        return call(name, lambda p, a, b: a if p else b, condition(random, 0), *operands[1:])
    if name in ("div", "mod"):
        operands[1] = constant(random.choice([-3, -2, 2, 3]))
    arity = 1 if name == "abs" else OPERATORS[name].__code__.co_argcount
    return call(name, OPERATORS[name], *operands[:arity])


def condition(random, depth):
    if not depth or random.random() < 0.5:
        operands = number(random, depth), number(random, max(depth - 1, 0))
        return call(*random.choice(list(RELATIONS.items())), *operands)
    operands = condition(random, depth - 1), condition(random, depth - 1)
    if random.random() < 0.3:
        return call("not", operator.not_, operands[0])
    return call(*random.choice(list(CONNECTIVES.items())), *operands)


def test_random_expressions_keep_their_meaning(tmp_path):
    random = Random(0)
    cases = [case for _ in range(1500) if "x[" in (case := condition(random, 2))[0]]
    rules = "".join(f"<intension> {text} </intension>" for text, _ in cases)
    found = entry(tmp_path, instance(rules).replace("0..3", "-3..3"))
    assert found.puzzle, found.error
    pairs = list(itertools.product(range(-3, 4), repeat=2))
    wrong = [
        text
        for (text, meaning), stated in zip(cases, found.puzzle.constraints, strict=True)
        if any(bool(value_of(stated, x)) != meaning(x) for x in pairs)
    ]
    assert wrong == []
