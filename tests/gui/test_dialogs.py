from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from gui.animation_dialog import AnimationDialog
from gui.dialogs import Dialog
from tests.gui.user import wait_until

OPENERS = {
    "export": lambda window: window.plot_actions.export(),
    "animation": lambda window: window.plot_actions.animate(),
    "step": lambda window: window.classroom.teacher_files.ask_step(),
    "inspector": lambda window: window.page.files.inspect(),
}


@pytest.mark.parametrize("name", OPENERS)
def test_tab_goes_down_a_dialog_and_each_control_has_a_name(user, window, name):
    user.start("adapt")
    OPENERS[name](window)
    dialog = window.findChild(Dialog)
    dialog.activateWindow()
    wait_until(dialog.isActiveWindow)
    visited = []
    while len(visited) < 2 or visited[-1] is not visited[0]:
        QTest.keyClick(QApplication.focusWidget() or dialog, Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget())
        assert len(visited) < 50
    heights = [widget.mapTo(dialog, QPoint()).y() for widget in visited]
    assert len(heights) > 4
    columns = 2 if name in ("export", "inspector") else 1
    assert sum(after < before for before, after in pairwise(heights)) == columns, "once for each"
    for widget in visited:
        assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
    dialog.reject()


def test_an_animation_offers_the_sliders_of_the_view_and_a_shift_first(user, window):
    user.start("adapt")
    window.plot_actions.animate()
    dialog = window.findChild(AnimationDialog)
    offered = [dialog.slider.box.itemData(place) for place in range(dialog.slider.box.count())]
    assert {"adapt.A.noise", "adapt.events"} <= set(offered)
    assert not {"adapt.experiments.trials", "adapt.speed"} & set(offered)
    sweep = dialog.sweep()
    assert (sweep.path, sweep.start, sweep.end) == ("adapt.A.offset", 0, 14)
    dialog.reject()
