"""A deployment over time: its curves, its runs, its bill and its command."""

import json

import numpy as np
import pytest
from PIL import Image
from scipy import stats

from core.cli import run_command
from core.detect.over_time.future import Future, ShiftCurve
from core.detect.over_time.futures import OWN, futures, performance
from core.detect.over_time.run import run, true_errors
from core.detect.over_time.service import able, service
from core.detect.over_time.settings import Policy
from core.detect.settings import DetectSettings
from core.detect.study import Purchase
from core.errors import InputError
from core.progress import finish
from core.scenario import Scenario, open_scenario, save_scenario

QUICK = DetectSettings().in_world("gaussians").changed({"classifier.kind": "logistic"})
QUICK = QUICK.changed({"data.size": 400, "test.batch_size": 20, "time.batches": 60})


def future(*curves, delay=3):
    return Future(QUICK.data.no_shift, tuple(ShiftCurve(**each) for each in curves), 60, delay)


def played(future, policy=Policy(), names=()):  # noqa: B008 (it is frozen)
    return finish(run(QUICK.experiment(), future, policy, names, 0))


TURN = {"slider": "turn", "size": 90.0, "start": 20}


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ("sudden", [0, 0, 8, 8, 8, 8, 8, 8]),
        ("gradual", [0, 0, 4, 8, 8, 8, 8, 8]),
        ("seasonal", [0, 0, 4, 8, 4, 0, 4, 8]),
        ("blip", [0, 0, 8, 8, 0, 0, 0, 0]),
    ],
)
def test_each_shape(shape, expected):
    shaped = future({"slider": "turn", "shape": shape, "size": 8.0, "start": 2, "length": 2})
    assert [shaped.shift_at(t).turn for t in range(8)] == expected
    assert shaped.first_change() == 2


def test_a_later_curve_takes_over_and_other_sliders_move_alongside():
    both = future(
        TURN, TURN | {"size": 0.0, "start": 30}, {"slider": "gap", "size": 1.0, "start": 25}
    )
    found = [(s.turn, s.gap, start, stop) for s, start, stop in both.stretches(10, 60)]
    assert found == [(0, 0, 10, 20), (90, 0, 20, 25), (90, 1, 25, 30), (0, 1, 30, 60)]


def test_monitors_see_only_the_past_and_labels_come_late():
    names = able(QUICK.experiment())
    calm, turned = played(future(), names=names), played(future(TURN), names=names)
    for name in names:
        same = 23 if name in ("adwin", "ddm", "page-hinkley") else 20
        np.testing.assert_array_equal(calm.evidence[name][:same], turned.evidence[name][:same])
        assert (turned.evidence[name][same:] >= 1).any(), name
    np.testing.assert_array_equal(calm.estimates[:20], turned.estimates[:20])


def test_a_new_model_arrives_with_its_labels_and_the_bill_adds_up():
    found = played(future(TURN), Policy((), "martingale", 100))
    assert found.orders == [20] and list(found.services) == [0, 24]
    errors = finish(true_errors(found, 100_000))
    for t, mean in ((0, (2, 0)), (22, (0, 2)), (59, (0, 2))):
        bias, *w = found.services[found.since(t)].study.model.logits(np.eye(3, 2, -1))[:, 0]
        w = np.array(w) - bias
        exact = stats.norm.cdf((np.array([bias, -bias]) - w @ mean) / np.linalg.norm(w)).mean()
        assert errors[t] == pytest.approx(exact, abs=4 * np.sqrt(exact * (1 - exact) / 4000))
    assert errors[59] < 0.05 < 0.3 < errors[22]
    mistakes = 0
    for t in range(60):
        rows = found.arrivals.rows(t, t + 1)
        mistakes += (found.services[found.since(t)].study.model.predict(rows.x) != rows.y).sum()
    prices = QUICK.time.prices.changed({"mistake": 2.0, "label": 0.5, "retraining": 30.0})
    assert found.bill(prices, 59).tolist() == [2 * mistakes, 50, 30]
    assert found.bill(prices, 19)[1:].tolist() == [0, 0]
    assert played(future(), Policy((), "adwin", 100)).used[-1, 1:].tolist() == [60 * 20, 0]


