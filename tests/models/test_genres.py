"""What holds for every pencil genre."""

import itertools
import json
import os
import random
import subprocess
from functools import cache

import pytest

from puzzlebench.cli.box_drawing import ASCII, draw
from puzzlebench.models import Literal, Model, get_family, read
from puzzlebench.models.constraints.area_sizes import AreaSizes
from puzzlebench.models.core.registry import restore
from puzzlebench.models.formats.svg import render_svg
from puzzlebench.models.pencil.family import all_genres
from puzzlebench.models.pencil.grid import Grid
from puzzlebench.models.pencil.kinds import LoopPuzzle
from puzzlebench.models.pencil.white_area import WhiteArea
from puzzlebench.solvers import Budget, Find, get_solver
from puzzlebench.workshop import convert, verify
from puzzlebench.workshop.generating.suites.pencil import SUITES, random_puzzles
from support import json_lines, program, puzzles, shared

GENRES = {genre.family: genre for genre in all_genres()}
PUBLISHED = sorted(set(GENRES) - {"futoshiki"})
every_genre = pytest.mark.parametrize("name", GENRES)
TINY = {
    **dict.fromkeys(GENRES, ((3, 3), (2, 4), (1, 4))),
    **dict.fromkeys(["kenken", "futoshiki", "skyscrapers"], ((3, 3), (2, 2), (1, 1))),
    **dict.fromkeys(["masyu", "yajilin"], ((3, 3), (2, 4), (2, 5))),
    **dict.fromkeys(["fillomino", "shikaku", "suguru"], ((2, 3), (3, 2), (1, 4))),
    "kakuro": ((3, 3), (3, 3), (3, 3)),
    "binairo": ((2, 4), (4, 2), (2, 2)),
    "star-battle": ((4, 4), (4, 4), (4, 4), (4, 4), (1, 1)),
    "hashi": ((3, 5), (5, 3), (1, 5)),
}


def one(text, **options):
    [entry] = read(text, **options)
    return entry


@cache
def solved(name):
    [answer] = verify(puzzles(name)[0])
    return answer.entry.puzzle, answer.solution


@cache
def published(name):
    path = shared(f"data/genres/{name}.jsonl")
    return list(zip(json_lines(path.read_text()), read(path, family=name), strict=True))


def candidates(puzzle):
    """Every solution is among these. They come from the rules, not from the Model."""
    cells, name = puzzle.grid.cells, puzzle.family
    if isinstance(puzzle, LoopPuzzle) and name == "yajilin":  # a cell off the loop is shaded
        for edges in itertools.product((0, 1), repeat=len(puzzle.grid.edges)):
            sides = puzzle.sides(edges)
            yield *edges, *(int(not sides[c] and c not in puzzle.arrows) for c in cells)
        return
    if name in ("kenken", "futoshiki", "skyscrapers"):
        rows = itertools.permutations(range(1, puzzle.grid.width + 1))
        yield from (sum(each, ()) for each in itertools.product(rows, repeat=puzzle.grid.height))
        return
    if name == "star-battle":
        for stars in itertools.combinations(cells, puzzle.grid.height):
            yield tuple(int(cell in stars) for cell in cells)
        return
    choices = {
        "kakuro": lambda c: [0] if c in puzzle.blocks else range(1, 10),
        "samurai": lambda c: (
            [puzzle.givens[c]] if c in puzzle.givens else range(10 * (c in BLANK) or 1)
        ),
        "suguru": lambda c: range(1, 1 + list(puzzle.regions.values()).count(puzzle.regions[c])),
        "binairo": lambda c: (1, 2),
        "shikaku": lambda c: range(1, len(puzzle.areas) + 1),
    }.get(name, lambda c: range(puzzle.largest_value + 1))
    yield from itertools.product(*map(choices, range(len(puzzle.places))))


BLANK = 0, 132


