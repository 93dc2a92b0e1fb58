"""From a dropped log to its incidents, and drawing a network, by mouse and keys."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.figures.plot import Box, Points
from gui.widgets.fields import listed
from tests.core.adapt.rooms import room
from tests.gui.user import LEFT, wait_until


def test_a_dropped_log_gets_a_network_and_an_incident_log(user, tmp_path):
    log = room(3000, 0)
    log.loc[2200:, "South"] += 2
    log.to_csv(tmp_path / "room.csv", index=False)
    page = user.start("adapt", {"events": 5})
    user.drop(tmp_path / "room.csv")
    wait_until(lambda: page.files.log_dialog)
    dialog = page.files.log_dialog
    user.drag_plot(dialog.picture, (999, -2.5), (2000, -2.5))
    assert abs(dialog.span.value()[1] - 2000) < 30
    user.choose(dialog.target, "Busy")
    user.click(dialog.fit)
    wait_until(lambda: page.settings.recording)
    user.settle()
    assert page.scene.plot.title == "South is off by +2.0"
    assert [column[0] for column in page.incidents.cells.columns[:4]] == [
        "South",
        "offset",
        str(log.When[2200]),
        "lasts",
    ]
    with user.picking(tmp_path / "out.csv"):
        user.click("adapt.save-corrected")
    user.settle()
    assert abs(pd.read_csv(tmp_path / "out.csv").South.iloc[-1] - log.South.iloc[-1] + 2) < 0.1
    user.type("adapt.events", "2000")
    user.settle()
    assert page.scene.plot.title == "No fault found in 2,000 events"
    user.click("adapt.healthy")
    user.settle()
    assert "With no healthy stretch" in page.scene.plot.caption


def test_a_network_is_drawn_and_a_cycle_is_refused(user):
    page = user.start("adapt", {"events": 5})
    user.click("adapt.inspect")
    editor = page.files.inspector

    def place(key):
        wait_until(lambda: editor.graph.plot and not editor.graph.lane.busy)
        mark = next(
            m for m in editor.graph.plot.marks if isinstance(m, Box | Points) and m.key == key
        )
        return sum(mark.x) / len(mark.x), sum(mark.y) / len(mark.y)

    user.click("inspector.add-sensor")
    box = user.part("inspector.name").box
    box.selectAll()
    QTest.keyClicks(box, "Probe")
    QTest.keyClick(box, Qt.Key.Key_Return)
    user.drag_plot("editor", place("from:A"), place("node:Probe"))
    assert page.settings.network["Probe"].parents == ("A",)
    user.drag_plot("editor", place("from:Probe"), place("node:E"))
    assert "would close a cycle" in user.reads() and page.settings.network["E"].parents == (
        "Class",
    )
    view = editor.graph.view
    QTest.mouseClick(
        view.viewport(),
        LEFT,
        Qt.KeyboardModifier.ControlModifier,
        view.pixel_of(*place("node:A")).toPoint(),
    )
    wait_until(
        lambda: editor.graph.plot.title.startswith("Given A, Probe is d-separated from Class")
    )
    user.click_plot("editor", *place("cut:0:Probe"))
    assert page.settings.network["Probe"].parents == ()
    user.click("inspector.delete")
    assert "Probe" not in page.settings.network.by_name
    for _ in range(2):
        user.click("inspector.undo")
    assert page.settings.network["Probe"].parents == ("A",)


def test_the_readings_get_more_height_than_the_incident_log(user):
    page = user.start("adapt", {"view.tab": "incidents"})
    user.settle()
    assert page.scene.height() > 1.5 * page.support_panel.height()


def test_a_comma_inside_an_interval_does_not_part_states():
    assert listed("(0, 50], [50, 100), more,, ") == ("(0, 50]", "[50, 100)", "more")
