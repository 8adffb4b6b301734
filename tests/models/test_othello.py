"""Othello's rules and files."""

import csv
import json
from random import Random

import pytest

from puzzlebench.models import InputError, get_family, read
from puzzlebench.models.core.registry import restore
from puzzlebench.models.families.othello import (
    OthelloEndgame,
    OthelloPosition,
    OthelloReconstruction,
    recognises,
)
from support import shared, suite_path

START = OthelloPosition.start()
OPENING = START.replay("f5d6c3d3")
WIPE_OUT = "e6f4e3f6g5d6e7f5c5"
BEFORE_A_PASS = "d3c3b3b2f5a3a1c1"
ROWS = [str(OPENING)[start : start + 8] for start in range(0, 64, 8)]


def perft(position, depth):
    moves = position.legal_moves() if depth else ()
    return sum(perft(position.play(move), depth - 1) for move in moves) or 1


def test_move_counts_are_the_published_ones():
    rows = csv.DictReader(shared("data/othello/perft.csv").read_text().splitlines())
    assert [perft(START, depth) for depth in range(1, 7)] == [int(r["leaves"]) for r in rows][:6]


def test_tournament_games_replay_to_their_results():
    path = shared("data/othello/games.jsonl")
    for entry, line in zip(read(path), path.read_text().splitlines(), strict=True):
        game, end = json.loads(line), entry.puzzle.position
        assert end.is_over
        assert end.counts == (game["black"], game["white"])
        assert end.score("black") == game["recorded_black"] - game["recorded_white"]


def test_a_move():
    assert list(map(START.move_name, START.legal_moves())) == ["d3", "c4", "f5", "e6"]
    assert START.flips("F5") == (START.move_number("e5"),)
    assert START.flips("a1") == START.flips("d4") == START.flips("pass") == ()
    after = START.play("f5")
    assert (after.counts, after.to_move, after.disc("e5")) == ((4, 1), "white", "black")


def test_a_pass_is_forced_and_may_be_left_unwritten():
    stuck = START.replay(BEFORE_A_PASS)
    assert stuck.must_pass and not stuck.is_over
    assert stuck.replay("e3") == stuck.replay("pass e3") == stuck.play("pass").play("e3")
    with pytest.raises(ValueError, match="black must pass"):
        stuck.play("e3")


def test_the_winner_takes_the_empty_squares():
    end = START.replay(WIPE_OUT)
    assert (end.is_over, end.counts, end.score(), end.score("black")) == (True, (13, 0), -64, 64)


@pytest.mark.parametrize("move", [-1, 65, True, 1.5, None, "i9", "", "a1", "d4", "pass"])
def test_a_bad_move_is_a_value_error(move):
    with pytest.raises(ValueError):
        START.play(move)


@pytest.mark.parametrize("arguments", [(1, 1), (-1, 0), (0, 2**64), (1, 2, "X")])
def test_a_bad_position_is_a_value_error(arguments):
    with pytest.raises(ValueError):
        OthelloPosition(*arguments)


