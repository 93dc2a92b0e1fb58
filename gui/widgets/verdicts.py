"""The detectors' verdicts, and the true error beside them."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from core.detect.catalog import CATALOG, DPDDM
from core.detect.harm import is_harmful
from core.figures.palette import Ink
from gui.theme import theme
from gui.widgets.layout import Card, column, holder, row
from gui.widgets.parts import named
from gui.widgets.readouts import Badge
from gui.widgets.text import FittedLabel, Heading, Label, describe

_ROOMIEST_ROW = 36


class VerdictRow(QAbstractButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        entry = CATALOG[name]
        self.p_value, self.badge = Label(size=11, ink=Ink.MUTED), Badge()
        layout = row(FittedLabel(entry.label), self.p_value, self.badge, spacing=6)
        layout.setStretch(0, 1)
        layout.setContentsMargins(6, 0, 4, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setMaximumHeight(_ROOMIEST_ROW)
        self.chosen = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, entry.label, entry.question)
        self.say(None, 0)

    def say(self, p_value: float | None, alpha: float) -> None:
        """None while the test is still running."""
        self.p_value.setText("" if p_value is None else f"p = {p_value:.3f}")
        if p_value is None:
            self.badge.say("…", Ink.MUTED)
        else:
            self.badge.say(*(("Alarm", Ink.ALARM) if p_value <= alpha else ("Quiet", Ink.MUTED)))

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
    """D-PDDM under its question, the baselines under theirs. It edits the chosen detector."""

    edited = Signal(object)

    def __init__(self, page: str) -> None:
        super().__init__()
        self.rows = {name: named(VerdictRow(name), f"{page}.verdict.{name}") for name in CATALOG}
        others = (widget for name, widget in self.rows.items() if name != DPDDM)
        self.monitor = _section("Is the model getting worse?", [self.rows[DPDDM]])
        self.baselines = _section("Did the data change?", others)
        self.body.setContentsMargins(8, 10, 8, 6)
        self.body.setSpacing(6)
        self.body.addWidget(named(self.monitor, f"{page}.monitor"), 20)
        self.body.addWidget(named(self.baselines, f"{page}.baselines"), 10 * len(CATALOG))
        self.body.addStretch(1)
        for name, widget in self.rows.items():
            widget.clicked.connect(lambda _=False, name=name: self.edited.emit(name))

    def set_value(self, chosen: str) -> None:
        for name, widget in self.rows.items():
            if widget.chosen != (name == chosen):
                widget.chosen = name == chosen
                widget.update()

    def list_only(self, names: Iterable[str]) -> None:
        """D-PDDM is always listed."""
        others = set(names) - {DPDDM}
        self.baselines.setVisible(bool(others))
        for name, widget in self.rows.items():
            widget.setVisible(name == DPDDM or name in others)

    def say(self, p_values: Mapping[str, float | None], alpha: float) -> None:
        """Rows that are not mentioned stay as they are."""
        for name, p_value in p_values.items():
            self.rows[name].say(p_value, alpha)


def _section(question: str, rows: Iterable[QWidget]) -> QWidget:
    heading = Heading(question)
    heading.setContentsMargins(6, 0, 0, 2)
    heading.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
    heading.setMaximumHeight(_ROOMIEST_ROW)
    layout = column(spacing=0)
    for widget in (heading, *rows):
        layout.addWidget(widget, 2)
    layout.addStretch(0)
    return holder(layout)


class TrueErrorCard(Card):
    def __init__(self) -> None:
        self.before = FittedLabel("–", size=26, bold=True, ink=Ink.TRAINING)
        self.after = FittedLabel("–", size=26, bold=True, ink=Ink.DEPLOYED)
        self.judgement, self.remark = FittedLabel(), FittedLabel(ink=Ink.MUTED)
        figures = row(self.before, Label("→", size=18, ink=Ink.MUTED), self.after, spacing=14)
        figures.setStretch(0, 4)
        figures.setStretch(2, 5)
        super().__init__("True error (needs labels)", figures, self.judgement, self.remark)
        self.body.setContentsMargins(14, 10, 14, 8)
        self.body.setSpacing(1)
        self.remark.hide()

    def say(self, before: float, after: float, remark: str = "") -> None:
        self.before.setText(f"{before:.1%}")
        self.after.setText(f"{after:.1%}")
        if is_harmful(before, after):
            self._judge("This shift is harmful", Ink.ALARM, remark)
        elif self.after.text() != self.before.text() and after > before:
            self._judge("A slight rise: under 2 points", Ink.TEXT, remark)
        else:
            self._judge("The error has not risen", Ink.TEXT, remark)

    def conceal(self, reason: str) -> None:
        self.before.setText("?")
        self.after.setText("?")
        self._judge(reason, Ink.MUTED, "")

    def _judge(self, text: str, ink: Ink, remark: str) -> None:
        self.judgement.setText(text)
        self.judgement.set_ink(ink)
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))
