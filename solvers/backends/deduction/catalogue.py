"""The built-in techniques in the order in which they are tried, and the named sets of them."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from ....models import Clause, Linear, Table
from .board import Find
from .techniques import (
    als,
    chains,
    colouring,
    fish,
    forcing,
    killer,
    subsets,
    turbots,
    uniqueness,
    wings,
)
from .techniques.cages import MOST_LEFT_OVER
from .techniques.chains import Use, continuous_loop
from .techniques.constraints import unsupported
from .techniques.intersections import direct_locked, locked
from .techniques.singles import hidden_single, naked_single
from .techniques.sue_de_coq import sue_de_coq

SINGLES, KILLER, UNIQUENESS, FORCING = "singles", "killer", "uniqueness", "forcing"


class Finder(NamedTuple):
    """A technique as the engine sees it: its name and family, and the function that finds it."""

    name: str
    family: str
    find: Find
    rating: float = 0.0
    competes: bool = False
    """Whether it is tried together with the technique before it, and the simpler move wins."""


def _rectangle(escape: uniqueness.Escape) -> Find:
    return partial(uniqueness.rectangle, escape=escape)


def _finned(size: int, sashimi: bool) -> Find:
    return partial(fish.finned_fish, size=size, sashimi=sashimi)


LINKS = Use.HOUSES | Use.CELLS
_GROUPED = LINKS | Use.GROUPS

CATALOGUE = (
    Finder("hidden single", SINGLES, hidden_single),
    Finder("naked single", SINGLES, naked_single),
    Finder("cage remainder", KILLER, killer.remainder),
    Finder("cage combination", KILLER, killer.combination),
    Finder("locked in cage", KILLER, killer.locked_in_cage),
    Finder("single innie", KILLER, partial(killer.rule_of_45, inside=True, most=1)),
    Finder("single outie", KILLER, partial(killer.rule_of_45, inside=False, most=1)),
    Finder("sum", "constraints", partial(unsupported, kind=Linear)),
    Finder("table", "constraints", partial(unsupported, kind=Table)),
    Finder("clause", "constraints", partial(unsupported, kind=Clause)),
    Finder("pointing", "intersections", partial(locked, from_box=True)),
    Finder("claiming", "intersections", partial(locked, from_box=False)),
    Finder("innies", KILLER, partial(killer.rule_of_45, inside=True, most=MOST_LEFT_OVER)),
    Finder(
        "outies",
        KILLER,
        partial(killer.rule_of_45, inside=False, most=MOST_LEFT_OVER),
        competes=True,
    ),
    Finder("naked pair", "subsets", partial(subsets.naked_subset, size=2)),
    Finder("hidden pair", "subsets", partial(subsets.hidden_subset, size=2)),
    Finder("naked triple", "subsets", partial(subsets.naked_subset, size=3)),
    Finder("hidden triple", "subsets", partial(subsets.hidden_subset, size=3)),
    Finder("naked quad", "subsets", partial(subsets.naked_subset, size=4)),
    Finder("hidden quad", "subsets", partial(subsets.hidden_subset, size=4)),
    Finder("cage conflict", KILLER, killer.conflict),
    Finder("innie-outie difference", KILLER, partial(killer.innies_and_outies, most=4)),
    Finder("X-wing", "fish", partial(fish.fish, size=2)),
    Finder("swordfish", "fish", partial(fish.fish, size=3)),
    Finder("skyscraper", "turbots", turbots.skyscraper),
    Finder("two-string kite", "turbots", turbots.two_string_kite),
    Finder("turbot fish", "turbots", turbots.turbot_fish),
    Finder("XY-wing", "wings", partial(wings.wing, pivot_size=2)),
    Finder("XYZ-wing", "wings", partial(wings.wing, pivot_size=3)),
    Finder("remote pair", "wings", wings.remote_pair),
    Finder("BUG+1", UNIQUENESS, uniqueness.bug_plus_one),
    Finder("unique rectangle type 1", UNIQUENESS, _rectangle(uniqueness.one_cell)),
    Finder("unique rectangle type 2", UNIQUENESS, _rectangle(uniqueness.one_digit_on_a_side)),
    Finder("W-wing", "wings", wings.w_wing),
    Finder("empty rectangle", "turbots", turbots.empty_rectangle),
    Finder("finned X-wing", "fish", _finned(2, sashimi=False)),
    Finder("sashimi X-wing", "fish", _finned(2, sashimi=True)),
    Finder("unique rectangle type 4", UNIQUENESS, _rectangle(uniqueness.locked_digit)),
    Finder("unique rectangle type 3", UNIQUENESS, _rectangle(uniqueness.subset)),
    Finder("unique rectangle type 5", UNIQUENESS, _rectangle(uniqueness.one_digit_across)),
    Finder("unique rectangle type 6", UNIQUENESS, _rectangle(uniqueness.crossed_digit)),
    Finder("hidden rectangle", UNIQUENESS, _rectangle(uniqueness.hidden_corner)),
    Finder("avoidable rectangle", UNIQUENESS, uniqueness.avoidable_rectangle),
    Finder("unique loop", UNIQUENESS, uniqueness.unique_loop),
    Finder("jellyfish", "fish", partial(fish.fish, size=4)),
    Finder("simple colouring", "colouring", colouring.simple_colouring),
    Finder("multi-colouring", "colouring", colouring.multi_colouring),
    Finder("finned swordfish", "fish", _finned(3, sashimi=False)),
    Finder("sashimi swordfish", "fish", _finned(3, sashimi=True)),
    Finder("finned jellyfish", "fish", _finned(4, sashimi=False)),
    Finder("sashimi jellyfish", "fish", _finned(4, sashimi=True)),
    Finder("Siamese fish", "fish", fish.siamese_fish),
    Finder("BUG+n", UNIQUENESS, uniqueness.bug_plus_more),
    Finder("X-chain", "chains", partial(chains.chain, use=Use.HOUSES)),
    Finder("XY-chain", "chains", partial(chains.chain, use=Use.CELLS), competes=True),
    Finder("continuous loop", "chains", partial(continuous_loop, use=LINKS), competes=True),
    Finder("AIC", "chains", partial(chains.chain, use=LINKS), competes=True),
    Finder("discontinuous loop", "chains", chains.discontinuous_loop, competes=True),
    Finder("WXYZ-wing", "ALS", partial(als.large_wing, size=3)),
    Finder("VWXYZ-wing", "ALS", partial(als.large_wing, size=4)),
    Finder("Sue de Coq", "ALS", sue_de_coq),
    Finder("grouped X-chain", "chains", partial(chains.chain, use=Use.HOUSES | Use.GROUPS)),
    Finder("grouped loop", "chains", partial(continuous_loop, use=_GROUPED), competes=True),
    Finder("grouped AIC", "chains", partial(chains.chain, use=_GROUPED), competes=True),
    Finder("ALS-XZ", "ALS", als.als_xz),
    Finder("ALS-XY-wing", "ALS", als.als_xy_wing),
    Finder("Nishio", FORCING, forcing.nishio),
    Finder("cell forcing chain", FORCING, forcing.cell_forcing),
    Finder("region forcing chain", FORCING, forcing.region_forcing, competes=True),
    Finder("dynamic forcing chain", FORCING, forcing.dynamic_forcing),
)

_BASIC = SINGLES, KILLER, "constraints", "intersections", "subsets"
_PATTERNS = *_BASIC, "fish", "turbots", "wings", "colouring", UNIQUENESS
SETS = {
    "singles": (SINGLES,),
    "basic": _BASIC,
    "intermediate": _PATTERNS,
    "advanced": (*_PATTERNS, "chains", "ALS"),
    "all": (*_PATTERNS, "chains", "ALS", FORCING),
}
"""The families of each set. Each set holds the one before it."""

_BY_NAME = {finder.name: finder for finder in CATALOGUE}


def _rated(name: str, rating: float, find: Find | None = None, competes: bool = False) -> Finder:
    finder = _BY_NAME[name]
    return Finder(name, finder.family, find or finder.find, rating, competes)


def _whole(number: int, escape: uniqueness.Escape) -> Finder:
    find = partial(uniqueness.whole_rectangle, escape=escape)
    return _rated(f"unique rectangle type {number}", 4.5, find, competes=number > 1)


def _x_chain(rating: float, links: int, use: Use = Use.HOUSES) -> Finder:
    """An X-chain of exactly so many strong links, whose length is already in its rating."""
    find = partial(chains.chain, use=use, links=range(links, links + 1))
    name = "grouped X-chain" if Use.GROUPS in use else "X-chain"
    return _rated(name, rating - chains.surcharge_for(2 * links + 2), find)


def _killer(name: str, rating: float, **limits: int) -> Finder:
    """The easiest ones compete with hidden singles, which are rated from 1.0 to 1.5."""
    return _rated(name, rating, partial(_BY_NAME[name].find, **limits), competes=rating < 1.5)


def _rule_of_45(rating: float, most: int, **limits: int) -> list[Finder]:
    names = ("innies", "outies") if most > 1 else ("single innie", "single outie")
    return [_killer(name, rating, most=most, **limits) for name in names]


EXPLAINER = (
    _rated("hidden single", 1.0),
    _killer("cage remainder", 1.1),
    _killer("cage combination", 1.3, evident=True),
    _killer("locked in cage", 1.4, evident=True),
    *_rule_of_45(1.4, most=1, houses=1),
    Finder("direct pointing", "intersections", partial(direct_locked, from_box=True), 1.7),
    *_rule_of_45(1.8, most=1),
    Finder("direct claiming", "intersections", partial(direct_locked, from_box=False), 1.9),
    _killer("cage combination", 1.9),
    Finder("direct hidden pair", "subsets", partial(subsets.direct_hidden_subset, size=2), 2.0),
    _killer("locked in cage", 2.2),
    _rated("naked single", 2.3),
    *_rule_of_45(2.4, most=2, houses=1),
    Finder("direct hidden triple", "subsets", partial(subsets.direct_hidden_subset, size=3), 2.5),
    _rated("table", 2.5),
    _rated("clause", 2.5),
    _rated("sum", 2.5),
    _rated("pointing", 2.6),
    _rated("claiming", 2.8),
    *_rule_of_45(2.9, most=2),
    _rated("naked pair", 3.0),
    _killer("cage conflict", 3.1),
    _rated("X-wing", 3.2),
    _rated("hidden pair", 3.4),
    *_rule_of_45(3.5, most=3, houses=1),
    _rated("naked triple", 3.6),
    _rated("swordfish", 3.8),
    _rated("hidden triple", 4.0),
    _rated("skyscraper", 4.0),
    _rated("two-string kite", 4.1),
    _rated("turbot fish", 4.1),
    _x_chain(4.3, 2, Use.HOUSES | Use.GROUPS),
    _rated("XY-wing", 4.2),
    _rated("XYZ-wing", 4.4),
    _whole(1, uniqueness.one_cell),
    _whole(2, uniqueness.one_digit),
    _whole(4, uniqueness.locked_digit),
    _whole(3, uniqueness.subset),
    _rated("unique loop", 4.5, competes=True),
    _rated("naked quad", 5.0),
    *_rule_of_45(5.0, most=3),
    _killer("innie-outie difference", 5.1, most=2),
    _rated("jellyfish", 5.2),
    _rated("hidden quad", 5.4),
    _x_chain(5.4, 3),
    _x_chain(5.7, 3, Use.HOUSES | Use.GROUPS),
    *_rule_of_45(5.5, most=4),
    _rated("WXYZ-wing", 5.5),
    _rated("BUG+1", 5.6),
    _rated("BUG+n", 5.6),
    *_rule_of_45(6.0, most=MOST_LEFT_OVER),
    _killer("innie-outie difference", 6.0),
    _rated("VWXYZ-wing", 6.2),
    _rated("X-chain", 6.6),
    _rated("continuous loop", 6.5, partial(continuous_loop, use=Use.CELLS), competes=True),
    _rated("continuous loop", 7.0, partial(continuous_loop, use=LINKS, in_houses=True), True),
    _rated("AIC", 7.0, competes=True),
    _rated("Nishio", 7.5),
    _rated("cell forcing chain", 8.0),
    _rated("region forcing chain", 8.0, competes=True),
    _rated("dynamic forcing chain", 8.5),
)
"""Sudoku Explainer's techniques, in its order and with its ratings. Others would lower a rating.

It has none for sums, so the ratings of the killer techniques are our own. A change to any rating
needs a new `difficulty.rating.SCALE`.
"""
