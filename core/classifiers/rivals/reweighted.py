"""Rivals of a voting model: the same voters, with random weights, cut to H_p.

It is a Bayesian bootstrap with heavier tails. Rivals differ only where the voters do.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from core.classifiers.model import Rivals
from core.classifiers.rivals.method import WITHIN_TOLERANCE, Problem, RivalMethod
from core.classifiers.voting import Voting, tally
from core.progress import Job, stage
from core.streams import stream, subsample

_SPREADS = (3.0, 2.0, 1.0, 0.5)
"""Standard deviations of the log weights. The widest whose median rival is in H_p is used."""
_MOST_ROWS, _TRIED = 2500, 32
_MOST_CELLS = 12_000_000


@dataclass(frozen=True, eq=False)
class ReweightedRivals(Rivals):
    model: Voting
    ballots: np.ndarray
    """(units, K, O): weighted. Their sums stand in for logits, as they rank the classes alike."""
    cheap: ClassVar = True

    def __len__(self) -> int:
        return self.ballots.shape[1]

    def select(self, which: np.ndarray) -> Self:
        return replace(self, ballots=self.ballots.take(which, axis=1))

    def logits(self, x: np.ndarray) -> np.ndarray:
        sums = tally(self.model.voters(x), self.ballots.reshape(len(self.ballots), -1))
        return sums.reshape(len(x), len(self), -1)

    def cells_per_row(self) -> int:
        return self.ballots[0].size


def _find(problem: Problem) -> Job[Rivals]:
    model = problem.model_as(Voting, REWEIGHTED.label, "a forest or nearest neighbours")
    rng, own = stream(problem.seed, "rivals"), model.ballots * model.weights[:, None]
    own = (np.diff(own) if own.shape[1] == 2 else own).astype(np.float32)
    rows = subsample(np.arange(len(problem.y)), _MOST_ROWS, rng)
    x, y, limit = problem.x[rows], problem.y[rows], problem.error_limit(rows)

    def drawn(spread: float, count: int) -> ReweightedRivals:
        weights = np.exp(spread * rng.standard_normal((len(own), count, 1), np.float32))
        return ReweightedRivals(model, weights * own[:, None])

    for spread in _SPREADS:
        if np.median((yield from stage(drawn(spread, _TRIED).errors(x, y), 0, 0))) <= limit:
            break
    candidates = drawn(spread, min(problem.count, max(10, _MOST_CELLS // own.size)))
    errors = yield from candidates.errors(x, y)
    return candidates.select(np.flatnonzero(errors <= max(limit, errors.min())))


REWEIGHTED = RivalMethod("Reweighted votes", _find, WITHIN_TOLERANCE, ("knn", "forest"))
