"""The sessions of a joined or extended run, and what may set their times apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

from ..storage.run import Run

Session = dict[str, Any]
_OTHER_SETTING = 3.0
"""The factor that is allowed for another processor or number of jobs. It is chosen."""


def _machines(session: Session) -> list[dict[str, Any]]:
    return session.get("cluster") or [session.get("machine", {})]


def _machine_names(session: Session) -> str:
    names = {
        f"{m.get('host')} ({m.get('processor')}, {m.get('cores')} cores)"
        for m in _machines(session)
    }
    return ", ".join(sorted(names))


def _jobs(session: Session) -> int:
    return session.get("options", session).get("jobs", 1)


SETTINGS: dict[str, Callable[[Session], object]] = {
    "machines": _machine_names,
    "numbers of jobs": _jobs,
}


class Group(NamedTuple):
    """Solvers that took turns with each other."""

    solvers: list[str]
    session: Session
    pace_s: float | None


def solvers_of(run: Run, session: Session) -> list[str]:
    """Those that the session brought in and the report shows, by the names that it shows."""
    short = run.info.get("short_names", {})
    names = [short.get(name, name) for name in session.get("solvers") or session.get("added", [])]
    return [name for name in names if name in run.info["options"]["solvers"]]


def groups_of(run: Run) -> list[Group]:
    """The solvers that have records, by session. Empty unless the run was joined or extended."""
    sessions = run.info.get("joined") or [s for s in run.info.get("resumed", []) if "added" in s]
    if not sessions:
        return []
    paces: dict[str, list[float]] = defaultdict(list)
    for record in run.records:
        paces[record.solver] += [record.pace_s] if record.pace_s else []
    names = [[name for name in solvers_of(run, each) if name in paces] for each in sessions]
    names.append([name for name in paces if not any(name in own for own in names)])
    groups: list[Group] = []
    for own, session in zip(names, [*sessions, run.info], strict=True):
        pooled = [pace for name in own for pace in paces[name]]
        groups += [Group(own, session, median(pooled) if pooled else None)] * bool(own)
    return groups


def allowance(groups: list[Group], ahead: str, behind: str) -> float:
    """The lead that a solver may owe to being timed in another session; 1 if it was not."""
    own, other = ([each for each in groups if name in each.solvers] for name in (ahead, behind))
    if own == other or not (own and other):
        return 1

    def setting(group: Group) -> object:
        return {each.get("processor") for each in _machines(group.session)}, _jobs(group.session)

    a, b = own[0], other[0]
    slower = b.pace_s / a.pace_s if a.pace_s and b.pace_s else 1
    return max(slower, 1 if setting(a) == setting(b) else _OTHER_SETTING)
