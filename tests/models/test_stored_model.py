"""A bare Model is rebuilt from a run folder's text, which is never run."""

from random import Random

import numpy as np
import pytest

from puzzlebench.bench import compare
from puzzlebench.cli import main
from puzzlebench.models import Linear, Model, Objective
from puzzlebench.models.python.stored_model import model_of
from random_models import KINDS, random_model


def test_every_kind_of_constraint_comes_back():
    random = Random(0)
    models = [random_model(random, [kind], objective=True, auxiliaries=1) for kind in KINDS * 3]
    rule = Linear([(np.int64(-3), 0)], at_most=5, label='it\'s "odd"')
    for model in [*models, Model([range(-(10**9), 10**9)], [rule])]:
        rebuilt = model_of(str(model))
        assert (rebuilt, str(rebuilt)) == (model, str(model))


@pytest.mark.parametrize(
    "text",
    ["Model(", "(1, 2)", "Mine(domains=())", "Model(domains=open('ran', 'w'))", "np.load(1)"],
)
def test_any_other_text_is_no_model(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert model_of(text) is None
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_run_of_a_model_is_extended_without_it(tmp_path):
    model = Model([range(5)], objective=Objective([(2, 0)], maximise=True))
    compare(model, "sat", out=tmp_path / "run")
    assert main(["compare", "--out", str(tmp_path / "run"), "--resume"]) == 0
    run = compare([], "backtrack", out=tmp_path / "run", extend=True)
    assert {(each.solver, each.cost) for each in run.records} == {("sat", 8), ("backtrack", 8)}