def tiny_puzzles(name, rng):
    """Some have all their clues, some a few, and some have one changed."""
    if name == "samurai":
        puzzle, solution = solved(name)
        givens = {cell: n for cell, n in enumerate(solution) if n and cell not in BLANK}
        yield from (puzzle.replace(givens=givens | wrong) for wrong in ({}, {1: solution[0]}))
        return
    for size in TINY[name]:
        yield GENRES[name].draft(Grid(*size), rng)
        made = list(itertools.islice(random_puzzles(GENRES[name], Grid(*size), rng), 3))
        for puzzle, share in zip(made, (0, 0.6, 1), strict=True):
            yield puzzle.without(clue for clue in puzzle.clues() if rng.random() < share)
        for puzzle, other in itertools.permutations(made[:2]):
            for clue in rng.sample(puzzle.clues(), min(len(puzzle.clues()), 1)):
                pool = [
                    each for p in (puzzle, other) for each in p.values[clue.layer].values() if each
                ]
                changed = puzzle.values[clue.layer] | {clue.site: rng.choice(pool or [None])}
                try:
                    yield puzzle.replace(**{clue.layer: changed})
                except ValueError:
                    continue


def solutions_by(solver, puzzle):
    with get_solver(solver).build(puzzle) as built:
        outcome = built.run(Find(None, keep=10**6), Budget(60))
    assert outcome.complete and outcome.count == len(outcome.solutions), (solver, puzzle)
    return sorted(outcome.solutions)


def test_there_are_twenty():
    assert len(GENRES) == 20


@pytest.mark.slow
@every_genre
def test_backends_equal_a_brute_force_over_the_checker(name):
    counts = set()
    for number, puzzle in enumerate(tiny_puzzles(name, random.Random(name))):
        if puzzle.unknown_rules:
            continue
        expected = sorted(filter(puzzle.check, candidates(puzzle)))
        counts.add(len(expected))
        slower = ["cpsat", "backtrack", "sat:connectivity=full"]
        for solver in ["sat", *slower * (len(expected) < 200)]:
            assert solutions_by(solver, puzzle) == expected, (solver, puzzle, number)
    assert len(counts) > 1


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("nurikabe 2 2 / 4 - / - -", 1),  # no sea
        ("nurikabe 1 3 / ? - -", 3),
        ("nurikabe 1 3 / - - -", 1),
        ("slitherlink 1 1 / 0", 0),  # there must be a loop
        ("slitherlink 3 3 / - - - / - - - / - - -", 213),  # OEIS A140517
        ("masyu 3 3 / - - - / - - - / - - -", 13),  # the same sequence
        ("fillomino 1 4 / - - - -", 4),  # 4, 1+3, 3+1, 1+2+1
        ("fillomino 1 4 3 / - - - -", 3),
        ("fillomino 1 10 / - - - - - - - - - -", 124),  # OEIS A003242
        ("fillomino 1 7 / 1 - - - - - 1", 4),  # 5, 2+3, 3+2, 2+1+2
        ("binairo 4 4 / - - - - / - - - - / - - - - / - - - -", 90),
        ("binairo 4 4 distinct / - - - - / - - - - / - - - - / - - - -", 72),
        ("tents 3 3 / - - - / - - - / - x - / - - - / - x -", 4),
        ("tents 1 3 / - - - / - / x - x", 0),  # a tent serves one tree
        ("hashi 2 2 / 1 1 / 1 1", 0),
        ("hashi 2 2 / 3 3 / 3 3", 2),
        ("shikaku 1 4 / ? - - ?", 3),
        ("star-battle 4 4 1 / a a a a / b b b b / c c c c / d d d d", 2),  # OEIS A002464
        ("hitori 1 2 / 1 2", 3),
        ("yajilin 1 1 / -", 0),
    ],
)
def test_what_counts_as_a_solution(text, count):
    puzzle = one(text).puzzle
    found = solutions_by("sat", puzzle)
    assert len(found) == count and all(map(puzzle.check, found))
    assert all(puzzle.parse(puzzle.format(each)) == each for each in found)


