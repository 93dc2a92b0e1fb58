"""On Gaussian data, for which the true loss has a closed form."""

import numpy as np
import pytest
from scipy import stats

from core.estimation import classification, regression
from core.estimation.collapse import collapses, vanished
from core.estimation.confidence import ConfidenceEstimates
from core.estimation.labelling import ROUND, asking_order, is_fair
from core.estimation.metrics import Loss, Metric
from core.estimation.outputs import Outputs
from core.estimation.referees import class_referees, number_referees
from core.progress import finish

ERROR = Metric()


def clouds(rows, seed, share=0.5):
    """Classes at ∓1. The model says 1 above 0.5, so it errs on 7% of class 0 and 31% of class 1."""
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < share).astype(int)
    x = rng.normal(size=(rows, 2)) + np.outer(2 * y - 1, (1, 0))
    return x, y, Outputs((x[:, 0] > 0.5).astype(int))


def true_error(share):
    return share * stats.norm.cdf(-0.5) + (1 - share) * stats.norm.sf(1.5)


@pytest.fixture(scope="module")
def estimator():
    referees, (x, y, said) = finish(class_referees(*clouds(3000, 0)[:2], 0)), clouds(4000, 1)
    counts = classification.confusion(said.predicted, y, 2)
    return classification.calibrated(referees, x, said, y, counts)


def test_em_finds_the_new_class_shares():
    x = clouds(20_000, 2, share=0.15)[0]
    chance = 1 / (1 + np.exp(-2 * x[:, 0]))
    exact = np.column_stack([1 - chance, chance])[None]
    adjusted = classification.under_label_shift(exact, np.full((1, 2), 0.5))
    assert adjusted[0, :, 1].mean() == pytest.approx(0.15, abs=0.01)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_under_label_shift_the_corrected_votes_are_right_and_the_interval_covers(estimator, share):
    x, _, said = clouds(5000, 3, share)
    opinion, change = estimator.opinion(x, said), true_error(share) - true_error(0.5)
    assert opinion.votes(ERROR)[1] == pytest.approx(change, abs=0.025)
    assert opinion.blind(ERROR).low < change < opinion.blind(ERROR).high


def test_under_covariate_shift_the_plain_votes_are_right(estimator):
    x = np.random.default_rng(4).normal((0.3, 0), (0.3, 1), (5000, 2))
    chance, said = 1 / (1 + np.exp(-2 * x[:, 0])), x[:, 0] > 0.5
    change = np.where(said, 1 - chance, chance).mean() - true_error(0.5)
    opinion = estimator.opinion(x, Outputs(said.astype(int)))
    assert opinion.votes(ERROR)[0] == pytest.approx(change, abs=0.04)
    assert opinion.blind(ERROR).verdict(0.02) == "worse"


def test_labels_that_are_asked_for_overrule_the_referees_and_beat_random_ones(estimator):
    x, y, said = clouds(2000, 5)
    y = np.where(x[:, 1] > 0.3, 1 - y, y)  # Concept shift, which no referee can see.
    opinion, wrong = estimator.opinion(x, said), said.predicted != y
    assert opinion.blind(ERROR).verdict(0.02) == "no sign"
    widths = []
    for count in (ROUND, 4 * ROUND):
        beliefs = []
        for rng in map(np.random.default_rng, range(60)):
            asked = np.isin(np.arange(2000), asking_order(opinion, ERROR, rng)[:count])
            assert is_fair(opinion, asked)
            beliefs.append(opinion.informed(ERROR, np.where(asked, y, np.nan), rng))
        covered = [b.low <= wrong.mean() - b.before <= b.high for b in beliefs]
        assert stats.binomtest(sum(covered), 60, 0.9, "less").pvalue > 0.001
        widths.append(np.mean([b.high - b.low for b in beliefs]))
    assert widths[1] < 0.6 * widths[0]
    assert not is_fair(opinion, opinion.doubt > np.quantile(opinion.doubt, 0.95))


def test_every_round_takes_one_row_from_each_slice_and_every_row_comes_once(estimator):
    x, _, said = clouds(1000, 6)
    opinion = estimator.opinion(x, said)
    order = asking_order(opinion, ERROR, np.random.default_rng(0))
    assert sorted(order) == list(range(1000))
    rank = np.argsort(np.lexsort((opinion.doubt, said.predicted)))
    for rows in order[: 4 * ROUND].reshape(4, ROUND):
        assert sorted(rank[rows] * ROUND // 1000) == list(range(ROUND))
    precise = asking_order(opinion, Metric("precision", 1), np.random.default_rng(0))
    assert sorted(precise) == np.flatnonzero(said.predicted).tolist()


def test_a_class_collapses_only_if_its_recall_does(estimator):
    _, y, said = clouds(600, 7, share=0.1)

    def found(predicted):
        return collapses(estimator, lambda metric: estimator.measured(metric, predicted, 1.0 * y))

    assert found(said.predicted) == []
    (fall,) = found(said.predicted * (1 - y))
    assert (fall.target, fall.after) == (1, 0)
    assert fall.before == pytest.approx(stats.norm.sf(-0.5), abs=0.03)
    rare = classification.ClassEstimator(np.array([[950.0, 5], [5, 40], [0, 0]]))
    assert [each.target for each in vanished(rare, np.zeros(1000, int))] == [1]
    assert vanished(rare, np.zeros(30, int)) == []


def test_both_confidence_estimates_match_the_error_of_a_calibrated_model():
    def chances(x):
        chance = 1 / (1 + np.exp(-2 * x[:, 0]))
        return np.column_stack([1 - chance, chance])

    x, y, _ = clouds(20_000, 8)
    estimates, later = ConfidenceEstimates.calibrated(chances(x), y), chances(clouds(20_000, 9)[0])
    for found in estimates.atc(later), estimates.cbpe(later):
        assert found == pytest.approx(stats.norm.cdf(-1), abs=0.01)
    assert estimates.cbpe(np.full((9, 2), 0.5)) == pytest.approx(0.5, abs=0.1)


def test_a_regressions_error_is_estimated_where_the_noise_grows():
    def rows(count, seed, low):
        rng = np.random.default_rng(seed)
        x = rng.uniform(low, 1, (count, 2))
        return x, x[:, 1] + (0.1 + x[:, 0]) * rng.normal(size=count), Outputs(x[:, 1])

    (x, y, _), (held, truth, said) = rows(2000, 0, 0), rows(2000, 1, 0)
    referees, before = finish(number_referees(x, y, 0)), Loss.of_losses(abs(truth - held[:, 1]))
    estimator = regression.calibrated(referees, held, said.predicted, truth, before, (0, 1))
    x, y, said = rows(2000, 2, 0.6)
    opinion, change = estimator.opinion(x, said), (0.9 - 0.6) * np.sqrt(2 / np.pi)
    metric, rng = Metric("mae"), np.random.default_rng(0)
    assert opinion.votes(metric)[0] == pytest.approx(change, rel=0.35)
    asked = np.isin(np.arange(2000), asking_order(opinion, metric, rng)[:400])
    belief = opinion.informed(metric, np.where(asked, y, np.nan), rng)
    assert belief.change == pytest.approx(change, abs=0.08)
    assert belief.high - belief.low < opinion.blind(metric).high - opinion.blind(metric).low
