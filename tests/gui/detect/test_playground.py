import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.detect.tabs import TABS
from core.scenario import open_scenario, save_scenario
from core.worlds import WORLDS
from tests.gui.user import pause

QUICK = {
    "classifier.kind": "logistic",
    "rivals.count": 60,
    "view.tab": "rounds",
    "view.rounds": 0,
    "detectors.running": (),
}


def test_it_opens_on_three_answers_and_nothing_jumps_with_the_tab(user):
    page = user.start("detect", QUICK | {"detectors.running": ("kl",)})
    assert [name for name, row in page.tests.rows.items() if row.isVisible()] == ["dpddm", "mmd"]
    assert user.part("detect.verdict.kl").badge.text() in ("Alarm", "Quiet")
    places = {False: set(), True: set()}
    for tab in TABS:
        user.choose("detect.view.tab", tab)
        pause(10)
        assert page.settings.view.tab == tab
        places[page.settings.over_time].add(
            (page.scene.geometry().getRect(), page.below.body.geometry().getRect())
        )
    assert [len(mode) for mode in places.values()] == [1, 1]


def test_each_world_in_the_gallery_opens_on_a_harmful_shift(user):
    page = user.start("detect", QUICK)
    for kind in reversed(WORLDS):
        user.choose_world(kind)
        user.settle([page.live, page.world.drawing])
        assert page.settings.data.kind == kind and page.true_error.judgement.text().startswith(
            "This shift is harmful"
        )
        assert page.beside.isVisible() == (kind == "digits")
        assert ("does not apply" in user.reads()) == (kind == "curve")
        assert page.paint.isVisible() == (kind == "painted")
    assert all(tile.plot for tile in page.world.gallery.tiles.values())


def test_a_painting_is_brushed_dragged_undone_and_saved(user, tmp_path):
    page = user.start("detect", QUICK | {"data.kind": "painted"})
    user.click("detect.paint.clear")
    user.settle()
    assert page.scene.plot.title == "Paint at least two classes for training"
    for tool, height in (("0", -2), ("1", 2)):
        user.click(f"detect.paint.{tool}")
        user.drag_plot("scene", (-3, height), (3, height))
        user.settle()
    assert 20 < len(page.settings.data.dabs) < 40 and page.true_error.after.text() == "0.0%"
    page.scene.view.setFocus()
    user.click("detect.paint.deployed")
    user.click("detect.paint.2")
    QTest.keyClick(page.scene.view, Qt.Key.Key_Space)
    user.settle()
    assert (
        page.settings.data.classes == 3
        and page.true_error.ours.text() == "No estimate without labels"
    )
    user.press("Ctrl+Z")
    user.click("detect.paint.drag")
    user.settle()
    assert page.settings.data.classes == 2 and page.settings.shift.dabs is None
    cloud = next(mark for mark in page.scene.plot.marks if getattr(mark, "key", "") == "deployed:1")
    user.drag_plot("scene", (cloud.x[0], cloud.y[0]), (cloud.x[0], cloud.y[0] - 3.5))
    user.settle()
    assert {round(y) for _, y, label in page.settings.shift.dabs if label == 0} == {-2}
    assert float(page.true_error.after.text()[:-1]) == pytest.approx(50, abs=8)
    assert page.tests.rows["mmd"].badge.text() == "Alarm"
    save_scenario(user.window.session.scenario, tmp_path / "mine.json")
    assert open_scenario(tmp_path / "mine.json").detect == page.settings
    mine = page.settings
    user.choose_world("moons")
    user.choose_world("painted")
    assert (page.settings.data, page.settings.shift) == (mine.data, mine.shift)


def test_two_classifiers_stand_side_by_side_and_a_button_shows_where_a_remedy_hurts(user):
    page = user.start("detect", QUICK)
    user.click("detect.compare")
    user.settle()
    assert (page.scene.plot.title, page.beside.plot.title) == (
        "Logistic regression",
        "Random forest",
    )
    user.choose("detect.view.tab", "remedy")
    user.choose("detect.remedy.kind", "coral")
    for button, effect in (("helps", "This remedy helps"), ("hurts", "makes things worse")):
        user.click(f"detect.remedy.{button}")
        user.settle()
        assert effect in user.reads()
    assert [row[0] for row in user.part("remedy-errors").plot.data.rows] == [
        "Before",
        "After",
        "Oracle",
    ]