@every_genre
def test_the_suite_is_unique_and_is_stored_whole(name):
    for answer in verify(puzzles(name)[:2]):
        puzzle = answer.entry.puzzle
        assert answer.verdict == "unique" and puzzle.family == name
        assert restore(json.loads(json.dumps(puzzle.to_dict()))) == puzzle


@pytest.mark.slow
@every_genre
def test_dropping_clues_keeps_the_solution(name):
    puzzle, solution = solved(name)
    assert len({clue.label for clue in puzzle.clues()}) == len(puzzle.clues())
    bare = puzzle.without(puzzle.clues())
    assert bare.check(solution) and not bare.clues() and one(str(bare)).puzzle == bare


@every_genre
def test_every_format_reads_back(name):
    puzzle, solution = solved(name)
    entry = one(f"{puzzle} / solution {puzzle.format(solution)} # No. 1")
    with_keys = ["line", "grid", "json", "jsonl", *["non"] * (name == "nonogram")]
    addresses = ["link"] * bool(puzzle.link) + ["game-id"] * bool(
        puzzle.game_id and name != "fillomino"
    )
    for format in with_keys + addresses:
        back = one(convert(entry, format).text)
        assert (back.puzzle, back.name) == (puzzle, "No. 1"), format
        assert back.known_solutions == (solution,) * (format in with_keys)


@every_genre
def test_damaged_input_is_invalid_or_a_puzzle_but_never_a_crash(name):
    puzzle, rng = solved(name)[0], random.Random(name)
    codecs = [puzzle.link, puzzle.game_id]
    for text in ["\n".join(puzzle.lines()), *(each.write(puzzle) for each in codecs if each)]:
        assert (
            one(
                text[: -len(text) // 20 - 2] if "://" in text else text.rpartition("\n")[0],
                family=name,
            ).puzzle
            != puzzle
        )
        for _ in range(25):
            at = rng.randrange(max(text.find("?"), text.find("#"), 0), len(text))
            damaged = (
                text[:at]
                + rng.choice(["", " ", "\n", *"019azZ-+.,/?_é"])
                + text[at + rng.randrange(2) :]
            )
            for entry in read(damaged + "\n", family=name):
                assert bool(entry.error) != bool(entry.puzzle)
                if entry.puzzle:
                    assert one(str(entry.puzzle)).puzzle == entry.puzzle
                    assert entry.puzzle.to_picture() and (
                        entry.puzzle.unknown_rules or entry.puzzle.full_model()
                    )


@every_genre
def test_a_size_past_the_limit_is_refused(name):
    genre = GENRES[name]
    texts = [f"{name} 999 999\n-\n"]
    texts += [
        f"https://puzz.link/p?{genre.link.names[0]}/999/999/a" for _ in filter(None, [genre.link])
    ]
    texts += ["999x999:a" for _ in filter(None, [genre.game_id])]
    for text in texts:
        assert f"1 to {genre.longest_side} cells a side" in one(text, family=name).error


@every_genre
def test_any_solution_is_drawn_and_written(name):
    puzzle, solution = solved(name)
    wrong = [(), (*solution, 1), (-5,) * len(solution), (99,) * len(solution), (1,) * len(solution)]
    drawings = set()
    for each in None, solution, *wrong:
        lines = draw(picture := puzzle.to_picture(each))
        assert len(set(map(len, lines))) == 1 and "<svg" in render_svg(picture)
        assert "".join(lines).translate(str.maketrans(ASCII)).isascii()
        drawings.add(tuple(lines))
    assert len(drawings) > 2
    for each in wrong:
        assert puzzle.fault(each) and puzzle.parse(puzzle.format(each)) == each


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLISHED)
def test_published_solutions_fit_and_no_change_does(name):
    for row, entry in published(name):
        # A row is invalid if its text and its link differ.
        assert entry.puzzle and not entry.puzzle.unknown_rules, entry.error
        assert list(map(entry.puzzle.check, entry.known_solutions)) == [True] * bool(
            row["solution"]
        )
        assert not row["url"] or entry.puzzle.link.write(entry.puzzle) == row["url"]
    unique = [entry for row, entry in published(name) if row["count"] == 1 and row["solution"]]
    for entry in unique[: 1 if name == "samurai" else 4]:
        puzzle, [solution] = entry.puzzle, entry.known_solutions
        for variable, value in enumerate(solution):
            for other in {abs(value - 1), value + 1}:
                assert not puzzle.check((*solution[:variable], other, *solution[variable + 1 :]))


