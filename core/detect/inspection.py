"""D-PDDM's verdict and each rival's disagreement on one batch, deployed or from calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.classifiers.model import Rivals
from core.detect.settings import Experiment
from core.detect.study import Study, study
from core.monitoring.monitor import Batch
from core.monitoring.verdict import Verdict
from core.progress import Job
from core.worlds.world import Sample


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
        """The index of the rival with the `rank`-th highest rate, from 1; at most the last."""
        return int(np.argsort(-self.rates, kind="stable")[min(rank, len(self.rivals)) - 1])


def inspect(fitted: Study, batch: Sample, number: int) -> Job[Inspection]:
    examined = yield from fitted.deployment.with_rivals.examine(batch.x, fitted.sampler.rng(number))
    return Inspection(batch, *examined)


def inspect_round(fitted: Study, m: int, number: int) -> Job[Inspection]:
    """The inspection of the batch of calibration round `number`, counted from 1."""
    calibration = yield from fitted.deployment.with_rivals.calibrate(m)
    pool = fitted.sampler.held_out()
    return (yield from inspect(fitted, pool[calibration.rows[number - 1]], 0))


def verdicts(experiment: Experiment, number: int, names: Sequence[str]) -> Job[dict[str, Verdict]]:
    """Each named monitor's verdict on the batch of that number."""
    experiment.require(names)
    fitted = yield from study(experiment)
    batch = Batch(fitted.sampler.batch(experiment.shift, experiment.test.batch_size, number).x)
    return (yield from fitted.deployment.observe(batch, names, partial(fitted.sampler.rng, number)))
