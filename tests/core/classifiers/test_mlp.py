from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.distributions import MultivariateNormal, kl_divergence

from core.classifiers.mlp import curvature, variational
from core.classifiers.mlp.adam import Adam
from core.classifiers.mlp.network import NetworkRivals, Perceptron, log_loss, normal
from core.classifiers.model import LinearRivals
from core.classifiers.rivals.laplace import posterior_draws
from core.progress import finish


@pytest.fixture(params=[2, 4], ids=["two classes", "four classes"])
def small(request, rng):
    x = rng.normal(size=(30, 3))
    return Perceptron.untrained(x, 5, request.param, rng), x


def class_logits(logits):
    return torch.nn.functional.pad(logits, (1, 0)) if logits.shape[-1] == 1 else logits


def autograd_jacobian(network, x):
    z = network.inputs(x)
    return torch.autograd.functional.jacobian(lambda w: network.forward(z, w), network.weights)


def matrix_of(found):
    vectors = found.rotate(np.eye(len(found.values), dtype=np.float32))
    return torch.tensor(vectors * found.values @ vectors.T)


def gauss_newton(network, x):
    """The Hessian of the loss of the linearised network."""
    slopes, logits = autograd_jacobian(network, x), torch.tensor(network.logits(x))

    def loss(change):
        return class_logits(logits + slopes @ change).logsumexp(1).sum()

    return torch.autograd.functional.hessian(loss, torch.zeros_like(network.weights))


def test_adam_matches_torchs(rng):
    start, target = normal(rng, 2, 6)
    ours, theirs = Adam(start), start.clone().requires_grad_()
    optimiser = torch.optim.Adam([theirs], 0.05, weight_decay=0.1)
    for _ in range(40):
        ours.step((ours.value - target).cosh().sum(), 0.05, 0.1)
        optimiser.zero_grad()
        (theirs - target).cosh().sum().backward()
        optimiser.step()
    assert torch.allclose(ours.result(), theirs, atol=1e-5)


def test_the_loss_is_cross_entropy(small, rng):
    network, x = small
    logits = torch.tensor(network.logits(x))
    y = torch.tensor(rng.integers(network.classes, size=30))
    expected = torch.nn.functional.cross_entropy(class_logits(logits), y, reduction="none")
    assert torch.allclose(log_loss(logits, y), expected, atol=1e-6)


def test_the_jacobian_matches_autograd(small):
    network, x = small
    z, _, slopes, features = network.factors(x)
    ours = curvature.jacobian(z, slopes, features)
    assert torch.allclose(ours, autograd_jacobian(network, x), atol=1e-5)


def test_a_linear_rival_is_f_plus_j_delta(small, rng):
    network, x = small
    basis, mix = normal(rng, len(network.weights), 6), normal(rng, 6, 9)
    rivals = LinearRivals(network, basis.numpy(), mix.numpy())
    change = autograd_jacobian(network, x) @ basis @ mix
    expected = (torch.tensor(network.logits(x))[..., None] + change).mT
    some = np.array([7, 2])
    assert np.allclose(rivals.logits(x), expected.numpy(), atol=1e-4)
    assert np.allclose(rivals.select(some).logits(x), expected[:, some].numpy(), atol=1e-4)
    differs = class_logits(expected).argmax(2).numpy() != network.predict(x)[:, None]
    assert np.array_equal(finish(rivals.disagreement(x)), differs)


def test_network_rivals_are_networks(small, rng):
    network, x = small
    weights, y = normal(rng, 3, len(network.weights)), network.predict(x)
    expected = [np.mean(replace(network, weights=w).predict(x) != y) for w in weights]
    assert finish(NetworkRivals(network, weights).errors(x, y)) == pytest.approx(expected)


def root_of(found, beta, prior_sd):
    identity = np.eye(len(found.values), dtype=np.float32)
    return torch.tensor(posterior_draws(found, identity, beta, prior_sd))


def test_draws_have_the_tempered_laplace_covariance(small):
    network, x = small
    identity = torch.eye(len(network.weights))
    root = root_of(finish(network.curvature(x)), 3.0, 0.5)
    expected = torch.linalg.inv(3 * gauss_newton(network, x) + identity / 0.25)
    assert torch.allclose(root @ root.T, expected, atol=1e-4)


def test_the_factored_curvature_is_exact_within_layers_for_one_repeated_row(small, monkeypatch):
    network, x = small
    monkeypatch.setattr(curvature, "_MOST_EXACT_WEIGHTS", 0)
    rows, cut = x[[0, 0, 0]], network.first_size
    exact, spectrum = gauss_newton(network, rows), finish(network.curvature(rows))
    expected = torch.block_diag(exact[:cut, :cut], exact[cut:, cut:])
    assert torch.allclose(matrix_of(spectrum), expected, atol=1e-4)
    identity = torch.eye(len(expected))
    root = root_of(spectrum, 2.0, 1.0)
    assert torch.allclose(root @ root.T, torch.linalg.inv(2 * expected + identity), atol=1e-4)


@pytest.mark.parametrize("rows", [2, 6], ids=["mean-field", "full covariance"])
def test_the_variational_penalty_is_the_kl_divergence(rows, rng):
    posterior = normal(rng, rows, 4)
    root = (variational.draw(posterior, torch.eye(4)) - posterior[0]).T
    prior = MultivariateNormal(torch.zeros(4), 0.25 * torch.eye(4))
    expected = kl_divergence(MultivariateNormal(posterior[0], scale_tril=root), prior)
    assert torch.isclose(variational.divergence_from_prior(posterior, 0.5), expected, rtol=1e-4)
