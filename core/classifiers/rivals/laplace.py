"""The default rivals: a tempered Laplace approximation around f, cut to H_p.

A rival's weights differ from f's by δ ~ N(0, (βG + I/s²)⁻¹), where G is the Gauss-Newton matrix
of the training loss. β is set so that the median draw lies on the edge of H_p.
"""

from dataclasses import dataclass, field

import numpy as np

from core.caching import cached_job
from core.classifiers.model import Curvature, Differentiable, LinearRivals, Rivals
from core.classifiers.rivals.method import WITHIN_TOLERANCE, Problem, RivalMethod
from core.progress import Job, Progress, stage
from core.streams import stream, subsample

_MOST_ROWS = 2500
"""Training rows on which a draw's error is measured."""
_BASIS = 128
_LOG_BETAS, _BISECTIONS = (-4.0, 7.0), 9


def posterior_draws(
    curvature: Curvature, noise: np.ndarray, beta: float, prior_sd: float
) -> np.ndarray:
    """(P, B) standard normal numbers -> B draws of δ ~ N(0, (βG + I/s²)⁻¹)."""
    sd = 1 / np.sqrt(beta * curvature.values + prior_sd**-2)
    return curvature.rotate(noise * sd[:, None])


def _find(problem: Problem) -> Job[Rivals]:
    model = problem.model_as(Differentiable, LAPLACE.label, "a classifier with weights")
    rng = stream(problem.seed, "rivals")
    curvature = yield from stage(_curvature(_Fit(model, problem.x)), 0, 0.2)
    rows = subsample(np.arange(len(problem.y)), _MOST_ROWS, rng)
    x, y, limit = problem.x[rows], problem.y[rows], problem.error_limit(rows)
    noise = rng.standard_normal((len(curvature.values), _BASIS), dtype=np.float32)
    prior_sd = problem.prior_sd * problem.widening * model.weight_scale

    def draws(log_beta: float, count: int) -> np.ndarray:
        return posterior_draws(curvature, noise[:, :count], 10**log_beta, prior_sd)

    low, high = _LOG_BETAS
    for step in range(_BISECTIONS):
        yield Progress("Finding rivals", done := 0.2 + 0.6 * step / _BISECTIONS)
        middle, half = (low + high) / 2, _BASIS // 2
        trial = LinearRivals(model, draws(middle, half), np.eye(half, dtype=np.float32))
        errors = yield from stage(trial.errors(x, y), done, done)
        low, high = (middle, high) if np.median(errors) > limit else (low, middle)

    # A unit-norm combination of independent draws has the same distribution, and is cheaper.
    mix = rng.standard_normal((_BASIS, 2 * problem.count), dtype=np.float32)
    candidates = LinearRivals(model, draws(high, _BASIS), mix / np.linalg.norm(mix, axis=0))
    errors = yield from stage(candidates.errors(x, y), 0.8, 1)
    return candidates.select(np.flatnonzero(errors <= max(limit, errors.min()))[: problem.count])


@dataclass(frozen=True)
class _Fit:
    """A model and its training rows as a cache key. The model alone identifies both."""

    model: Differentiable
    x: np.ndarray = field(compare=False)


@cached_job(2)
def _curvature(fit: _Fit) -> Job[Curvature]:
    return fit.model.curvature(fit.x)


LAPLACE = RivalMethod("Tempered Laplace", _find, WITHIN_TOLERANCE, ("mlp", "logistic", "kernel"))
