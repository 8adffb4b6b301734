"""A run as one table with a row for each record, for CSV and for pandas."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ...models.core.registry import features_of, ranking_group

if TYPE_CHECKING:
    from .run import Run

_OF_PUZZLE = ("suite", "source", "name", "copy")
_OF_RECORD = (
    *("solver", "repeat", "stop", "verdict", "judgement", "disputed", "count", "cost"),
    *("build_s", "solve_s", "cpu_s", "peak_mb", "host", "message"),
)
_OF_FRAME = ("id", "solved", "time_s")


def facts_of(puzzle: Mapping[str, Any]) -> dict[str, int | float | str]:
    """A stored puzzle's features, and the user's parameters, which take precedence."""
    return {**features_of(puzzle), **puzzle.get("parameters", {})}


class FlatRecords:
    """The fixed columns, those that only some runs have, the puzzles' facts, and the counters.

    `best` is each optimised puzzle's best cost. A fact or a counter whose name is taken gets
    `parameter_` or `counter_` before it.
    """

    def __init__(self, run: Run, best: Mapping[str, int | None] | None = None) -> None:
        self.run, self.best = run, best or {}
        self._optional = [
            *["rating", "level"] * bool(run.ratings),
            *["bound"] * (bool(best) or any(each.bound is not None for each in run.records)),
            *["best"] * bool(best),
            *["family"] * (len(set(map(ranking_group, run.puzzles))) > 1),
        ]
        self._facts = list({key: None for puzzle in run.puzzles for key in facts_of(puzzle)})
        counters = {key: None for record in run.records for key in record.stats}
        self._counters = [key for key in counters if key != "startup_s"]
        self.columns = ["puzzle", *_OF_PUZZLE, *_OF_RECORD, "startup_s", *self._optional]
        for prefix, keys in ("parameter_", self._facts), ("counter_", self._counters):
            for key in keys:
                while key in self.columns or key in _OF_FRAME:
                    key = prefix + key
                self.columns.append(key)

    def rows(self) -> Iterator[list[Any]]:
        puzzles = {puzzle["id"]: puzzle for puzzle in self.run.puzzles}
        ratings = {puzzles[key].get("original", key): r for key, r in self.run.ratings.items()}

        @lru_cache(maxsize=1)
        def of_puzzle(key: str) -> tuple[list[Any], dict[str, Any], list[Any]]:
            puzzle = puzzles[key]
            more = {"family": ranking_group(puzzle), "best": self.best.get(key)}
            return (
                [key, *map(puzzle.get, _OF_PUZZLE)],
                ratings.get(puzzle.get("original", key), {}) | more,
                list(map(facts_of(puzzle).get, self._facts)),
            )

        for record in self.run.records:
            head, more, facts = of_puzzle(record.puzzle)
            own = [getattr(record, key) for key in _OF_RECORD]
            stats = dict(record.stats)
            yield [
                *head,
                *(str(each) if isinstance(each, str) else each for each in own),  # no enums
                stats.get("startup_s"),
                *map((more | {"bound": record.bound}).get, self._optional),
                *facts,
                *map(stats.get, self._counters),
            ]
