"""The sequential monitors, against their definitions and their promises."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from river import drift
from scipy import stats

from core.monitoring.sequential import SEQUENTIAL
from core.monitoring.sequential.betting import Cusum, Wealth
from core.monitoring.sequential.conformal import Bets, ConformalRanks
from core.monitoring.sequential.disagreement import usual_at_most
from core.monitoring.sequential.kind import Brief, Reading
from core.monitoring.sequential.watch import Watchers


def readings(rng, rows, shift=0.0):
    x = rng.normal(shift, size=(rows, 2))
    return {
        Reading.SCORES: x,
        Reading.COLUMNS: x,
        Reading.DISAGREEMENT: (x[:, :1] + rng.normal(size=(rows, 4)) > 2).view(np.uint8),
        Reading.DOUBT: stats.norm.cdf(x[:, 0] - 2),
        Reading.LOSS: 1.0 * (x[:, 0] > 1.5),
    }


def watch(seed, names=SEQUENTIAL, rows=400, alpha=0.05, delay=0):
    rng = np.random.default_rng(seed)
    reference = readings(rng, rows)
    del reference[Reading.LOSS]
    return Watchers(names, reference, Brief(alpha, 10), delay, rng)


def test_wealth_and_cusum_follow_their_definitions(rng):
    payoffs = rng.normal(size=(30, 1, 2))
    stakes = [100 / ((k + 100) * (k + 101)) for k in range(30)]
    wealth = [
        sum(stakes[k] * np.exp(payoffs[k : t + 1, 0].sum(0)).mean() for k in range(t + 1))
        + 1
        - sum(stakes[: t + 1])
        for t in range(30)
    ]
    np.testing.assert_allclose(np.exp(Wealth()(payoffs)[:, 0]), wealth)
    best_start = [max(payoffs[k : t + 1, 0, 0].sum() for k in range(t + 2)) for t in range(30)]
    np.testing.assert_allclose(Cusum()(payoffs)[:, 0, 0], best_start, atol=1e-12)


def test_conformal_p_values_are_uniform_with_a_tiny_reference_and_many_ties(rng):
    scores = np.column_stack([rng.normal(size=20_020), rng.random(20_020) < 0.1])
    p_values = ConformalRanks(scores[:20], rng)(scores[20:])
    for column in p_values.T:
        assert stats.kstest(column, "uniform").pvalue > 0.01
        assert abs(np.corrcoef(column[1:], column[:-1])[0, 1]) < 0.025


def test_a_bet_is_fair_on_uniform_p_values(rng):
    grid = ((np.arange(1024) + 0.5) / 1024).reshape(-1, 1, 1)
    payoffs = np.exp(Bets(rng.exponential(size=(200, 1)), 1)(grid))
    np.testing.assert_allclose(payoffs.mean(0), 1)


def test_the_bound_on_disagreement_is_clopper_and_pearsons():
    votes = np.arange(200)[:, None] < (7, 19, 0)
    exact = stats.binomtest(19, 200, alternative="less").proportion_ci(0.975).high
    assert usual_at_most(votes, 0.025) == pytest.approx(exact)
    assert usual_at_most(np.ones((5, 2), np.uint8), 0.025) == 1


def test_with_no_shift_only_the_repeated_test_alarms_in_most_runs():
    """The reference is small, so a monitor that ignored its error would alarm in most too."""
    alarmed = {name: [] for name in ("naive", "martingale", "dpddm", "cusum")}
    for run in range(100):
        rows = readings(np.random.default_rng([run, 1]), 3000)
        for name, evidence in watch(run, alarmed, rows=60, alpha=0.2).update(rows).items():
            alarmed[name].append(evidence >= 1)
    assert np.mean(alarmed["naive"]) == pytest.approx(0.19, abs=0.015)
    assert np.any(alarmed["naive"], axis=1).all()
    assert np.any(alarmed["martingale"], axis=1).mean() <= 0.2
    assert np.any(alarmed["dpddm"], axis=1).mean() <= 0.2
    assert np.any(np.array(alarmed["cusum"])[:, :50], axis=1).mean() <= 50 / 250


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 99), max_size=3, unique=True), st.integers(0, 30))
def test_no_monitor_depends_on_how_the_batches_are_handed_over(cuts, delay):
    rows = readings(np.random.default_rng(1), 1000, 0.5)
    whole, piecemeal = watch(0, delay=delay).update(rows), watch(0, delay=delay)
    pieces = np.split(np.arange(1000), 10 * np.sort(cuts).astype(int))
    parts = [piecemeal.update({k: v[piece] for k, v in rows.items()}) for piece in pieces]
    for name in SEQUENTIAL:
        np.testing.assert_allclose(np.concatenate([p[name] for p in parts]), whole[name], atol=1e-9)


def test_every_monitor_finds_a_large_shift_and_rivers_alarms_are_its_own_but_late(rng):
    before, after = readings(rng, 1000), readings(rng, 1000, 1.5)
    rows = {reading: np.concatenate([before[reading], after[reading]]) for reading in before}
    found = watch(0, delay=7).update(rows)
    assert all((evidence[100:] >= 1).any() for evidence in found.values())
    theirs = {
        "adwin": drift.ADWIN(),
        "ddm": drift.binary.DDM(500),
        "page-hinkley": drift.PageHinkley(mode="up"),
    }
    for name, detector in theirs.items():
        losses = enumerate(rows[Reading.LOSS])
        first = next(
            row for row, loss in losses if detector.update(loss) or detector.drift_detected
        )
        assert (found[name] >= 1).argmax() == first // 10 + 7
