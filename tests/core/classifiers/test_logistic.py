import numpy as np
import pytest
import torch
from scipy import stats

from core.classifiers.logistic import Logistic
from core.classifiers.model import LinearRivals
from core.progress import finish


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
    change = rng.normal(size=(model.weights.size, 1))
    other = type(model)(model.mean, model.scale, model.weights + change.reshape(4, -1))
    assert LinearRivals(model, change, np.eye(1)).logits(x)[:, 0] == pytest.approx(other.logits(x))
