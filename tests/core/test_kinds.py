"""Settings that hold a choice among kinds."""

import pytest

from core.classifiers import CLASSIFIERS
from core.detect.settings import DetectSettings
from core.errors import InputError
from core.lessons.files import add_step, open_lesson
from core.scenario import Scenario, open_scenario, save_scenario
from core.worlds import WORLDS
from core.worlds.gaussians import GaussianShift


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_every_kind_is_stored_with_its_own_fields(world, classifier, tmp_path):
    scenario = Scenario().changed({"detect.data.kind": world, "detect.classifier.kind": classifier})
    sliders = scenario.detect.sliders()
    scenario = scenario.changed({f"detect.{path}": n.high for path, n in sliders.items()})
    save_scenario(scenario, tmp_path / "a.json")
    assert open_scenario(tmp_path / "a.json") == scenario


def test_another_world_brings_its_own_shift_and_sweep():
    before = DetectSettings().changed({"data.dims": 5, "test.alpha": 0.1})
    after = before.changed({"shift.turn": 30.0, "data.kind": "gaussians"})
    assert after.shift == GaussianShift(turn=30.0)
    assert (after.sweep.path, after.test.alpha) == ("shift.turn", 0.1)
    assert "shift.zeta" not in after.control("sweep.path").options
    assert after.changed({"data.kind": "gaussians"}) == after
    assert after.changed({"data.kind": "sine"}).shift == DetectSettings().shift


def test_another_classifier_gets_rivals_that_suit_it():
    before = DetectSettings().changed({"rivals.method": "optimised", "rivals.count": 50})
    after = before.changed({"classifier.kind": "logistic"}).rivals
    assert (after.method, after.count) == ("laplace", 50)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"data": {"kind": "flat"}}, "sine, gaussians"),
        ({"data": {"kind": ["sine"]}}, "sine, gaussians"),
        ({"data": {"kind": "gaussians", "dims": 3}}, "data.dims"),
        ({"data": {"kind": "gaussians"}, "shift": {"zeta": 1.0}}, "shift.zeta"),
        ({"shift": {"zeta": 100.0}}, "shift.zeta"),
        ({"shift": 3}, "shift"),
        ({"classifier": {"kind": "logistic", "hidden": 3}}, "classifier.hidden"),
    ],
)
def test_a_field_of_the_wrong_kind_is_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        DetectSettings.parse(fields)


def test_a_lesson_step_keeps_a_value_that_both_kinds_had(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(
        'format = "shift-lab-lesson"\nversion = 2\ntitle = "T"\nset = { data.size = 500 }\n'
        '[[step]]\ntitle = "A"\n'
    )
    changes = {"data.kind": "gaussians", "data.size": 500, "shift.more.slide": 1.0}
    view = Scenario(detect=DetectSettings().changed(changes))
    add_step(path, view, "B", "")
    assert open_lesson(path).steps[1].scene.before.detect == view.detect


def test_what_suits_a_world_comes_and_goes_with_it():
    digits = DetectSettings().in_world("digits")
    again = digits.changed({"classifier.kind": "knn"}).changed({"classifier.kind": "mlp"})
    assert again == digits and not digits.classifier.tune
    assert digits.in_world("curve").classifier.kind == "logistic"
    assert digits.in_world("curve").in_world("sine").unshifted() == DetectSettings().unshifted()
