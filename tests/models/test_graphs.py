"""Graphs as puzzles, and reading DIMACS."""

import pickle
from itertools import combinations
from random import Random

import pytest

from puzzlebench.models import InputError, Sudoku, read
from puzzlebench.models.core.registry import restore
from puzzlebench.models.families.colouring import (
    ChromaticNumber,
    GraphColouring,
    recognises,
)
from puzzlebench.solvers import encode
from support import shared

PATH = ChromaticNumber(3, [(1, 2), (2, 3)])
TRIANGLE = [(1, 2), (2, 3), (1, 3)]


@pytest.fixture
def saved(tmp_path):
    def entries(text, **options):
        (tmp_path / "g.txt").write_bytes(text.encode())
        return read(tmp_path / "g.txt", **options)

    return entries


@pytest.mark.parametrize(
    "text",
    [
        "c a path; e 1 3\np edge 3 2\ne 1 2\ne 2 3\n",
        "\ufeffp col 3 2\r\ne\t1\t2\r\n\r\n  e 3  2 \r\n",
        "p edges 3 4\re 1 2\re 2 1\re 2 3\re 3 2\r",
        "p edge 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
        "# capitals\nP EDGE 3 2\nc\nE 1 2\nE 2 3\n",
        "p edge 3 2; e 1 2; e 2 3;\n",
    ],
)
def test_spellings(saved, text):
    [entry] = saved(text)
    assert (entry.puzzle, entry.warning) == (PATH, "")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("p edge 3 2\ne 1 2\ne 4 4\n", "line 3, 'e 4 4': there is no vertex 4"),
        ("p edge 3 1\ne 1 4\n", "line 2, 'e 1 4': there is no vertex 4"),
        ("p edge 3 1\ne 0 1\n", "no vertex 0: they run from 1 to 3"),
        ("p edge 3 1\ne 1 -2\n", "'-2' is not a whole number"),
        ("p edge 3 1\ne 1\n", "line 2, 'e 1': an edge is"),
        ("p edge 3 1\ne 1 2\n2 3\n", "line 3, '2 3': it is no edge"),
        ("p edge 3\ne 1 2\n", "line 1, 'p edge 3': a graph starts with"),
        ("p graph 3 1\ne 1 2\n", "line 1, 'p graph 3 1': a graph starts with"),
        ("c no header\ne 1 2\n", "line 2, 'e 1 2': `p edge VERTICES EDGES` must come first"),
        ("p edge 99999999999 0\n", "0 to 20,000 vertices"),
        ("p edge 4 3\ne 1 2\ne 2 3\n", "line 1 promises 3 edges, but the graph has 2"),
        ("p edge 4 4\ne 1 2\ne 2 3\n", "cut short, or counts each twice"),
        ("p edge 4 4\ne 1 2\ne 2 1\ne 2 3\n", "has 3 (2 different): the file seems cut short"),
        ("p edge 4 1\ne 1 2\ne 2 3\n", "promises 1 edge, but the graph has 2"),
    ],
)
def test_a_fault_gives_no_graph(saved, text, said):
    [entry] = saved(text)
    assert entry.puzzle is None
    assert said in entry.error


def test_a_last_number_that_may_be_cut_is_flagged(saved):
    assert "may be cut short" in saved("p edge 30 1\ne 1 2")[0].warning
    assert not saved("p edge 30 1\ne 1 2\n")[0].warning
    assert not read("c typed\np edge 30 2; e 1 2; e 1 3;")[0].warning


def test_comments_alone_are_no_graph(saved):
    with pytest.raises(InputError, match="holds no graph"):
        saved("c nothing\n", family="colouring")


def test_several_graphs_with_names_and_known_numbers(saved):
    text = "c name: a\nc chromatic number: 2\np edge 2 1\ne 1 2\np edge 1 1\ne 1 2\n"
    text += "p edge 2 1\nc Name: b\ne 1 2\n"
    found = [(e.name, e.known_cost, bool(e.error), e.source[-1]) for e in saved(text)]
    assert found == [("a", 2, False, "3"), ("", None, True, "5"), ("b", None, False, "7")]
    first = saved(text, colours=1)[0]
    assert first.puzzle == GraphColouring(2, [(1, 2)], 1)
    assert (first.known_cost, first.known_count) == (None, 0)


@pytest.mark.parametrize(
    "puzzle", [PATH, ChromaticNumber(0, []), GraphColouring(4, TRIANGLE, 3), PATH.bounded(0)]
)
def test_it_reads_back(puzzle):
    assert read(puzzle.command_arguments())[0].puzzle == puzzle
    assert restore(puzzle.to_dict()) == pickle.loads(pickle.dumps(puzzle)) == puzzle


def test_no_sudoku_is_taken_for_a_graph():
    assert not recognises("e 1 2 e\ne e 3 4\n1 e e e\ne 4 e e\n")
    assert not recognises("a 12 00\nb 00 00\nc 00 00\ne 34 00\n")
    for path in shared("data/formats").iterdir():
        assert not recognises(path.read_text(errors="replace")), path


def test_the_check_takes_any_names_for_the_colours():
    puzzle = PATH.bounded(2)
    assert puzzle.check((7, 0, 7))
    assert puzzle.canonical((7, 0, 7)) == (1, 2, 1)
    assert "vertices 2 and 3" in puzzle.fault((1, 2, 2))
    assert "3 colours" in puzzle.fault((1, 2, 3))
    assert "2 vertices" in puzzle.fault((1, 2))
    assert PATH.cost((7, 0, 7)) == 2


def test_an_isomorph_carries_solutions():
    puzzle = read("graphs")[0].puzzle
    for one in puzzle, puzzle.bounded(30):
        twin, carried = one.isomorph(Random(1))
        assert twin != one
        assert type(twin) is type(one)
        assert twin.check(carried(puzzle.first_solution()))


def test_the_clique_is_the_largest_on_small_graphs():
    import networkx

    for seed in range(20):
        graph = networkx.gnp_random_graph(25, 0.1 + seed / 25, seed=seed)
        puzzle = ChromaticNumber(25, [(a + 1, b + 1) for a, b in graph.edges])
        assert puzzle.lower_bound() == max(map(len, networkx.find_cliques(graph)))
        assert set(combinations(puzzle._clique(), 2)) <= set(puzzle.edges)
        assert puzzle.check(puzzle.first_solution())
        assert set(vars(puzzle)) == {"vertices", "edges"}


def test_too_few_colours_have_a_reason():
    assert "vertices 1, 2, 3 are all joined" in GraphColouring(4, TRIANGLE, 2).obstacle()
    assert GraphColouring(4, TRIANGLE, 3).obstacle() is None


def test_exports():
    puzzle = GraphColouring(6, TRIANGLE, 5)
    assert read(encode(puzzle, "col"), colours=5)[0].puzzle == puzzle
    for format in "dimacs", "minizinc", "lp":
        assert encode(puzzle, format)
        assert encode(GraphColouring(3, TRIANGLE, 2), format)
        assert encode(GraphColouring(0, [], 2), format)
    graph = read(encode(Sudoku([1] + [0] * 15), "col"))[0].puzzle
    assert (graph.describe_size(), graph.lower_bound()) == ("20 vertices", 4)
