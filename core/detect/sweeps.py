"""Alarm rates over many experiments, with partial results as they are measured."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.caching import cached_job
from core.detect.settings import Experiment
from core.detect.study import BLOCK, Study, study
from core.intervals import Rates, alarm_rates
from core.monitoring.monitor import Batch
from core.progress import Job, Progress, stage
from core.worlds.world import Shift

_SHOW_EVERY = 0.25
"""Seconds between partial results."""


@dataclass(frozen=True, eq=False)
class Survey:
    cells: Sequence[Experiment]
    p_values: dict[str, np.ndarray]
    """By detector, (cells, trials) p-values, with NaN for batches not yet tested."""
    errors: np.ndarray
    """(cells,): the true error in each experiment."""

    def __getitem__(self, part: slice) -> "Survey":
        p_values = {name: found[part] for name, found in self.p_values.items()}
        return Survey(self.cells[part], p_values, self.errors[part])

    def rates(self, name: str) -> Rates:
        alphas = np.array([cell.test.alpha for cell in self.cells])
        return alarm_rates(self.p_values[name], alphas[:, None])


def survey(cells: Sequence[Experiment], names: Sequence[str], trials: int) -> Job[Survey]:
    """Each detector's p-values on `trials` batches of each experiment in `cells`.

    Detectors get equal time, so the quick ones finish first.
    """
    cells[-1].require(names)
    blocks = -(-trials // BLOCK)
    found = {name: np.full((len(cells), blocks * BLOCK), np.nan) for name in names}
    errors = np.full(len(cells), np.nan)
    studies: dict[int, Study] = {}
    done, spent = dict.fromkeys(names, 0), dict.fromkeys(names, 0.0)
    tasks = blocks * len(cells)

    def so_far() -> Survey:
        return Survey(cells, {n: p[:, :trials].copy() for n, p in found.items()}, errors.copy())

    shown = time.monotonic()
    while waiting := [name for name in done if done[name] < tasks]:
        name = min(waiting, key=spent.__getitem__)
        block, index = divmod(done[name], len(cells))
        cell, share = cells[index], sum(done.values()) / (tasks * len(done))
        if index not in studies:
            studies[index] = yield from stage(study(cell), share, share)
            errors[index] = studies[index].truth(cell.shift).error
        started = time.monotonic()
        if not cell.cannot(name):  # A sweep may pass a value at which it cannot.
            job = block_p_values(studies[index], name, cell.shift, cell.test.batch_size, block)
            found[name][index, block * BLOCK :][:BLOCK] = yield from stage(job, share, share)
        done[name] += 1
        spent[name] += time.monotonic() - started
        if time.monotonic() - shown > _SHOW_EVERY:
            shown = time.monotonic()
            yield Progress("Testing fresh batches", share, so_far())
    return so_far()


@cached_job(20_000)
def block_p_values(study: Study, name: str, shift: Shift, m: int, block: int) -> Job[np.ndarray]:
    """(BLOCK,) p-values of one detector. All detectors and shifts use the same random draws."""
    batches = enumerate(study.sampler.batches(shift, m, block), block * BLOCK)
    return study.deployment.run(name, ((Batch(x), study.sampler.rng(n)) for n, x in batches))


def along(experiment: Experiment, path: str, values: Sequence[float]) -> list[Experiment]:
    return [experiment.changed({path: value}) for value in values]


def slider_values(experiment: Experiment, path: str) -> list[float]:
    """Values that span a slider's range; fewer if changing it retrains the model."""
    control = experiment.control(path)
    quick = path.startswith(("shift", "test"))
    count = 25 if path == experiment.data.harmful.path else 13 if quick else 9
    spacing = np.geomspace if control.log else np.linspace
    values = np.round(spacing(control.low, control.high, count), 4)
    whole = isinstance(experiment.default(path), int)
    return np.unique(values.round().astype(int) if whole else values).tolist()
