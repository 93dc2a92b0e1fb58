"""What every detector returns, and the permutation test that most of them share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from core.progress import Job, Progress

_CHUNK_WORK, _CHUNK_CELLS = 2e9, 1e6


@dataclass(frozen=True, eq=False)
class Verdict:
    statistic: float
    p_value: float
    null: np.ndarray
    """The statistic's null distribution. For D-PDDM this is Φ."""
    reference_rows: int
    batch_rows: int
    """The numbers of rows tested, which are fewer than were given if they were subsampled."""
    shuffled: bool = True
    """Whether `null` comes from permuting batch and reference, so that it depends on the batch."""

    def alarms(self, alpha: float) -> bool:
        return self.p_value <= alpha

    @property
    def typical(self) -> float:
        return float(np.median(self.null))


Statistic: TypeAlias = Callable[[np.ndarray], np.ndarray]
"""Scores T splits of the same rows at once: (T, rows), with 1 marking the batch -> (T,)."""


def threshold(null: np.ndarray, alpha: float) -> float:
    """The value of `null` that a statistic must pass for p ≤ α, ties aside."""
    allowed = int(alpha * (len(null) + 1) + 1e-9)
    return float(np.sort(null)[-allowed]) if allowed else np.inf


def p_value(score: float, null: np.ndarray, rng: np.random.Generator) -> float:
    """(1 + #{null ≥ score}) / (T + 1), with ties in a random order so that p is uniform."""
    tied = np.abs(null - score) <= 1e-12 * abs(score)
    ahead = np.count_nonzero((null > score) & ~tied) + rng.integers(np.count_nonzero(tied) + 1)
    return float((1 + ahead) / (len(null) + 1))


def permuted(
    statistic: Statistic, n: int, m: int, rounds: int, work: int, rng: np.random.Generator
) -> Job[np.ndarray]:
    """(1 + rounds,): the statistic with the last m of n + m rows as the batch, then shuffled.

    `work` is roughly the multiplications per split; it sets how many are scored at a time.
    """
    size = max(1, int(min(_CHUNK_WORK / work, _CHUNK_CELLS / (n + m))))
    scores = []
    for start in range(0, 1 + rounds, size):
        keys = rng.random((min(size, 1 + rounds - start), n + m))
        if start:
            yield Progress("Shuffling", start / (1 + rounds))
        else:
            keys[0] = np.arange(n + m)
        splits = keys >= np.partition(keys, n, axis=1)[:, n, None]
        scores.append(statistic(splits.astype(np.float32)))
    return np.concatenate(scores)
