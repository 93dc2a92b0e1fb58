"""A seeded random user, who does anything that the window lets a person do."""

import random
import re
import time

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
    QToolButton,
    QWidget,
)

from core.errors import InputError
from core.figures.data_table import data_table
from core.figures.pages import plots_of
from core.figures.plot import Rule, Text
from core.progress import finish
from gui.pages.transport import Transport
from gui.widgets.plot_card import PlotCard
from gui.widgets.slider import NumberSlider
from tests.gui.sample_files import write_samples
from tests.gui.user import LEFT, pause, wait_until

NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)
Key = Qt.Key
SHORTCUTS = (
    ["Ctrl+Z"] * 6 + ["Ctrl+Shift+Z"] * 2 + [f"Ctrl+{key}" for key in "123412TSOECL"] + ["F1", "F5"]
)
TYPED = ["", "0", "-1", "1e99", "abc", "=1+1", "<b>x</b>", "2020-01-01", "1-3", "70"]


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.folder = user, user.window, folder
        self.random, self.log, self.compared = random.Random(seed), [], 0
        write_samples(folder)
        self._samples = sorted(folder.iterdir())
        self._answerer = QTimer(interval=50)
        self._answerer.timeout.connect(self._answer_blocking_dialog)
        self._answerer.start()
        self._acting = False

    def act(self):
        actions = {
            self._slide: 30,
            self._press_button: 22,
            self._choose: 8,
            self._switch_tab: 10,
            self._touch_plot: 12,
            self._shortcut: 10,
            self._type: 2,
            self._reset: 3,
            self._change_look: 1,
            self._cancel: 2,
            self._drop: 2,
        }
        (action,) = self.random.choices(list(actions), list(actions.values()))
        with self.user.answering(self._old_file, self._new_file):
            self._acting = True
            action()
            self._acting = False
            pause(self.random.choice([0, 0, 1, 5, 30]))
        self.check_nothing_is_nan()

    def check_nothing_is_nan(self):
        texts = [self.user.reads()]
        for plot in self.window.page.plots():
            assert np.isfinite([plot.x.range, plot.y.range]).all(), (plot.name, self.log[-9:])
            texts += [m.text for m in plot.marks if isinstance(m, Text)]
            texts += [m.note for m in plot.marks if isinstance(m, Rule)]
        lines = "\n".join(texts).splitlines()
        assert not (found := list(filter(NOT_A_NUMBER.search, lines))), (found, self.log[-9:])

    def check_nothing_is_stale(self, patience):
        """A plot whose work has ended must be the one that the scenario gives."""
        page, deadline = self.window.page, time.monotonic() + patience
        for _ in range(2):
            pause(30)
            wait_until(lambda: not self._busy(background=False) or time.monotonic() > deadline)
        halted = any(lane.stopped or lane.error for lane in page.lanes)
        playing = any(transport.playing for transport in page.findChildren(Transport))
        if halted or playing or self._busy(background=False) or not page.isVisible():
            return
        cards = page.plot_cards()
        if self._busy(background=True):
            cards = [card for card in cards if card.headline and page.name != "data"]
        if not (shown := {card.plot.name: card.plot for card in cards}):
            return
        try:
            fresh = finish(plots_of(self.window.session.scenario, list(shown)))
        except InputError:
            return
        for plot in fresh:
            seen, due = ((each.title, str(data_table(each))) for each in (shown[plot.name], plot))
            assert seen == due, (plot.name, seen[0], due[0], self.log[-9:])
            self.compared += 1

    def stop(self):
        self._answerer.stop()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        self.window.exporter.cancel()

    def _old_file(self, filters=""):
        """A sample or a file saved earlier, and usually of a kind that the dialog asks for."""
        files = self._samples
        if self.random.random() < 0.4:
            files = sorted(self.folder.glob("**/[!.]*.*"))
        suitable = [file for file in files if f"*{file.suffix}" in filters]
        file = self.random.choice(suitable if suitable and self.random.random() < 0.9 else files)
        self.log.append(f"open {file.name}")
        return file

    def _new_file(self, suffix):
        """Now and then in a folder that is not there."""
        self.log.append(f"save {suffix}")
        return self.folder / ("nowhere" * (self.random.random() < 0.1)) / f"{len(self.log)}{suffix}"

    def _busy(self, background):
        return any(lane.busy for lane in self.window.page.lanes if lane.background == background)

    def _top(self):
        for popup in iter(QApplication.activePopupWidget, None):
            popup.close()
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        if dialogs and self.random.random() < 0.25:
            dialogs.pop().reject()
        return dialogs[-1] if dialogs else self.window

    def _pick(self, kind, wanted=lambda _: True):
        usable = [
            w
            for w in self._top().findChildren(kind)
            if w.isVisible() and w.isEnabled() and wanted(w)
        ]
        widget = self.random.choice(usable) if usable else None
        if widget is not None:
            self.log.append(widget.objectName() or widget.accessibleName() or kind.__name__)
        return widget

    def _point(self, widget: QWidget):
        return QPoint(
            self.random.randrange(widget.width() or 1), self.random.randrange(widget.height() or 1)
        )

    def _slide(self):
        if slider := self._pick(NumberSlider):
            key = self.random.choice(
                [Key.Key_Home, Key.Key_End, Key.Key_Left, Key.Key_PageUp, None, None]
            )
            if key:
                QTest.keyClick(slider.track, key)
            else:
                QTest.mouseClick(slider.track, LEFT, pos=self._point(slider.track))

    def _press_button(self):
        if button := self._pick(
            QAbstractButton, lambda b: not (isinstance(b, QToolButton) and b.menu())
        ):
            QTest.mouseClick(button, LEFT)

    def _choose(self):
        if box := self._pick(QComboBox):
            QTest.keyClick(
                box, self.random.choice([Key.Key_Down, Key.Key_Down, Key.Key_Up, Key.Key_End])
            )

    def _switch_tab(self):
        if tabs := self._pick(QTabBar):
            shown = list(filter(tabs.isTabVisible, range(tabs.count())))
            QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(self.random.choice(shown)).center())

    def _touch_plot(self):
        if not (card := self._pick(PlotCard, lambda card: card.plot)):
            return
        surface, roll = card.view.viewport(), self.random.random()
        if roll < 0.6:
            start = self._point(surface)
            end = start if roll < 0.35 else self._point(surface)
            QTest.mousePress(surface, LEFT, pos=start)
            QTest.mouseMove(surface, end)
            QTest.mouseRelease(surface, LEFT, pos=end)
        elif roll < 0.9:
            keys = [Key.Key_Plus, Key.Key_Minus, Key.Key_0, Key.Key_Right, Key.Key_Return]
            QTest.keyClick(card.view, self.random.choice(keys))
        else:
            self._trigger(card.menu)

    def _trigger(self, menu: QMenu):
        menu.aboutToShow.emit()
        action = self.random.choice([a for a in menu.actions() if a.text() and a.text() != "&Quit"])
        self.log.append(action.text())
        if action.menu():
            self._trigger(action.menu())
        else:
            action.trigger()

    def _shortcut(self):
        if self._top() is self.window:
            self.window.activateWindow()
            if self.random.random() < 0.8:
                self.log.append(keys := self.random.choice(SHORTCUTS))
                self.user.press(keys)
            else:
                self._trigger(self.random.choice(self.window.menuBar().actions()).menu())

    def _type(self):
        if line := self._pick(QLineEdit):
            line.selectAll()
            QTest.keyClicks(line, self.random.choice(TYPED))
            QTest.keyClick(line, Key.Key_Return)

    def _reset(self):
        if button := self._pick(QAbstractButton, lambda b: b.objectName().endswith(".reset")):
            QTest.mouseClick(button, LEFT)

    def _change_look(self):
        self.log.append("look")
        self.window.set_theme(self.random.choice(["light", "dark"]))
        self.window.resize(*self.random.choice([(1024, 600), (1280, 720), (1440, 900)]))

    def _cancel(self):
        if button := self._pick(QAbstractButton, lambda b: b is self.window.activity.cancel):
            QTest.mouseClick(button, LEFT)

    def _drop(self):
        if self._top() is self.window:
            self.user.drop(*(self._old_file() for _ in range(self.random.choice([1, 1, 2]))))

    def _answer_blocking_dialog(self):
        dialog = QApplication.activeModalWidget() if self._acting else None
        if isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif dialog:
            dialog.reject()
