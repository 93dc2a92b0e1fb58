"""Models in which a few voters decide each row: its nearest neighbours, or its leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.classifiers.model import Model

_DOUBT = 0.002
"""Added to each class's share of the vote, so that no logit is infinite."""


@dataclass(frozen=True, eq=False)
class Voting(Model):
    voters: Callable[[np.ndarray], np.ndarray]
    """(n, d) -> (n, k): indices into `ballots`."""
    ballots: np.ndarray
    """(units, classes): each one's shares of the classes. For a regression, (units, 1) numbers."""
    weights: np.ndarray
    """(units,)"""
    costly: ClassVar = True

    def logits(self, x: np.ndarray) -> np.ndarray:
        weighted = (
            np.column_stack([self.ballots, np.ones(len(self.ballots))]) * self.weights[:, None]
        )
        sums = tally(self.voters(x), weighted)
        shares = sums[:, :-1] / sums[:, -1:]
        if shares.shape[1] == 1:
            return shares
        logs = np.log(shares + _DOUBT)
        return np.diff(logs) if shares.shape[1] == 2 else logs


def tally(voters: np.ndarray, values: np.ndarray) -> np.ndarray:
    """(n, columns): for each row, the sum of its voters' rows of `values`."""
    from scipy.sparse import csr_array

    starts, ones = (
        np.arange(0, voters.size + 1, voters.shape[1]),
        np.ones(voters.size, values.dtype),
    )
    return csr_array((ones, voters.ravel(), starts), (len(voters), len(values))) @ values
