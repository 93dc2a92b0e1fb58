"""Conformal p-values against a pool that grows, and three monitors that share them.

Vovk et al., "Retrain or Not Retrain: Conformal Test Martingales for Change-Point Detection".
"""

import numpy as np

from core.monitoring.sequential.betting import Cusum, Wealth
from core.monitoring.sequential.kind import Brief, Reading, SequentialKind, Update

_BINS, _REACH = 16, 2.45
"""Bins are equally wide on the normal scale, out to this many standard deviations."""
_CELLS, _FARTHEST = 256, 5.0
_BETS = np.array([0.35, 0.7, 1.4, 2.8, -0.35, -0.7, -1.4, -2.8])
"""The moves of a batch's mean score that are bet on, in standard errors."""


def _split(reference: np.ndarray) -> list[np.ndarray]:
    """The rows that set the bins and the bets, and the rest, which alone may enter the pool."""
    return np.split(reference, [max(1, len(reference) // 4)])


class ConformalRanks:
    """Ranks each row's scores among the reference rows and all rows before it.

    If rows are exchangeable, these p-values are independent and uniform. Ranks against the
    reference alone would all share its error. Ties are broken at random, so scores can be binned,
    and the pool is only a count for each bin.
    """

    def __init__(self, reference: np.ndarray, rng: np.random.Generator) -> None:
        from scipy.special import ndtr

        (spare, pool), self._rng = _split(reference), rng
        self._cuts = np.quantile(spare, ndtr(np.linspace(-_REACH, _REACH, _BINS - 1)), axis=0).T
        self._below = np.array([self._running_counts(*pair)[1][-1] for pair in enumerate(pool.T)])
        """(K, bins + 1): how many rows of the pool lie in lower bins."""

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """(n, K) -> (n, K) p-values, which are small for low scores."""
        rows, found = np.arange(len(scores)), self._rng.random(scores.shape)
        for k, column in enumerate(scores.T):
            bins, added = self._running_counts(k, column)
            lower, upper = (added[rows, at] + self._below[k, at] for at in (bins, bins + 1))
            size = self._below[k, _BINS] + rows + 1
            found[:, k] = (lower + found[:, k] * (upper - lower)) / size
            self._below[k] += added[-1]
        return found

    def _running_counts(self, k: int, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's bin, and (n, bins + 1): how many rows up to it lie below each bin."""
        bins = np.searchsorted(self._cuts[k], scores)
        return bins, (bins[:, None] < np.arange(_BINS + 1)).cumsum(0)


class Bets:
    """Likelihood ratios for a tilt of each score's distribution, as functions of its p-value.

    g(p) is the standardised score at quantile p. A row pays exp(λ g(p)) / ∫ exp(λ g), which has
    mean 1 for uniform p, whatever g is.
    """

    def __init__(self, reference: np.ndarray, batch_size: int) -> None:
        g = np.quantile(_split(reference)[0], (np.arange(_CELLS) + 0.5) / _CELLS, axis=0)
        self._g = ((g - g.mean(0)) / (g.std(0) + 1e-300)).clip(-_FARTHEST, _FARTHEST)
        self._tilts = _BETS / np.sqrt(batch_size)
        self._stakes = batch_size * np.log(np.exp(self._g[..., None] * self._tilts).mean(0))

    def __call__(self, p_values: np.ndarray) -> np.ndarray:
        """(T, m, K) -> (T, K, bets): each batch's log payoffs."""
        cells = np.minimum((p_values * _CELLS).astype(int), _CELLS - 1)
        sums = self._g[cells, np.arange(self._g.shape[1])].sum(1)
        return sums[..., None] * self._tilts - self._stakes


def patience(alpha: float) -> float:
    """The least mean number of batches between the false alarms of a restarted monitor."""
    return 50 / alpha


def _naive(reference: np.ndarray, brief: Brief) -> Update:
    """Stouffer's test of each score's p-values, with Bonferroni's correction."""
    from scipy.special import log_ndtr, ndtri

    def update(p_values: np.ndarray) -> np.ndarray:
        z = np.abs(ndtri(p_values).sum(1)).max(1) / np.sqrt(brief.batch_size)
        return (np.log(2 * reference.shape[1]) + log_ndtr(-z)) / np.log(brief.alpha)

    return update


def _cusum(reference: np.ndarray, brief: Brief) -> Update:
    cusum, bets = Cusum(), Bets(reference, brief.batch_size)
    limit = np.log(reference.shape[1] * len(_BETS) * patience(brief.alpha))
    return lambda p_values: cusum(bets(p_values)).max((1, 2)) / limit


def _martingale(reference: np.ndarray, brief: Brief) -> Update:
    # Each score's wealth is a martingale only given its own past, so they share α, not wealth.
    wealth, bets = Wealth(), Bets(reference, brief.batch_size)
    limit = np.log(reference.shape[1] / brief.alpha)
    return lambda p_values: wealth(bets(p_values)).max(1) / limit


NAIVE = SequentialKind(
    "Repeated test",
    Reading.SCORES,
    _naive,
    "Each batch alone alarms falsely at most {alpha:.0%} of the time. That adds up over a run.",
)
CUSUM = SequentialKind(
    "CUSUM",
    Reading.SCORES,
    _cusum,
    "On average, at most one false alarm in {patience:,.0f} batches.",
)
FOR_EVER = "However long it runs, at most a {alpha:.0%} chance of any false alarm."
MARTINGALE = SequentialKind(
    "Test martingale", Reading.SCORES, _martingale, FOR_EVER, anytime_valid=True
)
