"""Alarm rates over many batches: period by period, and as an out-group takes over the batch."""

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
class BatchRecipe:
    """How a batch is made: a share of it from some current rows, the rest from unseen ones."""

    share: float
    source: np.ndarray
    """Places in the scored sample."""

    def draw(
        self, size: int, held: Batch, unseen: np.ndarray, scored: Batch, rng: np.random.Generator
    ) -> Batch:
        outside = round(self.share * size)
        inside = held[rng.choice(unseen, size - outside, replace=False)]
        return inside + scored[rng.choice(self.source, outside, replace=False)]


@dataclass(frozen=True, eq=False)
class Series:
    axis: str
    names: tuple[str, ...]
    batch_sizes: tuple[int, ...]
    p_values: dict[str, np.ndarray]
    """(points, trials) for each detector. NaN is still to come."""
    errors: np.ndarray
    """(points,), NaN without labels."""


@cached_job(2)
def over_time(
    about: About, deployment: Deployment, scored: Scored, trials: Trials, seed: int
) -> Job[Series]:
    """The first point is the held-out reference."""
    cut = periods(scored.rows, trials.order)
    sources = [np.flatnonzero(cut.of_row[scored.sample] == p) for p in range(len(cut.names))]
    kept = [period for period, source in enumerate(sources) if len(source) >= _SMALLEST_BATCH]
    recipes = [BatchRecipe(0.0, scored.sample[:0]), *(BatchRecipe(1.0, sources[p]) for p in kept)]
    inside = (np.where(cut.of_row == period, scored.truth, UNLABELLED) for period in kept)
    errors = [about.errors, *(Errors.of(scored.predicted, truth) for truth in inside)]
    names = ("reference", *(cut.names[period] for period in kept))
    empty = Series(cut.axis, names, (), {}, np.array(list(map(_rate, errors))))
    return (yield from measure(empty, recipes, deployment, scored, trials, seed))


@cached_job(2)
def over_shares(
    about: About, deployment: Deployment, scored: Scored, trials: Trials, seed: int
) -> Job[Series]:
    """The current rows are the out-group."""
    recipes = [BatchRecipe(share, np.arange(len(scored.sample))) for share in SHARES]
    errors = np.interp(SHARES, (0, 1), (_rate(about.errors), _rate(scored.errors)))
    empty = Series("share", tuple(f"{share:.0%}" for share in SHARES), (), {}, errors)
    trials = trials.changed({"batch_size": max(5, min(trials.batch_size, len(scored.sample)))})
    return (yield from measure(empty, recipes, deployment, scored, trials, seed))


def _rate(errors: Errors | None) -> float:
    return errors.rate if errors else np.nan


def measure(
    series: Series,
    recipes: Sequence[BatchRecipe],
    deployment: Deployment,
    scored: Scored,
    trials: Trials,
    seed: int,
) -> Job[Series]:
    """Fills in the p-values, D-PDDM's first.

    A batch must not hold rows that calibrated its test. So every few trials the held-out rows are
    dealt afresh into a calibration pool and unseen rows.
    """
    old, new = deployment.held_out(), scored.batch
    m = min(trials.batch_size, len(old.x) // 2)
    sizes = tuple(min(m, len(recipe.source)) if recipe.share == 1 else m for recipe in recipes)
    names = sorted(trials.detectors, key=lambda name: name != DPDDM)
    found = {name: np.full((len(recipes), trials.count), np.nan) for name in names}

    def snapshot() -> Series:
        return replace(series, batch_sizes=sizes, p_values={n: p.copy() for n, p in found.items()})

    starts = range(0, trials.count, _TRIALS_PER_SPLIT)
    steps = [(name, start) for name in names for start in starts]
    for done, (name, start) in enumerate(steps):
        rng, ties = stream(seed, "batches", start), stream(seed, name, start)
        unseen, pool = np.split(rng.permutation(len(old.x)), [max(m, len(old.x) // 4)])
        count = min(_TRIALS_PER_SPLIT, trials.count - start)
        batches = (
            (recipe.draw(size, old, unseen, new, rng), ties)
            for _ in range(count)
            for recipe, size in zip(recipes, sizes, strict=True)
        )
        job = deployment.calibrated_on(pool).run(name, batches)
        p_values = yield from stage(job, done / len(steps), done / len(steps))
        found[name][:, start : start + count] = p_values.reshape(count, -1).T
        yield Progress("Testing batches", (done + 1) / len(steps), snapshot())
    return snapshot()
