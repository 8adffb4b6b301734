"""A wheel works away from the checkout, and the promises of past releases hold."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from puzzlebench.models import suites
from support import ROOT, json_lines, shared

pytestmark = pytest.mark.slow
FOLDERS = "models", "solvers", "bench", "workshop", "web", "cli"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, so that no stale `build/` folder can add files to it."""
    source = tmp_path_factory.mktemp("source")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    files = {f"puzzlebench/{p.relative_to(source)}" for p in source.glob("*/**/*") if p.is_file()}
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    [path] = source.glob("dist/*.whl")
    return path, files


def test_the_wheel_holds_every_file(wheel):
    path, files = wheel
    with zipfile.ZipFile(path) as archive:
        assert files - set(archive.namelist()) == set()


def test_the_wheel_runs_outside_the_checkout(wheel, tmp_path):
    home = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    # Our libraries are borrowed as plain folders, so their hooks for editable installs do not run.
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    borrowed = [each for each in sys.path if Path(each, "ortools").is_dir()]
    (packages / "libraries.pth").write_text("\n".join(borrowed))
    install = ["install", "--no-deps", "--no-index", "--ignore-installed", wheel[0]]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(program, *words):
        command = [home / "bin" / program, *words]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("python", "-m", "pip", *install)
    where = run("python", "-c", "import puzzlebench.models as m; print(m.__file__)")
    assert Path(where.strip()).is_relative_to(home)
    listed = json_lines(run("puzzlebench", "suites", "--json"))
    assert [row["name"] for row in listed] == list(suites())
    run("puzzlebench", "compare", "4x4", "--solver", "sat", "--solver", "dlx", "--out", "run")
    run("puzzlebench", "report", "run", "--out", "report.html")
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    run("puzzlebench", "print", "4x4", "--out", "book.pdf")
    assert (tmp_path / "book.pdf").read_bytes().startswith(b"%PDF")


def test_programs_and_files_of_past_releases_still_work(tmp_path):
    check = [sys.executable, shared("released/check.py")]
    done = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
