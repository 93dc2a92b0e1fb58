"""The right-hand column: the errors, the shift gauge, what shifted, and the remedies."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QPushButton, QSizePolicy

from core.figures.palette import Ink
from gui.theme import theme
from gui.widgets.layout import Card, button, column, row
from gui.widgets.parts import named
from gui.widgets.readouts import Figure
from gui.widgets.text import FittedLabel, describe

if TYPE_CHECKING:
    from core.figures.adapt.verdicts import Verdicts

ROWS = 8
SHORT_NAME = 2
"""A name this short fits on the buttons."""


class ErrorCard(Card):
    def __init__(self) -> None:
        self.span = FittedLabel(size=12, ink=Ink.MUTED)
        self.figures = [
            Figure("fixed", Ink.MUTED, 24),
            Figure("adapting", Ink.INFERENCE, 24),
            Figure("knows shifts", Ink.TRUTH, 24),
        ]
        super().__init__("Each model's error", row(*self.figures, spacing=2), self.span)
        self.body.setSpacing(2)

    def say(self, verdicts: "Verdicts") -> None:
        self.span.setText(verdicts.error_span)
        for figure, error in zip(self.figures, verdicts.errors, strict=True):
            figure.value.setText(error)


class Meter(QAbstractButton):
    """A name, a bar and a reading on one line."""

    def __init__(self, ink: Ink, shares: tuple[float, float]) -> None:
        """The bar lies between these shares of the width."""
        super().__init__()
        self._ink, self._shares = ink, shares
        self.level, self.reading, self.name, self._strong = 0.0, "", "", False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    def say(
        self, label: str, level: float, reading: str, note: str, *, strong: bool = False
    ) -> None:
        self.level, self.reading, self._strong = level, reading, strong
        self.setText(label.replace("&", "&&"))
        describe(self, f"{label}: {reading}", note)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        start, end = (share * self.width() for share in self._shares)
        height, middle = 9 * theme.scale, Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(13, self._strong or self.hasFocus()))
            painter.setPen(theme.colour(Ink.INFERENCE if self.hasFocus() else Ink.TEXT))
            label = self.text().replace("&&", "&")
            shown = painter.fontMetrics().elidedText(
                label, Qt.TextElideMode.ElideMiddle, int(start) - 4
            )
            painter.drawText(self.rect(), middle, shown)
            painter.setFont(theme.font(13))
            painter.setPen(theme.colour(Ink.MUTED))
            painter.drawText(self.rect(), middle | Qt.AlignmentFlag.AlignRight, self.reading)
            painter.setPen(Qt.PenStyle.NoPen)
            for ink, share in ((Ink.FAINT, 1.0), (self._ink, self.level)):
                painter.setBrush(theme.colour(ink))
                bar = QRectF(start, (self.height() - height) / 2, share * (end - start), height)
                painter.drawRoundedRect(bar, 3, 3)


class GaugeCard(Card):
    def __init__(self) -> None:
        self.meter = Meter(Ink.DEPLOYED, (0.38, 0.8))
        self.meter.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        super().__init__("", self.meter)
        self.body.setContentsMargins(14, 8, 14, 8)

    def say(self, verdicts: "Verdicts") -> None:
        self.meter.say(
            verdicts.gauge_name, verdicts.gauge, verdicts.gauge_reading, verdicts.gauge_note
        )


class SuspectCard(Card):
    chosen = Signal(str)
    remedied = Signal(str)
    """The kind of remedy to make, or to take back."""

    def __init__(self) -> None:
        self.rows = [Meter(Ink.SHIFT, (0.44, 0.82)) for _ in range(ROWS)]
        self.buttons = {kind: self._button(kind) for kind in ("repair", "switch-off")}
        self.subject = FittedLabel(size=12, ink=Ink.MUTED)
        self.subject.hide()
        listing = column(*self.rows, spacing=0)
        super().__init__(
            "What shifted?", listing, self.subject, row(*self.buttons.values(), spacing=6)
        )
        self.body.setSpacing(4)
        for meter in self.rows:
            meter.setCursor(Qt.CursorShape.PointingHandCursor)
            meter.clicked.connect(lambda _=False, meter=meter: self.chosen.emit(meter.name))
            policy = meter.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            meter.setSizePolicy(policy)
            meter.hide()

    def say(self, verdicts: "Verdicts", in_view: str) -> None:
        for meter, found in zip(self.rows, verdicts.suspects, strict=False):
            meter.name, reading = found.name, f"{found.p_shifted:.0%}"
            meter.say(
                found.label, found.p_shifted, reading, found.note, strong=found.name == in_view
            )
        for i, meter in enumerate(self.rows):
            meter.setVisible(i < len(verdicts.suspects))

    def offer(self, node: str, done: Collection[str]) -> None:
        name = f" {node} " if len(node) <= SHORT_NAME else " "
        self.subject.setText(f"For {node}:")
        self.subject.setVisible(name == " ")
        for kind, text, undo, help in (
            (
                "repair",
                f"Repair{name}",
                "Undo repair",
                f"Fold the posterior of {node}'s shifts into the model.",
            ),
            (
                "switch-off",
                f"Switch{name}off",
                f"Switch{name}on",
                f"Stop using {node} as evidence about its parents.",
            ),
        ):
            widget = self.buttons[kind]
            widget.setText((undo if kind in done else text).strip().replace("&", "&&"))
            describe(widget, widget.text(), f"{help} It acts on the events from now on.")
        self.buttons["repair"].setEnabled("repair" in done or "switch-off" not in done)

    def allow_remedies(self, allowed: bool) -> None:
        for widget in self.buttons.values():
            widget.setVisible(allowed)
        if not allowed:
            self.subject.hide()

    def _button(self, kind: str) -> QPushButton:
        widget = button(kind.capitalize(), lambda: self.remedied.emit(kind))
        return named(widget, f"adapt.{kind}")
