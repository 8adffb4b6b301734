"""A problem that takes too long to flatten or translate is unknown, and the others are answered."""

import json
import shutil
from importlib.util import find_spec

import pytest

from puzzlebench.bench import compare
from puzzlebench.cli.main import main
from puzzlebench.models import read, read_limits
from puzzlebench.workshop import count

ENDLESS = "int: n; var 1..3: x; constraint x > sum(i, j in 1..n where i < 0 - j)(1); solve satisfy;"
WITH_GAP = """<instance format="XCSP3" type="CSP"><variables>
<var id="x"> 0..5 7..1000000000 </var></variables><constraints/></instance>"""


@pytest.fixture(autouse=True)
def no_least_limits(monkeypatch):
    monkeypatch.setattr(read_limits, "LEAST_SECONDS", 0)
    monkeypatch.setattr(read_limits, "LEAST_MB", 0)


def large_model():
    cp = pytest.importorskip("cpmpy")
    rows = cp.intvar(0, 60, shape=(50, 400))
    return cp.Model([cp.NValue(row) <= 20 for row in rows])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("minizinc"), reason="minizinc is not installed")
def test_each_instance_of_a_model_has_the_limit(tmp_path, capsys):
    files = {"m.mzn": ENDLESS, "large.dzn": "n = 999999;", "small.dzn": "n = 2;"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    paths = [str(tmp_path / name) for name in files]
    with read_limits.read_limits(1.5, None):
        large, small = read(paths)
    assert (large.name, large._read_stop, large.puzzle) == ("large", "timeout", None)
    assert small.puzzle.names == ["x"]

    assert main(["verify", *paths[:2], "--time-limit", "0.01", "--json"]) == 1
    row = json.loads(capsys.readouterr().out)
    assert (row["verdict"], row["stop"]) == ("unknown", "timeout")
    assert row["message"] == "reading it takes over 0.01 s; try a longer --time-limit"


@pytest.mark.slow
def test_translating_has_the_limits():
    model = large_model()
    [answer] = count(model, time_limit=0.1)
    assert (answer.verdict, answer.stop, answer.complete) == ("unknown", "timeout", False)
    [row] = compare(model, "sat", time_limit=0.1).info["invalid"]
    assert "takes over 0.1 s" in row["message"]


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("pycsp3"), reason="the extra cp is not installed")
def test_the_loader_of_xcsp3_has_the_memory_limit(tmp_path):
    (path := tmp_path / "gap.xml").write_text(WITH_GAP)
    [answer] = count(path, time_limit=None, mem_limit=20)
    assert (answer.verdict, answer.stop) == ("unknown", "memout")
    assert answer.message == "reading it takes over 20 MB; try a larger --mem-limit"
