"""`certify` and `check-proof`, as a user meets them."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from puzzlebench.models import PencilMarks, Sudoku, UnknownRule, Variant, read, rules
from puzzlebench.workshop.certificates.certify import certify
from puzzlebench.workshop.certificates.check import check_proof
from puzzlebench.workshop.certificates.dimacs import cnf_text
from puzzlebench.workshop.certificates.encoding_1 import encode
from support import json_lines, puzzles, shared

HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
ONE, TWO, THREE, *_ = map(str, puzzles("4x4"))
FILES = ["certificate.json", "formula.cnf", "proof.drat", "puzzle.json", "solution.txt"]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return certify(HARD, tmp_path_factory.mktemp("sound"))[0].folder


@pytest.fixture
def proof(sound, tmp_path):
    return Path(shutil.copytree(sound, tmp_path / "proof"))


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_a_certificate_is_written_and_holds(cli):
    written = "<input 1>:1: unique; certificate in a/b\n"
    assert cli("certify", HARD, "--out", "a/b") == (0, written, "")
    assert names_in("a/b") == FILES
    assert cli("check-proof", "a/b") == (0, f"a/b: proved: {HARD} has exactly one solution\n", "")
    [row] = json_lines(cli("check-proof", "a", "--json")[1])
    assert (row["source"], row["holds"], row["puzzle"]) == ("a/b", True, HARD)
    assert row["solution"] == Path("a/b/solution.txt").read_text().strip()
    assert puzzles("a/b/puzzle.json") == puzzles(HARD)


def without_last_clause(text):
    clauses = text.splitlines(keepends=True)[1:]
    return f"p cnf 729 {len(clauses) - 1}\n" + "".join(clauses[:-1])


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("puzzle.json", lambda t: t.replace('"8..', '"...'), "formula.cnf: line 2 is not"),
        ("puzzle.json", lambda t: t.replace("[3, 3]", "null"), "formula.cnf: line"),
        ("puzzle.json", lambda t: t.replace('"8..', '"8.'), "puzzle.json: puzzle has 80 cells"),
        ("puzzle.json", lambda t: t.replace("[]", '[{"rule": "fog"}]'), "do not know: fog"),
        ("puzzle.json", lambda t: t.replace("[]", '[{"rule": "odd"}]'), "lacks cell"),
        ("puzzle.json", lambda t: t.replace("{", '{"cages": 1, '), "unknown key 'cages'"),
        ("puzzle.json", lambda t: t[:30], "puzzle.json: it is not JSON"),
        ("puzzle.json", lambda t: "[" * 10**5, "puzzle.json: it is not JSON"),
        ("puzzle.json", lambda t: "[]", "not a JSON object"),
        ("solution.txt", lambda t: "821" + t[3:], "solution.txt: column 2 has more than one 2"),
        ("solution.txt", lambda t: "9" + t[1:], "changes the given r1c1=8"),
        ("solution.txt", lambda t: "", "it has 0 cells"),
        ("solution.txt", lambda t: "yes", "not a filled grid"),
        ("formula.cnf", lambda t: t + "0\n", "is not the clause"),
        ("formula.cnf", lambda t: t.replace("\n8 0", "\n-8 0"), "formula.cnf: line 2 is not"),
        ("formula.cnf", lambda t: t.replace("729", "730", 1), "does not begin with 'p cnf 729"),
        ("formula.cnf", without_last_clause, "it lacks clauses"),
        ("formula.cnf", lambda t: "", "does not begin with"),
        ("proof.drat", lambda t: t[: t.index("\n", len(t) // 2)], "ends before the empty clause"),
        ("proof.drat", lambda t: t[: t.index("\n", len(t) // 2)] + "\n0\n", "does not follow"),
        ("proof.drat", lambda t: t[:-2], "ends before the empty clause"),
        ("proof.drat", lambda t: "-8 0\n" + t, "proof.drat: line 1 does not follow"),
        ("proof.drat", lambda t: "a\x02\x00", "binary DRAT is not read"),
        ("proof.drat", lambda t: "9" * 5000 + " 0", "not a literal"),
        ("certificate.json", lambda t: t.replace("1", "2"), "its version is 2"),
        ("certificate.json", lambda t: t.replace("1", "true"), "gives no version"),
        ("certificate.json", lambda t: "{}", "its format is not"),
    ],
)
def test_a_changed_file_is_rejected_with_the_cause(cli, proof, file, change, cause):
    (proof / file).write_text(change((proof / file).read_text()))
    status, output, errors = cli("check-proof", "proof")
    assert (status, errors) == (1, "")
    assert cause in output


@pytest.mark.parametrize("file", FILES)
def test_a_missing_or_binary_file_is_named(cli, proof, file):
    (proof / file).write_bytes(b"\xff\xfe\x80")
    assert f"{file}: it is not text" in cli("check-proof", "proof")[1]
    (proof / file).unlink()
    assert cli("check-proof", "proof") == (1, f"proof: rejected: {file}: it is missing\n", "")


def test_a_given_removed_from_the_cnf_too_breaks_the_proof(proof):
    [check], looser = check_proof(proof), "." + HARD[1:]
    (proof / "puzzle.json").write_text((proof / "puzzle.json").read_text().replace(HARD, looser))
    formula = encode(puzzles(looser)[0].as_variant(), check.solution)
    (proof / "formula.cnf").write_text(cnf_text(*formula))
    [check] = check_proof(proof)
    assert not check.holds
    assert check.message.startswith("proof.drat: line ")


def test_comments_and_other_line_ends_do_no_harm(proof):
    for file in FILES:
        comment = b"c mailed\n" * file.endswith(("cnf", "drat"))
        (proof / file).write_bytes((comment + (proof / file).read_bytes()).replace(b"\n", b"\r\n"))
    assert check_proof(proof)[0].holds


def test_checking_loads_no_engine(proof):
    code = (
        "import sys; from puzzlebench.cli import main; assert not main(['check-proof', '.']);"
        "assert not {'pysat', 'ortools', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=proof, check=True, capture_output=True)


def test_other_sizes_and_kinds(tmp_path):
    [plain, *_] = puzzles("6x6")
    marks = [[given] if given else range(1, 7) for given in plain.givens]
    some = [
        plain,
        puzzles("16x16")[0],
        Sudoku([1, 2, 0, 2, 0, 0, 0, 0, 0], None),
        PencilMarks(Sudoku([0] * 36), marks),
        Variant(
            [None] * 6,
            [rules.Thermometer("r1c1 r1c2 r1c3"), rules.Sum("r2c1", 2)],
            columns=3,
            box=None,
        ),
    ]
    written = certify(some, tmp_path)
    checks = check_proof(tmp_path)
    assert [each.holds for each in checks] == [True] * len(some)
    assert [each.puzzle.as_variant() for each in checks] == [each.as_variant() for each in some]
    assert [each.solution for each in checks] == [each.solution for each in written]


@pytest.mark.parametrize(
    ("file", "count"), [("sudoku/forum_hardest_1106.txt", 3), ("variants/killer_janko.jsonl", 1)]
)
def test_published_puzzles(tmp_path, file, count):
    certify(read(shared(f"data/{file}"))[:count], tmp_path)
    assert [each.holds for each in check_proof(tmp_path)] == [True] * count


@pytest.mark.parametrize("jobs", [1, 2])
def test_several_puzzles_get_a_folder_each_if_unique(cli, tmp_path, jobs):
    lines = [HARD, "." + HARD[1:], "88" + HARD[2:], HARD[:80], HARD]
    (tmp_path / "book.txt").write_text("\n".join(lines))
    status, output, _ = cli("certify", "book.txt", "--out", "out", "--json", "--jobs", jobs)
    rows = json_lines(output)
    assert status == 1
    assert [row["verdict"] for row in rows] == ["unique", "multiple", "none", "invalid", "unique"]
    assert [row["folder"] for row in rows] == ["out/0001", None, None, None, "out/0005"]
    assert names_in("out") == ["0001", "0005"]
    Path("out/0005/proof.drat").write_text("0\n")
    status, output, _ = cli("check-proof", "out")
    assert (status, output.splitlines()[-1]) == (1, "2 certificates: 1 proved, 1 rejected")


def test_a_time_out_proves_nothing(cli, proof):
    status, output, _ = cli("certify", HARD, "--out", "out", "--time-limit", "1e-6")
    assert (status, Path("out").exists()) == (1, False)
    assert "no certificate: out of time" in output
    status, output, _ = cli("check-proof", "proof", "--time-limit", "1e-6")
    assert status == 1
    assert "not checked: out of time" in output


@dataclass(frozen=True)
class Lenient(rules.Odd):
    """It inherits the kind, whose frozen clauses would not say what it means."""

    def holds(self, grid):
        return True


@pytest.mark.parametrize(("rule", "name"), [(UnknownRule("fog"), "fog"), (Lenient("r1c1"), "odd")])
def test_other_rules_are_refused_by_name(tmp_path, rule, name):
    [result] = certify(Variant(puzzles(ONE)[0].givens, [rule]), tmp_path)
    assert (result.stop, result.folder, names_in(tmp_path)) == ("unsupported", None, [])
    assert name in result.message


@pytest.mark.parametrize("file", FILES)
def test_a_users_file_is_never_overwritten(cli, file):
    Path(file).write_text("mine")
    status, _, errors = cli("certify", ONE, "--out", ".", "--replace")
    assert (status, names_in("."), Path(file).read_text()) == (2, [file], "mine")
    assert f"{file} is in the way" in errors


def test_certificates_of_another_input_go_only_when_asked(cli):
    for _ in range(2):
        assert cli("certify", ONE, TWO, THREE, "--out", "out")[0] == 0
    Path("out/0002/notes.txt").write_text("mine")
    status, _, errors = cli("certify", TWO, "--out", "out")
    assert (status, len(check_proof("out"))) == (2, 3)
    assert "--replace" in errors
    assert cli("certify", TWO, "--out", "out", "--replace")[0] == 0
    assert (names_in("out"), names_in("out/0002")) == (["0002", *FILES], ["notes.txt"])
    assert cli("certify", "." * 16, "--out", "out", "--replace")[0] == 1
    assert names_in("out") == ["0002"]


def test_wrong_calls(cli):
    Path("file").write_text("")
    Path("empty").mkdir()
    for words in [
        *(["check-proof", place] for place in ("file", "empty", "absent")),
        *(["certify", ONE, "--out", place] for place in ("file", "file/below")),
        ["certify", ONE],
    ]:
        status, output, errors = cli(*words)
        assert (status, output) == (2, "")
        assert "error: " in errors


def test_a_warning_stays_with_the_certificate(cli, proof):
    index = json.loads((proof / "certificate.json").read_text()) | {"warning": "it has drawings"}
    (proof / "certificate.json").write_text(json.dumps(index))
    assert cli("check-proof", "proof")[1].endswith("  Warning: it has drawings\n")
