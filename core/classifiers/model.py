"""The interfaces of a fitted classifier f and of its rivals. All arrays are NumPy's.

Shapes: n rows, d columns, P weights, K rivals, and O logits: one for two classes, else one each.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from core.progress import Job, Progress

_CHUNK_CELLS = 1_000_000


def class_logits(logits: np.ndarray) -> np.ndarray:
    """(n, O) -> (n, classes). Of two classes, the first has logit zero."""
    return np.pad(logits, ((0, 0), (1, 0))) if logits.shape[1] == 1 else logits


def softmax(scores: np.ndarray) -> np.ndarray:
    """(n, classes) scores -> probabilities."""
    powers = np.exp(scores - scores.max(1, keepdims=True), dtype=float)
    return powers / powers.sum(1, keepdims=True)


def likeliest(logits: np.ndarray) -> np.ndarray:
    """(..., O) -> (...): the most probable class."""
    return (logits[..., 0] > 0).view(np.uint8) if logits.shape[-1] == 1 else logits.argmax(-1)


class Model(ABC):
    """A fitted classifier."""

    costly: ClassVar = False
    """Whether it takes milliseconds on a few thousand rows."""

    @abstractmethod
    def logits(self, x: np.ndarray) -> np.ndarray:
        """(n, d) -> (n, O)"""

    def predict(self, x: np.ndarray) -> np.ndarray:
        """(n,) class numbers."""
        return likeliest(self.logits(x)).astype(int)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """(n, classes)"""
        return softmax(class_logits(self.logits(x)))

    def features(self, x: np.ndarray) -> np.ndarray:
        """(n, features): the input to the model's last layer."""
        return x


@dataclass(frozen=True, eq=False)
class Rivals(ABC):
    """K other models that fit f's training rows about as well."""

    model: Model
    cheap: ClassVar = False
    """Whether evaluating 1,000 rivals costs little more than evaluating 100."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def select(self, which: np.ndarray) -> Self:
        """The rivals at these indices."""

    @abstractmethod
    def logits(self, x: np.ndarray) -> np.ndarray:
        """(n, K, O)"""

    @abstractmethod
    def cells_per_row(self) -> int:
        """The size of the largest array that `logits` makes for each row."""

    def disagreement(self, x: np.ndarray) -> Job[np.ndarray]:
        """(n, K) bytes: 1 where a rival predicts another class than f."""

        def differs(rows: np.ndarray) -> np.ndarray:
            return likeliest(self.logits(rows)) != likeliest(self.model.logits(rows))[:, None]

        return (yield from self._by_chunks(differs, x)).view(np.uint8)

    def errors(self, x: np.ndarray, y: np.ndarray) -> Job[np.ndarray]:
        """(K,) error rates."""
        votes = yield from self._by_chunks(lambda rows: likeliest(self.logits(rows)), x)
        return (votes != y.astype(votes.dtype)[:, None]).mean(0)

    def all_logits(self, x: np.ndarray) -> Job[np.ndarray]:
        """`logits`, a chunk of rows at a time."""
        return self._by_chunks(self.logits, x)

    def _by_chunks(
        self, compute: Callable[[np.ndarray], np.ndarray], x: np.ndarray
    ) -> Job[np.ndarray]:
        size = max(16, _CHUNK_CELLS // self.cells_per_row())
        parts = []
        for start in range(0, len(x), size):
            if start:
                yield Progress("Asking the rivals", start / len(x))
            parts.append(compute(x[start : start + size]))
        return np.concatenate(parts)


class Adversary(ABC):
    """Finds a rival for each batch, where `Rivals` are found once for all batches."""

    @abstractmethod
    def contradict(self, batches: np.ndarray) -> Job[tuple[Rivals, np.ndarray]]:
        """For (T, m, d) batches: one rival each, and (T,) its count of disagreements with f."""

    @abstractmethod
    def joined(self, found: Sequence[Rivals]) -> Rivals:
        """The rivals from several calls of `contradict`, concatenated."""


@dataclass(frozen=True, eq=False)
class Curvature:
    """The eigendecomposition G = V diag(values) Vᵀ of a Gauss-Newton matrix."""

    values: np.ndarray
    """(P,)"""
    rotate: Callable[[np.ndarray], np.ndarray]
    """Maps a (P, B) matrix A to V @ A."""


class Differentiable(Model):
    """A model whose logits are a smooth function of its weights w. J = ∂logits/∂w."""

    @property
    def weight_scale(self) -> float:
        """The unit in which the rivals' prior width is given."""
        return 1.0

    @abstractmethod
    def curvature(self, x: np.ndarray) -> Job[Curvature]:
        """G = Σ Jᵀ Λ J over the rows, where Λ = diag(p) − ppᵀ is the label's covariance."""

    @abstractmethod
    def linearised(self, x: np.ndarray, basis: np.ndarray, mix: np.ndarray) -> np.ndarray:
        """(n, K, O): logits + J @ basis @ mix, for a basis (P, B) and a mix (B, K)."""

    @property
    @abstractmethod
    def outputs(self) -> int:
        """O, the number of logits."""


@dataclass(frozen=True, eq=False)
class LinearRivals(Rivals):
    """Rival k is f + J·δ_k, where δ = basis @ mix."""

    model: Differentiable
    basis: np.ndarray
    """(P, B)"""
    mix: np.ndarray
    """(B, K)"""
    cheap: ClassVar = True

    def __len__(self) -> int:
        return self.mix.shape[1]

    def select(self, which: np.ndarray) -> Self:
        mix = self.mix.take(which, axis=1)
        if len(which) < len(mix):  # With K < B, the K perturbations are a smaller basis.
            return replace(self, basis=self.basis @ mix, mix=np.eye(len(which), dtype=np.float32))
        return replace(self, mix=mix)

    def logits(self, x: np.ndarray) -> np.ndarray:
        return self.model.linearised(x, self.basis, self.mix)

    def cells_per_row(self) -> int:
        # Capped, because each chunk reads the whole basis and short chunks would be slow.
        return min(len(self.basis), 8000) + self.model.outputs * len(self)
