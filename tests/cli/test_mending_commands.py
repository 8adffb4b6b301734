"""`why` and `repair`."""

import pytest

from support import json_lines

TWO, CLASH = ".2.4.4.221434321", "1134341221434321"


def test_why_as_json(cli):
    status, out, _ = cli("why", CLASH, TWO, "1234341221434321", "--json", "--jobs", 2)
    none, two, full = json_lines(out)
    assert (status, none["conflict"], none["puzzle"]) == (0, ["r1c1=1", "r1c2=1", "row 1"], CLASH)
    assert two["cells"] == ["r1c1", "r1c3", "r2c1", "r2c3"] and two["digits"]["r1c1"] == [1, 3]
    assert len(full["redundant"]) == 16


def test_why_draws_the_grid(cli):
    out = cli("why", CLASH, TWO)[1]
    assert "r1 | [1] [1] |" in out and "r1 | (13)  2" in out and "4 cells vary" in out


def test_repair_as_json_and_on_the_grid(cli):
    [row] = json_lines(cli("repair", CLASH, "--json")[1])
    assert (row["remove"], row["add"], row["minimum"]) == (["r1c2=1"], [], True)
    assert (row["puzzle"], row["original"]) == ("1.34341221434321", CLASH)
    assert row["typos"] == [{"cell": "r1c2", "given": 1, "meant": 2}]
    out = cli("repair", CLASH)[1]
    assert "-1+2 |" in out and "change r1c2=1 → 2" in out and "or remove r1c2=1" in out
    assert "Repaired: 1234341221434321" in out


@pytest.mark.parametrize("key", ["1234341221434321", "3214143221434321"])
def test_the_key_reaches_a_worker(cli, tmp_path, key):
    (tmp_path / "book.csv").write_text(f"puzzle,solution\n{TWO},{key}\n")
    [row] = json_lines(cli("repair", "book.csv", "--json", "--mem-limit", 2000)[1])
    assert (row["solution"], row["toward_key"]) == (key, True)
    assert not json_lines(cli("repair", "book.csv", "--json", "--ignore-key")[1])[0]["toward_key"]


def test_the_name_of_a_symmetry_is_optional(cli):
    for words in ["--symmetry", TWO], [TWO, "--symmetry"], ["--symmetry", "mirror", TWO]:
        status, out, _ = cli("repair", *words)
        assert status == 0 and "add r" in out
    status, _, errors = cli("repair", TWO, "--symmetry", "spiral")
    assert status == 2 and "no symmetry is named 'spiral'" in errors


@pytest.mark.parametrize("name", ["why", "repair"])
def test_bad_input(cli, name):
    status, out, _ = cli(name, TWO, "1" * 80)
    assert status == 1 and "invalid" in out
    assert cli(name, "missing.txt")[0] == 2
