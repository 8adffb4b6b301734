"""Sliding puzzles: the rules, and reading them."""

import itertools
import json
from random import Random

import pytest

from puzzlebench.models import InputError, Sudoku, get_family, read
from puzzlebench.models.core.registry import restore
from puzzlebench.models.families.sliding import Sliding
from puzzlebench.models.families.sliding.reader import recognises
from support import shared, suite_path

BOARD = Sliding([1, 2, 3, 5, 0, 6, 4, 7, 8])
GOALS = "blank-last", "blank-first"


def distances(goal):
    found = {goal.start(): 0}
    queue = list(found)
    for state in queue:
        for _, child in goal.successors(state):
            if child not in found:
                found[child] = found[state] + 1
                queue.append(child)
    return found


@pytest.mark.slow
def test_half_of_the_8_puzzles_are_solvable_and_the_farthest_take_31_moves():
    found = distances(Sliding.solved(3, 3))
    boards = itertools.permutations(range(9))
    solvable = {bytes(tiles) for tiles in boards if not Sliding(tiles).obstacle()}
    assert solvable == set(found) and len(solvable) == 181_440
    assert max(found.values()) == 31


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("size", [(1, 2), (1, 4), (5, 1), (2, 2), (2, 3), (3, 2)])
def test_obstacles_and_lower_bounds_are_true_of_every_small_board(size, goal):
    found = distances(Sliding.solved(*size, goal=goal))
    for tiles in itertools.permutations(range(size[0] * size[1])):
        board = Sliding(tiles, columns=size[1], goal=goal)
        assert (board.obstacle() is None) == (bytes(tiles) in found)
        if not board.obstacle():
            slack = found[bytes(tiles)] - board.lower_bound()
            assert slack >= 0 and slack % 2 == 0


def test_an_obstacle_names_the_other_goal_only_where_that_helps():
    assert "--goal blank-first" in str(Sliding(range(16)).obstacle())
    assert "--goal" not in str(Sliding([2, 1, 3, 4, 5, 6, 7, 8, 0]).obstacle())


@pytest.mark.parametrize(
    "moves, fault",
    [
        ((5, 4, 7, 8), None),
        ((5, 4, 7), "it ends with the blank at r3c2, where tile 8 belongs"),
        ((5, 4, 8), "move 3 is of tile 8, which is not beside the blank"),
        ((5, 3), "move 2 is of tile 3, which is not beside the blank"),
        ((0,), "move 1 is of 0, which is not a tile"),
        ((-1,), "move 1 is of -1, which is not a tile"),
    ],
)
def test_the_checker_replays_the_moves(moves, fault):
    assert BOARD.fault(moves) == fault


def test_playing():
    assert BOARD.movable() == (2, 5, 6, 7)
    assert BOARD.after([5, 4, 7, 8]) == Sliding.solved(3, 3)
    with pytest.raises(ValueError, match="not beside the blank"):
        BOARD.after([1])


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("size", [(1, 4), (9, 1), (2, 2), (2, 8), (3, 3), (4, 3), (17, 17)])
def test_a_board_reads_back_is_restored_and_is_transposed(size, goal):
    solved, random = Sliding.solved(*size, goal=goal), Random(1)
    board = solved.shuffled(31, random)
    assert [entry.puzzle for entry in read(str(board))] == [board]
    assert read(json.dumps(board.to_dict()))[0].puzzle == board == restore(board.to_dict())
    move = solved.movable()[0]
    for _ in range(6):
        twin, rename = solved.after([move]).isomorph(random)
        assert twin.check(rename((move,)))


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3 5 0 6 4 7 8",
        "1,2,3,5,_,6,4,7,8",
        "1,2,3,5,,6,4,7,8",
        "[1, 2, 3, 5, 0, 6, 4, 7, 8]",
        "[[1, 2, 3], [5, 0, 6], [4, 7, 8]]",
        "[\n [1, 2, 3],\n [5, 0, 6],\n [4, 7, 8]\n]",
        "1 2 3/5 . 6/4 7 8",
        "# easy\r\n1\t2\t3\r\n5\t\t6\r\n4\t7\t8\r\n",
        "Puzzle 1\n,1,2,3\n,5,,6\n,4,7,8\n,,,\n",
        "1 2 3\n\n5 0 6\n# and\n4 7 8",
        "Puzzle, easy\n1,2,3\n5,0,6\n4,7,8",
        "3\n1 2 3\n5 0 6\n4 7 8",
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 5 |   | 6 |\n| 4 | 7 | 8 |",
        "id;tiles\na;1 2 3 5 0 6 4 7 8",
        'a,"1,2,3,5,0,6,4,7,8",99',
    ],
)
def test_the_forms_of_a_board_are_detected(text):
    [entry] = read(text)
    assert entry.puzzle == BOARD and entry.known_cost is None


