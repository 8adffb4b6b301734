import signal

import psutil
import pytest
from hypothesis import HealthCheck, settings

from puzzlebench.cli import main
from puzzlebench.solvers import get_solver

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """So that no time limit or count of processes meets a compile, and `auto` keeps its choice."""
    for name in "deduction", "cp":
        get_solver(name).load()


@pytest.fixture(scope="session", autouse=True)
def idle_machine():
    """So that other tests, running beside this one, do not bring a caution into its reports."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("puzzlebench.bench.running.machine._running_tasks", lambda: 1)
        yield


@pytest.fixture(scope="module")
def patient_rating():
    """Unless it is asked for ratings, `compare` gives each too little time to outlast a stall."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("puzzlebench.bench.running.rating_sample._EACH_S", (60.0, 60.0))
        yield


@pytest.fixture
def no_process_is_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and gives (status, output, errors)."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    return run


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
