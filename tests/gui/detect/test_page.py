import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.figures.detect import curves, harm_map
from core.figures.detect.page import plots
from core.progress import finish
from gui.widgets.parts import parts_of


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    for module in (curves, harm_map):
        monkeypatch.setattr(module, "_TRIALS", 20)


def badge(page, name):
    return page.tests.rows[name].badge.text()


def plot(user, name):
    return user.part(name).plot


def test_harm_alarms_and_a_mere_gap_does_not(user):
    page = user.start("detect")
    assert (badge(page, "dpddm"), badge(page, "mmd")) == ("Alarm", "Alarm")
    assert "This shift is harmful" in user.reads()
    user.type("detect.shift.zeta", 0)
    user.drag("detect.shift.gap", 3)
    user.settle()
    assert (badge(page, "dpddm"), badge(page, "mmd")) == ("Quiet", "Alarm")
    assert "The error has not risen" in user.reads()
    assert plot(user, "alarms-over-gap").marks[-1].at == page.settings.shift.gap > 2.5


def test_export_gives_the_plots_on_show(user):
    page = user.start("detect", {"view.detector": "kl"})
    exported = finish(plots(page.settings, page.reveal))
    shown = {each.name: (each.title, len(each.marks)) for each in page.plots()}
    assert {each.name: (each.title, len(each.marks)) for each in exported} == shown


def test_the_cloud_can_be_dragged_and_drawn_again(user):
    page = user.start("detect", {"view.tab": "rounds", "view.rounds": 0})
    cloud = next(mark for mark in plot(user, "scene").marks if mark.label == "Deployed")
    x, y = cloud.x[0], cloud.y[0]
    user.drag_plot("scene", (x, y), (x - 2, y))
    assert page.settings.shift.zeta == pytest.approx(1, abs=0.15)
    user.click("detect.new-sample")
    user.settle()
    again = next(mark for mark in plot(user, "scene").marks if mark.label == "Deployed")
    assert again.x[0] != pytest.approx(x + page.settings.shift.zeta - 3)


def test_a_verdict_opens_its_null_and_its_question(user):
    page = user.start("detect", {"view.tab": "rounds"})
    user.click("detect.verdict.ks")
    user.settle()
    assert plot(user, "null").title.startswith("Per-column KS")
    assert plot(user, "column-2").title == "Column x₂ on its own"
    assert "Has any one column changed" in user.reads()
    QTest.keyClick(user.part("detect.verdict.dpddm"), Qt.Key.Key_Space)
    user.settle([page.live])
    assert "Φ" in plot(user, "null").title


def test_a_detector_can_be_switched_off(user):
    page = user.start("detect", {"view.tab": "rounds"})
    user.click(user.part("detect.detectors.running").toggles["js"])
    assert user.part("detect.verdict.kl").isVisible()
    assert not page.tests.rows["js"].isVisible()


def test_hiding_the_truth_hides_the_error(user):
    page = user.start("detect", {"view.tab": "rounds", "view.rounds": 0})
    user.click("reveal_truth")
    user.settle()
    assert page.true_error.after.text() == "?"
    assert "True boundary" not in plot(user, "scene").legend()


def test_rounds_and_tallies_are_drawn_by_button(user):
    user.start("detect", {"view.tab": "rounds", "shift.zeta": 0.0, "detectors.running": ("ks",)})
    user.click("detect.rounds.draw-200")
    user.click("detect.rounds.draw-1")
    user.settle()
    assert plot(user, "phi-so-far").title == "Φ after 202 of 999 rounds"
    user.choose("detect.view.tab", "tally")
    user.click("detect.tally.clear")
    user.settle()
    assert plot(user, "tally-p-values").title == "D-PDDM alarmed on 0 of 0 batches"
    user.click("detect.tally.draw-200")
    user.settle()
    assert plot(user, "tally-p-values").title.endswith("of 200 batches")


def test_a_click_on_the_map_moves_the_sliders(user):
    page = user.start("detect", {"view.tab": "map", "sweep.detectors": ("dpddm",)})
    user.click_plot("map", -2, 3)
    user.settle()
    shift = page.settings.shift
    assert (shift.zeta, shift.gap) == pytest.approx((-2, 3), abs=0.15)
    assert plot(user, "map").marks[-1].x == shift.zeta