def test_digits_need_no_spaces_once_the_family_is_named():
    for text in "123506478", "123\n5.6\n478":
        assert read(text, family="sliding")[0].puzzle == BOARD


def test_several_boards():
    grid = "1 2 3\n5 0 6\n4 7 8\n"
    assert [e.source[-1] for e in read(f"{grid}\n{grid}{grid}")] == ["1", "5", "8"]
    boards = [BOARD.shuffled(40, Random(seed)) for seed in range(9)]
    assert [entry.puzzle for entry in read("\n".join(map(str, boards)))] == boards
    first, second = read(f"a: {BOARD} : 4\n2 1 / 3 0 : none # b")
    assert (first.name, first.known_cost, second.name, second.known_count) == ("a", 4, "b", 0)


def test_a_goal_column_is_obeyed():
    rows = "id,tiles,goal,optimal_length", f"a,{BOARD},0 1 2 3 4 5 6 7 8,7", f"b,{BOARD},{BOARD},0"
    own, odd = read("\n".join(rows), goal="blank-last")
    assert own.puzzle == Sliding(BOARD.tiles, goal="blank-first") and "own goal" in own.warning
    assert (own.name, own.known_cost) == ("a", 7)
    assert odd.puzzle == Sliding(BOARD.tiles, goal=BOARD.tiles) and odd.puzzle.check([])


@pytest.mark.parametrize(
    "text, error",
    [
        ("1 2 3\n4 5 5\n7 8 0", "tile 5 is repeated, at r2c2 and r2c3; tile 6 is missing"),
        ("1 2 3 4 5 5 7 8 0", "tile 5 is repeated"),
        ("1 2 3 4 5 6 7 9 0", "r3c2 is 9, but a 3×3 board has tiles 1 to 8; tile 8 is missing"),
        ("1 2 3\n4 5 6\n7 8 9", "the blank (0) is missing"),
        ("1 2 3 4 5 6 7 0", "the board has 8 cells, but a 3×3 board has 9"),
        ("1 2 3\n4 5\n7 8 0", "line 2 has 2 cells, but the board's other rows have 3"),
        ("1 2 3\n4 S 6\n7 8 0", "cell 2 of line 2 is 'S'"),
    ],
)
def test_a_faulty_board_is_an_invalid_entry(text, error):
    [entry] = read(text)
    assert entry.puzzle is None and error in entry.error and entry.source.endswith(":1")
    assert [bool(e.error) for e in read(f"{BOARD}\n\n{text}\n\n{BOARD}")] == [False, True, False]


def test_words_alone_hold_no_puzzle():
    with pytest.raises(InputError, match="holds no sliding puzzle"):
        read("some words\nand more", family="sliding")


@pytest.mark.parametrize("side", [2, 3, 4])
@pytest.mark.parametrize("comma", [" ", ","])
def test_a_sudoku_whose_every_row_is_a_board_stays_a_sudoku(side, comma):
    cells = range(side * side)
    rows = [[(r * side + r // side + c) % len(cells) for c in cells] for r in cells]
    [entry] = read("\n".join(comma.join(map(str, row)) for row in rows))
    assert isinstance(entry.puzzle, Sudoku)


def test_no_sudoku_suite_is_taken():
    assert not any(
        recognises(suite_path(n).read_text("utf-8")) for n in get_family("sudoku").suites
    )


def test_the_published_lists_are_read():
    korf = read(shared("data/sliding/korf100.csv"), goal="blank-first")
    assert sum(entry.known_cost or 0 for entry in korf) == 5305
    assert not any(entry.puzzle.obstacle() for entry in korf)
