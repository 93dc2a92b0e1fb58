import numpy as np
import pytest
import torch

from core.classifiers.mlp.network import Perceptron, log_loss


@pytest.mark.parametrize("classes", [2, 4])
def test_the_gradient_is_autograds(classes):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(30, 3)), torch.tensor(rng.integers(classes, size=30))
    network, shares = Perceptron.untrained(x, 5, classes, rng), torch.linspace(0, 1, 30)
    z, weights = network.inputs(x), network.weights.clone().requires_grad_()
    (expected,) = torch.autograd.grad(log_loss(network.forward(z, weights), y) @ shares, weights)
    truth = torch.eye(classes)[y, -network.outputs :]
    found = network.gradient(z, truth, shares[:, None], network.weights)
    torch.testing.assert_close(found, expected)
