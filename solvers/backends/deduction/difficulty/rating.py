"""How hard a puzzle is: its rating on Sudoku Explainer's scale, and how far each set gets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile

from .....models import Puzzle, Solution
from .....models.families.sudoku import FAMILY
from ....outcome import Budget, Stop, Verdict
from ....runner.analysis import Analysis, Result
from ....runner.attempt import require_model
from ..board import Board
from ..catalogue import EXPLAINER, SETS, Finder
from ..engine import Engine, rating_of
from ..layout import members
from ..presolve import Start, load_search, start_on
from ..selection import choose
from .effort import effort

_LEVELS = {"easy": 1.5, "medium": 2.5, "hard": 5.0, "expert": 7.5, "extreme": float("inf")}
"""Each level is for ratings below its number."""
LEVELS = tuple(_LEVELS)
SCALE = 2
"""Stored with ratings. Scale 1 lacked the killer techniques, so it rated sums higher."""
_BEYOND = 9.5
"""What `effort` takes for the rating of a puzzle that no technique of ours solves."""
_ENGINE = Engine(EXPLAINER, unique=True)
_BELOW_EXTREME = Engine([f for f in EXPLAINER if f.rating < _LEVELS["expert"]], unique=True)
_QUICK = [
    finder
    for finder in EXPLAINER
    if finder.name in ("naked single", "hidden single", "pointing", "claiming", "naked pair", "AIC")
    or finder.name in ("cage remainder", "cage combination", "locked in cage")
]


@dataclass
class Difficulty:
    """What was found in time. Only a puzzle with one solution has a level and an effort."""

    verdict: Verdict
    solution: Solution | None = None
    reach: dict[str, float] = field(default_factory=dict[str, float])
    """The share of the blanks that each set of techniques fills."""
    rating: float | None = None
    """None, as is `hardest`, if the techniques get stuck."""
    hardest: str | None = None
    level: str | None = None
    effort: float | None = None


def rater(*, reach: bool = False) -> Analysis[Puzzle, Difficulty]:
    return Analysis(partial(_rate, reach), _load)


def can_rate(puzzle: Puzzle) -> bool:
    """Whether it is of a kind that the scale was made for."""
    return puzzle.family in (FAMILY.name, *FAMILY.kinds)


def _load() -> None:
    load_search()
    _ENGINE.load()


def _rate(reach: bool, puzzle: Puzzle, budget: Budget) -> Result[Difficulty]:
    require_model(puzzle)
    start = start_on(puzzle, budget)
    start.board.explains = False
    found = Difficulty(start.verdict, next(iter(start.solutions), None))
    stop = Stop.TIMEOUT if start.verdict is Verdict.UNKNOWN else Stop.COMPLETE
    try:
        if reach and start.verdict is not Verdict.NONE:
            _add_reach(start, found)
        if start.verdict is Verdict.UNIQUE:
            stop = _add_rating(start, found)
    except TimeoutError:
        stop = Stop.TIMEOUT
    return Result(stop, found)


def _add_reach(start: Start, found: Difficulty) -> None:
    board = start.board.copy()
    blanks = (board.open & board.decisions).bit_count()
    for name in SETS:
        for _ in Engine(choose(name), unique=start.verdict is Verdict.UNIQUE).deduce(board):
            pass
        found.reach[name] = 1 - (board.open & board.decisions).bit_count() / max(blanks, 1)


def _add_rating(start: Start, found: Difficulty) -> Stop:
    board, [solution] = start.board.copy(), start.solutions
    rating, hardest = _hardest_step(board)
    stuck = board.open & board.decisions
    if board.contradiction or not (stuck or tuple(board.values()[: len(solution)]) == solution):
        raise RuntimeError("deduction and search disagree")
    if stuck:
        rating = max(rating, _BEYOND)
    else:
        found.rating, found.hardest = rating, hardest
    found.level = _level(rating)
    board, layout = start.board, start.board.layout
    found.effort = effort(
        [(h.kind, members(h.cells)) for h in layout.houses if not h.cells & ~board.decisions],
        board.candidates[: len(solution)],
        members(board.decisions & ~board.open),
        [layout.codec.bits[value] for value in solution],
        rating,
    )
    return Stop.STUCK if stuck else Stop.COMPLETE


def level_of(puzzle: Puzzle, budget: Budget) -> str:
    """The level of a puzzle that is known to have one solution."""
    board = Board(puzzle)
    board.budget, board.explains = budget, False
    rating, _ = _hardest_step(board, _BELOW_EXTREME)
    return _level(_BEYOND if board.open & board.decisions else rating)


def basic_finders(level: str) -> list[Finder]:
    """The basic techniques that have moves of this level or an easier one."""
    return [f for f in EXPLAINER if f.rating < _LEVELS[level] and f.family in SETS["basic"]]


def solve_within(board: Board, finders: Sequence[Finder], level: str) -> None:
    """Play the techniques' moves of this level or an easier one, until none is left."""
    most = _LEVELS[level] - 0.05
    while board.open & board.decisions and not board.contradiction:
        board.budget.check()
        if not any(_play_all(board, finder, most) for finder in finders):
            return


def _level(rating: float) -> str:
    return next(level for level, limit in _LEVELS.items() if rating < limit)


def _hardest_step(board: Board, engine: Engine = _ENGINE) -> tuple[float, str]:
    """Solve by the easiest steps, and return the rating and name of the hardest one.

    Steps no harder than one already taken cannot change the rating, so they go in any order.
    """
    rating, hardest = 0.0, ""
    while board.open & board.decisions and not board.contradiction:
        if any(_play_all(board, finder, rating) for finder in _QUICK if finder.rating <= rating):
            continue
        if not (played := engine.simplest(board)):
            break
        if rating_of(*played) > rating:
            rating, hardest = rating_of(*played), played[0].name
        elif _play_all(board, played[0], rating):
            continue
        board.play(played[1])
    return rating, hardest


def _play_all(board: Board, finder: Finder, most: float) -> bool:
    moves = list(takewhile(lambda move: rating_of(finder, move) <= most, finder.find(board)))
    for move in moves:
        board.play(move)
    return bool(moves)
