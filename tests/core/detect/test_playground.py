"""Uncertainty, witnesses, and every world with every classifier."""

import json

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics.pairwise import rbf_kernel

from core.classifiers import CLASSIFIERS
from core.cli import run_command
from core.detect.settings import DetectSettings
from core.detect.study import study
from core.detect.sweeps import survey
from core.detect.uncertainty import conformal_sets
from core.estimation.conformal import reliability, thresholds
from core.figures.detect.live import live
from core.monitoring import MONITORS
from core.monitoring.baselines.kernels import median_distance, witness
from core.progress import finish
from core.scenario import Scenario, save_scenario
from core.worlds import WORLDS

SMALL = {"data.size": 200, "rivals.count": 50, "rivals.rounds": 99}


def settings(world, classifier="logistic", **changes):
    dotted = {name.replace("__", "."): value for name, value in changes.items()}
    quick = {"classifier.steps": 100, "classifier.tune": False} if classifier == "mlp" else {}
    return (
        DetectSettings()
        .in_world(world)
        .changed({"classifier.kind": classifier} | SMALL | quick | dotted)
    )


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_every_classifier_learns_every_world_and_every_detector_works_or_says_why(
    world, classifier
):
    chosen = settings(world, classifier)
    before, shift = finish(study(chosen.experiment())).truth(), dict(chosen.data.cases[:1])
    assert before.error < (0.25 if chosen.data.classes else 0.7)
    moved = chosen.changed({f"shift.{path}": value for path, value in shift.items()})
    now = finish(live(moved, True))
    assert now.truth.before != now.truth.after
    assert ("dpddm" in now.tests.p_values) == (not moved.cannot("dpddm"))
    users = moved.able(["dpddm", "bbsd", "mahalanobis"])
    assert len(users) == (3 if chosen.data.classes else 1)
    assert all(
        (p > 0).all() for p in finish(survey([moved.experiment()], users, 2)).p_values.values()
    )


@pytest.mark.parametrize("world", list(WORLDS)[1:])
def test_with_no_shift_every_detector_holds_its_level(world):
    chosen = settings(world, test__batch_size=10, test__alpha=0.25)
    quick = [
        name for name in chosen.able(MONITORS) if name != "deep-mmd"
    ]  # It is in the benchmark.
    for name, p in finish(survey([chosen.experiment()], quick, 20)).p_values.items():
        assert stats.binomtest(int((p <= 0.25).sum()), 20, 0.25, "greater").pvalue > 2e-4, name


def test_thresholds_are_the_conformal_quantile_and_follow_weights():
    scores = np.arange(1.0, 20)
    assert thresholds(scores, np.ones(19), np.ones(1), 0.9) == [18]
    weights = np.r_[np.full(10, 100.0), np.ones(9)]
    assert thresholds(scores, weights, np.array([1.0, 1000]), 0.9).tolist() == [10, np.inf]


@pytest.mark.parametrize(("world", "classifier"), [("gaussians", "forest"), ("curve", "logistic")])
def test_conformal_sets_keep_their_promise_with_no_shift(world, classifier):
    fitted = finish(study(settings(world, classifier).experiment()))
    for sets in finish(conformal_sets(fitted, fitted.world.no_shift, 0.9)):
        assert sets.coverage == pytest.approx(0.9, abs=0.01)


def test_coverage_falls_and_weights_bring_it_back_unless_the_rule_moves():
    moved, raised = settings("curve", shift__move=0.4), settings("curve", shift__more__rule=1.0)
    fitted = finish(study(moved.experiment()))
    plain, weighted = finish(conformal_sets(fitted, moved.shift, 0.9))
    assert plain.coverage < 0.85 and weighted.coverage == pytest.approx(0.9, abs=0.02)
    assert weighted.size > plain.size
    assert finish(conformal_sets(fitted, raised.shift, 0.9))[1].coverage < 0.7


def test_a_calibrated_model_lies_on_the_diagonal():
    rng = np.random.default_rng(0)
    chance = rng.random(40_000)
    sure, right, share = reliability(np.c_[1 - chance, chance], rng.random(40_000) < chance)
    assert right == pytest.approx(sure, abs=0.02) and share.sum() == pytest.approx(1)


def test_the_witness_is_the_difference_of_mean_kernels():
    rng = np.random.default_rng(0)
    old, new, at = rng.normal(size=(60, 2)), rng.normal(1, 1, (30, 2)), rng.normal(size=(9, 2))
    mean, sd = np.r_[old, new].mean(0), np.r_[old, new].std(0)
    gamma = 1 / median_distance(((np.r_[old, new] - mean) / sd).astype(np.float32))
    a, b = (rbf_kernel((at - mean) / sd, (x - mean) / sd, gamma).mean(1) for x in (new, old))
    np.testing.assert_allclose(witness(old, new)(at), a - b, atol=1e-5)


def test_a_classifier_at_chance_level_says_so():
    crossed = ((-2.0, -2.0, 0), (2.0, 2.0, 0), (-2.0, 2.0, 1), (2.0, -2.0, 1))
    bent = settings("painted", data__dabs=crossed, classifier__degree=2)
    moons = settings("moons", shift__turn=180.0)
    assert "chance level" in finish(live(moons, True)).truth.judgement
    assert "chance" not in finish(live(bent, True)).scene.title
    noise = bent.changed({"data.dabs": ((0.0, 0.0, 0), (0.0, 0.0, 1))})
    assert "at chance level" in finish(live(noise, False)).scene.title


def test_the_regression_reports_squared_error_and_defaults_to_mmd(capsys):
    assert (
        run_command(["detect", "--world", "curve", "--set", "degree=3", "--trials", "20", "--json"])
        == 0
    )
    (row,) = json.loads(capsys.readouterr().out)
    assert (row["detector"], row["classifier"]) == ("mmd", "logistic")
    assert (row["true_error"], row["estimated_error"]) == pytest.approx((0.09, 0.09), abs=0.02)
    assert run_command(["detect", "--world", "curve", "--detector", "dpddm"]) == 2
    assert "needs classes" in capsys.readouterr().err


@pytest.mark.parametrize("world", ["digits", "painted"])
def test_a_scenario_is_exported_and_animated(world, tmp_path, capsys):
    chosen = settings(world, compare=True, second={"kind": "knn"})
    save_scenario(Scenario(detect=chosen), path := tmp_path / "s.json")
    words = ["export", str(path), "--out", str(tmp_path)]
    assert run_command([*words, "--plot", "scene-second", "--format", "png,csv"]) == 0
    slider = chosen.data.harmful.path
    assert run_command([*words, "--animate", f"{slider}=0:3", "--frames", "2"]) == 0
    assert {each.suffix for each in tmp_path.iterdir()} == {".json", ".png", ".csv", ".gif"}
