import copy
import json
import random
import string
import subprocess
import sys
from urllib.parse import quote

import pytest

from puzzlebench.models import rules as r
from puzzlebench.models.families.sudoku.readers.links import read_link, read_variant_json
from puzzlebench.models.families.sudoku.readers.links.detect import is_link
from support import json_lines, shared

ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
DATA = {
    "size": 4,
    "title": "Größe ✓ 🧩",
    "grid": [[{"value": 1, "given": True}, {}, {}, {}], *[[{}] * 4] * 3],
    "killercage": [{"cells": ["R1C1", "R1C2"], "value": "3"}],
}
ISS = ".Shape~4x4.~R1C1_1.Cage~3~R1C1~R1C2"


def base64(fields):
    bits = "".join(f"{value:0{width}b}"[::-1] for value, width in fields) + "0" * 6
    return "".join(ALPHABET[int(bits[n : n + 6], 2)] for n in range(0, len(bits) - 5, 6)) + "="


def pack(text):
    """LZ-string that spells out each character, which any decoder must take."""
    units = memoryview(text.encode("utf-16-le")).cast("H")
    fields = []
    for place, unit in enumerate([*units, None]):
        width = max(2 * place + 2, 3).bit_length()
        if unit is None:
            return base64([*fields, (2, width)])
        fields += [(0, width), (unit, 8)] if unit < 256 else [(1, width), (unit, 16)]


PACKED = pack(json.dumps(DATA, ensure_ascii=False))


@pytest.mark.parametrize(
    "link",
    [
        "https://www.f-puzzles.com/?load={}",
        "f-puzzles.com/?load={}#top",
        "https://sudokupad.app/fpuzzles{}?setting-nogrid=1",
        "https://beta.sudokupad.app/fpuz{}",
        "https://sudokupad.app/?puzzleid=fpuzzles{}&setting-nogrid=1",
        "https://app.crackingthecryptic.com/sudoku/fpuzzles{}",
    ],
)
@pytest.mark.parametrize("spell", [str, lambda s: quote(s, ""), lambda s: s.replace("+", " ")])
def test_links(link, spell):
    text = link.format(spell(PACKED))
    assert is_link(text)
    entry = read_link(text, "here")
    assert entry == read_variant_json(DATA, "here") and entry.name == DATA["title"]


def test_iss_links():
    link = "https://sigh.github.io/Interactive-Sudoku-Solver/?mode=x&q=" + ISS.replace("~", "%7E")
    assert is_link(link)
    assert read_link(link, "here").puzzle == read_variant_json(DATA, "here").puzzle


@pytest.mark.parametrize(
    ("link", "error"),
    [
        ("https://sudokupad.app/abc123", "short link"),
        ("https://f-puzzles.com/?id=abc123", "short link"),
        ("https://sudokupad.app/sclN4Ig" + "A" * 40, "SudokuPad's own format"),
        ("https://sudokumaker.app/?puzzle=N4IgAAAA", "cut short"),
        ("https://sudokumaker.app/", "Sudoku Maker"),
        ("https://f-puzzles.com/?load=" + PACKED[:90], "cut short"),
        ("https://f-puzzles.com/?load=N4Ig!AAAA", "at character 5"),
        ("https://f-puzzles.com/?load=" + pack("{"), "not JSON"),
        ("https://f-puzzles.com/?load=" + pack("[]"), "no f-puzzles grid"),
        ("https://f-puzzles.com/?load=" + pack("[" * 20_000), "nested too deeply"),
    ],
    ids=lambda value: value[:40],
)
def test_links_that_cannot_be_read_say_why(link, error):
    assert is_link(link)
    entry = read_link(link, "here")
    assert (entry.puzzle, entry.text) == (None, link) and error in entry.error


def test_a_link_that_unpacks_to_gigabytes_is_refused():
    longer = [(code, code.bit_length()) for code in range(4, 100_000)]
    link = "https://f-puzzles.com/?load=" + base64([(0, 2), (65, 8), *longer])
    assert "more than 2,000,000 characters" in read_link(link, "here").error


@pytest.mark.parametrize(
    "text",
    [ISS, ".AntiKnight", ".XSum~C2~27~.", "..Cage~3~R1C1", "# mine\n.NoBoxes\n.Or\n.~R1C1_1\n.End"],
)
def test_constraint_strings_are_recognised(text):
    assert is_link(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "." * 81,
        ".2.4" * 4,
        ".A.B.Cd..X.V.End",
        ".1~2" * 4,
        "# a comment",
        "https://example.com/?q=sudoku",
        f"{ISS},name",
        f"{ISS}\n{ISS}",
        f"{ISS}\n{'.' * 81}",
        ".~R1C1_1~R1C2_2\n.~R1C1_2",
        "https://sudokupad.app/abc\nhttps://sudokupad.app/def",
    ],
)
def test_grids_lists_and_table_rows_are_not(text):
    assert not is_link(text)


