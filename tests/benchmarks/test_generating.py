"""Minimal 9×9 puzzles from our command and from qqwing's, as whole processes."""

import subprocess

import pytest

from support import COMMAND, program

COUNT = 2000


@pytest.mark.benchmark(group=f"generate {COUNT} minimal puzzles")
@pytest.mark.parametrize("maker", ["puzzlebench", "qqwing"])
def test_generate(benchmark, maker):
    words = [*COMMAND, "generate", "--minimal", "--count", str(COUNT)]
    if maker == "qqwing":
        words = [program("qqwing"), "--generate", str(COUNT), "--one-line"]
    lines = benchmark.pedantic(subprocess.check_output, [words], rounds=3).splitlines()
    assert len(set(lines)) == COUNT
