"""D-PDDM holds the alarm rates of docs/detect-method.md.

A rate varies with the training seed as well as with the batches. Each `spread` is the standard
deviation of a seed's true rate, measured on other seeds than these tests use. It is fixed, so that
an erratic monitor cannot widen its own allowance.
"""

from functools import cache, reduce

import numpy as np
import pytest
from scipy import stats

from core.detect.settings import Experiment
from core.detect.study import study
from core.monitoring.dpddm import Dpddm
from core.monitoring.monitor import Batch
from core.progress import finish
from core.worlds.sine import SineShift

ALPHA = 0.05
SEEDS = {2: 20, 10: 4}
"""By the number of dimensions."""


@pytest.fixture(scope="module")
def p_values():
    """A function that returns (seeds, trials) p-values of fresh batches."""

    @cache
    def fitted(seed, dims, method):
        changes = {"data.dims": dims, "rivals.method": method}
        return finish(study(Experiment(seed=seed).changed(changes)))

    def of_seed(found, shift, m, trials):
        monitor, rng = found.deployment.dpddm, found.sampler.rng(0)
        x = found.sampler.sample(shift, trials * m, "alarm rates").x
        # Fixed rivals can see all rows at once.
        fixed = isinstance(monitor, Dpddm)
        rows = Batch(x, finish(monitor.rivals.disagreement(x)) if fixed else None)
        batches = (rows[start : start + m] for start in range(0, len(x), m))
        return [finish(monitor.test(batch, rng)).p_value for batch in batches]

    def measure(shift, m, trials, dims=2, method="laplace", seeds=None):
        studies = (fitted(seed, dims, method) for seed in range(seeds or SEEDS[dims]))
        return np.array([of_seed(found, shift, m, trials) for found in studies])

    yield measure
    fitted.cache_clear()


def assert_rate(p, rate, spread):
    """Chance alone passes each bound at most once in 1,000 times.

    Seeds' true rates follow a beta distribution, which near 100% allows for a rare poor seed.
    """
    (seeds, trials), weight = p.shape, rate * (1 - rate) / spread**2 - 1
    one = stats.betabinom.pmf(np.arange(trials + 1), trials, rate * weight, (1 - rate) * weight)
    least, most = np.searchsorted(reduce(np.convolve, [one] * seeds).cumsum(), [0.001, 0.999])
    assert least <= np.sum(p <= ALPHA) <= most


def distance_from_uniform(p):
    return stats.kstest(p.ravel(), "uniform").statistic


@pytest.mark.parametrize(
    ("method", "seeds", "zeta", "rate", "spread"),
    [
        ("last-layer", 5, 3.0, 0.95, 0.16),
        ("all-weights", 4, 3.0, 0.96, 0.09),
        ("optimised", 1, 2.0, 0.99, 0.01),
    ],
)
def test_the_papers_variants_hold_power_and_level(p_values, method, seeds, zeta, rate, spread):
    far = p_values(SineShift(zeta=zeta), 50, 40, method=method, seeds=seeds)
    assert_rate(far, rate, spread)
    # Up to a quarter of variational seeds are poor, which loosens the mean's bound but not this.
    assert np.sum(far <= ALPHA, axis=1).max() >= 35
    assert_rate(p_values(SineShift(), 50, 40, method=method, seeds=seeds), ALPHA, 0.02)


@pytest.mark.parametrize(
    ("dims", "m", "zeta", "trials", "rate", "spread"),
    [
        (2, 20, 2.0, 300, 0.97, 0.037),
        (2, 20, 3.0, 100, 0.999, 0.01),
        (2, 50, 1.0, 100, 0.705, 0.084),
        (10, 50, 1.0, 100, 0.958, 0.091),
        (10, 50, 1.5, 100, 0.999, 0.012),
    ],
)
def test_a_shift_is_caught_as_often_as_documented(p_values, dims, m, zeta, trials, rate, spread):
    assert_rate(p_values(SineShift(zeta=zeta), m, trials, dims), rate, spread)


@pytest.mark.parametrize(
    ("dims", "gap", "trials"), [(2, 0.5, 150), (2, 4.0, 50), (10, 0.5, 150), (10, 4.0, 50)]
)
def test_a_harmless_gap_alarms_at_most_once_in_a_thousand(p_values, dims, gap, trials):
    p = p_values(SineShift(gap=gap), 50, trials, dims)
    assert stats.binomtest(np.sum(p <= ALPHA), p.size, 0.001, "greater").pvalue > 0.001


# A pool's luck shifts all of its p-values together, and more so for a larger batch.
@pytest.mark.parametrize(
    ("m", "trials", "spread", "distance"),
    [(10, 400, 0.008, 0.03), (50, 200, 0.012, 0.04), (200, 50, 0.02, 0.07)],
)
def test_no_shift_gives_uniform_p_values(p_values, m, trials, spread, distance):
    p = p_values(SineShift(), m, trials)
    assert_rate(p, ALPHA, spread)
    assert distance_from_uniform(p) < distance


@pytest.mark.parametrize("rivals", [1, 100])
def test_the_largest_batch_for_the_urn_gives_uniform_p_values(fitted, rng, rivals):
    """Over many pools, whose luck cancels. One rival needs the urn's spread; many show its bias."""
    x = fitted.sampler.sample(SineShift(), 20_000, "alarm rates").x
    rows = finish(fitted.deployment.dpddm.rivals.select(np.arange(rivals)).disagreement(x))
    p = np.empty((300, 20))
    for seed, found in enumerate(p):
        monitor = Dpddm(
            fitted.deployment.dpddm.rivals, rows[rng.integers(len(x), size=400)], 99, seed
        )
        for trial, batch in enumerate(rows[rng.integers(len(x), size=(len(found), 50))]):
            found[trial] = finish(monitor.judge(batch, rng)).p_value
    assert_rate(p, ALPHA, 0.05)
    assert distance_from_uniform(p) < 0.04
