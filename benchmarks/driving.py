"""Drives the real window for the benchmarks, and watches its clock."""

import os
import tempfile
import time

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from gui.app import prepare
from gui.preferences import remember
from gui.widgets.slider import NumberSlider
from gui.window import MainWindow
from tests.gui.user import LEFT, User, pause

FRAME = 1 / 60


def launch() -> User:
    os.environ["SHIFTLAB_HOME"] = tempfile.mkdtemp()
    if QApplication.instance() is None:
        prepare(QApplication([]))
    remember(welcomed=True)
    window = MainWindow()
    window.resize(1440, 900)
    return User(window)


class Pulse(QObject):
    """The longest that the UI thread has gone without running its event loop."""

    def __init__(self) -> None:
        super().__init__()
        self.longest, self._last = 0.0, time.perf_counter()
        self._timer = QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()

    def _beat(self) -> None:
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now


class _PaintWatch(QObject):
    """Ends its loop once a new result is on the screen."""

    def __init__(self, user: User) -> None:
        super().__init__()
        self.loop, self.arrived = QEventLoop(), False
        self._window = user.window
        for lane in user.window.page.lanes:
            if not lane.background:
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
    user: User, slider: NumberSlider, values: list[float], patience: float = 5
) -> list[float]:
    """Seconds from each move of the mouse to the painted result, at a move a frame at most."""
    handle, watch, latencies = user.window.windowHandle(), _PaintWatch(user), []
    give_up = QTimer(watch, singleShot=True, interval=round(1000 * patience))
    give_up.timeout.connect(watch.loop.quit)

    def at(value: float) -> QPoint:
        return slider.track.mapTo(user.window, slider.point_of(value)).toPoint()

    QTest.mousePress(handle, LEFT, pos=at(slider.value()))
    for value in values:
        before, watch.arrived, started = slider.value(), False, time.perf_counter()
        QTest.mouseMove(handle, at(value))
        if slider.value() == before:
            continue
        if (
            any(lane.busy for lane in user.window.page.lanes if not lane.background)
            or watch.arrived
        ):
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
