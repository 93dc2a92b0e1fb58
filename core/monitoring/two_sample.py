"""The permutation test that the baselines share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.monitoring.monitor import Batch, Monitor
from core.monitoring.verdict import Statistic, Verdict, p_value, permuted
from core.progress import Job, Progress
from core.streams import subsample

PERMUTATIONS = 199
_FEWEST_REFERENCE_ROWS = 500


@dataclass(frozen=True, eq=False)
class TwoSampleTest(Monitor):
    pool: np.ndarray
    make: Callable[[np.ndarray], Statistic]
    """Builds the statistic from `view` of the stacked rows: the reference's, then the batch's."""
    work: Callable[[int, int], int]
    """Maps (rows, columns) to the approximate number of multiplications per split."""
    most_rows: int = 2000
    view: Callable[[np.ndarray], np.ndarray] = np.asarray

    def test(self, batch: Batch, rng: np.random.Generator) -> Job[Verdict]:
        old, new = samples(self.pool, batch.x, self.most_rows, rng)
        rows = self.view(np.concatenate([old, new]))
        statistic = self.make(rows)
        yield Progress("Shuffling", 0)
        return (yield from shuffled(statistic, len(old), len(new), self.work(*rows.shape), rng))


def samples(
    pool: np.ndarray, batch: np.ndarray, most: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Subsamples of the pool and the batch. A pool beyond twice the batch adds little power."""
    if min(len(pool), len(batch)) < 2:
        raise InputError("A test needs at least 2 reference rows and 2 rows to test.")
    wanted = min(most, max(_FEWEST_REFERENCE_ROWS, 2 * len(batch)))
    return subsample(pool, wanted, rng), subsample(batch, most, rng)


def shuffled(
    statistic: Statistic, n: int, m: int, work: int, rng: np.random.Generator
) -> Job[Verdict]:
    scores = yield from permuted(statistic, n, m, PERMUTATIONS, work, rng)
    return Verdict(float(scores[0]), p_value(scores[0], scores[1:], rng), scores[1:], n, m)
