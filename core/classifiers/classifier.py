"""The classifier interface: settings that turn labelled rows into a `Model`."""

from abc import abstractmethod

import numpy as np

from core.classifiers.model import Model
from core.progress import Job
from core.settings import Kind


class Classifier(Kind):
    @abstractmethod
    def fit(
        self,
        x: np.ndarray,
        y: np.ndarray,
        classes: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> Job[Model]:
        """The model fitted to finite rows x (n, d) and class indices y (n,).

        Some classes may be absent from y. `weights` (n,) are relative sample weights. With 0
        `classes` it is a regression: y holds numbers of about unit size, and so do the `logits`.
        """

    def name(self, classes: int) -> str:
        return self.label

    @property
    def without_rivals(self) -> str:
        """Why no rival could differ from it, or ""."""
        return ""


def standardising(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, with 1 for that of a constant column."""
    return x.mean(0, dtype=float), np.where(np.ptp(x, axis=0) > 0, x.std(0, dtype=float), 1.0)


def with_bias(x: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """(..., d) -> z (..., d + 1): standardised, in single precision, with a final 1."""
    z = np.ones((*x.shape[:-1], len(mean) + 1), np.float32)
    z[..., :-1] = ((x - mean) / scale).clip(-1e6, 1e6)  # Larger values would overflow.
    return z
