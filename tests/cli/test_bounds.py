"""A number that would take all the memory, or never end, is refused at once."""

import math

import pytest

from puzzlebench.bench import compare
from puzzlebench.models import InputError
from puzzlebench.workshop import count, generate, generate_sliding, study_methods, verify

HUGE = 10**9


@pytest.mark.parametrize(
    "words",
    [
        *(f"compare 4x4 --{flag} {HUGE}" for flag in ("runs", "warmup", "permute", "jobs")),
        f"compare 4x4 --solver cpsat:threads={HUGE}",
        f"compare 4x4 --solver minizinc:threads={HUGE}",
        "compare easy --permute 100000",
        f"generate --jobs {HUGE}",
        f"generate --study --count {HUGE}",
        f"generate --family sliding --moves {HUGE}",
        f"generate --family sliding --study --count {HUGE}",
    ],
)
def test_a_flag_past_its_bound(cli, tmp_path, words):
    status, output, errors = cli(*words.split())
    assert (status, output) == (2, "") and ("most" in errors or "more than" in errors)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("value", [HUGE, -1, "nan", 1.5])
@pytest.mark.parametrize("key", ["runs", "warmup", "permute", "jobs"])
def test_an_experiment_names_the_key(cli, tmp_path, key, value):
    (tmp_path / "study.toml").write_text(f"{key} = {value}")
    status, _, errors = cli("compare", "study.toml")
    assert status == 2 and f"study.toml: {key}: " in errors


@pytest.mark.parametrize("value", [-1, math.nan, 1.5])
def test_a_keyword_that_is_no_count(value):
    for call in [
        lambda: compare("4x4", runs=value),
        lambda: compare("4x4", warmup=value),
        lambda: compare("4x4", permute=value),
        lambda: verify("4x4", jobs=value),
        lambda: count("4x4", limit=value),
        lambda: generate(value),
        lambda: generate(method="rollback", depth=value),
        lambda: generate_sliding(value),
        lambda: generate_sliding(moves=value),
        lambda: study_methods(value),
    ]:
        with pytest.raises(InputError, match="must be"):
            call()
