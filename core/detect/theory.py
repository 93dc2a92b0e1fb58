"""The quantities of the paper's Appendix A, estimated on large samples of P and Q.

Rivals are a finite sample of H_p, so ε_p, ε_q and ξ are lower bounds, and η an upper bound.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.caching import cached_job
from core.detect.settings import Experiment
from core.detect.study import Sampler, Study, study
from core.monitoring import DPDDM
from core.monitoring.harm import is_harmful
from core.progress import Job, Progress, stage
from core.streams import stream
from core.worlds.world import Shift

POWER, FEW_ALARMS = 0.8, 0.2
"""Proposition A.8 is read at 1 − β = 80%, and Theorem A.4 at γ = α/5."""
_TRIALS, _TV_POINTS, _TUNING_POINTS = 400, 20_000, 200


class Regime(StrEnum):
    QUIET = "Harmless and quiet"
    DETECTABLE = "Harmful and detectable"
    BLIND = "Harmful but blind"
    ALARMING = "Harmless but alarming"


@dataclass(frozen=True, eq=False)
class Theory:
    error_before: float
    """ε_f"""
    error_after: float
    on_p: np.ndarray
    on_q: np.ndarray
    """(K,): each rival's disagreement rate with f, on P and on Q."""
    tolerance: float
    """ε, or the worst rival's excess error on P if that is larger."""
    tv: float
    alarm_rates: np.ndarray
    """The alarm rate at each batch size m = 1, 2, …"""
    alpha: float

    @property
    def eps_p(self) -> float:
        return float(self.on_p.max())

    @property
    def eps_q(self) -> float:
        return float(self.on_q.max())

    @property
    def margin(self) -> float:
        return self.eps_q - self.eps_p

    @property
    def xi(self) -> float:
        """ξ = max over rivals of (disagreement on Q − on P). f is in H_p, so ξ ≥ 0."""
        return max(0.0, float((self.on_q - self.on_p).max()))

    @property
    def eta(self) -> float:
        return max(0.0, self.tv - self.xi) / 2

    @property
    def floor(self) -> float:
        """ξ − 2ε_f − ε: Proposition A.7's lower bound on ε_q − ε_p, less the tolerance."""
        return self.xi - 2 * self.error_before - self.tolerance

    @property
    def regime(self) -> Regime:
        if is_harmful(self.error_before, self.error_after):
            return Regime.DETECTABLE if self.margin > 0 else Regime.BLIND
        return Regime.ALARMING if self.margin > 0 else Regime.QUIET

    @property
    def needed(self) -> int | None:
        """The least m from which the alarm rate stays ≥ 80% (≤ α/5 if ε_q ≤ ε_p), or None."""
        rates = self.alarm_rates
        met = rates >= POWER if self.margin > 0 else rates <= FEW_ALARMS * self.alpha
        return None if not met[-1] else int(np.flatnonzero(~met).max(initial=-1)) + 2


def theory(experiment: Experiment) -> Job[Theory]:
    experiment.require([DPDDM])
    fitted = yield from study(experiment)
    known = experiment.rivals.tolerance, experiment.test.alpha
    return (yield from _theory(fitted, experiment.shift, *known))


def ladder(experiment: Experiment) -> Job[list[Theory]]:
    """A `Theory` for each of several harmful and harmless shifts, for the batch-size plot."""
    return _ladder(experiment.unshifted())


@cached_job(4)
def _ladder(unshifted: Experiment) -> Job[list[Theory]]:
    courses = unshifted.data.harmful, unshifted.data.harmless
    shifts = [{course.path: value} for course in courses for value in course.ladder]
    rungs: list[Theory] = []
    for index, shift in enumerate(shifts):
        yield Progress("Measuring batch sizes", done := index / len(shifts), list(rungs))
        rungs.append((yield from stage(theory(unshifted.changed(shift)), done, done)))
    return rungs


@cached_job(16)
def _theory(fitted: Study, shift: Shift, tolerance: float, alpha: float) -> Job[Theory]:
    sampler, dpddm = fitted.sampler, fitted.deployment.with_rivals
    p, q = sampler.population(fitted.world.no_shift), sampler.population(shift)
    monitor = yield from stage(dpddm.with_fixed_rivals(q.x[:_TUNING_POINTS]), 0, 0)
    on_p = yield from stage(monitor.rivals.disagreement(p.x), 0, 0.2)
    on_q = yield from stage(monitor.rivals.disagreement(q.x), 0.2, 0.4)
    rates = yield from stage(
        monitor.power(on_q, alpha, _TRIALS, stream(sampler.seed, "power")), 0.4
    )
    before, after = fitted.truth().error, fitted.truth(shift).error
    worst = (yield from stage(monitor.rivals.errors(p.x, p.y), 1, 1)).max()
    slack = max(tolerance, float(worst) - before)
    tv = total_variation(sampler, shift)
    return Theory(before, after, on_p.mean(0), on_q.mean(0), slack, tv, rates, alpha)


def total_variation(sampler: Sampler, shift: Shift) -> float:
    """TV(P, Q) = E_P[max(0, 1 − q/p)], from the exact densities of the inputs. NaN if unknown."""
    if not (world := sampler.world).has_density:
        return np.nan
    x = sampler.sample(world.no_shift, _TV_POINTS, "variation").x
    log_ratio = world.log_ratio(x, shift)
    return float(1 - np.exp(np.minimum(log_ratio, 0)).mean())
