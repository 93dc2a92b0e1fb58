"""D-PDDM: Algorithm 1 (calibrate Φ) and Algorithm 2 (test), over a fixed set of rivals."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.classifiers.model import Rivals
from core.monitoring.monitor import POOL_SIZE, Batch, Monitor, MonitorKind, Uses
from core.monitoring.verdict import Verdict, p_value, permuted, threshold
from core.progress import Job, Progress, stage
from core.streams import stream, subsample

MOST_BATCH_ROWS = 5000
_URN_SHARE = 8
"""The Pólya urn is used for batches up to 1/8 of the pool. Beyond, false alarms drift from α."""
_FEWEST_URN_ROWS = 200
"""A smaller pool may hold too few disputed rows to show Φ's tail, and would alarm too often."""
_NEIGHBOURS = (0, 1, -1, 2, -2, 3, -3)
"""Offsets at which to look for a repeated row's replacement, in the rows sorted by dissent."""
_ALIKE = 0.1
"""Two rows are alike if the numbers of rivals that dispute them differ by at most this share."""
_LENGTHS = (50, 100, 200, POOL_SIZE // _URN_SHARE)


@dataclass(frozen=True, eq=False)
class Calibration:
    rows: np.ndarray
    """(T, m): each round's batch, as rows of the pool."""
    scores: np.ndarray
    """(T,)"""

    @property
    def phi(self) -> np.ndarray:
        return np.floor(self.scores) / self.rows.shape[1]

    def judge(self, score: float, pool_size: int, rng: np.random.Generator) -> Verdict:
        m, p = self.rows.shape[1], p_value(score, self.scores, rng)
        return Verdict(int(score) / m, p, self.phi, pool_size, m, shuffled=False)


@dataclass(frozen=True, eq=False)
class Dpddm(Monitor):
    """D-PDDM with fixed rivals. It stores their disagreement on a pool from P, but no data rows."""

    rivals: Rivals
    pool: np.ndarray
    """(N, K) bytes: 1 where rival k disagrees with f on a row of the pool."""
    rounds: int
    seed: int
    _urns: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False)

    def test(self, batch: Batch, rng: np.random.Generator) -> Job[Verdict]:
        """The verdict of Algorithm 2, at any batch size."""
        if batch.disagreement is not None:
            return (yield from self.judge(batch.disagreement, rng))
        return (yield from self.examine(subsample(batch.x, MOST_BATCH_ROWS, rng), rng))[0]

    @cached_property
    def rough(self) -> "Dpddm":
        """A copy with 99 rounds: quick to calibrate, and enough for p = 0.01, the smallest α."""
        return replace(self, rounds=99)

    def with_fixed_rivals(self, batch: np.ndarray) -> Job["Dpddm"]:
        yield from ()
        return self

    def examine(
        self, batch: np.ndarray, rng: np.random.Generator
    ) -> Job[tuple[Verdict, Rivals, np.ndarray]]:
        """The verdict, the rivals that were tried, and their (m, K) disagreement."""
        disagreement = yield from stage(self.rivals.disagreement(batch), 0, 0.5)
        verdict = yield from stage(self.judge(disagreement, rng), 0.5, 1)
        return verdict, self.rivals, disagreement

    def judge(self, disagreement: np.ndarray, rng: np.random.Generator) -> Job[Verdict]:
        """The verdict on a batch, from its (m, K) disagreement."""
        n, m = len(self.pool), len(disagreement)
        if m * _URN_SHARE > n or n < _FEWEST_URN_ROWS:
            return (yield from _shuffled_verdict(self.pool, disagreement, self.rounds, rng))
        calibration = yield from self.calibrate(m)
        return calibration.judge(float(score(disagreement.sum(0, dtype=np.int32), m)), n, rng)

    def calibrate(self, m: int) -> Job[Calibration]:
        """Algorithm 1 at batch size m. Rounds are nested in m, so one pass serves smaller m too."""
        rows, scores = yield from self._urn(next((size for size in _LENGTHS if size >= m), m))
        return Calibration(rows[:m].T, scores[m - 1])

    def power(
        self, disagreement: np.ndarray, alpha: float, trials: int, rng: np.random.Generator
    ) -> Job[np.ndarray]:
        """The alarm rate at m = 1, 2, … 500, on batches from a large sample's disagreement."""
        _, null = yield from stage(self._urn(_LENGTHS[-1]), 0, 0.5)
        rows = rng.integers(len(disagreement), size=(len(null), trials))
        dissent = disagreement.sum(1, dtype=np.int32)
        scores = yield from stage(_growing_scores(disagreement, dissent, rows), 0.5, 1)
        return np.array(
            [np.mean(s > threshold(t, alpha)) for s, t in zip(scores, null, strict=True)]
        )

    def _urn(self, length: int) -> Job[tuple[np.ndarray, np.ndarray]]:
        if length not in self._urns:
            dissent = self.pool.sum(1, dtype=np.int32)
            rows = draw_rounds(dissent, length, self.rounds, stream(self.seed, "urn"))
            self._urns[length] = rows, (yield from _growing_scores(self.pool, dissent, rows))
        return self._urns[length]


def score(counts: np.ndarray, m: int) -> np.ndarray:
    """max(counts) + mean(counts) / (m + 1) over the K rivals. The second term breaks ties."""
    return counts.max(-1) + counts.mean(-1, dtype=float) / (m + 1)


