import numpy as np
import pytest
from scipy import stats

from core.detect.settings import Experiment
from core.detect.study import Sampler, study
from core.detect.theory import total_variation
from core.progress import finish
from core.worlds.gaussians import Gaussians, GaussianShift

SAMPLER = Sampler(Gaussians(), 0)
below = stats.norm.cdf


def points(changes):
    return SAMPLER.sample(GaussianShift().changed(changes), 40_000, "test")


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({}, below(-2)),
        ({"move": 1.5}, (below(-3.5) + below(-0.5)) / 2),
        ({"move": 1.5, "positives": 0.2}, 0.2 * below(-3.5) + 0.8 * below(-0.5)),
        ({"turn": 60.0}, below(-1)),
        ({"turn": 180.0}, below(2)),
        ({"more.rule": 90.0}, 0.5),
        ({"more.slide": 4.0, "more.spread": 2.0}, below(-2)),
        ({"gap": 1.0}, below(-2.5)),
        ({"more.overlap": 1.0}, below(-np.sqrt(2))),
    ],
)
def test_the_bayes_rule_of_training_has_its_closed_form_error(changes, error):
    sample = points(changes)
    assert np.mean((sample.x[:, 0] > 0) != sample.y) == pytest.approx(error, abs=0.008)


def test_turning_is_anticlockwise():
    sample = points({"turn": 90.0})
    assert sample.x[sample.y == 1].mean(0) == pytest.approx([0, 2], abs=0.03)


def test_a_turned_rule_moves_no_point_and_has_the_turned_posterior():
    before, after = points({}), points({"more.rule": 30.0})
    assert np.array_equal(before.x, after.x)
    chance = stats.logistic.cdf(4 * after.x @ [np.cos(np.pi / 6), np.sin(np.pi / 6)])
    observed = stats.binned_statistic(chance, [after.y, chance], bins=5).statistic
    assert observed[0] == pytest.approx(observed[1], abs=0.04)


def test_the_density_is_scipys_mixture():
    shift = GaussianShift(move=1.0, turn=90.0, positives=0.3).changed({"more.spread": 2.0})
    x = points({}).x[:50]
    parts = (stats.multivariate_normal([1, up], 4).pdf(x) for up in (4, -4))
    expected = np.dot([0.3, 0.7], list(parts))
    assert SAMPLER.world.log_density(x, shift) == pytest.approx(np.log(expected))


def test_total_variation_of_a_slide():
    slid = GaussianShift().changed({"more.slide": 1.0})
    assert total_variation(SAMPLER, slid) == pytest.approx(2 * below(0.5) - 1, abs=0.01)


def test_logistic_regression_comes_close_to_the_bayes_error():
    kinds = {"data.kind": "gaussians", "classifier.kind": "logistic"}
    fitted = finish(study(Experiment().changed(kinds)))
    assert fitted.truth().error == pytest.approx(below(-2), abs=0.008)
