import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import load_digits

from core.classifiers.mlp import Mlp
from core.classifiers.rivals.method import scaled_tolerance
from core.data.monitor_arrays import from_arrays, to_arrays
from core.detect.settings import Experiment
from core.detect.study import study
from core.errors import InputError
from core.intervals import alarm_rates
from core.monitoring.deployment import deploy, train
from core.monitoring.dpddm import Dpddm, draw_rounds, polya_urn
from core.monitoring.monitor import Batch
from core.monitoring.settings import Search
from core.monitoring.verdict import p_value, permuted, threshold
from core.progress import finish
from core.worlds.sine import SineShift


def monitor_of(x, y, classes, pool):
    reference = finish(train(Mlp(steps=200, tune=False), x, y, classes, pool, 0))
    return finish(deploy(reference, Search(count=200, rounds=199))).dpddm


def p_of(monitor, x, rng):
    return finish(monitor.test(Batch(x), rng)).p_value


@pytest.mark.parametrize("method", ["laplace", "optimised"])
def test_rivals_stay_in_h_p_and_use_it(method):
    fitted = finish(study(Experiment(rivals=Search(method=method, count=200, rounds=99))))
    x, y = fitted.deployment.known.x, fitted.deployment.known.y
    own = np.mean(fitted.model.predict(x) != y)
    excess = finish(fitted.deployment.dpddm.rivals.errors(x, y)) - own
    assert 0.08 < excess.max() <= 0.1 + 1e-6


@pytest.mark.parametrize("m", [7, 50, 300])
def test_phi_is_the_largest_disagreement_of_each_round(fitted, m):
    calibration = finish(fitted.deployment.dpddm.calibrate(m))
    for rows, rate in zip(calibration.rows[:20], calibration.phi[:20], strict=True):
        assert rate == fitted.deployment.dpddm.pool[rows].mean(0).max()


def test_the_urn_has_the_beta_binomial_spread(rng):
    hits = (polya_urn(10, 20, 20_000, rng) < 3).sum(0)
    assert hits.var() == pytest.approx(stats.betabinom(20, 3, 7).var(), rel=0.05)


def test_a_repeat_is_swapped_only_for_an_unused_row_that_is_disputed_as_often(rng):
    dissent = rng.permutation(np.r_[np.repeat([0, 5, 20], 100), 40])
    rows = draw_rounds(dissent, 30, 2000, np.random.default_rng(1))
    urn = polya_urn(len(dissent), 30, 2000, np.random.default_rng(1))
    np.testing.assert_array_equal(dissent[rows], np.sort(dissent)[urn])
    ordered = np.sort(rows, axis=0)
    repeated = dissent[ordered[1:][ordered[1:] == ordered[:-1]]]
    assert np.mean(repeated == 40) > 0.8  # That row has no like.


def test_a_larger_batch_adds_rows_to_each_round(fitted):
    short, long = (finish(fitted.deployment.dpddm.calibrate(m)).rows for m in (50, 60))
    np.testing.assert_array_equal(short, long[:, :50])


def test_a_small_pool_with_few_disputed_rows_keeps_the_level(fitted, rng):
    p = []
    for seed in range(1000):
        rows = (rng.random((54, 30)) < 0.5) & (rng.random((54, 1)) < 0.02)
        small = Dpddm(fitted.deployment.dpddm.rivals, rows[:48].view(np.uint8), 39, seed)
        verdict = finish(small.judge(rows[48:].view(np.uint8), rng))
        p.append(verdict.p_value)
    assert verdict.shuffled
    assert stats.binomtest(np.sum(np.array(p) <= 0.05), len(p), 0.05).pvalue > 0.001


def test_ties_are_not_alarms(rng):
    p = [p_value(1.0, np.ones(99), rng) for _ in range(2000)]
    assert stats.chisquare(np.unique(p, return_counts=True)[1]).pvalue > 0.001
    assert (min(p), max(p)) == (0.01, 1)


@given(st.integers(1, 300), st.integers(1, 25), st.floats(-3, 3))
def test_the_drawn_threshold_agrees_with_the_p_value(rounds, percent, score):
    rng = np.random.default_rng(rounds)
    null, alpha = rng.normal(size=rounds), percent / 100
    assert (p_value(score, null, rng) <= alpha) == (score > threshold(null, alpha))


def test_intervals_are_wilsons():
    rates = alarm_rates(np.array([0.01] * 7 + [0.5] * 33 + [np.nan] * 5), 0.05)
    expected = stats.binomtest(7, 40).proportion_ci(method="wilson")
    assert (rates.rate, rates.low, rates.high) == pytest.approx((7 / 40, *expected))


