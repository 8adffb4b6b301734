"""A run and its records, and the schema by which msgspec checks each file of a run folder.

The TypedDicts name the keys that are checked. A file may have others, and they are kept.
"""

import math
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta

from ...models.core.wording import plural
from ...solvers import Judgement, Stop, Verdict
from ...solvers.runner.limits import check_clock
from .flat import FlatRecords

if TYPE_CHECKING:
    import pandas

_LONG = 50_000
_Count = Annotated[int, Meta(ge=0)]
_Positive = Annotated[int, Meta(ge=1)]
_Amount = Annotated[float, Meta(ge=0, le=1e308)]  # so neither infinite nor NaN
_Names = Annotated[list[str], Meta(min_length=1)]


@dataclass(frozen=True, kw_only=True)
class Record:
    """One judged attempt: a line of `records.jsonl`.

    `puzzle` is an id, and `repeat` counts from 0. `verdict` is the solver's own claim; `message`
    is the reason for the judgement or the stop. `solutions` are the first ten of `count`. Under
    "optimise", `cost` is that of the first solution, and `bound` is one that it claims none beats.
    `build_s` and `solve_s` are wall time. `cpu_s` and `peak_mb` cover the worker and any program
    that it ran. `stats` are the backend's counters. `pace_s` is how long a fixed loop took in the
    worker just afterwards, or None if it was killed. `auto` and `improvements` are as in Attempt,
    whose `batch`, `first_s` and `warmup_s` join `stats` where they apply, the first as `shared_by`.
    """

    puzzle: str
    solver: str
    repeat: _Count
    stop: Stop
    verdict: Verdict
    judgement: Judgement
    disputed: bool = False
    message: str = ""
    count: _Count
    solutions: Sequence[str]
    cost: int | None = None
    bound: int | None = None
    build_s: _Amount
    solve_s: _Amount
    cpu_s: _Amount
    peak_mb: _Amount | None
    stats: Mapping[str, Any]
    host: str = ""
    pace_s: _Amount | None = None
    auto: str = ""
    improvements: tuple[tuple[_Amount, int], ...] = ()

    def to_dict(self) -> dict[str, Any]:
        values = {key: getattr(self, key) for key in self.__dataclass_fields__}
        values["stats"] = dict(self.stats)
        return values | {"improvements": list(map(list, self.improvements))}


class PuzzleLine(TypedDict):
    """A line of `puzzles.jsonl`: `Puzzle.to_dict()`, its origin, and what the input knew of it.

    `optimum` is "least", "most" or "game", if it has costs. With `permute`, `original` is the id of
    the puzzle that was read, `copy` counts from 1, and `unmoved` means that no symmetry is known.
    """

    id: str
    suite: str
    source: str
    name: str
    family: str
    puzzle: NotRequired[str]
    state_sha256: NotRequired[str]
    warning: NotRequired[str]
    optimum: NotRequired[str]
    known_solutions: NotRequired[list[str]]
    known_cost: NotRequired[int | None]
    parameters: NotRequired[dict[str, int | float | str]]


class RatingLine(TypedDict):
    """A line of `ratings.jsonl`. Its `verdict` is the rater's own, and judges no solver.

    `reach` is the share of blanks that each set of techniques fills, if that set finished.
    `rating`, `hardest`, `level` and `effort` are null unless the puzzle is unique and they were
    found in time. A puzzle beyond every technique stops as "stuck", and has only the last two.
    Without `scale` it is of scale 1, which knew no killer techniques.
    """

    puzzle: str
    stop: str
    verdict: str
    reach: dict[str, Annotated[float, Meta(ge=0, le=1)]]
    rating: Annotated[float, Meta(ge=0, lt=100)] | None
    level: str | None
    scale: NotRequired[_Positive]
    seconds: _Amount
    time_limit: _Amount | None


def is_outdated(rating: dict[str, Any], line: dict[str, Any]) -> bool:
    """Whether the puzzle might be rated otherwise today. Only extra rules can hold sums."""
    return "scale" not in rating and bool(line.get("rules"))


class _Options(TypedDict):
    solvers: _Names
    task: str
    runs: _Positive
    time_limit: _Amount | None
    limit: NotRequired[_Positive | None]
    permute: NotRequired[_Count]
    jobs: NotRequired[_Positive]
    clock: NotRequired[Literal["wall", "cpu"]]


class _Machine(TypedDict, total=False):
    cores: _Positive | None


class _Resumption(TypedDict, total=False):
    machine: _Machine
    cluster: list[_Machine]
    jobs: _Positive
    added: list[str]


class _InvalidRow(TypedDict):
    source: str
    message: str


class _Input(TypedDict):
    name: str
    sha256: str


class _Ratings(TypedDict):
    format: _Positive
    rate: str | _Positive
    sets: _Names


class RunInfo(TypedDict):
    """`run.json`. It also has `format`, `started` (in UTC) and `puzzles_sha256`.

    `options` are those of `compare`, with null for no limit. `definitions` say what each solver's
    name stands for: a `solver`, an `external` command with its `folder`, or a Python `class`.
    """

    options: _Options
    machine: _Machine
    versions: dict[str, str]
    invalid: list[_InvalidRow]
    cluster: NotRequired[list[_Machine]]
    definitions: NotRequired[dict[str, Annotated[dict[str, str], Meta(min_length=1)]]]
    inputs: NotRequired[list[_Input]]
    resumed: NotRequired[list[_Resumption]]
    ratings: NotRequired[_Ratings]


