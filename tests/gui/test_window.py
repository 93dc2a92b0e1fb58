import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QMessageBox, QSlider

from core.adapt.formats import write_network
from core.adapt.network import shipped
from core.figures.data_table import data_table
from core.figures.pages import plots_of
from core.figures.palette import DARK, Ink
from core.progress import finish
from core.scenario import open_scenario
from gui import dialogs
from gui.export_dialog import ExportDialog
from gui.preferences import recall
from gui.widgets.layout import Section
from tests.gui.closing import close_during
from tests.gui.user import pause, wait_until

ZETA = "detect.shift.zeta"
QUICK = {"detectors.running": [], "view.tab": "rounds"}


def numbers(plots):
    return {plot.name: (plot.title, data_table(plot)) for plot in plots}


def test_a_drag_undoes_and_redoes_as_one_step(user, window):
    user.start("detect", QUICK)
    user.drag(ZETA, -2.0)
    user.press("Ctrl+Z")
    assert window.session.scenario.get(ZETA) == user.part(ZETA).value() == 3.0
    user.press("Ctrl+Shift+Z")
    assert window.session.scenario.get(ZETA) == user.part(ZETA).value() == -2.0


def test_a_saved_scenario_opens_to_the_same_picture_as_the_command_draws(user, window, tmp_path):
    page = user.start("detect", QUICK)
    user.drag(ZETA, 1.0)
    user.settle()
    seen = numbers(page.plots())
    with user.picking(tmp_path / "lecture.json"):
        user.press("Ctrl+S")
        user.drag(ZETA, 5.0)
        user.settle()
        assert window.isWindowModified() and numbers(page.plots()) != seen
        with user.replying("Discard"):
            user.press("Ctrl+O")
    user.settle()
    assert numbers(page.plots()) == seen
    assert numbers(finish(plots_of(open_scenario(tmp_path / "lecture.json")))) == seen
    assert recall().recent == (str(tmp_path / "lecture.json"),)


def test_a_bad_file_is_explained_and_the_work_stays(user, window, tmp_path):
    user.start("detect", QUICK)
    before = window.session.scenario
    file = tmp_path / "bad.json"
    file.write_bytes(before.to_bytes().replace(b'"zeta": 3.0', b'"zeta": 300'))
    with user.picking(file):
        user.press("Ctrl+O")
    assert "Cannot open bad.json. detect.shift.zeta" in user.reads()
    assert window.session.scenario == before


def test_an_exported_figure_dropped_on_the_window_restores_its_scenario(user, window, tmp_path):
    page = user.start("detect", QUICK | {"shift.gap": 2.0})
    user.click(window.export_button)
    dialog = window.findChild(ExportDialog)
    user.choose(dialog.which, page.plots()[0].name)
    user.click(dialog.editors["formats"].toggles["svg"])
    with user.picking(tmp_path):
        user.click(dialog.confirm)
    user.settle()
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".pdf", ".png", ".svg"]

    user.click("detect.reset")
    assert page.settings.shift.gap == 0
    with user.replying("Discard"):
        user.drop(next(tmp_path.glob("*.png")))
    assert page.settings.shift.gap == 2.0 and window.files.path is None


def test_a_plot_is_copied_to_the_clipboard(user):
    user.start("detect", QUICK)
    user.press("Ctrl+C")
    user.settle()
    assert QApplication.clipboard().image().width() == 2100


def test_an_unexpected_error_shows_details_to_copy(user, window):
    for _ in range(3):
        dialogs.show_unexpected(window, KeyError("lost"))
    (box,) = window.findChildren(QMessageBox)
    user.click(next(button for button in box.buttons() if button.text() == "Copy details"))
    assert "KeyError: 'lost'" in QApplication.clipboard().text()


@pytest.mark.parametrize("job", ["training", "replaying", "exporting"])
def test_closing_in_the_middle_of_a_job_exits_cleanly(job, tmp_path):
    run, _ = close_during(job, tmp_path)
    assert run.returncode == 0 and run.stdout and "Traceback" not in run.stderr
    assert not [*tmp_path.glob("*.gif"), *tmp_path.glob(".*.tmp"), *tmp_path.glob("recovery*")]


def test_a_missing_platform_names_the_packages():
    broken = os.environ | {"QT_QPA_PLATFORM": "absent"}
    run = subprocess.run([sys.executable, "main.py"], env=broken, capture_output=True, text=True)
    assert run.returncode == 2 and "libxcb-cursor0" in run.stderr


@pytest.mark.parametrize("name", ["detect", "adapt", "data", "lessons"])
def test_tab_visits_every_control_from_left_to_right_and_each_has_a_name(user, window, name):
    window.session.change({f"detect.{path}": value for path, value in QUICK.items()})
    window.go_to(name)
    window.show()
    window.activateWindow()
    wait_until(window.isActiveWindow)
    for section in window.findChildren(Section):
        if section.fold:
            section.fold.setChecked(True)
    pause(20)
    window.tabs.setFocus()
    visited = []
    while not visited or visited[-1] is not window.tabs:
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget())
        assert len(visited) < 500
    controls = [
        w for kind in (QAbstractButton, QSlider, QComboBox) for w in window.findChildren(kind)
    ]
    usable = {
        w
        for w in controls
        if w.isVisible() and w.isEnabled() and w.focusPolicy() != Qt.FocusPolicy.NoFocus
    }
    assert len(usable) > 20 and usable <= set(visited)
    assert [
        w
        for w in visited
        if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))
    ] == []
    if name != "lessons":
        panels = [window.page.control_panel, window.page.verdict_panel, window.page.support_panel]
        order = [
            n for widget in visited for n, panel in enumerate(panels) if panel.isAncestorOf(widget)
        ]
        assert order == sorted(order)


def test_a_page_that_was_out_of_sight_takes_the_new_theme(user, window):
    user.start("detect", QUICK)
    user.start("adapt")
    window.set_theme("dark")
    user.choose(window.tabs, "detect")
    user.drag(ZETA, 1.0)
    user.settle()
    card = window.page.control_panel
    assert card.isVisible() and window.page.settings.shift.zeta == 1.0
    assert (
        window.grab().toImage().pixelColor(card.mapTo(window, QPoint(5, 30))).name()
        == DARK[Ink.PAPER]
    )


def test_tab_survives_controls_that_come_and_go(user, window):
    """Stale wrappers of layout items once corrupted the heap here."""
    user.start("detect", QUICK)
    for turn in range(60):
        window.session.change({"detect.view.tab": ("rounds", "tally", "remedy")[turn % 3]})
        if turn % 4 == 0:
            window.classroom.start_first_lesson()
        elif turn % 4 == 2:
            window.classroom.end()
        user.press("Tab")
        pause(1)
        assert window.isActiveWindow() and QApplication.focusWidget().isVisible()


def test_work_that_ends_out_of_sight_leaves_no_stale_plot(user, window):
    page = user.start("adapt", {"view.tab": "monitor"})
    window.session.change({"adapt.events": 60})
    window.session.change({"page": "detect", "reveal_truth": False, "detect.view.tab": "rounds"})
    user.settle()
    user.click(window.reveal)
    user.choose(window.tabs, "adapt")
    user.settle()
    assert numbers(page.plots()) == numbers(finish(plots_of(window.session.scenario)))


def test_a_network_in_json_opens_from_another_page(user, window, tmp_path):
    user.start("detect", QUICK)
    write_network(shipped("pump"), tmp_path / "pump.json")
    user.drop(tmp_path / "pump.json")
    user.settle()
    assert (window.page.name, window.page.settings.network) == ("adapt", shipped("pump"))
