"""D-PDDM's Algorithms 1 and 2 as written: an adversary finds a rival for each batch.

Unlike `Dpddm`, this needs the training data at every test, and serves one batch size.
"""

from dataclasses import dataclass

import numpy as np

from core.classifiers.model import Adversary, Rivals
from core.monitoring.dpddm import Calibration, Dpddm, polya_urn
from core.monitoring.monitor import Batch, Monitor
from core.monitoring.verdict import Verdict
from core.progress import Job, stage
from core.streams import stream

MOST_ROUNDS = 199
_ROUNDS_AT_ONCE = 25


@dataclass(frozen=True, eq=False)
class OptimisedDpddm(Monitor):
    adversary: Adversary
    rivals: Rivals
    """One from each calibration round."""
    calibration: Calibration
    pool: np.ndarray
    seed: int

    def test(self, batch: Batch, rng: np.random.Generator) -> Job[Verdict]:
        return (yield from self.examine(batch.x, rng))[0]

    def examine(
        self, batch: np.ndarray, rng: np.random.Generator
    ) -> Job[tuple[Verdict, Rivals, np.ndarray]]:
        """As `Dpddm.examine`, with the one rival that was found for this batch."""
        rival, counts = yield from self.adversary.contradict(batch[None])
        verdict = self.calibration.judge(counts[0], len(self.pool), rng)
        return verdict, rival, (yield from rival.disagreement(batch))

    def calibrate(self, m: int) -> Job[Calibration]:
        assert m == self.calibration.rows.shape[1]
        yield from ()
        return self.calibration

    def with_fixed_rivals(self, batch: np.ndarray) -> Job[Dpddm]:
        """D-PDDM with fixed rivals: those found in calibration, and one found for `batch`."""
        rival, _ = yield from self.adversary.contradict(batch[None])
        rivals = self.adversary.joined([self.rivals, rival])
        pool = yield from rivals.disagreement(self.pool)
        return Dpddm(rivals, pool, len(self.calibration.scores), self.seed)


def calibrate_optimised(
    adversary: Adversary, pool: np.ndarray, m: int, rounds: int, seed: int
) -> Job[OptimisedDpddm]:
    """Algorithm 1, on batches of m rows of the pool."""
    rounds = min(rounds, MOST_ROUNDS)
    rows, found = polya_urn(len(pool), m, rounds, stream(seed, "urn")).T, []
    for start in range(0, rounds, _ROUNDS_AT_ONCE):
        end = min(start + _ROUNDS_AT_ONCE, rounds)
        job = adversary.contradict(pool[rows[start:end]])
        found.append((yield from stage(job, start / rounds, end / rounds)))
    rivals, counts = zip(*found, strict=True)
    calibration = Calibration(rows, np.concatenate(counts))
    return OptimisedDpddm(adversary, adversary.joined(rivals), calibration, pool, seed)
