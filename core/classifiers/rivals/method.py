"""The interface of a method that finds rivals."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.classifiers.model import Adversary, Model, Rivals
from core.errors import InputError
from core.progress import Job


@dataclass(frozen=True, eq=False)
class Problem:
    """The input to a search of H_p: the models whose training error is within ε of f's."""

    model: Model
    x: np.ndarray
    y: np.ndarray
    """The model's training rows and their class indices."""
    tolerance: float
    prior_sd: float
    widening: float
    """A factor on `prior_sd` that depends on the data. Only the Laplace method uses it."""
    count: int
    seed: int

    def error_limit(self, rows: np.ndarray | slice = slice(None)) -> float:
        """The most error on these training rows that a member of H_p may have."""
        own = np.mean(self.model.predict(self.x[rows]) != self.y[rows])
        return float(own) + scaled_tolerance(self.tolerance, self.y)

    def model_as(self, kind: Any, method: str, need: str) -> Any:
        """The model, if it is an instance of `kind`. Otherwise raises `InputError`."""
        if not isinstance(self.model, kind):
            raise InputError(f"{method} needs {need}. Choose other rivals or another classifier.")
        return self.model


@dataclass(frozen=True)
class RivalMethod:
    label: str
    find: Callable[[Problem], Job[Rivals | Adversary]]
    description: str
    """The plot's caption. {points} is replaced by ε in percentage points."""
    only_for: tuple[str, ...]
    """The kinds of classifier that it works with."""
    per_batch: bool = False
    """Whether it gives an `Adversary`, whose rivals depend on the batch size and the rounds."""


def scaled_tolerance(tolerance: float, y: np.ndarray) -> float:
    """ε · min(1, 2.5 · (1 − majority share)), which keeps the majority-class guess out of H_p."""
    minority = 1 - np.bincount(y).max() / len(y)
    return float(tolerance * min(1.0, 2.5 * minority))


WITHIN_TOLERANCE = "Rivals are models with up to ε = {points:.0f} points more training error."
