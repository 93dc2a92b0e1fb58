"""The list of the detectors' verdicts."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from core.figures.palette import Ink
from core.monitoring import DPDDM, MMD, MONITORS, QUESTIONS
from gui.theme import theme
from gui.widgets.layout import Card, Section, column, holder, row
from gui.widgets.parts import named
from gui.widgets.readouts import Badge
from gui.widgets.text import FittedLabel, Heading, Label, describe, plain_tip


class VerdictRow(QAbstractButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        entry = MONITORS[name]
        self.p_value, self.badge = Label(size=11, ink=Ink.MUTED), Badge()
        layout = row(
            FittedLabel(entry.label),
            self.p_value,
            self.badge,
            spacing=6,
            stretch=[1],
            margins=(6, 0, 4, 0),
        )
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.chosen, self._why = False, ""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, entry.label, entry.question)
        self.say(None, 0)

    def say(self, p_value: float | None, alpha: float) -> None:
        """Show the p-value and its verdict. None means that the test is still running."""
        if self.isEnabled():
            self.p_value.setText("" if p_value is None else f"p = {p_value:.3f}")
            self.badge.say(None if p_value is None else p_value <= alpha)

    def excuse(self, why: str) -> None:
        """Say why the detector cannot run; or, with "", that it can."""
        if why != self._why:
            self._why = why
            self.setEnabled(not why)
            self.setToolTip(plain_tip(why or self.accessibleDescription()))
            self.p_value.setText("does not apply" * bool(why))
            self.badge.setVisible(not why)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chosen or self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(theme.colour(Ink.INFERENCE, float(self.hasFocus())))
                painter.setBrush(theme.colour(Ink.INFERENCE, 0.08 * self.chosen))
                painter.drawRoundedRect(self.rect().adjusted(1, 0, -1, 0), 6, 6)


class VerdictList(Card):
    """D-PDDM and MMD, each under its question, and the others folded. A click chooses one."""

    edited = Signal(object)

    def __init__(self, page: str) -> None:
        super().__init__()
        self.rows = {name: named(VerdictRow(name), f"{page}.verdict.{name}") for name in MONITORS}
        rest = (widget for name, widget in self.rows.items() if name not in (DPDDM, MMD))
        self.others = Section("Other detectors", *rest, folded=True)
        self.others.body.setSpacing(0)
        self.monitor = _section(QUESTIONS.disagree, [self.rows[DPDDM]])
        self.baselines = _section(QUESTIONS.changed, [self.rows[MMD], self.others])
        self.body.setContentsMargins(8, 10, 8, 4)
        self.body.setSpacing(6)
        self.body.addWidget(named(self.monitor, f"{page}.monitor"))
        self.body.addWidget(named(self.baselines, f"{page}.baselines"))
        self.body.addStretch(1)
        for name, widget in self.rows.items():
            widget.clicked.connect(lambda _=False, name=name: self.edited.emit(name))

    def set_value(self, chosen: str) -> None:
        for name, widget in self.rows.items():
            if widget.chosen != (name == chosen):
                widget.chosen = name == chosen
                widget.update()

    def list_only(self, names: Iterable[str], *, heading: bool = False) -> None:
        """Show only the named detectors' rows, and always D-PDDM's. `heading` keeps the others'."""
        others = set(names) - {DPDDM}
        self.baselines.setVisible(bool(others) or heading)
        self.others.setVisible(bool(others - {MMD}))
        for name, widget in self.rows.items():
            widget.setVisible(name == DPDDM or name in others)

    def say(self, p_values: Mapping[str, float | None], alpha: float) -> None:
        """Update the rows named in `p_values`, and leave the others."""
        for name, p_value in p_values.items():
            self.rows[name].say(p_value, alpha)


def _section(question: str, rows: Iterable[QWidget]) -> QWidget:
    heading = Heading(question)
    heading.setContentsMargins(6, 0, 0, 0)
    return holder(column(heading, *rows, spacing=3))