def test_lines_that_could_be_several_puzzles_are_warned_of():
    assert "read as one puzzle" in read_link(".~R1C1_1\n.~R1C2_2", "here").warning
    assert read_link(".AntiKing\n.~R1C2_2", "here").warning == ""


@pytest.mark.parametrize(
    "record",
    [
        {"json": DATA},
        {"url": "https://f-puzzles.com/?load=" + PACKED},
        {"input": ISS, "url": "https://sudokupad.app/abc"},
        {"givens": [1] + [0] * 15, "cages": [{"sum": 3, "cells": [0, 1]}]},
    ],
)
def test_records(record):
    entry = read_variant_json(record | {"name": "Mine", "solution": "1234341221434321"}, "here")
    assert (entry.puzzle.rules, entry.puzzle.givens[0]) == ((r.Cage("r1c1 r1c2", 3),), 1)
    assert (entry.name, entry.known_solutions[0][:5]) == ("Mine", (1, 2, 3, 4, 3))


def test_plain_records():
    regions = {"n": 4, "regions": "AAABABBBCCDDCCDD"}
    assert read_variant_json(regions, "here").puzzle.rule_names() == ["jigsaw"]
    assert read_variant_json(regions | {"x": True}, "here").puzzle.unknown_rules == ("x",)
    assert "region 'A' has 16" in read_variant_json({"regions": "A" * 16}, "here").error
    cages = {"n": 4, "cages": [{"cells": [0, 1], "product": 2}]}
    assert read_variant_json(cages, "here").puzzle.unknown_rules == ("cage with product",)


@pytest.mark.parametrize(
    "record",
    [{}, {"grid": [[0] * 4] * 4}, {"puzzle": "." * 81, "url": "https://sudokupad.app/abc"}],
)
def test_other_records_are_left_alone(record):
    assert read_variant_json(record, "here") is None


def test_recognising_loads_no_rule():
    code = "import sys, puzzlebench.models.families.sudoku.readers.links as f\n"
    code += "f.read_variant_json({}, '')\n"
    code += "sys.exit('puzzlebench.models.families.sudoku.readers.links.draft' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_damage_never_raises():
    chance = random.Random(0)
    junk = [None, True, -1, 0, 1.5, 10**30, "", "x", "R9C9", [], [[]], [1], {}, {"a": []}, [{}]]
    part = {"cells": ["R1C1", "R1C2"], "lines": [["R1C1", "R2C1"]], "cell": "R0C1", "value": "2"}
    names = "arrow ratio xv xsum renban minimum littlekillersum quadruple clone cage line text"
    plain = {"n": 4, "givens": [0] * 16, "regions": [0, 1, 2, 3] * 4, "cages": [{"cells": [0]}]}
    for _ in range(500):
        keys = {chance.choice(names.split()): [part], "negative": ["ratio", "xv"], "solution": "1"}
        record = copy.deepcopy(chance.choice([DATA | keys, DATA | keys, plain]))
        for holder, key in chance.sample(list(places(record)), 2):
            holder[key] = chance.choice(junk)
        entry = read_variant_json(record, "here")
        assert entry is None or bool(entry.error) == (entry.puzzle is None)
        text = list(ISS + ".XSum~R1~3~.Quad~R1C1~2.PillArrow~2~R1C1~R1C2~R2C2.Sandwich~2~C1")
        start = chance.randrange(len(text))
        text[start : start + chance.randrange(9)] = chance.choice(["", *".~_0R"])
        entry = read_link("".join(text), "here")
        assert bool(entry.error) == (entry.puzzle is None)


@pytest.mark.parametrize(
    "name", ["fpuzzles", "iss_core", "iss_other", "killer_janko", "jigsaw_janko"]
)
def test_published_puzzles(name):
    for record in json_lines(shared(f"data/variants/{name}.jsonl").read_text(encoding="utf-8")):
        entry = read_variant_json(record, name)
        assert (entry.error, entry.name) == ("", " ".join(record["name"].split()))
        puzzle = entry.puzzle
        assert not puzzle.unknown_rules
        if not puzzle.as_variant().shape.extras:
            [solution] = entry.known_solutions
            assert puzzle.check(solution), (entry.name, puzzle.fault(solution))
        if "json" in record:
            assert read_link(record["url"], name) == read_variant_json(record["json"], name)
