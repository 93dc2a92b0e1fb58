"""Rivals: K other models that fit the training data, and where they contradict f."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor

from core.classifiers.mlp.network import Perceptron, decide, jacobian
from core.progress import Job, Progress

_CHUNK_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Rivals(ABC):
    network: Perceptron

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def select(self, which: np.ndarray) -> Self:
        """The rivals with these numbers."""

    @abstractmethod
    def logits(self, z: Tensor) -> Tensor:
        """(n, K, O)"""

    @abstractmethod
    def _cells_per_row(self) -> int:
        """The size of the largest array that `logits` makes for each row."""

    def disagreement(self, x: np.ndarray) -> Job[np.ndarray]:
        """(n, K) bytes: 1 where a rival predicts another class than f."""

        def differs(z: Tensor) -> np.ndarray:
            own = decide(self.network.forward(z, self.network.weights))
            return _predictions(self.logits(z)) != own.numpy()[:, None]

        return (yield from self._by_chunks(differs, x)).view(np.uint8)

    def errors(self, x: np.ndarray, y: np.ndarray) -> Job[np.ndarray]:
        """(K,) error rates."""
        predicted = yield from self._by_chunks(lambda z: _predictions(self.logits(z)), x)
        return (predicted != y.astype(predicted.dtype)[:, None]).mean(0)

    def margins(self, x: np.ndarray) -> Job[np.ndarray]:
        """(n, K): of two classes, each rival's logit for the second."""
        return self._by_chunks(lambda z: self.logits(z)[..., 0].numpy(), x)

    def _by_chunks(self, compute: Callable[[Tensor], np.ndarray], x: np.ndarray) -> Job[np.ndarray]:
        size = max(16, _CHUNK_CELLS // self._cells_per_row())
        parts = []
        for start in range(0, len(x), size):
            if start:
                yield Progress("Asking the rivals", start / len(x))
            parts.append(compute(self.network.inputs(x[start : start + size])))
        return np.concatenate(parts)


def _predictions(logits: Tensor) -> np.ndarray:
    # On these large arrays numpy compares several times faster than `decide`.
    return logits.numpy()[..., 0] > 0 if logits.shape[-1] == 1 else decide(logits).numpy()


@dataclass(frozen=True, eq=False)
class LinearRivals(Rivals):
    """Rival k is f + J·δ_k, where J = ∂f/∂w and δ = basis @ mix."""

    basis: Tensor
    """(P, B)"""
    mix: Tensor
    """(B, K)"""

    def __len__(self) -> int:
        return self.mix.shape[1]

    def select(self, which: np.ndarray) -> Self:
        mix = self.mix[:, torch.tensor(which)]
        if len(which) < len(mix):  # So few rivals are a smaller basis themselves.
            return replace(self, basis=self.basis @ mix, mix=torch.eye(len(which)))
        return replace(self, mix=mix)

    def logits(self, z: Tensor) -> Tensor:
        own, slopes, features = self.network.linearise(z)
        return (self._response(z, slopes, features) @ self.mix).add_(own[..., None]).mT

    def _response(self, z: Tensor, slopes: Tensor, features: Tensor) -> Tensor:
        """(n, O, B): J @ basis."""
        if self.network.outputs == 1:
            return jacobian(z, slopes, features) @ self.basis
        # All logits share the change in the hidden units, so J is never formed.
        first, second = self.basis.tensor_split([self.network.first_size])
        drive = (z @ first.reshape(z.shape[1], -1)).unflatten(1, (self.network.hidden, -1))
        direct = features @ second.reshape(features.shape[1], -1)
        return slopes @ drive + direct.unflatten(1, (self.network.outputs, -1))

    def _cells_per_row(self) -> int:
        # Wide networks read a large basis for each chunk, so their chunks must not be too short.
        return min(len(self.basis), 8000) + self.network.outputs * len(self)


@dataclass(frozen=True, eq=False)
class NetworkRivals(Rivals):
    """Whole networks of f's shape."""

    weights: Tensor
    """(K, P)"""

    def __len__(self) -> int:
        return len(self.weights)

    def select(self, which: np.ndarray) -> Self:
        return replace(self, weights=self.weights[torch.tensor(which)])

    def logits(self, z: Tensor) -> Tensor:
        return self.network.forward(z, self.weights).transpose(0, 1)

    def _cells_per_row(self) -> int:
        return self.network.hidden * len(self)
