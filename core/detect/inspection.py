"""One batch, looked at closely: the deployed one, or that of a calibration round."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.classifiers.mlp.rivals import Rivals
from core.detect.settings import Experiment
from core.detect.study import Study, detector, study
from core.monitoring.verdict import Verdict
from core.progress import Job, Progress, stage
from core.worlds.sine import Sample

_FLICKER = 0.05
"""Seconds within which verdicts are better shown all at once."""


@dataclass(frozen=True, eq=False)
class Inspection:
    batch: Sample
    verdict: Verdict
    rivals: Rivals
    disagreement: np.ndarray
    """(m, K)"""

    @property
    def rates(self) -> np.ndarray:
        """(K,): each rival's disagreement rate."""
        return self.disagreement.sum(0, dtype=np.int32) / len(self.disagreement)

    def ranked(self, rank: int) -> int:
        """The rival that disagrees `rank`-th most, or else the last."""
        return int(np.argsort(-self.rates, kind="stable")[min(rank, len(self.rivals)) - 1])


def inspect(fitted: Study, batch: Sample, sample: int) -> Job[Inspection]:
    rng = fitted.model.chance(sample)
    return Inspection(batch, *(yield from fitted.monitor.examine(batch.x, rng)))


def inspect_round(fitted: Study, m: int, number: int) -> Job[Inspection]:
    """Round `number` of Algorithm 1, counted from 1."""
    calibration = yield from fitted.monitor.calibrate(m)
    return (yield from inspect(fitted, fitted.model.pool[calibration.rows[number - 1]], 0))


def verdicts(experiment: Experiment, sample: int, names: Sequence[str]) -> Job[dict[str, Verdict]]:
    """Detectors take turns a step at a time, so a slow one holds up no other."""
    fitted = yield from study(experiment)
    batch = fitted.model.batch(experiment.shift, experiment.test.batch_size, sample).x
    running = {
        name: stage(detector(name, fitted)(batch, fitted.model.chance(sample))) for name in names
    }
    found: dict[str, Verdict] = {}
    shows_from = time.monotonic() + _FLICKER
    while running:
        for name, job in list(running.items()):
            try:
                next(job)
            except StopIteration as done:
                found[name] = done.value
                del running[name]
            partial = dict(found) if time.monotonic() > shows_from else None
            yield Progress("Running the other tests", len(found) / len(names), partial)
    return found
