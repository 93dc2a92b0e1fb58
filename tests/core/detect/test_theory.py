import numpy as np
import pytest
from scipy import stats

from core.detect.remedies import remedy
from core.detect.settings import Experiment, RemedyChoice
from core.detect.study import Sampler, study
from core.detect.sweeps import survey
from core.detect.theory import Regime, theory, total_variation
from core.monitoring import DPDDM
from core.monitoring.domain import log_density_ratio
from core.progress import finish
from core.remedies.prior import rebalanced
from core.worlds.sine import Sine, SineShift

BLIND = {"classifier.decay": 20.0, "rivals.prior_sd": 0.05, "shift.zeta": 4.0}


def experiment(changes):
    return Experiment(shift=SineShift()).changed(changes)


@pytest.mark.parametrize("dims", [2, 10])
def test_total_variation_matches_the_closed_forms(dims):
    sampler = Sampler(Sine(dims=dims), 0)
    sliding = 2 * stats.norm.cdf(0.7 * np.sqrt(dims - 1) / 2) - 1
    assert total_variation(sampler, SineShift()) == 0
    assert total_variation(sampler, SineShift(zeta=-0.7)) == pytest.approx(sliding, abs=0.01)
    widening = stats.norm.cdf(1.5) - 0.5
    assert total_variation(sampler, SineShift(gap=1.5)) == pytest.approx(widening, abs=0.01)


@pytest.mark.parametrize(
    ("changes", "regime"),
    [
        ({}, Regime.QUIET),
        ({"shift.gap": 2.0}, Regime.QUIET),
        ({"shift.zeta": 3.0}, Regime.DETECTABLE),
        ({"shift.rule": 1.0}, Regime.BLIND),
        (BLIND, Regime.BLIND),
        ({"shift.positives": 0.9}, Regime.ALARMING),
    ],
)
def test_regimes_and_proposition_a7(changes, regime):
    found = finish(theory(experiment(changes)))
    assert found.regime == regime
    assert found.tv + 0.02 >= found.xi >= found.margin >= found.floor
    if regime in (Regime.QUIET, Regime.BLIND):
        assert found.alarm_rates[49] < 0.12


def test_the_batch_size_for_80_percent_power_holds_on_fresh_batches():
    shifted = experiment({"shift.zeta": 1.3})
    needed = finish(theory(shifted)).needed
    cells = [shifted.changed({"test.batch_size": m}) for m in (needed // 2, needed)]
    half, whole = finish(survey(cells, [DPDDM], 400)).rates(DPDDM).rate
    assert half < 0.7 < whole < 0.92


def test_theory_with_optimised_rivals_includes_one_tuned_on_q():
    changes = {"rivals.method": "optimised", "rivals.count": 200, "rivals.rounds": 99}
    found = finish(theory(experiment(changes | {"shift.zeta": 3.0})))
    assert found.on_q[-1] > np.quantile(found.on_q, 0.9)


@pytest.mark.parametrize(
    ("changes", "kind", "helps"),
    [
        ({"shift.zeta": 3.0}, "random", True),
        ({"shift.zeta": 3.0}, "disputed", True),
        ({"shift.zeta": 3.0}, "prior", False),
        ({"shift.positives": 0.9, "data.overlap": 1.0}, "prior", True),
        ({"shift.rule": 1.0}, "random", True),
        ({"shift.rule": 1.0}, "importance", False),
    ],
)
def test_which_remedy_helps(changes, kind, helps):
    case = experiment(changes)
    before = finish(study(case)).truth(case.shift).error
    assert (
        before - finish(remedy(case, RemedyChoice(kind=kind, labels=100))).truth.error > 0.02
    ) == helps


def test_importance_weights_approach_the_true_ratio(rng):
    old, new = rng.normal(size=(1500, 1)), rng.normal(1, 1, size=(1000, 1))
    error = finish(log_density_ratio(old, new, 0))(old) - (old[:, 0] - 0.5)
    assert np.median(np.abs(error)) < 0.15


def test_prior_correction_finds_the_change_in_log_odds():
    fitted = finish(study(experiment({"data.overlap": 1.0})))
    x = fitted.sampler.population(SineShift(positives=0.8)).x
    corrected = rebalanced(fitted.model, np.bincount(y := fitted.deployment.known.y) / len(y), x)
    assert corrected.logits(x) - fitted.model.logits(x) == pytest.approx(np.log(4), abs=0.3)