def polya_urn(size: int, m: int, rounds: int, rng: np.random.Generator) -> np.ndarray:
    """(m, T) rows of a pool. Draw j repeats an earlier one with probability j / (size + j).

    The extra spread stands for our uncertainty about P, of which the pool is only a sample.
    """
    rows = np.empty((m, rounds), np.intp)
    for j in range(m):
        rows[j] = rng.integers(size + j, size=rounds)
        (repeats,) = np.nonzero(rows[j] >= size)
        rows[j, repeats] = rows[rows[j, repeats] - size, repeats]
    return rows


def draw_rounds(dissent: np.ndarray, m: int, rounds: int, rng: np.random.Generator) -> np.ndarray:
    """(m, T) rows of a pool: `polya_urn`'s, with each repeat swapped for a similar unused row.

    `dissent` (N,) counts the rivals that disagree with f on each row. The urn's extra variance is
    right for one rival. But a repeat adds variance to each rival's count separately, which biases
    their maximum, Φ, upwards. A row of similar dissent adds only the variance that rivals share.
    """
    n, order = len(dissent), np.argsort(dissent, kind="stable")
    dissent, own = dissent[order], np.arange(n)[:, None]
    # Odd rounds try lower neighbours first, so that swaps are unbiased.
    near = np.clip(own + np.multiply.outer([1, -1], _NEIGHBOURS)[:, None], 0, n - 1)
    near = np.where(np.abs(dissent[near] - dissent[own]) <= _ALIKE * dissent[own], near, own)
    ranks = polya_urn(n, m, rounds, rng)
    used, starts = np.zeros(rounds * n, bool), n * np.arange(rounds)
    for drawn in ranks:
        (repeats,) = np.nonzero(used[starts + drawn])
        choices = near[repeats % 2, drawn[repeats]]
        # If every neighbour is used, argmin gives the first choice: the repeat itself.
        first = used[starts[repeats, None] + choices].argmin(1)
        drawn[repeats] = choices[np.arange(len(repeats)), first]
        used[starts + drawn] = True
    return order[ranks]


def _growing_scores(pool: np.ndarray, dissent: np.ndarray, rows: np.ndarray) -> Job[np.ndarray]:
    """(m, T): `score` of each round's first 1, 2, … m rows. `dissent` holds the pool's row sums."""
    m, rounds = rows.shape
    largest = np.empty((m, rounds))
    block = max(1, 200_000 // pool.shape[1])  # The running counts stay in the processor's cache.
    for start in range(0, rounds, block):
        yield Progress("Building Φ", start / rounds)
        drawn = rows[:, start : start + block]
        counts = np.zeros((drawn.shape[1], pool.shape[1]), np.min_scalar_type(m))
        for j in range(m):
            counts += pool[drawn[j]]
            largest[j, start : start + block] = counts.max(1)
    totals = dissent[rows].cumsum(0)
    return largest + totals / pool.shape[1] / np.arange(2, m + 2)[:, None]


def _shuffled_verdict(
    pool: np.ndarray, batch: np.ndarray, rounds: int, rng: np.random.Generator
) -> Job[Verdict]:
    """The verdict of a permutation test of: largest rate on the batch − largest rate on the pool.

    The batch's rate alone would also be extreme among permutations when different rivals disagree
    on the batch than on the pool, though no more often.
    """
    n, m = len(pool), len(batch)
    rest, own = (side.sum(0, dtype=np.uint16) for side in (pool, batch))
    totals, dissent = rest + own, np.r_[pool.sum(1, dtype=np.uint16), batch.sum(1, dtype=np.uint16)]
    contenders = _contenders(totals, min(n, m) / (n + m))
    (disputed,) = np.nonzero(dissent)
    votes = np.concatenate([side.take(contenders, axis=1) for side in (pool, batch)])[disputed]
    votes, dissent = votes.astype(np.float32), dissent[disputed].astype(float)

    def lead(own: np.ndarray, rest: np.ndarray, dissent: np.ndarray) -> np.ndarray:
        """nm × (largest rate on the batch − on the rest), plus a tie-breaker as in `score`."""
        gap = n * own.max(-1).astype(float) - m * rest.max(-1).astype(float)
        return gap + dissent / len(totals) / (m + 1)

    def shuffled(splits: np.ndarray) -> np.ndarray:
        splits = splits.take(disputed, axis=1)
        counts = splits @ votes
        return lead(counts, totals[contenders] - counts, splits @ dissent)

    null = (yield from permuted(shuffled, n, m, rounds, votes.size + n + m, rng))[1:]
    seen, most = float(lead(own, rest, own.sum())), float(own.max())
    # Add the pool's largest rate to each difference, so that Φ is on the batch rate's scale.
    phi = (n * most + np.floor(null) - np.floor(seen)) / (n * m)
    return Verdict(most / m, p_value(seen, null, rng), phi.clip(0, 1), n, m)


def _contenders(totals: np.ndarray, share: float) -> np.ndarray:
    """Indices of the rivals that could have the largest count on either side of a permutation.

    `share` is the smaller side's share of the rows. A rival is dropped if its total count is over
    7 standard deviations below the strongest rival's expected count on that side.
    """
    expected = share * totals.max()
    return np.flatnonzero(totals >= expected - 7 * np.sqrt(expected))


D_PDDM = MonitorKind(
    "D-PDDM",
    "largest disagreement rate",
    "Do models that fit the training data disagree more than usual on this batch?",
    Uses.RIVALS,
    lambda calibrated: calibrated,
)
