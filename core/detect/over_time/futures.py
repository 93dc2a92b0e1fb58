"""Many runs of one future, with no retraining: how soon each monitor alarms, and how falsely."""

import time
from dataclasses import dataclass

import numpy as np

from core.caching import cached_job
from core.detect.over_time.future import Future
from core.detect.over_time.service import Arrivals, brief_of, service
from core.detect.settings import Experiment
from core.progress import Job, Progress, stage

THRESHOLDS = np.arange(1, 81) / 20
"""The levels of evidence at which a monitor might be made to alarm."""
OWN = int(np.searchsorted(THRESHOLDS, 1))
"""The place of the one at which it does."""
_SHOW_EVERY = 0.4


@dataclass(frozen=True, eq=False)
class Performance:
    """One monitor's, at each of `THRESHOLDS`. Only a run's first alarm counts."""

    false_alarms: np.ndarray
    """The share of runs that alarm before the first change."""
    detections: np.ndarray
    """The share of runs that alarm first at or after it."""
    delays: np.ndarray
    """The median number of shifted batches seen by the alarm, in runs with no false alarm.

    It is infinite if half of them never alarm, and NaN if there are none.
    """


@dataclass(frozen=True, eq=False)
class Futures:
    batches: int
    change: int
    """The first shifted batch, or `batches`."""
    first_alarms: dict[str, np.ndarray]
    """By monitor, (runs, thresholds): the batch, or infinity."""

    @property
    def runs(self) -> int:
        return len(next(iter(self.first_alarms.values())))

    def performance(self, name: str) -> Performance:
        return performance(self.first_alarms[name], self.change)


def performance(first_alarms: np.ndarray, change: int) -> Performance:
    early = first_alarms < change
    delays = [
        np.median(own[~false] - change + 1) if not false.all() else np.nan
        for own, false in zip(first_alarms.T, early.T, strict=True)
    ]
    caught = ~early & np.isfinite(first_alarms)
    return Performance(early.mean(0), caught.mean(0), np.array(delays))


def first_passages(evidence: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """For each threshold, the index at which the evidence first reaches it, or infinity."""
    at = np.searchsorted(np.maximum.accumulate(evidence), thresholds)
    return np.where(at < len(evidence), at, np.inf)


def futures(
    experiment: Experiment, future: Future, names: tuple[str, ...], runs: int, graded: bool = True
) -> Job[Futures]:
    """Without `graded`, the results hold only up to each monitor's own threshold."""
    found: list[dict[str, np.ndarray]] = []
    change, shown = future.first_change(), -np.inf

    def so_far() -> Futures:
        return Futures(future.batches, change, {n: np.array([f[n] for f in found]) for n in names})

    for number in range(runs):
        job = _first_alarms(experiment, future, names, number, graded)
        found.append((yield from stage(job, number / runs, (number + 1) / runs)))
        if time.monotonic() - shown > _SHOW_EVERY:
            shown = time.monotonic()
            yield Progress("Playing many futures", (number + 1) / runs, so_far())
    return so_far()


@cached_job(1000)
def _first_alarms(
    experiment: Experiment, future: Future, names: tuple[str, ...], number: int, graded: bool
) -> Job[dict[str, np.ndarray]]:
    serving = yield from stage(service(experiment), 0, 0)
    watch = yield from serving.watch(names, brief_of(experiment, graded), future.delay, number)
    arrivals = Arrivals(
        experiment.data, future, experiment.test.batch_size, experiment.seed, number
    )
    first = {name: np.full(len(THRESHOLDS), np.inf) for name in names}
    for t in range(0, future.batches, arrivals.block):
        if not watch.monitors:
            break
        yield Progress("Playing many futures", t / future.batches)
        rows = serving.read(arrivals.rows(t, arrivals.block_end(t)), watch.monitors)
        for name, evidence in watch.update(rows).items():
            first[name] = np.minimum(first[name], t + first_passages(evidence, THRESHOLDS))
            if np.isfinite(first[name][-1 if graded else OWN]):
                del watch.monitors[name]
    return first
