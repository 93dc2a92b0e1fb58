"""What holds for every entry of MONITORS, and for the deployment that holds them."""

import numpy as np
import pytest
from scipy import stats

from core.monitoring import DPDDM, MONITORS
from core.monitoring.deployment import Deployment
from core.monitoring.monitor import Batch
from core.progress import finish
from core.worlds.sine import SineShift

every_monitor = pytest.mark.parametrize("name", MONITORS)


def batch(fitted, number=0, m=40, **shift):
    return Batch(fitted.sampler.batch(SineShift(**shift), m, number).x)


@every_monitor
def test_a_verdict_is_seeded_and_leaves_the_batch_alone(fitted, name):
    rows, monitor = batch(fitted), fitted.deployment.monitor(name)
    kept = rows.x.copy()
    first, again = (finish(monitor.test(rows, np.random.default_rng(1))) for _ in range(2))
    assert (first.statistic, first.p_value) == (again.statistic, again.p_value)
    assert 1 / (len(first.null) + 1) <= first.p_value <= 1
    assert first.batch_rows == len(kept)
    assert np.isfinite([first.statistic, *first.null]).all()
    assert np.array_equal(rows.x, kept)
    assert monitor is fitted.deployment.monitor(name)


@every_monitor
def test_no_shift_gives_p_values_that_are_not_too_small(fitted, name):
    trials = ((batch(fitted, n, 20), fitted.sampler.rng(n)) for n in range(40))
    p = finish(fitted.deployment.run(name, trials))
    assert stats.kstest(p, "uniform", alternative="greater").pvalue > 0.001


@every_monitor
def test_a_gross_shift_is_caught(fitted, name, rng):
    rows = batch(fitted, m=200, zeta=5.0, positives=0.9)
    assert finish(fitted.deployment.monitor(name).test(rows, rng)).alarms(0.01)


def test_observing_gives_each_monitors_own_verdict(fitted):
    rows, deployment = batch(fitted, zeta=0.3), fitted.deployment
    together = finish(deployment.observe(rows, list(MONITORS), lambda: np.random.default_rng(2)))
    for name in MONITORS:
        alone = finish(deployment.run(name, [(rows, np.random.default_rng(2))]))
        assert alone.tolist() == [together[name].p_value]


def test_d_pddm_needs_no_reference_rows(fitted, rng):
    bare = Deployment(fitted.deployment.dpddm)
    assert finish(bare.run(DPDDM, [(batch(fitted, zeta=4.0), rng)]))[0] <= 0.01


def test_rows_left_out_of_the_pool_calibrate_nothing(fitted):
    held, part = fitted.deployment.held_out(), fitted.deployment.calibrated_on(np.arange(100, 400))
    assert np.array_equal(part.monitor("mmd").pool, held.x[100:400])
    assert np.array_equal(part.monitor(DPDDM).pool, held.disagreement[100:400])
