"""How hard a puzzle is: its rating on Sudoku Explainer's scale, and how far each set gets."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import takewhile

from .....models import Puzzle
from ....interface import Built, Solver
from ....outcome import Budget, Find, Outcome, Stop, Verdict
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
_BEYOND = 9.5
"""What `effort` takes for the rating of a puzzle that no technique of ours cracks."""
_ENGINE = Engine(EXPLAINER, unique=True)
_QUICK = [
    finder
    for finder in EXPLAINER
    if finder.name in ("naked single", "hidden single", "pointing", "claiming", "naked pair", "AIC")
]


@dataclass(frozen=True)
class Rater(Solver):
    """A Solver so that it runs under the same limits. Its findings are its Outcome's stats.

    Those are `verdict`; for a unique puzzle `level` and `effort`, and unless it is stuck, `rating`
    and `hardest`. With `reach`, also `reach SET`: the share of the blanks that each set fills.
    What is not found in time is left out.
    """

    reach: bool = False
    name = "rate"

    def load(self) -> None:
        load_search()
        _ENGINE.load()

    def _precompile(self) -> None:
        _ENGINE.load()

    def build(self, puzzle: Puzzle) -> Built:
        return _Assessment(puzzle, self.reach)


@dataclass
class _Assessment(Built):
    puzzle: Puzzle
    reach: bool

    def run(self, query: Find, budget: Budget) -> Outcome:
        start = start_on(self.puzzle, budget)
        start.board.explains = False
        stats: dict[str, float | str] = {"verdict": start.verdict}
        stop = Stop.TIMEOUT if start.verdict is Verdict.UNKNOWN else Stop.COMPLETE
        try:
            if self.reach and start.verdict is not Verdict.NONE:
                _add_reach(start, stats)
            if start.verdict is Verdict.UNIQUE:
                stop = _add_rating(start, stats)
        except TimeoutError:
            stop = Stop.TIMEOUT
        return Outcome(stop, start.solutions, stats=stats)


def _add_reach(start: Start, stats: dict[str, float | str]) -> None:
    board = start.board.copy()
    blanks = (board.open & board.decisions).bit_count()
    for name in SETS:
        for _ in Engine(choose(name), unique=start.verdict is Verdict.UNIQUE).deduce(board):
            pass
        stats[f"reach {name}"] = 1 - (board.open & board.decisions).bit_count() / max(blanks, 1)


def _add_rating(start: Start, stats: dict[str, float | str]) -> Stop:
    board, [solution] = start.board.copy(), start.solutions
    rating, hardest = _hardest_step(board)
    stuck = board.open & board.decisions
    if board.contradiction or not (stuck or tuple(board.values()[: len(solution)]) == solution):
        raise RuntimeError("deduction and search disagree")
    if stuck:
        rating = max(rating, _BEYOND)
    else:
        stats.update(rating=rating, hardest=hardest)
    stats["level"] = _level(rating)
    board, layout = start.board, start.board.layout
    stats["effort"] = effort(
        [(h.kind, members(h.cells)) for h in layout.houses if not h.cells & ~board.decisions],
        board.candidates[: len(solution)],
        members(board.decisions & ~board.open),
        [layout.codec.bits[value] for value in solution],
        rating,
    )
    return Stop.STUCK if stuck else Stop.COMPLETE


def level_of(puzzle: Puzzle, budget: Budget) -> str:
    """For a puzzle that is known to have one solution."""
    board = Board(puzzle)
    board.budget, board.explains = budget, False
    rating, _ = _hardest_step(board)
    return _level(_BEYOND if board.open & board.decisions else rating)


def _level(rating: float) -> str:
    return next(level for level, limit in _LEVELS.items() if rating < limit)


def _hardest_step(board: Board) -> tuple[float, str]:
    """Solve, always by the easiest step; except that steps no harder than one already taken cannot
    change the rating, and so are taken in whatever order is quickest."""
    rating, hardest = 0.0, ""
    while board.open & board.decisions and not board.contradiction:
        if any(_play_all(board, finder, rating) for finder in _QUICK if finder.rating <= rating):
            continue
        if not (played := _ENGINE.simplest(board)):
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