@pytest.mark.parametrize(
    ("curves", "winner"),
    [
        ([{"slider": "gap", "size": 2.0, "start": 20}], "never"),
        ([TURN], "alarm"),
        ([TURN | {"slider": "more.rule"}], "schedule"),
    ],
)
def test_each_policy_wins_somewhere(curves, winner):
    time = QUICK.time.changed({"every": 25, "labels": 100})
    bills = {k: played(future(*curves), p).bill(time.prices, 59).sum() for k, p in time.plans()}
    assert min(bills, key=bills.get) == winner


def test_retraining_on_digits_learns_the_right_labels_from_other_images():
    experiment = DetectSettings().in_world("digits").changed({"classifier.kind": "knn"})
    turned = experiment.shift.changed({"turn": 90.0})
    new = finish(service(experiment.experiment(), Purchase(turned, 1000)))
    assert 0.01 < new.study.truth(turned).error < 0.12


def test_performance_counts_each_run_once():
    found = performance(np.array([[3, 10, 12, 19, np.inf], [3, 3, np.inf, np.inf, 10]]).T, 10)
    assert found.false_alarms.tolist() == [0.2, 0.4]
    assert found.detections.tolist() == [0.6, 0.2]
    assert found.delays.tolist() == [6.5, np.inf]


def test_the_first_of_many_futures_is_the_run_on_screen():
    names, small = able(QUICK.experiment()), future(TURN | {"size": 50.0})
    many, one = finish(futures(QUICK.experiment(), small, names, 2)), played(small, names=names)
    for name in names:
        alarms = [*np.flatnonzero(one.evidence[name] >= 1), np.inf]
        assert many.first_alarms[name][0, OWN] == alarms[0], name


def test_curves_are_saved_and_belong_to_their_world(tmp_path):
    drawn = QUICK.changed({"time": QUICK.time.changed(QUICK.time.reshaped(QUICK.data, "drawn"))})
    save_scenario(Scenario(detect=drawn), path := tmp_path / "run.json")
    assert open_scenario(path).detect == drawn
    assert drawn.changed({"data.kind": "sine"}).time.curves is None
    for curve, cause in [
        ({"slider": "zeta"}, "no slider of gaussians"),
        (TURN | {"size": 200.0}, "-180 to 180"),
    ]:
        with pytest.raises(InputError, match=cause):
            QUICK.changed({"time.curves": [curve]})


def test_the_command(tmp_path, capsys):
    save_scenario(Scenario(detect=QUICK), path := tmp_path / "run.json")
    asked = ["--change", "turn=90@30", "--runs", "3", "--monitor", "martingale,ADWIN", "--json"]
    assert run_command(["stream", str(path), *asked]) == 0
    ours, theirs = json.loads(capsys.readouterr().out)
    assert (ours["monitor"], ours["anytime_valid"], ours["needs_labels"]) == (
        "martingale",
        True,
        False,
    )
    assert (ours["false_alarm_rate"], ours["detection_rate"], ours["median_delay"]) == (0, 1, 1)
    assert theirs["needs_labels"] and theirs["median_delay"] > QUICK.time.delay


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--change zeta=3", "should look like"),
        ("--change turn=3@10", "no shift of this world"),
        ("--change zeta=30@10", "zeta"),
        ("--change zeta=nan@10", "zeta"),
        ("--change zeta=3@200", "within batches 0 to 199"),
        ("--batches 2000000", "from 1 to 1,000,000"),
        ("--monitor mmd", "no monitor"),
        ("--world curve --monitor dpddm", "needs classes"),
    ],
)
def test_the_command_names_the_cause(flags, cause, capsys):
    assert run_command(["stream", *flags.split()]) == 2
    assert cause in capsys.readouterr().err


def test_a_run_exports_as_a_gif_of_the_plane_over_the_timeline(tmp_path):
    save_scenario(
        Scenario(detect=QUICK.changed({"view.tab": "run"})), path := tmp_path / "run.json"
    )
    flags = ["--out", str(tmp_path), "--animate", "time.batch=0:59", "--frames", "2"]
    assert run_command(["export", str(path), *flags]) == 0
    with Image.open(next(tmp_path.glob("*.gif"))) as gif:
        assert gif.n_frames == 2 and gif.height > 0.9 * gif.width
