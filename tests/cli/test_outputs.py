"""Every output is written whole or not at all."""

import argparse
import importlib
import os
import resource
import shutil
import stat
import subprocess
import threading
from pathlib import Path

import pytest

from puzzlebench.bench import compare, load_run
from puzzlebench.cli.main import _COMMANDS
from puzzlebench.models import InputError
from puzzlebench.models.formats.atomic import write_file, write_folder
from puzzlebench.solvers import Outcome
from puzzlebench.workshop import certify, check_proof
from support import COMMAND, Scripted, command, honest, puzzles

EASY, HARD = (str(puzzles(suite)[0]) for suite in ("easy", "hard"))

# For each option that names an output: command lines, and the old file that each would replace.
WRITERS = {
    ("verify", "--out"): [
        ("4x4 --out old.csv", "old.csv"),
        ("4x4 --out old.xlsx", "old.xlsx"),
        ("1234341221434... --audit --out old.html", "old.html"),
    ],
    ("convert", "--out"): [("easy --out old.txt", "old.txt"), ("4x4 --out old.xlsx", "old.xlsx")],
    ("repair", "--out"): [("4x4 --out old.txt", "old.txt")],
    ("encode", "--out"): [
        (f"{EASY} --format dimacs --out old.cnf", "old.cnf"),
        ("4x4 --format minizinc --out new/folder", None),
    ],
    ("explain", "--html"): [(f"{EASY} --html old.html", "old.html")],
    ("explain", "--out"): [(f"{EASY} --out new/page.html", None)],
    ("print", "--out"): [(f"{EASY} --no-levels --out old.svg", "old.svg")],
    ("report", "--out"): [("run --out old.json", "old.json")],
    ("report", "--plots"): [("run --plots plots", "plots/sudoku-cactus.svg")],
    ("certify", "--out"): [
        (f"{EASY} --out proof", None),
        (f"{HARD} --out proof --replace", None),
        ("4x4 --out proof --replace", None),
    ],
    ("suites", "--generate"): [("--generate made", "made/4x4.txt")],
    ("compare", "--out"): [("4x4 --solver dlx --rate 0 --out run --resume", None)],
}
NOT_WRITERS = {("print", "--font"), ("compare", "--experiment")}
NOT_WRITERS |= {("serve", "--results"), ("serve", "--data")}  # run folders, and SQLite's own file


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    """Under a limit on file size, Python may save bytecode that is cut short, and trust it."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def limited(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_every_option_that_takes_a_path_is_listed_here():
    found = set()
    for name in _COMMANDS:
        parser = argparse.ArgumentParser()
        module = importlib.import_module(f"puzzlebench.cli.commands.{name.replace('-', '_')}")
        module.add_arguments(parser)
        for action in parser._actions:
            is_path = action.type is Path or str(action.metavar).startswith(("FILE", "DIR", "PATH"))
            found |= {(name, flag) for flag in action.option_strings if is_path or flag == "--out"}
    assert found == WRITERS.keys() | NOT_WRITERS


@pytest.fixture(scope="module")
def earlier_work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("earlier")
    compare("4x4", "dlx", rate=0, out=folder / "run")
    certify(EASY, folder / "proof")
    (folder / "tmp").mkdir()
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words", "old"),
    [(name, *case) for (name, _), cases in WRITERS.items() for case in cases],
    ids=lambda value: str(value)[-24:],
)
def test_a_file_size_limit_leaves_all_as_it_was(earlier_work, tmp_path, name, words, old):
    shutil.copytree(earlier_work, tmp_path, dirs_exist_ok=True)
    if old:
        (tmp_path / old).parent.mkdir(exist_ok=True)
        (tmp_path / old).write_text("what was here before\n" * 100)
    before, environment = tree(tmp_path), os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    done = command(name, *words.split(), cwd=tmp_path, env=environment, **limited(200))
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    _, _, named, cause = done.stderr.splitlines()[-1].split(": ", 3)
    assert cause.startswith("File too large")
    assert any(Path(named).is_relative_to(word) for word in words.split())
    assert tree(tmp_path) == before


def test_replacing_certificates_keeps_each_old_one_until_its_successor_is_written(tmp_path):
    old, new = puzzles("4x4")[:3], [*puzzles("4x4")[3:4], HARD]
    certify(old, tmp_path)
    done = command("certify", *new, "--replace", "--out", tmp_path, **limited(20_000))
    assert done.returncode == 2 and "0002 still holds a certificate from another" in done.stderr
    assert len(check_proof(tmp_path)) == 3 and command("check-proof", tmp_path).returncode == 0
    certify(new, tmp_path, replace=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0001", "0002"]


def test_a_full_temporary_folder_is_not_held_against_a_solver(tmp_path):
    def spools(puzzle, query) -> Outcome:
        if (tmp_path / "full").exists() and puzzle == puzzles("4x4")[5]:
            raise OSError(28, "No space left on device")
        return honest(puzzle, query)

    options = {"solvers": [Scripted("spools", spools)], "rate": 0, "out": tmp_path / "run"}
    (tmp_path / "full").touch()
    with pytest.raises(InputError, match=r"No space left on device; .* --resume"):
        compare("4x4", **options)
    assert len(load_run(tmp_path / "run").records) == 5
    (tmp_path / "full").unlink()
    assert [each.count for each in compare("4x4", resume=True, **options).records] == [1] * 10


def test_a_link_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o640)
    link.symlink_to("real")
    write_file(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    write_folder(tmp_path, [("link", b"own")], follow_links=False)
    assert tree(tmp_path) == {real: b"new", link: b"own"}


def test_paths_that_cannot_be_written_are_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loop").symlink_to("loop")
    Path("file").write_text("old")
    for name, cause in ("loop", "symbolic links"), ("file/x", "Not a directory"), (".", "folder"):
        with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
            write_file(Path(name), b"new")
    monkeypatch.setattr(os, "access", lambda path, mode: not os.path.isdir(path))  # root may write
    with pytest.raises(InputError, match=r"^file: Permission denied, as .* is read-only"):
        write_file(Path("file"), b"new")
    assert tree(tmp_path) == {tmp_path / "loop": False, tmp_path / "file": b"old"}


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    got = []
    reader = threading.Thread(target=lambda: got.append(pipe.read_bytes()), daemon=True)
    reader.start()
    write_file(pipe, b"through")
    reader.join(30)
    assert got == [b"through"] and pipe.is_fifo()


def test_dev_stdout_adds_to_the_file_that_the_shell_opened(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    words = ["convert", EASY, "--format", "line", "--out", "/dev/stdout"]
    with log.open("a") as output:
        subprocess.run([*COMMAND, *words], stdout=output, check=True)
    assert log.read_text() == f"earlier\n{EASY}\n"


def test_ctrl_c_leaves_a_folder_all_old_or_all_new(tmp_path, monkeypatch):
    def interrupted():
        yield "a", b"new"
        raise KeyboardInterrupt

    def replace_once(part, target):
        monkeypatch.undo()
        part.replace(target)
        raise KeyboardInterrupt

    paths = write_folder(tmp_path, [("a", b"old"), ("b", b"old")])
    with pytest.raises(KeyboardInterrupt):
        write_folder(tmp_path, interrupted())
    assert tree(tmp_path) == dict.fromkeys(paths, b"old")
    monkeypatch.setattr(Path, "replace", replace_once)
    with pytest.raises(KeyboardInterrupt):
        write_folder(tmp_path, [("a", b"new"), ("b", b"new")])
    assert tree(tmp_path) == dict.fromkeys(paths, b"new")


@pytest.mark.parametrize("words", ["solve 4x4", f"encode {HARD} --format lp", "solve --help"])
def test_a_full_standard_output_is_named(tmp_path, words):
    with open(tmp_path / "out", "w") as full:
        options = {"stdout": full, "stderr": subprocess.PIPE, "text": True, **limited(20)}
        done = subprocess.run([*COMMAND, *words.split()], **options)
    assert done.stderr == "puzzlebench: error: standard output: File too large\n"
    assert done.returncode == 2


def test_an_error_that_cannot_be_printed_is_still_no_finding(tmp_path):
    with open(tmp_path / "out", "w") as full:
        options = {"stdout": full, "stderr": full, **limited(20)}
        assert subprocess.run([*COMMAND, "solve", "4x4"], **options).returncode == 2