@dataclass(frozen=True, kw_only=True)
class Run:
    """A comparison, as its folder holds it."""

    info: dict[str, Any]
    """`run.json`: the format, the options, the machine, and the rows that could not be read."""
    puzzles: list[dict[str, Any]]
    """The lines of `puzzles.jsonl`."""
    records: list[Record] = field(default_factory=list)
    ratings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The lines of `ratings.jsonl`, by the id of their puzzle."""
    folder: Path | None = None

    @property
    def ok(self) -> bool:
        """Whether there is no invalid row, no wrong answer and no disagreement."""
        return not self.info["invalid"] and not any(
            record.judgement is Judgement.WRONG or record.disputed for record in self.records
        )

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each record, with its puzzle's features and parameters, and its counters.

        `puzzle` is a name to read, and `id` the run's own. `time_s` is build plus solve, which is
        the time of an answer only where `solved` is true.
        """
        import pandas

        flat = FlatRecords(self)
        frame = pandas.DataFrame(flat.rows(), columns=flat.columns).rename(columns={"puzzle": "id"})
        names = _readable_names(self.puzzles)
        frame.insert(0, "puzzle", [names[record.puzzle] for record in self.records])
        frame.insert(1, "solver", frame.pop("solver"))
        frame.insert(2, "solved", list(map(is_solved, self.records)))
        frame.insert(3, "time_s", frame["build_s"] + frame["solve_s"])
        return frame

    def __repr__(self) -> str:
        options = self.info["options"]
        sizes = {"solver": options["solvers"], "puzzle": self.puzzles, "record": self.records}
        facts = [options["task"], *(plural(len(each), noun) for noun, each in sizes.items())]
        facts += ["unfinished"] * (not is_finished(self))
        facts += ["not ok"] * (not self.ok)
        return f"<Run{f' in {self.folder}' if self.folder else ''}: {', '.join(facts)}>"


class RecordsByPuzzle:
    """An index of the records that a list has now. It chains their places, to save memory."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._records, self._latest, self._previous = records, dict[str, int](), array("i")
        for place, record in enumerate(records):
            self._previous.append(self._latest.get(record.puzzle, -1))
            self._latest[record.puzzle] = place

    def of(self, puzzle: str) -> list[Record]:
        found, place = list[Record](), self._latest.get(puzzle, -1)
        while place >= 0:
            found.append(self._records[place])
            place = self._previous[place]
        return found[::-1]


def _readable_names(puzzles: Sequence[dict[str, Any]]) -> dict[str, str]:
    """By id, each puzzle's name or else its source, with more only where two would be alike."""
    names = {p["id"]: p["name"] or p["source"] for p in puzzles}
    for more in ", copy {copy}", " ({source})", " ({id})":
        uses = Counter(names.values())
        for puzzle in puzzles:
            if uses[names[puzzle["id"]]] > 1 and ("copy" in puzzle or "copy" not in more):
                names[puzzle["id"]] += more.format_map(puzzle)
    return names


def is_solved(record: Record) -> bool:
    """Whether the attempt answered the question, and is neither wrong nor disputed."""
    answered = record.judgement in (Judgement.CORRECT, Judgement.UNCONFIRMED)
    return answered and not record.disputed


def has_no_solution(record: Record) -> bool:
    """Whether it claims that there is no solution, and something independent confirms that."""
    return record.judgement is Judgement.CORRECT and not (record.count or record.disputed)


def result_of(record: Record) -> str:
    """The word that reports use: the judgement or, if there was no answer, the reason."""
    if record.disputed:
        return "disputed"
    gave_up = record.judgement is Judgement.NO_ANSWER and record.stop in (Stop.LIMIT, Stop.STUCK)
    if gave_up and record.cost is not None:
        return "unproved"
    return str(record.stop if record.judgement is Judgement.NO_ANSWER else record.judgement)


def stat(record: Record, key: str) -> float:
    """The value of a counter, or 0 if it is not a finite, positive number."""
    value = record.stats.get(key, 0)
    return value if isinstance(value, int | float) and 0 < value < math.inf else 0


def planned_records(run: Run) -> int:
    """How many records the run has once it is finished."""
    options = run.info["options"]
    return len(run.puzzles) * len(options["solvers"]) * options["runs"]


def is_long(run: Run) -> bool:
    """Whether it has so many records that memory matters more than a moment's delay."""
    return planned_records(run) >= _LONG


def is_finished(run: Run) -> bool:
    """Whether every planned attempt was made. Of joined runs, each had its own plan."""
    if parts := run.info.get("joined"):
        return not any(part["missing"] for part in parts)
    return len(run.records) >= planned_records(run)


def have_other_states(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Whether two stored puzzles with one id are known to be different puzzles."""
    return len({one.get("state_sha256"), other.get("state_sha256")} - {None}) > 1


def on_clock(run: Run, clock: str | None) -> Run:
    """The run, to be ranked by "wall" or "cpu" time whichever was limited. None changes nothing."""
    if clock is None:
        return run
    check_clock(clock)
    return replace(run, info=run.info | {"options": run.info["options"] | {"ranked_by": clock}})