@pytest.mark.parametrize(
    "text",
    [
        "f5d6c3d3",
        "F5 D6 C3 D3",
        "1. f5 d6 2. c3 d3",
        "1.f5 2.d6 3.c3 4.d3",
        "1. f5 d6\n2. c3 d3",
        "My games of 2024\nf5,d6,c3,d3  # the tiger",
        '{"moves": "f5d6c3d3", "black": 33}',
        '[\n{"moves": ["f5", "d6", "c3", "d3"]}\n]',
        str(OPENING),
        str(OPENING).lower().replace("-", "."),
        f"% a comment\n{OPENING};",
        str(OPENING).replace(" X", ",Black to move"),
        " ".join([*ROWS, "X"]),
        "\n".join([*ROWS, "X"]),
        "\n".join(ROWS) + " X",
        "\n".join(["Black to move", *ROWS]),
        "\n".join(
            ["  a b c d e f g h", *(f"{n} {' '.join(row)}" for n, row in enumerate(ROWS, 1)), "X"]
        ),
    ],
)
def test_each_form_is_detected(text):
    assert [entry.puzzle for entry in read(text)] == [OthelloEndgame(OPENING)]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("f5d6c4a1", "move 4: a1 is illegal: white would flip no disc"),
        ("f5d6c3d3f5", "move 5: f5 is illegal: the square is taken"),
        ("f5d6c3d3z9", "move 5: 'z9' is neither"),
        ("f5 pass d6", "move 2: pass is illegal: white can play"),
        (WIPE_OUT + "a1", "move 10: a1 is illegal: the game is over"),
        (str(OPENING)[1:], "63 squares, not 64"),
        ("-" + str(OPENING), "65 squares, not 64"),
        (str(OPENING)[:64], "the side to move is missing"),
        ("\n".join([*ROWS[1:], "X"]), "7 rows, not 8"),
        ("\n".join([ROWS[0][1:], *ROWS[1:], "X"]), "row 1 has 7 squares"),
        (f"{OPENING}; C4:+66;", "from -64 to +64"),
    ],
)
def test_an_invalid_entry_says_why(text, error):
    [entry] = read(text)
    assert entry.puzzle is None and error in entry.error


def test_a_bad_line_spoils_no_other():
    entries = read(f'f5d6c3d3\nhello\n{{"moves": 3}}\n{OPENING}; C4:-2; B3:+4;')
    assert [bool(entry.error) for entry in entries] == [False, True, True, False]
    assert entries[3].known_cost == 4 and entries[3].source.endswith(":4")
    with pytest.raises(InputError, match="no Othello position"):
        read("some words", family="othello")


def test_a_transcript_is_a_known_reconstruction():
    [entry] = read(f"{BEFORE_A_PASS} pass e3", reconstruct=True)
    assert entry.puzzle.format(*entry.known_solutions) == "d3 c3 b3 b2 f5 a3 a1 c1 e3"
    assert entry.puzzle.check(*entry.known_solutions)
    assert {type(entry.puzzle) for entry in read("openings")} == {OthelloReconstruction}


def test_no_sudoku_is_taken():
    texts = [suite_path(name).read_text() for name in get_family("sudoku").suites]
    texts += ["-" * 64, "." * 81, "x" * 81, "c4--e3--f5------", "c4,c3,c2,c1\n1,2,3,4"]
    assert not any(map(recognises, texts))


def test_no_published_sudoku_is_taken():
    folders = [shared(f"data/{name}") for name in ("formats", "sudoku", "variants", "rated")]
    for path in (path for folder in folders for path in folder.iterdir()):
        assert not recognises(path.read_text(errors="replace")), path


@pytest.mark.parametrize("kind", [OthelloEndgame, OthelloReconstruction])
@pytest.mark.parametrize("moves", ["", "f5d6c3", WIPE_OUT])
def test_a_puzzle_reads_back(kind, moves):
    puzzle = kind(START.replay(moves))
    text, *flags = puzzle.command_arguments()
    assert read(text, reconstruct=bool(flags))[0].puzzle == restore(puzzle.to_dict()) == puzzle


def test_the_checkers_name_faults():
    endgame, origin = OthelloEndgame(START), OthelloReconstruction(OPENING)
    assert "before the game is over" in endgame.fault(endgame.parse("f5"))
    assert "move 2" in endgame.fault((37, 99))
    assert "move 9" in endgame.fault(endgame.parse(BEFORE_A_PASS + "e3"))
    assert "it leaves" in origin.fault(origin.parse("f5d6c3"))
    wrong_side = OthelloReconstruction(OthelloPosition(OPENING.black, OPENING.white, "white"))
    assert wrong_side.fault(origin.parse("f5d6c3d3")) == "it leaves black to move"


@pytest.mark.parametrize(
    "puzzle", [OthelloEndgame(START), OthelloReconstruction(START.replay(WIPE_OUT))]
)
def test_an_isomorph_carries_solutions_over(puzzle):
    line = puzzle.parse(WIPE_OUT)
    for seed in range(16):
        other, carry = puzzle.isomorph(Random(seed))
        assert other.check(carry(line)) and other.cost(carry(line)) == puzzle.cost(line)
