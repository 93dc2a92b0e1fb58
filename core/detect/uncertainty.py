"""How often conformal sets hold the true label under a shift, and how large they are."""

from dataclasses import dataclass

import numpy as np

from core.caching import cached_job
from core.classifiers.model import Model
from core.detect.study import Study
from core.estimation.conformal import thresholds
from core.monitoring.domain import log_density_ratio
from core.progress import Job, Progress, stage
from core.streams import stream
from core.worlds.world import Sample, Shift

_POINTS = 12_000
"""Enough for the coverage to be within a point of its level when nothing has shifted."""
_DOMAIN_ROWS = 1200


@dataclass(frozen=True)
class Sets:
    coverage: float
    size: float
    """The mean number of classes in a set, or the median width of a regression's interval."""


@cached_job(200)
def conformal_sets(fitted: Study, shift: Shift, level: float) -> Job[tuple[Sets, Sets]]:
    """The plain sets, and those weighted by the true density ratio or else an estimate of it."""
    sampler, world = fitted.sampler, fitted.world
    held = sampler.sample(world.no_shift, _POINTS, "calibration")
    points = sampler.sample(shift, _POINTS, "coverage")
    yield Progress("Making conformal sets", 0.0)
    if world.has_density:
        ratios = [world.log_ratio(each.x, shift) for each in (held, points)]
    else:
        sides = (sampler.sample(s, _DOMAIN_ROWS, "domain").x for s in (world.no_shift, shift))
        estimate = yield from stage(log_density_ratio(next(sides), next(sides), sampler.seed))
        ratios = [estimate(each.x) for each in (held, points)]
    rng = stream(sampler.seed, "ties")
    (known, _), (own, every) = (
        _scores(fitted.model, s, world.classes, rng) for s in (held, points)
    )

    def sets(old: np.ndarray, new: np.ndarray) -> Sets:
        limits = thresholds(known, old, new, level)
        size = (every <= limits[:, None]).sum(1).mean() if world.classes else 2 * np.median(limits)
        return Sets(float((own <= limits).mean()), float(size))

    weights = [np.exp(np.clip(ratio, -300, 300, dtype=float)) for ratio in ratios]
    return sets(*map(np.ones_like, weights)), sets(*weights)


def _scores(
    model: Model, points: Sample, classes: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The true labels' scores, and every class's. A lower score conforms better."""
    if not classes:
        return np.abs(model.logits(points.x)[:, 0] - points.y), np.empty(0)
    # Votes tie, and ties would cover more than was promised.
    every = 1e-13 * rng.random((len(points.y), 1)) - model.probabilities(points.x)
    return every[np.arange(len(every)), points.y], every
