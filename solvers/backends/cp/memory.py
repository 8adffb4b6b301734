"""The array of 64-bit numbers that Python and the kernel share. Compiled code checks no bounds."""

from typing import Annotated, Any, NamedTuple

Numbers = Annotated[Any, "int64"]

BITS = 62
"""A mask has a bit for each of the values 0 to 61. A variable with any other value is wide."""
ACCEPTS = 1 << BITS
"""The bit above those of the values, for the states of an automaton."""
LARGEST = 2**60
"""No value or sum is beyond ± this, so the kernel's arithmetic cannot overflow."""
DIGITS = 11
"""Sums try the combinations of different values that are below this."""
TOTALS = 64
"""The combinations of one size are indexed by their total, which is below this."""


class Engine(NamedTuple):
    """The parts of the array, in order. It starts with where each begins, and where they end."""

    state: Any
    domains: Any
    """Each variable's mask, which is never empty, or 0 if it is wide. Then lows, and then highs."""
    distinct: Any
    clauses: Any
    """The all-differents and the clauses, in the short forms that `prepare` makes rules of."""
    rules: Any
    """The constraints. A rule is known by where it starts."""
    shared: Any
    """The combinations, and then the tables, automata and graphs that rules point to."""
    descending: Any
    """For each variable, whether its high values are tried first."""
    weights: Any
    """For each variable, how much it has had to do with conflicts."""
    solution: Any
    saved: Any
    """For each wide variable, the node at which its bounds last went on the trail."""
    peers: Any
    """For each of the first PEERED variables, WORDS masks of the variables that differ from it."""
    first_watch: Any
    watches: Any
    """For each variable in turn: pairs of a rule, and the values whose loss wakes it."""
    queues: Any
    """For each kind of rule, the first and the last that wait to run."""
    scratch: Any
    trail: Any
    """Changes as (place in `domains`, before, after); choices as (~variable, previous, value)."""


PARTS = len(Engine._fields)

# The state starts with what Python sets, and then the counters.
VARIABLES, DECISIONS, RULES_END, PEERED, WORDS, BRANCHING, GOAL, TRAIL_LIMIT = range(8)
# No mask is wider than WIDTH. An all-different of FEWEST variables gets more than forward checking.
WIDTH, FEWEST, MATCHES, CLAUSES_END = range(8, 12)
NODES, CONFLICTS, PROPAGATIONS, SOLUTIONS = range(12, 16)
# On the trail: its end, the next change to follow, the last choice, the end of RUNNING's changes.
TOP, HEAD, CHOICE, OWN_END = range(16, 20)
# The work that is left, the kinds of rule that wait (a mask), the latest rule and branch.
WORK, PENDING, RUNNING, BRANCHED, FAILED, BUMP = range(20, 26)
# Where the ALL_DIFFERENT rules start and end.
HOUSES, HOUSES_END, STATE_SIZE = range(26, 29)

# The kinds of rule. Those that come first are cheaper, and run first.
CLAUSE, PAIR, ALL_DIFFERENT, LINEAR, COMBINATIONS, SUM, TABLE, REGULAR = range(8)
INTERSECTIONS, MATCHING, CONNECTED, KINDS = range(8, 12)
PEERS = KINDS
"""An all-different that gets only forward checking, and so never runs."""

# A rule is this header, then COUNT variables, and then numbers that depend on its kind.
KIND, LENGTH, COUNT, NEXT, LOST, SETTLES, HEADER = range(7)
"""LOST has the values that its variables have lost since its propagator last cleared it. A rule
that SETTLES reaches its own fixed point in one run, so its own changes need not wake it."""
IDLE, END = -2, -1
"""As NEXT: the rule is in no queue, or is the last in its queue."""

# The numbers of a LINEAR or SUM: these, then a weight for each term and a mask for each condition.
AT_LEAST, AT_MOST, TERMS, WEIGHTS = range(4)
GROUP_SIZE = 10
"""The scratch space that a SUM needs for each group of its terms."""

BY_WEIGHT, BY_SIZE, IN_ORDER = range(3)

# Why `search` returned.
PAUSED, SOLVED, EXHAUSTED, GAVE_UP, TRAIL_FULL = range(5)
