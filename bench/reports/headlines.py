"""Who won, and by how much. These claim no more than the statistics show."""

from __future__ import annotations

from collections import defaultdict
from typing import Literal, NamedTuple

from ...models.core.wording import plural
from ..stats.by_family import Families
from ..stats.ratios import Ratio
from ..stats.summary import Standing, Summary
from .formatting import figure, interval, listing


class Lead(NamedTuple):
    best: Standing
    kind: Literal["alone", "more", "faster", "in all", "tied"]
    """`in all`: it takes the least time in all, but is clearly slower on a typical puzzle."""
    rivals: list[Standing]
    speed: Ratio | None = None
    """Against the first rival, if that solved as many."""


def lead(summary: Summary) -> Lead | None:
    """None if no solver is ranked, or the first is in dispute."""
    ranked = summary.standings[: len(summary.ranked)]
    if not ranked or ranked[0].results["disputed"]:
        return None
    best, *rest = ranked
    level = {each.solver: each for each in rest if each.solved == best.solved}
    if not level:
        return Lead(best, "more" if rest else "alone", rest[:1])
    speeds = {
        p.second: p.speed for p in summary.pairs if p.first == best.solver and p.second in level
    }
    rival = min(speeds, key=lambda name: speeds[name].value)
    if speeds[rival].high < 1:
        return Lead(best, "in all", [level[rival]], speeds[rival])
    if tied := [name for name, speed in speeds.items() if speed.low <= 1]:
        return Lead(best, "tied", [level[name] for name in tied], speeds[tied[0]])
    return Lead(best, "faster", [level[rival]], speeds[rival])


def headline(summary: Summary) -> str:
    """Of one family."""
    if not (puzzles := len(summary.times.puzzles)):
        return "No puzzle was tried by every solver, so none is ranked."
    if not (found := lead(summary)):
        if summary.total["disputed"]:
            return "No winner is named, as answers are in dispute; another backend may settle that."
        if summary.total["wrong"]:
            return "No solver is ranked: each was wrong or solved nothing."
        if set(summary.total) == {"unsupported"}:
            return "No solver applies."
        return "No solver solved any puzzle."
    best, kind, rivals, speed = found
    noun = "permuted puzzle" if summary.run.info["options"].get("permute") else "puzzle"
    solved = f"{best.solved} of {plural(puzzles, noun)}"
    doubt = best.results["unconfirmed"]
    end = f", if {plural(doubt, 'unconfirmed answer')} can be trusted." if doubt else "."
    if not rivals:
        alone = "" if len(summary.standings) == 1 else ", the only solver that is ranked,"
        return f"{best.solver}{alone} solved {solved}{end}"
    rival = rivals[0].solver
    if not speed:
        return f"{best.solver} wins: it solved {solved}, and {rival} {rivals[0].solved}{end}"
    if kind == "in all":
        return (
            f"{best.solver} takes the least time in all, but {rival} is "
            f"{figure(1 / speed.value)}× as fast on a typical puzzle; both solved {solved}{end}"
        )
    if kind == "tied":
        return (
            f"{best.solver} ranks first, but with no clear difference from "
            f"{listing([each.solver for each in rivals])}; each solved {solved}{end}"
        )
    return (
        f"{best.solver} is fastest: it solved {solved}, {figure(speed.value)}× as fast as {rival} "
        f"(95% interval {interval(speed.low, speed.high)}){end}"
    )


def finding(families: Families) -> str:
    """Of the whole run."""
    if not families.several:
        return headline(families.parts[0])
    wins: dict[tuple[str, str], list[str]] = defaultdict(list)
    undecided: list[str] = []
    for part in families.parts:
        if found := lead(part):
            doubt = " (with no clear lead)" if found.kind in ("tied", "in all") else ""
            wins[found.best.solver, doubt].append(part.title)
        else:
            undecided.append(part.title)
    firsts = [
        f"{name} {'on' if place else 'ranks first on'} {listing(titles, 10)}{doubt}"
        for place, ((name, doubt), titles) in enumerate(wins.items())
    ]
    nobody = [f"{'no' if wins else 'No'} winner is named for {listing(undecided, 10)}"]
    return "; ".join(firsts + nobody * bool(undecided)) + "."


def by_family(families: Families) -> list[str]:
    """A sentence for each, if there are several."""
    parts = families.parts if families.several else ()
    return [f"{part.heading}: {headline(part)}" for part in parts]
