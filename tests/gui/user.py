"""Drives the real window with the mouse and keyboard."""

import time
from contextlib import contextmanager
from unittest import mock

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QMessageBox, QWidget

from core.detect.tabs import TABS
from gui.widgets.layout import Section, is_within_reach

LEFT = Qt.MouseButton.LeftButton


def pause(milliseconds):
    """Unlike QTest.qWait, this lets workers have the interpreter meanwhile."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        pause(5)


class User:
    def __init__(self, window):
        self.window = window

    def start(self, page="detect", changes=None):
        """Show the window on a page, with `changes` to that page's settings, and wait for it."""
        paths = {f"{page}.{path}": value for path, value in (changes or {}).items()}
        self.window.session.change({"page": page, **paths}, undoable=False)
        assert not self.window.problem.label.text()
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowExposed(self.window)
        pause(10)
        self.settle()
        return self.window.page

    def settle(self, lanes=None):
        """Wait for all work, or only for `lanes`."""
        window = self.window
        wait_until(lambda: not any(x.busy for x in lanes or (*window.all_lanes(), window.exporter)))
        pause(1)

    def part(self, name):
        """The widget bound to a full path, or a named plot or button, unfolded if need be."""
        found = self.window.findChildren(QWidget, name)
        assert found, f"no part named {name}"
        widget = next((each for each in found if each.isVisible()), found[0])
        for section in self.window.findChildren(Section):
            if section.fold and section.isAncestorOf(widget) and not section.fold.isChecked():
                QTest.mouseClick(section.fold, LEFT)
                pause(1)
        assert widget.isVisible(), f"{name} is hidden"
        return widget

    def reachable(self, kind):
        """The page's widgets of this kind that are on show, or that a fold would show."""
        found = self.window.page.findChildren(kind)
        return [each for each in found if is_within_reach(each) and each.isEnabled()]

    def click(self, target):
        QTest.mouseClick(self._widget(target), LEFT)

    def drag(self, target, value, moves=4):
        """Drag a slider's handle to the pixel nearest `value`."""
        slider = self._widget(target)
        start, end = slider.point_of(slider.value()), slider.point_of(value)
        self._drag(slider.track, start, end, moves)

    def type(self, target, text):
        """Type a slider's value."""
        box = self._widget(target).box
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def choose(self, target, name):
        """Pick an option of a dropdown, or a tab."""
        hidden = target == "detect.view.tab" and self.window.findChild(QWidget, target)
        widget = hidden or self._widget(target)
        if hidden and not (widget.isVisible() and widget.isTabVisible(widget.names.index(name))):
            self.choose("detect.topic", TABS[name].topic)
            pause(1)
        if hasattr(widget, "tabRect"):
            QTest.mouseClick(widget, LEFT, pos=widget.tabRect(widget.names.index(name)).center())
            return
        index = widget.box.findData(name)
        assert index >= 0, f"no option {name}"
        steps = index - widget.box.currentIndex()
        for _ in range(abs(steps)):
            QTest.keyClick(widget.box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)

    def choose_world(self, kind):
        self.click("detect.data.kind")
        self.click(self.window.page.world.gallery.tiles[kind])

    def click_plot(self, target, x, y):
        view = self._widget(target).view
        QTest.mouseClick(view.viewport(), LEFT, pos=view.pixel_of(x, y).toPoint())

    def drag_plot(self, target, start, end):
        view = self._widget(target).view
        self._drag(view.viewport(), view.pixel_of(*start), view.pixel_of(*end), 4, wait=15)

    def press(self, keys):
        if not (self.window.isActiveWindow() or QApplication.activeModalWidget()):
            self.window.activateWindow()
            pause(5)
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)

    def picking(self, path):
        """Any file dialog meanwhile is answered with `path`."""
        return self.answering(opened=lambda _: path, saved=lambda _: path)

    @contextmanager
    def answering(self, opened, saved):
        """`opened` makes a path of a dialog's filters, and `saved` of the suffix that it offers."""
        answers = {
            "getOpenFileName": lambda *asked: (str(opened(asked[-1])), ""),
            "getExistingDirectory": lambda *_: str(saved("")),
            "selectedFiles": lambda dialog: [str(saved(f".{dialog.defaultSuffix()}"))],
            "exec": lambda _: 1,
        }
        with mock.patch.multiple(QFileDialog, **answers):
            yield

    @contextmanager
    def replying(self, *answers):
        """Clicks the first of `answers` that a question offers, or Cancel. Yields the questions."""
        asked, timer = [], QTimer(interval=5)

        def reply():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                asked.append(box.text())
                offered = {each.text().replace("&", ""): each for each in box.buttons()}
                self.click(next(offered[text] for text in (*answers, "Cancel") if text in offered))

        timer.timeout.connect(reply)
        timer.start()
        try:
            yield asked
        finally:
            timer.stop()

    def drop(self, *paths):
        carried = QMimeData()
        carried.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = Qt.DropAction.CopyAction, carried, LEFT, Qt.KeyboardModifier.NoModifier
        for event in (QDragEnterEvent(QPointF(), *how), QDropEvent(QPointF(), *how)):
            QApplication.sendEvent(self.window, event)

    def reads(self):
        """All the text that labels show."""
        labels = self.window.findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible() and label.text())

    def discard(self):
        QApplication.processEvents()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _widget(self, target):
        return self.part(target) if isinstance(target, str) else target

    def _drag(self, widget, start, end, moves, wait=1):
        QTest.mousePress(widget, LEFT, pos=start.toPoint())
        for move in range(1, moves + 1):
            pause(wait)
            QTest.mouseMove(widget, (start + (end - start) * (move / moves)).toPoint())
        QTest.mouseRelease(widget, LEFT, pos=end.toPoint())
