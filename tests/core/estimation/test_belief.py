import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from statsmodels.stats.proportion import confint_proportions_2indep

from core.estimation.belief import Harm, from_votes, measured
from core.estimation.classification import confusion
from core.estimation.metrics import Loss, Metric, Terms
from core.estimation.referees import WEIGHTS


def rate(wrong, rows):
    return Loss.of_rates(Terms(np.array([wrong]), np.array([rows])), rows)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), max_size=30))
def test_every_metric_is_scikit_learns(pairs):
    truth, said = np.array([(0, 0), (1, 2), (2, 1), *pairs]).T
    expected = {
        Metric(): metrics.accuracy_score(truth, said),
        Metric("balanced-error"): metrics.balanced_accuracy_score(truth, said),
        Metric("recall", 1): metrics.recall_score(truth, said, average=None)[1],
        Metric("precision", 2): metrics.precision_score(truth, said, average=None)[2],
    }
    for metric, score in expected.items():
        assert metric.of(confusion(said, truth, 3)).mean() == pytest.approx(1 - score)
        assert metric.by_row(np.eye(4)[truth], said).total().mean() == pytest.approx(1 - score)


def test_the_measured_interval_is_as_wide_as_agresti_and_caffos():
    belief = measured(rate(30, 200), rate(45, 150), 1)
    low, high = confint_proportions_2indep(45, 150, 30, 200, "agresti-caffo", alpha=0.1)
    assert belief.change == pytest.approx(0.15)
    assert belief.high - belief.low == pytest.approx(high - low, rel=1e-4)
    assert belief.chance_above(0.1) == pytest.approx(stats.norm.sf(0.1, 0.15, belief.noise), 1e-4)


@pytest.mark.parametrize("rows", [10, 50, 200, 2000])
def test_noise_is_seldom_called_harm_and_a_real_rise_is(rows):
    def called_worse(after):
        """Exactly, by enumerating the likely counts."""
        sides = [stats.binom(rows, p) for p in (0.2, after)]
        old, new = (np.unique(s.ppf((np.arange(40) + 0.5) / 40), return_counts=True) for s in sides)
        worse = [
            [measured(rate(a, rows), rate(b, rows), 1).verdict(0.02) is Harm.WORSE for b in new[0]]
            for a in old[0]
        ]
        return old[1] @ np.array(worse) @ new[1] / 40**2

    assert called_worse(0.2) < 0.05
    assert called_worse(0.2 + 2 / rows**0.5) > 0.8


@given(
    st.lists(st.floats(-1, 1), min_size=8, max_size=8),
    st.integers(0, 100),
    st.integers(5, 10_000),
    st.floats(0, 1),
    st.booleans(),
)
def test_an_interval_is_possible_and_never_contradicts_its_verdict(
    votes, wrong, rows, moved, steady
):
    belief = from_votes(np.reshape(votes, (2, 4)), WEIGHTS, rate(wrong, 100), rows, 1, moved)
    assert -belief.before <= belief.low <= belief.change <= belief.high <= 1 - belief.before
    verdict = belief.verdict(0.02, steady)
    assert (verdict is Harm.WORSE) <= (belief.change >= 0.02)
    assert (belief.low >= 0.02) <= (verdict is Harm.WORSE)
    assert (belief.high < 0.02) <= (verdict is Harm.NO_SIGN)


def test_a_wide_interval_on_steady_data_is_no_sign_and_far_from_the_data_nobody_can_tell():
    quiet = np.zeros((2, 4))
    small = from_votes(quiet, WEIGHTS, rate(10, 40), 20, 1, 0)
    assert (small.verdict(0.02), small.verdict(0.02, True)) == (Harm.CANNOT_TELL, Harm.NO_SIGN)
    near, far = (from_votes(quiet, WEIGHTS, rate(40, 4000), 5000, 1, d) for d in (0.1, 0.9))
    assert (near.verdict(0.02), far.verdict(0.02)) == (Harm.NO_SIGN, Harm.CANNOT_TELL)
