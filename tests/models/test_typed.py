"""Puzzles as people type and paste them: titles, remarks, delimiters and loose JSON."""

import json

import pytest

from puzzlebench.models import Sliding, read
from puzzlebench.models.formats.inputs import read_bytes

NINE, SIX = read("easy")[0].puzzle, read("6x6")[0].puzzle
GRID = "\n".join(str(NINE)[n : n + 9] for n in range(0, 81, 9))
ISLANDS = "nurikabe 3 3\n1 - -\n- - -\n- 5 -\n"
KEY = "- x -\nx x -\n- - -\n"
LINK = "https://puzz.link/p?nurikabe/3/3/1l5g"
NON = "width 3\nheight 2\nrows\n1,1\n3\ncolumns\n2\n1\n2\n"
ENDGAME = str(read("endgames")[0].puzzle)


def rows(text):
    return read_bytes(text.encode(), "file", {})


def one(text):
    [entry] = rows(text)
    return entry


@pytest.mark.parametrize(
    "title", ["No. 1", "Nr.12", "12.", "3)", "3. Easy", "12 March 2024", "2024-03-12", "12.03.2024"]
)
def test_a_number_or_a_date_is_a_title(title):
    found = rows(f"{title}\n{GRID}\n\n{title}\n{GRID}")
    assert [(entry.puzzle, entry.name) for entry in found] == [(NINE, title)] * 2


@pytest.mark.parametrize(
    "title", ["Nabner lines", "Boxes 3x2", "3x2 boxes", "Latin square", "My KenKen", "ABC" * 12]
)
@pytest.mark.parametrize("form", ["# {}\n{}", "name,puzzle\n{},{}"])
def test_words_that_another_puzzle_would_fit_get_a_warning(title, form):
    entry = one(form.format(title, SIX))
    assert entry.puzzle == SIX and entry.warning
    assert not one(form.format("Boxes 2x3, 6x6", SIX).replace("3, ", "3 ")).warning


def test_a_title_names_a_rule_that_the_json_lacks():
    record = {"format": "puzzlebench", "size": 4, "name": "Anti-knight"}
    assert "names a rule" in one(json.dumps(record)).warning
    assert not one(json.dumps(record | {"rules": [{"rule": "anti-knight"}]})).warning


@pytest.mark.parametrize(
    "text, warned",
    [
        (f"# toroidal\n\n{ISLANDS}\n{ISLANDS}", [True, True]),
        (f"# Diagonal\n{ISLANDS}\n# Plain\n{ISLANDS}", [True, False]),
        (f"{ISLANDS}\n{ISLANDS}# rule: no square islands", [False, True]),
        (f"{ISLANDS.replace('3 3', '3 3 # a variant')}\n{ISLANDS}", [True, False]),
        (f"# Nurikabe 1\n{ISLANDS}\n{NINE}", [False, False]),
        (json.dumps({"family": "nurikabe", "puzzle": ISLANDS, "type": "toroidal"}), [True]),
        (json.dumps({"family": "binairo", "puzzle": "2 2 / 1 - / - -", "distinct": "yes"}), [True]),
        (f"5,5\n{NON}", [True]),
        ("# wraparound\n1 2 3 / 4 0 5", [True]),
        (f"# 2x8\n{' '.join(map(str, range(16)))}", [True]),
        (f"# 4x4\n{' '.join(map(str, range(16)))}", [False]),
        (f"{ENDGAME}; anti-Othello\n{ENDGAME}", [True, False]),
    ],
)
def test_no_family_passes_over_words_about_its_rules(text, warned):
    assert [(bool(e.puzzle), bool(e.warning)) for e in rows(text)] == [(True, w) for w in warned]


@pytest.mark.parametrize(
    "text",
    [
        ISLANDS.replace(" ", ","),
        ISLANDS.replace("3 3", "(3x3)"),
        "Nurikabe;3;3;\n1;;;\n;;;\n;5;;",
        "nurikabe 3 3\n| 1 |   |   |\n|   |   |   |\n|   | 5 |   |",
        f"<{LINK}>",
        f"{LINK},",
        json.dumps([LINK]),
    ],
)
def test_a_genre_in_other_forms(text):
    entry = one(text)
    assert (entry.puzzle, entry.warning) == (one(ISLANDS).puzzle, "")


def test_a_short_row_between_bars_is_not_padded():
    assert "line 2" in one("nurikabe 3 3\n|1| |\n| | | |\n| |5| |").error


@pytest.mark.parametrize("text", [f"Monday\n{ISLANDS}", f"- [Monday]({LINK})", f"{LINK},Monday"])
def test_a_genres_title(text):
    assert (one(text).puzzle, one(text).name) == (one(ISLANDS).puzzle, "Monday")


def test_titles_in_a_mixed_file():
    found = rows(f"A day\n{GRID}\n\nMonday\n{ISLANDS}\nTuesday\nmasyu 1 2\n○ ●")
    assert [entry.name for entry in found] == ["A day", "Monday", "Tuesday"]
    assert [entry.puzzle for entry in rows(f"{ISLANDS}\nNo. 2\n{GRID}")][1:] == [NINE]
    assert found[2].puzzle == one("masyu 1 2\nw b").puzzle


@pytest.mark.parametrize(
    "text",
    [
        f"{ISLANDS}# Solution\n{KEY}",
        f"{ISLANDS}solution,,\n,x,\nx,x,\n,,",
        json.dumps({"family": "nurikabe", "puzzle": ISLANDS, "Solution": KEY}),
    ],
)
def test_a_genres_key_in_other_forms(text):
    entry = one(text)
    assert [bool(entry.puzzle.check(key)) for key in entry.known_solutions] == [True]


def test_a_non_file_typed_by_hand():
    entry = one(NON.replace("rows", "Rows:").replace("columns", "Columns:") + "goal\n101\n111")
    assert entry.puzzle == one(NON).puzzle and entry.puzzle.check(entry.known_solutions[0])


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n4 0 5\n->\n0 1 2\n3 4 5",
        json.dumps({"tiles": [[1, 2, 3], [4, 0, 5]], "goal": [[0, 1, 2], [3, 4, 5]]}, indent=1),
        json.dumps([{"tiles": "1 2 3 / 4 0 5", "goal": "blank-first"}]),
    ],
)
def test_a_sliding_goal_in_other_forms(text):
    assert one(text).puzzle == Sliding([1, 2, 3, 4, 0, 5], columns=3, goal="blank-first")


@pytest.mark.parametrize(
    "text",
    [
        f"First: {ENDGAME} -2",
        f"name,board,side,score\nFirst,{ENDGAME.replace(' ', ',')},-2",
        json.dumps({"family": "othello", "name": "First", "puzzle": ENDGAME, "score": -2}),
    ],
)
def test_an_endgames_name_and_score(text):
    entry = one(text)
    assert (str(entry.puzzle), entry.name, entry.known_cost) == (ENDGAME, "First", -2)


def test_a_genres_name_may_head_its_links_and_game_ids():
    found = rows(f"Nurikabe\n{LINK}\n\nShikaku\n2x2:2a2a\n2x2:4c\n\n2x2:4c")
    assert [entry.puzzle and entry.puzzle.family for entry in found] == [
        *("nurikabe", "shikaku", "shikaku", None)
    ]


def test_a_sudoku_under_the_key_tiles_stays_one():
    assert one(json.dumps({"tiles": NINE.givens}, indent=1)).puzzle == NINE
