"""The classifier f: standardised inputs, one hidden layer of SiLU units, and its logits.

Shapes: n rows, d columns, H hidden units, P weights, and O logits: one for two classes, else
one per class. A stack of networks puts its own dimension first.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, silu

_FARTHEST = 1e6
"""In standard deviations. Wilder values would overflow single precision."""


def normal(rng: np.random.Generator, *shape: int) -> Tensor:
    return torch.from_numpy(rng.standard_normal(shape, dtype=np.float32))


def class_logits(logits: Tensor) -> Tensor:
    """(..., O) -> (..., classes). Of two classes, the first has logit zero."""
    return pad(logits, (1, 0)) if logits.shape[-1] == 1 else logits


def decide(logits: Tensor) -> Tensor:
    """(..., O) -> (...): the most probable class."""
    return (logits[..., 0] > 0).to(torch.uint8) if logits.shape[-1] == 1 else logits.argmax(-1)


def log_loss(logits: Tensor, y: Tensor) -> Tensor:
    """(..., n, O) and (n,) -> (..., n)."""
    if logits.shape[-1] == 1:
        return torch.nn.functional.softplus(logits[..., 0] * (1 - 2 * y))
    return logits.logsumexp(-1) - logits[..., torch.arange(len(y)), y]


@dataclass(frozen=True, eq=False)
class Perceptron:
    mean: np.ndarray
    scale: np.ndarray
    hidden: int
    classes: int
    weights: Tensor
    """(P,): the first layer, then the second. The last row of each holds its biases."""

    @classmethod
    def untrained(cls, x: np.ndarray, hidden: int, classes: int, rng: np.random.Generator) -> Self:
        d, outputs = x.shape[1], 1 if classes == 2 else classes
        parts = (
            normal(rng, d * hidden) / d**0.5,
            normal(rng, hidden) / 2,
            normal(rng, hidden * outputs) / hidden**0.5,
            torch.zeros(outputs),
        )
        spread = np.where(np.ptp(x, axis=0) > 0, x.std(0, dtype=float), 1.0)
        return cls(x.mean(0, dtype=float), spread, hidden, classes, torch.cat(parts))

    @property
    def columns(self) -> int:
        return len(self.mean)

    @property
    def outputs(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @property
    def first_size(self) -> int:
        return (self.columns + 1) * self.hidden

    def layers(self, weights: Tensor) -> tuple[Tensor, Tensor]:
        """(..., P) -> (..., d+1, H) and (..., H+1, O)."""
        first, second = weights.tensor_split([self.first_size], dim=-1)
        return first.unflatten(-1, (-1, self.hidden)), second.unflatten(-1, (self.hidden + 1, -1))

    def inputs(self, x: np.ndarray) -> Tensor:
        """(..., d) -> z (..., d+1): standardised, with a final 1 for the bias."""
        z = np.ones((*x.shape[:-1], self.columns + 1), np.float32)
        z[..., :-1] = ((x - self.mean) / self.scale).clip(-_FARTHEST, _FARTHEST)
        return torch.from_numpy(z)

    def forward(self, z: Tensor, weights: Tensor) -> Tensor:
        """(..., n, O) logits."""
        first, second = self.layers(weights)
        return silu(z @ first) @ second[..., :-1, :] + second[..., -1:, :]

    def linearise(self, z: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits (n, O), and the two factors of their Jacobian.

        ∂logit_o/∂first = z ⊗ slopes[:, o] with slopes (n, O, H), and ∂logit_o/∂second[:, o] =
        features (n, H+1).
        """
        first, second = self.layers(self.weights)
        drive = z @ first
        gate = drive.sigmoid()
        units = drive * gate
        features = pad(units, (0, 1), value=1.0)
        return features @ second, (gate + units * (1 - gate))[:, None] * second[:-1].T, features

    def logits(self, x: np.ndarray) -> np.ndarray:
        """(n, O)"""
        return self.forward(self.inputs(x), self.weights).numpy()

    def predict(self, x: np.ndarray) -> np.ndarray:
        return decide(torch.from_numpy(self.logits(x))).numpy().astype(int)

    def features(self, x: np.ndarray) -> np.ndarray:
        """(n, H): the hidden units."""
        return self.linearise(self.inputs(x))[2][:, :-1].numpy()


def jacobian(z: Tensor, slopes: Tensor, features: Tensor) -> Tensor:
    """(n, O, P), from the factors that `Network.linearise` gives."""
    own_logit = torch.eye(slopes.shape[1])[:, None, :]
    first = z[:, None, :, None] * slopes[:, :, None, :]
    second = features[:, None, :, None] * own_logit
    return torch.cat([first.flatten(2), second.flatten(2)], dim=2)