def test_a_batch_larger_than_a_pool_of_duplicates_keeps_the_level(fitted, rng):
    rows, monitor = fitted.deployment.dpddm.pool[:40, :100], fitted.deployment.dpddm
    p = []
    for _ in range(400):
        pool, batch = (rows[rng.integers(40, size=size)] for size in (30, 100))
        small = Dpddm(monitor.rivals, pool, 199, 0)
        p.append(finish(small.judge(batch, rng)).p_value)
    assert stats.kstest(p, "uniform").pvalue > 0.001


def test_a_large_batch_must_be_disputed_more_than_the_pool_not_just_by_other_rivals(fitted, rng):
    def disputed(*rates):
        return (np.arange(2000)[:, None] < 2000 * np.array(rates)).astype(np.uint8)

    monitor = Dpddm(fitted.deployment.dpddm.rivals, disputed(0.1, 0), 199, 0)
    same, more = (finish(monitor.judge(disputed(0, rate), rng)) for rate in (0.1, 0.15))
    assert same.p_value > 0.3
    assert (more.statistic, more.p_value) == (0.15, 0.005)
    assert more.typical == pytest.approx(0.1, abs=0.005)


@given(st.integers(0, 999), st.integers(200, 3000), st.floats(0.5, 3))
def test_leaving_out_rivals_that_cannot_lead_changes_no_shuffle(fitted, seed, m, rise):
    rng, n = np.random.default_rng(seed), 1500
    rates = 0.3 * rng.random(60) ** 4
    pool, batch = (rng.random((k, 60)) < r for k, r in ((n, rates), (m, rise * rates[::-1])))
    votes = np.r_[pool, batch].astype(float)

    def lead(splits):
        return (splits @ votes).max(1) / m - ((1 - splits) @ votes).max(1) / n

    seen, *null = finish(permuted(lead, n, m, 99, 1, np.random.default_rng(0)))
    monitor = Dpddm(fitted.deployment.dpddm.rivals, pool.view(np.uint8), 99, 0)
    verdict = finish(monitor.judge(batch.view(np.uint8), np.random.default_rng(0)))
    expected = np.clip(verdict.statistic + np.array(null) - seen, 0, 1)
    np.testing.assert_allclose(verdict.null, expected, atol=1e-6)


def test_ten_classes(rng):
    x, y = load_digits(return_X_y=True)
    fit, pool, rest = np.split(rng.permutation(len(y)), [700, 1300])
    monitor = monitor_of(x[fit], y[fit], 10, x[pool])
    assert np.mean(monitor.rivals.model.predict(x[rest]) == y[rest]) > 0.93
    assert p_of(monitor, x[rest], rng) > 0.01
    assert p_of(monitor, np.roll(x[rest[:50]], 1, axis=1), rng) <= 0.01


def test_many_columns_some_constant(rng):
    x = rng.normal(size=(2400, 150)) * (np.arange(150) < 140)
    monitor = monitor_of(x[:1500], (x[:1500, :5].sum(1) > 0).astype(int), 2, x[1500:2300])
    assert p_of(monitor, x[2300:], rng) > 0.01
    assert p_of(monitor, x[2300:] + 3 * (np.arange(150) > 100), rng) <= 0.01


def test_always_guessing_the_common_class_is_no_rival(rng):
    x = rng.normal(size=(2500, 4))
    y = (x[:2000, 0] > 1.75).astype(int)
    monitor = monitor_of(x[:2000], y, 2, x[2000:])
    assert scaled_tolerance(0.1, y) < y.mean() / 2
    assert finish(monitor.rivals.errors(x[:2000], y)).max() < y.mean()


def test_a_stored_monitor_gives_the_same_verdicts_and_holds_no_rows(fitted):
    arrays = to_arrays(fitted.deployment.dpddm)
    for m in (1, 50, 700):
        batch = fitted.sampler.population(SineShift(zeta=0.5)).x[:m]
        ours, again = (
            finish(monitor.test(Batch(batch), np.random.default_rng(0)))
            for monitor in (fitted.deployment.dpddm, from_arrays(arrays, 2, 2))
        )
        assert ours.shuffled == (m == 700)
        assert (ours.statistic, ours.p_value) == (again.statistic, again.p_value)
    assert not any(np.isin(array, fitted.deployment.known.x).any() for array in arrays.values())


@pytest.mark.parametrize("part", ["sizes", "mean", "scale", "weights", "basis", "mix", "pool"])
@pytest.mark.parametrize(
    "damage", [lambda a: a[..., :1], lambda a: a.astype(complex), lambda a: a[None]]
)
def test_a_damaged_monitor_is_refused(fitted, part, damage):
    arrays = to_arrays(fitted.deployment.dpddm)
    arrays[part] = damage(arrays[part])
    with pytest.raises(InputError, match="damaged"):
        from_arrays(arrays, 2, 2)