def test_published_game_ids_are_read_and_never_as_another_game():
    for row in json_lines(shared("data/genres/tatham.jsonl").read_text()):
        if row["game"] != "solo":
            puzzle, unnamed = one(row["id"], family=row["genre"]).puzzle, one(row["id"] + "\n")
            assert one(puzzle.game_id.write(puzzle)).puzzle == puzzle
            assert unnamed.puzzle == puzzle or "--family" in unnamed.error


READ_BACK = """
const pzpr = require(process.env.PUZZLEBENCH_PZPRJS);
for (const url of require("fs").readFileSync(0, "utf8").trim().split("\\n"))
    console.log(new pzpr.Puzzle().open(url).getURL().split("?")[1]);
"""


def test_pzprjs_reads_our_links():
    if not os.environ.get("PUZZLEBENCH_PZPRJS"):
        pytest.skip("PUZZLEBENCH_PZPRJS does not name a build of pzprjs")
    ours = [p for name, genre in GENRES.items() if genre.link for p in puzzles(name)]
    ours += [p.without(p.clues()[::2]) for p in ours if p.family != "nonogram"]
    links = convert([*ours, *puzzles(["4x4", "6x6", "easy", "16x16"])], "link").text.splitlines()
    links = [link.split()[0] for link in links]
    done = subprocess.run(
        [program("node"), "-e", READ_BACK],
        input="\n".join(links),
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.split() == [link.split("?")[1] for link in links]


@pytest.mark.parametrize("name", ["akari", "hashi", "kenken", "tents"])
def test_a_suite_is_made_again_from_its_seed(name):
    assert SUITES[name]() == get_family(name).suites[name].read_text("utf-8")


@pytest.mark.parametrize("solver", ["sat", "sat:connectivity=full", "cpsat"])
def test_area_sizes_alone_allows_just_what_holds(solver):
    edges = [(u, v, Literal(n, 1)) for n, (u, v) in enumerate([*Grid(2, 2).edges, (3, 4)])]
    rule = AreaSizes(range(5, 10), edges, cap=2)
    domains = [(0, 1)] * 5 + [(1, 2, 3)] * 5
    expected = list(filter(rule.holds, itertools.product(*domains)))
    assert len(expected) > 3 and solutions_by(solver, Model(domains, [rule])) == expected


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (4, 1), (2, 2), (2, 5), (3, 4), (5, 5), (6, 7)])
def test_the_white_area_is_cut_just_when_it_is_split(shape):
    grid, draw = Grid(*shape), random.Random(0).random
    area = WhiteArea(grid, [Literal(cell, 0) for cell in grid.cells])
    cuts, connected = set(), set()
    for trial in range(1000):
        shading = [0] * len(grid.cells)
        for cell in grid.cells:
            is_free = trial % 4 == 0 or not any(shading[near] for near in grid.neighbours[cell])
            shading[cell] = int(is_free and draw() < trial / 1000)
        found = list(area.cuts(shading, [(0, 1)] * len(shading)))
        assert bool(found) != area.holds(shading)
        assert not any(each.holds(shading) for cut in found for each in cut)
        cuts.update(map(tuple, found))
        connected.update([] if found else [tuple(shading)])
    for cut in cuts:
        assert all(any(each.holds(shading) for each in cut) for shading in connected)
        alone = [int(Literal(cell, 0) in cut) for cell in grid.cells]
        assert not area.holds(alone)
