"""The tables across families: who wins where, and who does not apply."""

from __future__ import annotations

from collections import defaultdict

from ....models.core.registry import ranking_group
from ...stats.summary import FamilySummaries, Summary, refusers
from ...storage.run import Record
from ...storage.spill import list_like
from ..findings import Lead, lead
from ..formatting import Table, Values, duration, figure, finite

NOT_APPLICABLE = "n/a"


def winners(run: FamilySummaries) -> Table:
    rows: list[list[str]] = []
    values: list[Values] = []
    for part in run.parts:
        for suite, summary in [(None, part), *run.suites[part.family].items()]:
            found, puzzles = lead(summary), len(summary.times.puzzles)
            best, speed = (found.best, found.speed) if found else (None, None)
            median_s = finite(best.median_s) if best else None
            doubts = best.results["unconfirmed"] if best else 0
            rows.append(
                [
                    part.heading if suite is None else f"– {suite}",
                    best.solver if best else "-",
                    f"{'*' * bool(doubts)}{best.solved if best else '-'}/{puzzles}",
                    duration(median_s) if median_s else "-",
                    _lead_text(found) if found else _why_nobody(summary),
                ]
            )
            values.append(
                {"family": part.family, "suite": suite, "puzzles": puzzles}
                | {"winner": best and best.solver, "solved": best and best.solved}
                | {"median_s": median_s, "lead": found and found.kind}
                | {"rival": found.rivals[0].solver if found and found.rivals else None}
                | {"speed": speed and speed.value, "unconfirmed": doubts}
            )
    return Table(
        title="Which approach wins where",
        header=["family and suite", "first", "solved", "median", "lead"],
        align="llrrl",
        rows=rows,
        values=values,
        note="First by puzzles solved, then PAR-2. A ratio is against the nearest solver that "
        "solved as many. There is no ranking across families."
        + " * Some of these answers are unconfirmed."
        * any(each["unconfirmed"] for each in values),
    )


def _lead_text(found: Lead) -> str:
    best, kind, rivals, speed, _ = found
    if not rivals:
        return "no other is ranked"
    rival = rivals[0]
    if not speed:
        return f"{best.solved - rival.solved} more than {rival.solver}"
    if kind == "withheld":
        return f"not comparable with {rival.solver}"
    if kind == "tied":
        others = f" and {len(rivals) - 1} more" if rivals[1:] else ""
        return f"no clear lead on {rival.solver}{others}"
    if kind == "in all":
        return f"typically slower than {rival.solver}"
    return f"{figure(speed.value)}× as fast as {rival.solver}"


def _why_nobody(summary: Summary) -> str:
    if not summary.times.puzzles:
        return "unfinished"
    if set(summary.total) == {"unsupported"}:
        return "no solver applies"
    return "in dispute" if summary.total["disputed"] else "none is ranked"


def families(run: FamilySummaries) -> Table:
    family = {puzzle["id"]: ranking_group(puzzle) for puzzle in run.run.puzzles}
    records: dict[str, list[Record]] = defaultdict(lambda: list_like(run.run.records))
    for record in run.run.records:
        records[family[record.puzzle]].append(record)
    refusals = {key: refusers(own) for key, own in records.items()}
    rows: list[list[str]] = []
    values: list[Values] = []
    for solver in run.whole.times.solvers:
        own = [_standing(p, solver, refusals.get(p.family, {}).get(solver)) for p in run.parts]
        rows.append([solver, *map(_cell, own)])
        values += own
    return Table(
        title="Each approach on each family",
        header=["solver", *(part.heading for part in run.parts)],
        align="l" * (len(run.parts) + 1),
        rows=rows,
        values=values,
        note="Its rank, the puzzles that it solved, and the usual cause of the rest. "
        f"{NOT_APPLICABLE}: it does not apply, and is left out of that family's figures. "
        "unsupported: it refused only some puzzles. unproved: it gave a solution, but no proof "
        "that it is the best.",
    )


def _standing(part: Summary, solver: str, refusal: str | None) -> Values:
    standings = [each for each in part.standings if each.solver == solver and refusal is None]
    own = standings[0] if standings else None
    return {
        "solver": solver,
        "family": part.family,
        "applies": refusal is None,
        "rank": own and own.rank,
        "solved": own and own.solved,
        "puzzles": len(part.times.puzzles),
        "mostly": own and ("wrong" if own.results["wrong"] else own.mostly or None),
        "reason": refusal,
    }


def _cell(each: Values) -> str:
    if not each["applies"]:
        return NOT_APPLICABLE
    if not each["rank"]:
        return each["mostly"] or "-"
    cause = f", {each['mostly']}" if each["mostly"] else ""
    return f"{_ordinal(each['rank'])}: {each['solved']}/{each['puzzles']}{cause}"


def _ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
