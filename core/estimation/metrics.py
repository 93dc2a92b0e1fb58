"""What counts as a loss. Every metric is a mean of ratios: Σ loss / Σ weight in each group."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

ERROR, BALANCED, RECALL, PRECISION, MAE = "error", "balanced-error", "recall", "precision", "mae"
OF_ONE_CLASS = (RECALL, PRECISION)


class Terms(NamedTuple):
    """(..., groups) each: the terms of single rows, or their sums."""

    loss: np.ndarray
    weight: np.ndarray

    def total(self, rows: np.ndarray | slice = slice(None)) -> "Terms":
        return Terms(self.loss[rows].sum(0), self.weight[rows].sum(0))

    def mean(self) -> np.ndarray:
        """The metric's loss, over the groups that have any weight. NaN if none has."""
        present = self.weight > 0
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.where(present, self.loss / self.weight, 0).sum(-1) / present.sum(-1)


@dataclass(frozen=True)
class Metric:
    kind: str = ERROR
    target: int = 0
    """The class whose recall or precision it is. Their loss is 1 − recall or 1 − precision."""

    def of(self, confusion: np.ndarray) -> Terms:
        """The sums for (..., K + 1, K) counts, by true and predicted class.

        True class K stands for any class that the model does not know.
        """
        cells = self._cells(confusion.shape[-1])
        return Terms(*(np.einsum("...yk,gyk->...g", confusion, each) for each in cells))

    def by_row(self, chances: np.ndarray, predicted: np.ndarray) -> Terms:
        """Each row's expected terms, from the (n, K + 1) probabilities of its true class."""
        cells = self._cells(chances.shape[1] - 1)
        terms = Terms(*np.empty((2, len(chances), len(cells.loss))))
        for label in np.unique(predicted):
            for part, each in zip(terms, cells, strict=True):
                part[predicted == label] = chances[predicted == label] @ each[..., label].T
        return terms

    def _cells(self, classes: int) -> Terms:
        """(groups, K + 1, K): what one row in each cell of the confusion matrix adds."""
        true, said = np.indices((classes + 1, classes))
        weight = {
            ERROR: np.ones((1, *true.shape), bool),
            BALANCED: true == np.arange(classes + 1)[:, None, None],
            RECALL: (true == self.target)[None],
            PRECISION: (said == self.target)[None],
        }[self.kind]
        return Terms(1.0 * (weight & (true != said)), 1.0 * weight)


@dataclass(frozen=True)
class Loss:
    """A metric's loss on labelled rows."""

    value: float
    noise: float
    """Its standard error."""
    rows: int

    @classmethod
    def of_rates(cls, terms: Terms, rows: int) -> "Loss":
        """The noise is Agresti and Caffo's, which adds a hit and a miss and so is never zero."""
        loss, weight = (part[terms.weight > 0] for part in terms)
        rates = (loss + 1) / (weight + 2)
        noise = np.sqrt((rates * (1 - rates) / (weight + 2)).sum()) / max(1, len(rates))
        return cls(float(terms.mean()), float(noise), rows)

    @classmethod
    def of_losses(cls, losses: np.ndarray) -> "Loss":
        """The variance has two pseudo-rows with a spread of the mean, as few rows hide it."""
        mean, rows = float(losses.mean()), len(losses)
        variance = (rows * losses.var() + 2 * mean**2) / (rows + 1)
        return cls(mean, float(np.sqrt(variance / rows)), rows)
