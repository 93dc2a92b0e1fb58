"""Detect's Over time mode, by mouse and keys."""

import pytest

from tests.gui.user import wait_until

QUICK = {
    "data.size": 300,
    "classifier.kind": "logistic",
    "test.batch_size": 20,
    "detectors.running": (),
    "view.tab": "run",
    "time.batches": 50,
    "time.runs": 4,
    "time.delay": 2,
    "time.speed": 60,
}


def curve(page):
    return page.settings.time.edited(page.settings.data)[1]


def test_the_future_is_dragged_and_drawn_and_the_run_follows(user):
    page = user.start("detect", QUICK)
    user.choose("detect.time.shape", "sudden")
    user.drag_plot("future", (20, 3), (30, -4))
    assert (curve(page).start, curve(page).size) == (30, pytest.approx(-4, abs=0.2))
    user.settle()
    assert "at batch 30." in page.below.note.text()
    user.choose("detect.time.shape", "drawn")
    user.drag_plot("future", (5, 5), (15, 5))
    future = page.settings.time.future(page.settings.data)
    assert [round(future.shift_at(t).zeta) for t in (1, 6, 10, 14, 20, 35)] == [0, 5, 5, 5, 0, -4]
    user.choose("detect.time.shape", "none")
    user.choose("detect.view.tab", "futures")
    user.settle()
    assert page.below.note.text().startswith("4 futures, never retrained. With no shift")
    user.choose("detect.view.tab", "witness")
    user.settle([page.live])
    assert page.verdict_panel.isVisible() and not page.time.curve.isVisible()
    assert not page.scene.plot.title.startswith("Batch")


def test_play_step_scrub_and_retrain_by_hand(user):
    page = user.start("detect", QUICK)
    user.click("detect.play")
    wait_until(lambda: 3 < page.settings.time.now < 49)
    user.click("detect.play")
    user.click_plot("timeline", 35, 0.01)
    user.click("detect.step")
    user.settle()
    assert page.scene.plot.title.startswith("Batch 36:")
    user.click("detect.retrain-now")
    user.settle()
    assert (
        page.scene.plot.caption.endswith("at batch 39.")
        and not page.time.transport.retrain.isEnabled()
    )
    user.type("detect.time.batch", "45")
    user.settle()
    assert page.scene.plot.caption.startswith("The model of batch 39")
    by_hand = user.part("bill").plot.data.rows[-1]
    assert (by_hand[0], *by_hand[2:]) == ("By hand", 400 * 0.2, 50)
