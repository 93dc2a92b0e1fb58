"""Logistic regression on the columns' powers. For a regression it is a polynomial."""

from itertools import combinations_with_replacement
from math import comb
from typing import Annotated, ClassVar, Literal

import numpy as np

from core.classifiers.classifier import Classifier, standardising, with_bias
from core.classifiers.linear import Expansion, fit_linear
from core.classifiers.model import Model
from core.progress import Job, Progress
from core.settings import Number

_MOST_TERMS = 100
_LEAST_SQUARES = 1e-6
"""A factor on λ for a regression, whose usual picture is of plain least squares."""
_FARTHEST = 30.0


class Logistic(Classifier):
    label: ClassVar = "Logistic regression"

    kind: Literal["logistic"] = "logistic"
    degree: Annotated[
        int, Number("Degree", 1, 9, help="Its capacity: 1 is straight, and higher degrees bend.")
    ] = 1
    decay: Annotated[
        float,
        Number(
            "Weight decay",
            0.1,
            200,
            symbol="λ",
            step=0.1,
            log=True,
            help="Larger values give smaller weights, and so less confident predictions.",
        ),
    ] = 1.0

    def name(self, classes: int) -> str:
        return self.label if classes else "Polynomial"

    def fit(
        self,
        x: np.ndarray,
        y: np.ndarray,
        classes: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> Job[Model]:
        yield Progress("Training the classifier", 0)
        decay = self.decay if classes else self.decay * _LEAST_SQUARES
        return fit_linear(_powers(x, self.degree), x, y, classes, decay, weights)


def _powers(x: np.ndarray, degree: int) -> Expansion:
    """Standardised monomials. If there would be too many, only the powers of single columns."""
    (mean, scale), columns = standardising(x), range(x.shape[1])
    if degree == 1:
        return lambda rows: with_bias(rows, mean, scale)
    lengths = range(1, degree + 1)
    if comb(len(columns) + degree, degree) <= _MOST_TERMS:
        terms = [term for n in lengths for term in combinations_with_replacement(columns, n)]
    else:
        terms = [(column,) * n for n in lengths for column in columns]

    def monomials(rows: np.ndarray) -> np.ndarray:
        z = ((rows - mean) / scale).clip(-_FARTHEST, _FARTHEST).T.copy()
        found: dict[tuple[int, ...], np.ndarray] = {(): np.ones(len(rows))}
        for term in terms:
            found[term] = found[term[:-1]] * z[term[-1]]
        return np.array([found[term] for term in terms]).T

    usual = standardising(monomials(x))
    return lambda rows: with_bias(monomials(rows), *usual)
