"""The real app, which also answers questions about itself on standard input and output.

It only looks: every change reaches the window from the X server.
"""

import json
import os
import sys

import main


def _centre(widget, point=None):
    at = widget.mapToGlobal(point or widget.rect().center())
    return [round(at.x()), round(at.y())]


class Probe:
    def __init__(self, window):
        self.window = window

    def state(self):
        from PySide6.QtWidgets import QApplication

        from gui.theme import theme

        window, guide = self.window, self.window.classroom.guide
        dialog = QApplication.activeModalWidget()
        return {
            "page": window.tabs.names[window.tabs.currentIndex()],
            "tabs": {bar.objectName(): bar.names[bar.currentIndex()] for bar in self._tab_bars()},
            "dark": theme.dark,
            "step": guide and [guide.index, guide.beat.name],
            "busy": any(lane.busy for lane in window.page.lanes if not lane.background),
            "plots": [plot.name for plot in window.page.plots()],
            # Until the window manager has shown and activated it, a click would miss it.
            "dialog": dialog.text() if dialog and dialog.isActiveWindow() else None,
            "active": window.isActiveWindow(),
            "area": window.geometry().getRect(),
            "frame": window.frameGeometry().getRect(),
        }

    def setting(self, path):
        return self.window.session.scenario.reading(path)

    def tab_names(self):
        return {
            bar.objectName(): [name for at, name in enumerate(bar.names) if bar.isTabVisible(at)]
            for bar in self._tab_bars()
        }

    def tab(self, bar, name):
        tabs = self.window.tabs if bar == "page" else self._part(bar)
        return _centre(tabs, tabs.tabRect(tabs.names.index(name)).center())

    def handle(self, slider, value):
        part = self._part(slider)
        return _centre(part.track, part.point_of(value).toPoint())

    def button(self, name):
        """Where the button with this text or accessible name is, or None."""
        from PySide6.QtWidgets import QAbstractButton

        shown = (b for b in self.window.findChildren(QAbstractButton) if b.isVisible())
        named = (b for b in shown if name in (b.text().replace("&", ""), b.accessibleName()))
        return next(map(_centre, named), None)

    def glide_seconds(self):
        """How long the lesson will take to move a slider for the student, if that is next."""
        from gui.lessons.tutor import GLIDE_MS

        tutor = self.window.classroom.guide
        control, now = tutor.step.control, self.window.session.scenario
        slides = now.has_control(control) and type(now.reading(control)) in (int, float)
        return GLIDE_MS / 1000 if slides and tutor.beat.name == "ASKING" else 0

    def lesson(self, name):
        from PySide6.QtWidgets import QScrollArea

        start = self.window.library.cards[name].start
        self.window.library.findChild(QScrollArea).ensureWidgetVisible(start)
        return _centre(start)

    def next_button(self):
        return _centre(self.window.classroom.guide.next_button)

    def draw(self, path):
        """What the screen should show. This paints into the file, not onto the screen."""
        self.window.grab().save(path)

    def _part(self, name):
        from PySide6.QtWidgets import QWidget

        return next(w for w in self.window.findChildren(QWidget, name) if w.isVisible())

    def _tab_bars(self):
        from PySide6.QtWidgets import QTabBar

        return [bar for bar in self.window.page.findChildren(QTabBar) if bar.isVisible()]


def _run():
    main.limit_threads()
    from PySide6.QtCore import QSocketNotifier

    from gui.window import MainWindow

    def answer(window):
        if not (line := sys.stdin.readline()):
            os._exit(1)  # Whoever started the app has gone.
        question, *arguments = json.loads(line)
        print(json.dumps(getattr(Probe(window), question)(*arguments)), flush=True)

    def build(window, build=MainWindow.__init__):
        build(window)
        asked = QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read, window)
        asked.activated.connect(lambda: answer(window))

    MainWindow.__init__ = build
    sys.exit(main.main())


if __name__ == "__main__":
    _run()
