"""Alarm rates over many batches: by period, and by the share of current rows in a batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.caching import cached_job
from core.data.labels import UNLABELLED
from core.data.model import About, Errors
from core.data.periods import periods
from core.data.scoring import Scored
from core.data.settings import Trials
from core.monitoring import DPDDM
from core.monitoring.deployment import Deployment
from core.monitoring.monitor import Batch
from core.progress import Job, Progress, stage
from core.streams import stream

SHARES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_TRIALS_PER_SPLIT = 10
_SMALLEST_BATCH = 2


@dataclass(frozen=True, eq=False)
class BatchMix:
    """A batch's make-up: `share` of it is current rows, and the rest held-out reference rows."""

    share: float
    source: np.ndarray
    """The current rows to draw from, as indices into `Scored.batch`."""

    def draw(
        self, size: int, held: Batch, unseen: np.ndarray, scored: Batch, rng: np.random.Generator
    ) -> Batch:
        """A batch of `size` rows, drawn without replacement from `held[unseen]` and `scored`."""
        outside = round(self.share * size)
        inside = held[rng.choice(unseen, size - outside, replace=False)]
        return inside + scored[rng.choice(self.source, outside, replace=False)]


@dataclass(frozen=True, eq=False)
class Series:
    """An experiment's results at each point of its axis: a period, or a mixture's share."""

    axis: str
    names: tuple[str, ...]
    batch_sizes: tuple[int, ...]
    p_values: dict[str, np.ndarray]
    """(points, trials) for each detector. NaN marks trials that have not run yet."""
    errors: np.ndarray
    """(points,): the true error, or NaN without labels."""


@cached_job(2)
def over_time(
    about: About, deployment: Deployment, scored: Scored, trials: Trials, seed: int
) -> Job[Series]:
    """The p-values and true error of each period. Point 0 is the held-out reference."""
    cut = periods(scored.rows, trials.order)
    sources = [np.flatnonzero(cut.of_row[scored.sample] == p) for p in range(len(cut.names))]
    kept = [period for period, source in enumerate(sources) if len(source) >= _SMALLEST_BATCH]
    mixtures = [BatchMix(0.0, scored.sample[:0]), *(BatchMix(1.0, sources[p]) for p in kept)]
    inside = (np.where(cut.of_row == period, scored.truth, UNLABELLED) for period in kept)
    errors = [about.errors, *(Errors.of(scored.predicted, truth) for truth in inside)]
    names = ("reference", *(cut.names[period] for period in kept))
    empty = Series(cut.axis, names, (), {}, np.array(list(map(_rate, errors))))
    return (yield from measure(empty, mixtures, deployment, scored, trials, seed))


@cached_job(2)
def over_shares(
    about: About, deployment: Deployment, scored: Scored, trials: Trials, seed: int
) -> Job[Series]:
    """The p-values and true error of batches with each of `SHARES` of current rows."""
    mixtures = [BatchMix(share, np.arange(len(scored.sample))) for share in SHARES]
    errors = np.interp(SHARES, (0, 1), (_rate(about.errors), _rate(scored.errors)))
    empty = Series("share", tuple(f"{share:.0%}" for share in SHARES), (), {}, errors)
    trials = trials.changed({"batch_size": max(5, min(trials.batch_size, len(scored.sample)))})
    return (yield from measure(empty, mixtures, deployment, scored, trials, seed))


def _rate(errors: Errors | None) -> float:
    return errors.rate if errors else np.nan


def measure(
    series: Series,
    mixtures: Sequence[BatchMix],
    deployment: Deployment,
    scored: Scored,
    trials: Trials,
    seed: int,
) -> Job[Series]:
    """`series` with each detector's p-values on batches from each mixture. D-PDDM runs first.

    A batch must not hold rows that calibrated its test. So every few trials the held-out rows are
    split at random into a calibration pool and rows to draw batches from.
    """
    old, new = deployment.held_out(), scored.batch
    m = min(trials.batch_size, len(old.x) // 2)
    sizes = tuple(min(m, len(mixture.source)) if mixture.share == 1 else m for mixture in mixtures)
    names = sorted(trials.detectors, key=lambda name: name != DPDDM)
    found = {name: np.full((len(mixtures), trials.count), np.nan) for name in names}

    def snapshot() -> Series:
        return replace(series, batch_sizes=sizes, p_values={n: p.copy() for n, p in found.items()})

    starts = range(0, trials.count, _TRIALS_PER_SPLIT)
    steps = [(name, start) for name in names for start in starts]
    for done, (name, start) in enumerate(steps):
        rng, ties = stream(seed, "batches", start), stream(seed, name, start)
        unseen, pool = np.split(rng.permutation(len(old.x)), [max(m, len(old.x) // 4)])
        count = min(_TRIALS_PER_SPLIT, trials.count - start)
        batches = (
            (mixture.draw(size, old, unseen, new, rng), ties)
            for _ in range(count)
            for mixture, size in zip(mixtures, sizes, strict=True)
        )
        job = deployment.calibrated_on(pool).run(name, batches)
        p_values = yield from stage(job, done / len(steps), done / len(steps))
        found[name][:, start : start + count] = p_values.reshape(count, -1).T
        yield Progress("Testing batches", (done + 1) / len(steps), snapshot())
    return snapshot()
