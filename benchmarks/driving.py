"""Drives the real window for the benchmarks, and watches its clock."""

import os
import tempfile
import time
from collections.abc import Iterator

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QScrollArea, QWidget

from core.scenario import PAGES, Scenario
from gui.app import prepare
from gui.jobs import Lane
from gui.preferences import remember
from gui.widgets.slider import NumberSlider
from gui.window import MainWindow
from tests.gui.user import LEFT, User, pause

FRAME = 1 / 60
_OTHER_VIEWS = {
    "adapt": [{"adapt.view.chosen": "A"}, {"adapt.view.chosen": "O"}],
    "data": [{"data.split.until": "", "data.split.since": "", "data.split.share": 0.4}],
}
"""They have controls that no tab shows: the inspector's, and the share of a split."""


def launch() -> User:
    os.environ["SHIFTLAB_HOME"] = tempfile.mkdtemp()
    if QApplication.instance() is None:
        prepare(QApplication([]))
    remember(welcomed=True)
    window = MainWindow()
    window.resize(1440, 900)
    return User(window)


def foreground(user: User) -> list[Lane]:
    return [lane for lane in user.window.page.lanes if not lane.background]


def each_view(user: User, scenario: Scenario, only: str) -> Iterator[Scenario]:
    """Shows each tab of the scenario's page in turn, unless `only` starts with another page."""
    page = scenario.page
    if only.partition(".")[0] in PAGES.keys() - {page}:
        return
    paths = [f"{page}.view.tab", *["data.view.main"] * (page == "data")]
    tabs = [{path: tab} for path in paths for tab in Scenario().control(path).options]
    for changes in (*tabs, *_OTHER_VIEWS.get(page, ())):
        user.window.session.show(view := scenario.changed(changes))
        if "adapt.view.chosen" in changes:
            user.window.page.files.inspect()
        user.settle(foreground(user))
        pause(100)
        yield view
    for dialog in user.window.findChildren(QDialog):
        dialog.reject()


class Pulse(QObject):
    """The longest that the UI thread has gone without running its event loop, and peak memory."""

    def __init__(self) -> None:
        super().__init__()
        self.longest, self._last = 0.0, time.perf_counter()
        self.peak, self._weighed, self._process = 0, 0.0, psutil.Process()
        self._timer = QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()

    def _beat(self) -> None:
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now
        if now > self._weighed + 0.05:  # At every beat, it would slow the workers.
            self.peak, self._weighed = max(self.peak, self._process.memory_info().rss), now


class _PaintWatch(QObject):
    """Ends its loop once a new result is on the screen."""

    def __init__(self, user: User, lanes: list[Lane]) -> None:
        super().__init__()
        self.loop, self.arrived = QEventLoop(), False
        self._window = user.window
        for lane in lanes:
            lane.result.connect(self._on_result)

    def _on_result(self) -> None:
        if not self.arrived:
            self.arrived = True
            QTimer.singleShot(0, self, self._flush)

    def _flush(self) -> None:
        QApplication.sendPostedEvents()
        QApplication.sendEvent(self._window, QEvent(QEvent.Type.UpdateRequest))
        self.loop.quit()


def drag_latencies(
    user: User,
    slider: NumberSlider,
    values: list[float],
    patience: float = 5,
    lanes: list[Lane] | None = None,
) -> list[float]:
    """Seconds from each move of the mouse to the painted result, at a move a frame at most."""
    handle, watch, latencies = (
        slider.window().windowHandle(),
        _PaintWatch(user, lanes or foreground(user)),
        [],
    )
    give_up = QTimer(watch, singleShot=True, interval=round(1000 * patience))
    give_up.timeout.connect(watch.loop.quit)

    def at(value: float) -> QPoint:
        return slider.track.mapTo(slider.window(), slider.point_of(value)).toPoint()

    QTest.mousePress(handle, LEFT, pos=at(slider.value()))
    for value in values:
        before, watch.arrived, started = slider.value(), False, time.perf_counter()
        QTest.mouseMove(handle, at(value))
        if slider.value() == before:
            continue
        if any(lane.busy for lane in foreground(user)) or watch.arrived:
            give_up.start()
            watch.loop.exec()
            latencies.append(time.perf_counter() - started)
        pause(max(0, round(1000 * (FRAME - (time.perf_counter() - started)))))
    QTest.mouseRelease(handle, LEFT, pos=at(slider.value()))
    watch.deleteLater()
    return latencies


def scrolled_to(user: User, name: str) -> QWidget:
    widget = user.part(name)
    for area in user.window.findChildren(QScrollArea):
        if area.isAncestorOf(widget):
            pause(20)
            area.ensureWidgetVisible(widget)
    pause(20)
    return widget
