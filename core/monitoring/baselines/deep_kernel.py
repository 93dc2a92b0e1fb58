"""Liu et al.'s deep kernel, trained to make the MMD test as powerful as it can be."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from core.classifiers.mlp.adam import Adam
from core.classifiers.mlp.network import normal
from core.monitoring.baselines.kernels import median_distance
from core.progress import Job, Progress

_HIDDEN, _FEATURES, _STEPS, _RATE = 24, 8, 15, 0.03


def learn_kernel(
    z: np.ndarray, m: int, rng: np.random.Generator
) -> Job[Callable[[np.ndarray], np.ndarray]]:
    """A function from rows to their kernel matrix, trained on z, whose last m are the batch."""
    d, width = z.shape[1], median_distance(z)
    start = [
        normal(rng, d * _HIDDEN) / d**0.5,
        normal(rng, _HIDDEN) / 2,
        normal(rng, _HIDDEN * _FEATURES) / (_HIDDEN * _FEATURES) ** 0.5,
        torch.zeros(2),
    ]

    def kernel(rows: Tensor, raw: Tensor, weights: Tensor) -> Tensor:
        """((1 − ε)·κ(φ(a), φ(b)) + ε)·q(a, b), for Gaussian kernels κ and q."""
        first, bias, second, (floor, reach) = weights.split([len(part) for part in start])
        units = torch.nn.functional.softplus(rows @ first.view(d, -1) + bias)
        learned = (-_distances(units @ second.view(_HIDDEN, -1))).exp()
        plain = (-(raw * (reach.exp() / width)).clamp_max(30)).exp()
        return learned.lerp(torch.ones(()), floor.sigmoid()) * plain * (1 - torch.eye(len(rows)))

    rows = torch.from_numpy(z)
    raw = _distances(rows, most=np.inf)
    adam = Adam(torch.cat(start))
    for step in range(_STEPS if min(m, len(z) - m) > 1 else 0):
        yield Progress("Learning a kernel", step / _STEPS)
        adam.step(-power_criterion(kernel(rows, raw, adam.value), m), _RATE)

    def matrix(new: np.ndarray) -> np.ndarray:
        rows = torch.from_numpy(new)
        return kernel(rows, _distances(rows, most=np.inf), adam.result()).numpy()

    return matrix


def power_criterion(kernel: Tensor, m: int) -> Tensor:
    """The squared MMD over its standard deviation, for a kernel with a zero diagonal."""
    n = len(kernel) - m
    in_batch = (torch.arange(n + m) >= n).float()
    sides = torch.stack([in_batch, 1 - in_batch], dim=1)
    means = kernel @ sides / (sides.sum(0) - sides)
    on_reference, on_batch = (means[:, 0] - means[:, 1]).split([n, m])
    variance = 4 * (on_batch.var() / m + on_reference.var() / n)
    return (on_batch.mean() - on_reference.mean()) / (variance + 1e-4).sqrt()


def _distances(rows: Tensor, most: float = 30.0) -> Tensor:
    norms = rows.square().sum(1)
    return torch.addmm(norms + norms[:, None], rows, rows.T, alpha=-2).clamp(0, most)