def test_theory_and_remedies_follow_the_sliders(user):
    user.start("detect", {"view.tab": "theory", "shift.zeta": 0.0})
    assert plot(user, "theory-rivals").title == "Harmless and quiet"
    user.type("detect.shift.rule", 1)
    user.settle()
    assert plot(user, "theory-rivals").title == "Harmful but blind"
    assert "Concept shift" in user.reads()
    user.choose("detect.view.tab", "remedy")
    user.settle()
    assert "This remedy helps" in user.reads()
    user.choose("detect.remedy.kind", "importance")
    user.settle()
    assert "This remedy changes little" in user.reads()


def test_another_slider_can_be_swept(user):
    user.start("detect", {"view.tab": "sweep", "sweep.trials": 20, "sweep.detectors": ("kl",)})
    user.choose("detect.sweep.path", "shift.gap")
    user.settle()
    assert plot(user, "sweep").x.label == "gap Δ"


def test_a_quick_look_at_another_detector_and_back_shows_the_right_null(user):
    user.start("detect", {"view.detector": "js"})
    user.click("detect.verdict.dpddm")
    user.click("detect.verdict.js")
    user.settle()
    assert plot(user, "null").title.startswith("JS divergence")


def test_another_world_and_classifier_bring_their_own_controls(user, window):
    page = user.start("detect", {"view.tab": "sweep", "sweep.trials": 20})
    user.choose_world("gaussians")
    user.choose("detect.classifier.kind", "logistic")
    names = {part.objectName() for part in parts_of(page)}
    assert {"detect.shift.turn", "detect.data.separation", "detect.classifier.decay"} <= names
    assert not {"detect.shift.zeta", "detect.data.dims", "detect.classifier.hidden"} & names
    assert user.part("detect.sweep.path").box.currentData() == "shift.turn"
    user.choose("detect.view.tab", "alarms")
    user.drag("detect.shift.turn", 70)
    user.settle()
    assert badge(page, "dpddm") == "Alarm"
    assert "This shift is harmful" in user.reads()
    assert plot(user, "alarms-over-turn").marks[-1].at == page.settings.shift.turn > 60
    for _ in range(4):
        user.press("Ctrl+Z")
    assert user.part("detect.shift.zeta").value() == page.settings.shift.zeta == 3
    assert not window.problem.isVisible()


def test_the_gaussians_can_be_dragged_in_both_directions(user):
    page = user.start("detect", {"data.kind": "gaussians", "classifier.kind": "logistic"})
    cloud = next(mark for mark in plot(user, "scene").marks if mark.label == "Deployed")
    start = cloud.x[0], cloud.y[0]
    user.drag_plot("scene", start, (start[0] + 2, start[1] - 1))
    shift = page.settings.shift
    assert (shift.move, shift.more.slide) == pytest.approx((2, -1), abs=0.15)
    origin, corner = (page.scene.view.pixel_of(at, -at) for at in (0, 1))
    assert (corner - origin).x() == pytest.approx((corner - origin).y(), rel=0.01)
    user.click("detect.reset")
    assert page.settings.shift == page.settings.data.no_shift
    assert (page.settings.data.kind, page.settings.classifier.kind) == ("gaussians", "logistic")
    assert user.part("detect.rivals.method").box.count() == 1


def test_the_estimate_follows_the_points_and_is_blind_to_the_rule(user):
    page = user.start("detect", {"view.tab": "estimates", "shift.zeta": 0.0})
    calm, error = page.true_error.ours.text(), page.true_error.after.text()
    assert calm.startswith("Without labels: ") and "ATC" in page.true_error.peers.text()
    user.drag("detect.shift.rule", 1.5)
    user.settle()
    assert page.true_error.ours.text() == calm and page.true_error.after.text() != error
    user.drag("detect.shift.zeta", 5)
    user.settle()
    assert page.true_error.ours.text() != calm
    _, *estimates, true = np.transpose(plot(user, "estimates-concept").data.rows)
    assert not np.ptp(estimates, axis=1).any() and true.max() > 0.4
    cases = {name: rest for name, *rest in plot(user, "dpddm-limits").data.rows}
    assert cases["ζ = 1"][0] > 0.5 and cases["ζ = 1"][1] < 0.03
    assert cases["overlap = 1"][0] < 0.05 and cases["overlap = 1"][1] > 0.2
