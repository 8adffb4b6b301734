import json

import pytest

from puzzlebench.cli import main

OTHERS = {
    "a sliding puzzle": "1 2 3\n4 5 6\n7 0 8",
    "an Othello position": "XXXXXXXXOOXXXXXXOOOXOOXXOOOOOOOXOOOOXOOXOOXOOOO-OXXXXOO-OOOOXOO- O",
    "a graph": "p edge 2 1\ne 1 2",
}


@pytest.mark.parametrize("kind", OTHERS)
@pytest.mark.parametrize(
    "command",
    [
        "explain",
        "rate",
        "why",
        "repair",
        "duplicates",
        "certify --out proof",
        "print --out book.pdf",
        "convert --format json",
    ],
)
def test_the_tools_for_sudoku_refuse_other_families_by_name(
    command, kind, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.txt").write_text(OTHERS[kind])
    assert main([*command.split(), "other.txt"]) in (1, 2)
    assert f"this is {kind}, not a Sudoku" in " ".join("".join(capsys.readouterr()).split())


@pytest.mark.slow
def test_one_call_solves_every_family_in_order(tmp_path, capsys):
    paths = []
    for number, text in enumerate(["12.4.4.221434321", *OTHERS.values(), "12.4.4.221434321"]):
        paths.append(tmp_path / f"{number}.txt")
        paths[-1].write_text(text)
    assert main(["solve", "--json", *map(str, paths)]) == 0
    answers = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [answer.get("cost") for answer in answers] == [None, 1, -12, 2, None]
    assert answers[0]["solution"] == answers[-1]["solution"] == "1234341221434321"


def test_an_audit_gives_other_families_just_their_verdicts(capsys):
    assert main(["verify", "--audit", "--json", OTHERS["a sliding puzzle"], OTHERS["a graph"]]) == 0
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(row["verdict"], row["rating"]) for row in rows] == [("unique", None)] * 2
