"""The paper's rivals (B.1): draws from a Gaussian variational posterior, not cut to H_p.

Over the last layer the Gaussian has a full covariance; over all weights it is mean-field.
"""

import numpy as np
import torch
from torch import Tensor

from core.classifiers.mlp.adam import Adam, rate_factor
from core.classifiers.mlp.network import NetworkRivals, Perceptron, log_loss, normal
from core.classifiers.model import LinearRivals, Rivals
from core.classifiers.rivals.method import Problem
from core.progress import Job, Progress
from core.streams import stream

_STEPS, _RATE, _DRAWS, _MINIBATCH = 600, 0.02, 4, 256
_START_SD = 0.05


def variational_rivals(last_layer: bool, problem: Problem) -> Job[Rivals]:
    """Draws from the posterior that maximises the ELBO under the prior N(0, s²I), started at f."""
    network = problem.model_as(Perceptron, "A variational posterior", "the neural network")
    x, y, rng = problem.x, problem.y, stream(problem.seed, "rivals")
    frozen, free = network.weights.tensor_split([network.first_size if last_layer else 0])
    start = torch.zeros(2 + len(free) * last_layer, len(free))
    start[0], start[1] = free, np.log(_START_SD)
    z, labels = network.inputs(x), torch.tensor(y).long()
    adam = Adam(start)
    for step in range(_STEPS):
        if step % 10 == 0:
            yield Progress("Fitting the posterior", step / _STEPS)
        rows = torch.from_numpy(rng.integers(len(y), size=_MINIBATCH))
        noise = normal(rng, _DRAWS // 2, len(free))
        drawn = draw(adam.value, torch.cat([noise, -noise]))
        weights = torch.cat([frozen.expand(_DRAWS, -1), drawn], dim=1)
        misfit = log_loss(network.forward(z[rows], weights), labels[rows]).mean()
        loss = misfit + divergence_from_prior(adam.value, problem.prior_sd) / len(y)
        adam.step(loss, _RATE * rate_factor(step, _STEPS))

    drawn = draw(adam.result(), normal(rng, problem.count, len(free)))
    if not last_layer:
        return NetworkRivals(network, drawn)
    # f is linear in its last layer, so this form is exact.
    basis = torch.cat([torch.zeros(len(frozen), len(free)), torch.eye(len(free))])
    return LinearRivals(network, basis.numpy(), (drawn - free).T.contiguous().numpy())


def draw(posterior: Tensor, noise: Tensor) -> Tensor:
    """mean + L·noise. `posterior` stacks the mean, log diag(L) and any off-diagonal rows of L."""
    correlated = noise @ _below_diagonal(posterior).T if len(posterior) > 2 else 0
    return posterior[0] + noise * posterior[1].exp() + correlated


def divergence_from_prior(posterior: Tensor, prior_sd: float) -> Tensor:
    """KL(N(mean, LLᵀ) ‖ N(0, s²I))."""
    mean, log_sd = posterior[:2]
    squares = (mean**2 + (2 * log_sd).exp()).sum() + _below_diagonal(posterior).square().sum()
    return squares / (2 * prior_sd**2) - (log_sd - np.log(prior_sd) + 0.5).sum()


def _below_diagonal(posterior: Tensor) -> Tensor:
    # Scaled so that Adam's steps are small beside the entries.
    return _START_SD * posterior[2:].tril(-1)
