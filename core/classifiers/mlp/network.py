"""The neural network: standardised inputs, one hidden layer of SiLU units, and its logits.

Shapes: n rows, d columns, H hidden units, P weights, and O logits: one for two classes, else
one per class. A stack of networks puts its own dimension first.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, silu

from core.classifiers.classifier import standardising, with_bias
from core.classifiers.mlp.curvature import Factors, curvature, jacobian
from core.classifiers.model import Curvature, Differentiable, Rivals
from core.progress import Job


def normal(rng: np.random.Generator, *shape: int) -> Tensor:
    return torch.from_numpy(rng.standard_normal(shape, dtype=np.float32))


def decide(logits: Tensor) -> Tensor:
    """(..., O) -> (...): the most probable class."""
    return (logits[..., 0] > 0).to(torch.uint8) if logits.shape[-1] == 1 else logits.argmax(-1)


def log_loss(logits: Tensor, y: Tensor) -> Tensor:
    """The cross-entropy of each row, (..., n), from logits (..., n, O) and classes (n,)."""
    if logits.shape[-1] == 1:
        return torch.nn.functional.softplus(logits[..., 0] * (1 - 2 * y))
    return logits.logsumexp(-1) - logits[..., torch.arange(len(y)), y]


@dataclass(frozen=True, eq=False)
class Perceptron(Differentiable):
    mean: np.ndarray
    scale: np.ndarray
    hidden: int
    classes: int
    weights: Tensor
    """(P,): the first layer, then the second. The last row of each holds its biases."""

    @classmethod
    def untrained(cls, x: np.ndarray, hidden: int, classes: int, rng: np.random.Generator) -> Self:
        d, outputs = x.shape[1], 1 if classes <= 2 else classes
        parts = (
            normal(rng, d * hidden) / d**0.5,
            normal(rng, hidden) / 2,
            normal(rng, hidden * outputs) / hidden**0.5,
            torch.zeros(outputs),
        )
        return cls(*standardising(x), hidden, classes, torch.cat(parts))

    @property
    def columns(self) -> int:
        return len(self.mean)

    @property
    def outputs(self) -> int:
        return 1 if self.classes <= 2 else self.classes

    @property
    def first_size(self) -> int:
        return (self.columns + 1) * self.hidden

    def layers(self, weights: Tensor) -> tuple[Tensor, Tensor]:
        """(..., P) -> (..., d+1, H) and (..., H+1, O)."""
        first, second = weights.tensor_split([self.first_size], dim=-1)
        return first.unflatten(-1, (-1, self.hidden)), second.unflatten(-1, (self.hidden + 1, -1))

    def inputs(self, x: np.ndarray) -> Tensor:
        """(..., d) -> z (..., d+1): standardised, with a final 1 for the bias."""
        return torch.from_numpy(with_bias(x, self.mean, self.scale))

    def forward(self, z: Tensor, weights: Tensor) -> Tensor:
        """(..., n, O) logits."""
        first, second = self.layers(weights)
        return silu(z @ first) @ second[..., :-1, :] + second[..., -1:, :]

    def gradient(self, z: Tensor, y: Tensor, shares: Tensor, weights: Tensor) -> Tensor:
        """(P,): the gradient of Σ shares · log loss, for one-hot y (n, O) and shares (n, 1).

        For a regression the loss is half the squared error. Autograd takes twice as long.
        """
        first, second = self.layers(weights)
        drive = z @ first
        units = silu(drive)
        logits = torch.addmm(second[-1], units, second[:-1])
        if self.classes:
            logits = logits.sigmoid_() if self.outputs == 1 else logits.softmax(1)
        misses = logits.sub_(y).mul_(shares)
        misses = torch.hardshrink(misses, 1e-20)  # Subnormal numbers are many times slower.
        slopes = torch.ops.aten.silu_backward(misses @ second[:-1].T, drive)
        return torch.cat([(z.T @ slopes).ravel(), (units.T @ misses).ravel(), misses.sum(0)])

    def factors(self, x: np.ndarray) -> Factors:
        """The inputs z, the logits (n, O), and the two factors of their Jacobian.

        ∂logit_o/∂first = z ⊗ slopes[:, o] with slopes (n, O, H), and ∂logit_o/∂second[:, o] =
        features (n, H+1).
        """
        z, (first, second) = self.inputs(x), self.layers(self.weights)
        drive = z @ first
        gate = drive.sigmoid()
        units = drive * gate
        features = pad(units, (0, 1), value=1.0)
        slopes = (gate + units * (1 - gate))[:, None] * second[:-1].T
        return z, features @ second, slopes, features

    def logits(self, x: np.ndarray) -> np.ndarray:
        """(n, O)"""
        return self.forward(self.inputs(x), self.weights).numpy()

    def features(self, x: np.ndarray) -> np.ndarray:
        """(n, H): the hidden units."""
        return self.factors(x)[3][:, :-1].numpy()

    def curvature(self, x: np.ndarray) -> Job[Curvature]:
        return curvature(self.factors, len(self.weights), x)

    def linearised(self, x: np.ndarray, basis: np.ndarray, mix: np.ndarray) -> np.ndarray:
        z, own, slopes, features = self.factors(x)
        response = self._response(z, slopes, features, torch.from_numpy(basis))
        return (response @ torch.from_numpy(mix)).add_(own[..., None]).mT.numpy()

    def _response(self, z: Tensor, slopes: Tensor, features: Tensor, basis: Tensor) -> Tensor:
        """(n, O, B): J @ basis."""
        if self.outputs == 1:
            return jacobian(z, slopes, features) @ basis
        # All logits share the change in the hidden units, so J is never formed.
        first, second = basis.tensor_split([self.first_size])
        drive = (z @ first.reshape(z.shape[1], -1)).unflatten(1, (self.hidden, -1))
        direct = features @ second.reshape(features.shape[1], -1)
        return slopes @ drive + direct.unflatten(1, (self.outputs, -1))


@dataclass(frozen=True, eq=False)
class NetworkRivals(Rivals):
    """Rivals stored as full weight vectors for f's architecture."""

    model: Perceptron
    weights: Tensor
    """(K, P)"""

    def __len__(self) -> int:
        return len(self.weights)

    def select(self, which: np.ndarray) -> Self:
        return replace(self, weights=self.weights[torch.tensor(which)])

    def logits(self, x: np.ndarray) -> np.ndarray:
        return self.model.forward(self.model.inputs(x), self.weights).transpose(0, 1).numpy()

    def cells_per_row(self) -> int:
        return self.model.hidden * len(self)
