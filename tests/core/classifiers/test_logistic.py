import numpy as np
import pytest
import torch
from scipy import stats

from core.classifiers.logistic import Logistic
from core.classifiers.model import LinearRivals
from core.detect.settings import Experiment
from core.detect.study import study
from core.progress import finish
from core.worlds.sine import SineShift


@pytest.fixture(params=[2, 3])
def fit(request, rng):
    y = np.arange(200) % request.param
    x = (rng.normal(size=(200, 3)) + np.eye(3)[y]) * [1, 10, 100]
    model = finish(Logistic(decay=5.0).fit(x, y, request.param, 0))
    z = torch.tensor(np.c_[stats.zscore(x), np.ones(200)])

    def loss(weights):
        logits = torch.nn.functional.pad(z @ weights, (int(request.param == 2), 0))
        return torch.nn.functional.cross_entropy(logits, torch.tensor(y), reduction="sum")

    return model, x, loss, torch.tensor(model.weights).double()


def test_the_weights_minimise_the_stated_loss(fit):
    *_, loss, weights = fit
    slope = torch.func.grad(lambda w: loss(w) + 5 * w[:-1].square().sum() / 2)(weights)
    assert slope.abs().max() < 0.05


def test_the_curvature_is_the_hessian(fit):
    model, x, loss, weights = fit
    found = finish(model.curvature(x))
    vectors = found.rotate(np.eye(len(found.values)))
    hessian = torch.autograd.functional.hessian(loss, weights).reshape(len(vectors), -1)
    assert vectors * found.values @ vectors.T == pytest.approx(hessian.numpy(), abs=1e-3)


def test_a_rival_is_the_model_with_other_weights(fit, rng):
    model, x, *_ = fit
    model = type(model)(model.expand, model.weights.astype(float))
    change = rng.normal(size=(model.weights.size, 1))
    other = type(model)(model.expand, model.weights + change.reshape(4, -1))
    assert LinearRivals(model, change, np.eye(1)).logits(x)[:, 0] == pytest.approx(other.logits(x))


@pytest.mark.parametrize("zeta", [0.0, 3.0, 5.0])
def test_the_strongest_rival_is_as_strong_as_any_line_within_the_tolerance(zeta):
    fitted = finish(study(Experiment(classifier=Logistic())))
    known, x = fitted.deployment.known, fitted.sampler.population(SineShift(zeta=zeta)).x
    lines = np.mgrid[-3:1:90j, -1.5:1.5:90j].reshape(2, -1)

    def above(x, lines):
        return x[:, 1:] > lines[0] * (x[:, :1] - np.pi) + lines[1]

    limit = np.mean(fitted.model.predict(known.x) != known.y) + 0.1
    lines = lines[:, (above(known.x, lines) != known.y[:, None]).mean(0) <= limit]
    best = (above(x, lines) != fitted.model.predict(x)[:, None]).mean(0).max()
    found = finish(fitted.deployment.dpddm.rivals.disagreement(x)).mean(0).max()
    assert found == pytest.approx(best, abs=0.02)
