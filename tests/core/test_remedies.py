"""What holds for every entry of REMEDIES, and what each must recover."""

from dataclasses import replace

import numpy as np
import pytest

from core.classifiers import CLASSIFIERS
from core.detect.remedies import cannot, remedy, situation
from core.detect.settings import DetectSettings, Experiment, RemedyChoice
from core.detect.showcases import showcase
from core.detect.study import study
from core.errors import InputError
from core.progress import finish
from core.remedies import REMEDIES
from core.remedies.alignment import alignment
from core.remedies.remedy import Weights


def shown(name, helps):
    settings = showcase(DetectSettings().changed({"remedy.kind": name}), helps)
    before = finish(study(settings.experiment())).truth(settings.shift)
    return before, finish(remedy(settings.experiment(), settings.remedy))


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_each_keeps_to_its_budget_and_does_no_harm_without_a_shift(classifier):
    small = {"data.kind": "gaussians", "data.size": 400, "rivals.count": 50}
    quick = {"classifier.steps": 150, "classifier.tune": False} if classifier == "mlp" else {}
    fitted = finish(study(Experiment().changed(small | {"classifier.kind": classifier} | quick)))
    rows = fitted.sampler.population(fitted.world.no_shift)
    before = fitted.model.logits(rows.x)
    for name, entry in REMEDIES.items():
        choice, bought = RemedyChoice(kind=name, labels=60, steps=2), []
        given = situation(fitted, fitted.world.no_shift, choice)

        def buy(numbers, given=given, bought=bought):
            bought.extend(numbers)
            return given.buy(numbers)

        after = finish(entry.apply(replace(given, buy=buy)))
        assert bought == list(after.labelled)
        assert len(set(bought)) == 60 * (entry.reads == "labels")
        assert np.mean(after.model.predict(rows.x) != rows.y) < fitted.truth().error + 0.02, name
    assert np.array_equal(fitted.model.logits(rows.x), before)


@pytest.mark.parametrize("name", REMEDIES)
def test_it_helps_in_one_world_and_hurts_in_another(name):
    """On the default seed, which is what the buttons show. The benchmark counts 20 seeds."""
    (before, better), (usual, worse) = shown(name, True), shown(name, False)
    assert before.is_worse_than(better.truth) and worse.truth.is_worse_than(usual)


@pytest.mark.parametrize("name", ["prior", "bbse"])
def test_the_class_shares_are_recovered(name):
    assert shown(name, True)[1].working.after == pytest.approx([0.1, 0.9], abs=0.05)


def test_the_effective_sample_size_is_kishs_and_collapses_without_overlap():
    assert Weights(np.array([2.0, 1, 1, 0])).effective_size == pytest.approx(16 / 6)
    assert shown("true-weights", False)[1].working.effective_size < 20


def test_alignment_gives_the_old_mean_and_covariance():
    rng = np.random.default_rng(0)
    old, new = (
        rng.normal(shift, 1, (500, 3)) @ (np.eye(3) + 0.3 * rng.random((3, 3))) for shift in (0, 4)
    )
    moved = alignment(old, new).move(new)
    np.testing.assert_allclose(moved.mean(0), old.mean(0), atol=1e-9)
    np.testing.assert_allclose(np.cov(moved.T), np.cov(old.T), atol=0.01)


@pytest.mark.parametrize(
    ("world", "name", "cause"),
    [
        ("curve", "prior", "classes"),
        ("curve", "disputed", "rivals"),
        ("digits", "true-weights", "density"),
    ],
)
def test_a_remedy_that_does_not_apply_says_why(world, name, cause):
    experiment = DetectSettings().in_world(world).experiment()
    assert cause in cannot(experiment, name)
    with pytest.raises(InputError, match=cause):
        finish(remedy(experiment, RemedyChoice(kind=name)))
