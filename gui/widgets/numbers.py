"""Typed numbers. A comma or a point may stand before the decimals."""

import re

from PySide6.QtCore import QEvent
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox

from core.errors import InputError
from gui.widgets.typing_boxes import is_for_the_window

_FRACTION = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_UNFINISHED = re.compile(r"[-+−\d\s.,eE%]*")


def readings(text: str) -> list[float]:
    """The numbers that the text could mean: "1,234" gives [1.234, 1234.0]."""
    text = "".join(text.lower().replace("−", "-").split())
    found = [float(text.replace(",", "."))] if _FRACTION.fullmatch(text) else []
    if grouped := _GROUPED.fullmatch(text):
        found.append(float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    return found


def number(text: str) -> float:
    """The typed number. Raises if a comma is ambiguous; a lone point is a decimal point."""
    found = readings(text)
    if not found:
        raise InputError(f"“{text:.40}” is not a number.")
    if len(found) > 1 and "," in text:
        raise InputError(f"“{text}” could be {found[0]:g} or {found[1]:g}. Type one of those.")
    return found[0]


def optional_number(text: str) -> float | None:
    return number(text) if text else None


def number_or_date(text: str) -> str:
    return f"{number(text):.15g}" if "," in text and readings(text) else text


class NumberBox(QDoubleSpinBox):
    """A spin box that accepts a decimal comma. Qt's own reads 0,5 as 5."""

    def __init__(self) -> None:
        super().__init__()
        self.setKeyboardTracking(False)
        self.setButtonSymbols(self.ButtonSymbols.NoButtons)
        self.editingFinished.connect(self._forget_typing)

    def event(self, event: QEvent) -> bool:
        return not is_for_the_window(event, self.lineEdit()) and super().event(event)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        states = QValidator.State
        if self._readings(text):
            return states.Acceptable, text, position
        state = states.Intermediate if _UNFINISHED.fullmatch(text) else states.Invalid
        return state, text, position

    def fixup(self, text: str) -> str:
        return text

    def valueFromText(self, text: str) -> float:
        """The typed number, clamped. If the text is ambiguous, the reading that is in range."""
        found = self._readings(text) or [self.value()]
        if self.decimals() == 0:
            found.reverse()
        value = next((v for v in found if self.minimum() <= v <= self.maximum()), found[0])
        return round(min(max(value, self.minimum()), self.maximum()), self.decimals())

    def _forget_typing(self) -> None:
        self.lineEdit().setModified(False)

    def _readings(self, text: str) -> list[float]:
        return readings(text.replace("%", ""))
