"""Controls for settings that are not numbers. Each has `edited` and `set_value`."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QStackedWidget, QTabBar, QWidget

from core.figures.palette import Ink
from core.settings import Choice, Switch
from gui.theme import theme
from gui.widgets.layout import column
from gui.widgets.text import FittedLabel, describe


class Toggle(QCheckBox):
    edited = Signal(object)

    def __init__(self, switch: Switch, ink: Ink = Ink.INFERENCE) -> None:
        super().__init__(switch.label)
        self._ink = ink
        describe(self, switch.label, switch.help)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: self.edited.emit(self.isChecked()))

    def set_value(self, on: bool) -> None:
        self.setChecked(on)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        height = metrics.height() + 6
        return QSize(2 * height + metrics.horizontalAdvance(self.text()), height)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, self.sizeHint().height())

    def hitButton(self, point: object) -> bool:
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        size, on = self.fontMetrics().height(), self.isChecked()
        track = QRectF(1, (self.height() - size) / 2, 1.8 * size, size)
        knob = QPointF(track.right() - size / 2 if on else 1 + size / 2, track.center().y())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour(Ink.TEXT, float(self.hasFocus())), 1.5))
            painter.setBrush(theme.colour(self._ink) if on else theme.tint(Ink.MUTED, 0.45))
            painter.drawRoundedRect(track, size / 2, size / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(Ink.PAPER))
            painter.drawEllipse(knob, size / 2 - 2, size / 2 - 2)
            painter.setPen(theme.colour(Ink.TEXT if self.isEnabled() else Ink.MUTED))
            room = self.rect().adjusted(round(track.right()) + 7, 0, 0, 0)
            text = self.fontMetrics().elidedText(
                self.text(), Qt.TextElideMode.ElideRight, room.width()
            )
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)


class _Combo(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the panel.


class Dropdown(QWidget):
    edited = Signal(object)

    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self.box, self.label = _Combo(), FittedLabel(choice.label)
        self._options: list[tuple[str, str]] = []
        self.box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        describe(self.box, choice.label, choice.help)
        self.setLayout(column(self.label, self.box, spacing=3))
        self.set_options(choice.options)
        self.box.activated.connect(lambda: self.edited.emit(self.box.currentData()))

    def set_options(self, options: Mapping[str, str]) -> None:
        """Refilling closes an open list, so it is done only when the options differ."""
        if self._options != (listed := list(options.items())):
            self._options, chosen = listed, self.box.currentData()
            self.box.clear()
            for name, label in listed:
                self.box.addItem(label, name)
            self.set_value(chosen)

    def offer(self, options: Mapping[str, str], chosen: str) -> None:
        self.set_options(options)
        self.set_value(chosen)

    def set_value(self, name: str) -> None:
        self.box.setCurrentIndex(self.box.findData(name))


def dropdown(label: str, help: str, options: Mapping[str, str] | None = None) -> Dropdown:
    return Dropdown(Choice(label, options or {}, help=help))


class Checklist(QWidget):
    """Any number of a choice's options."""

    edited = Signal(object)

    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self.toggles = {
            name: Toggle(Switch(label, help=choice.help)) for name, label in choice.options.items()
        }
        self.setLayout(column(FittedLabel(choice.label), *self.toggles.values(), spacing=3))
        for toggle in self.toggles.values():
            toggle.edited.connect(self._report)

    def set_value(self, names: tuple[str, ...]) -> None:
        for name, toggle in self.toggles.items():
            toggle.set_value(name in names)

    def _report(self) -> None:
        self.edited.emit(tuple(name for name, on in self.toggles.items() if on.isChecked()))


class Tabs(QTabBar):
    """A choice among views. `stack` makes a widget that follows it."""

    edited = Signal(object)
    _shown = Signal(int)

    def __init__(self, choice: Choice) -> None:
        super().__init__(expanding=False)
        self.options, self.names = choice.options, list(choice.options)
        describe(self, choice.label, choice.help)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for label in choice.options.values():
            self.addTab(label)
        self.currentChanged.connect(self._on_choice)

    def stack(self, views: Mapping[str, QWidget]) -> QStackedWidget:
        """Shows the view named by the current tab. Several tabs may share one view."""
        stack = QStackedWidget()
        for view in dict.fromkeys(views.values()):
            stack.addWidget(view)
        self._shown.connect(lambda index: stack.setCurrentWidget(views[self.names[index]]))
        self._shown.emit(self.currentIndex())
        return stack

    def set_value(self, name: str) -> None:
        index = self.names.index(name)
        if index != self.currentIndex():
            with QSignalBlocker(self):
                self.setCurrentIndex(index)
            self._shown.emit(index)

    def offer(self, names: Collection[str], chosen: str) -> None:
        """Show only these tabs."""
        with QSignalBlocker(self):
            for index, name in enumerate(self.names):
                # A call that changes nothing makes Qt forget to close the earlier gaps.
                if self.isTabVisible(index) != (name in names):
                    self.setTabVisible(index, name in names)
            self.setCurrentIndex(self.names.index(chosen))
        self.updateGeometry()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # A key may have changed the tab since the first click.
        self.setCurrentIndex(self.tabAt(event.position().toPoint()))

    def _on_choice(self, index: int) -> None:
        self._shown.emit(index)
        self.edited.emit(self.names[index])
