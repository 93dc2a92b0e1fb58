"""The boxes in which one plot's words, ranges, legend and series are changed."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.errors import InputError
from core.figure_choices import LONGEST_TEXT, AxisChoices, PlotChoices, SeriesChoices
from core.figures.adjusting import has_scale, shown_range
from core.figures.plot import Axis, Plot
from core.figures.printing import with_full_legend
from gui.widgets.choices import Dropdown
from gui.widgets.layout import column, row
from gui.widgets.numbers import number, readings
from gui.widgets.text import Heading, Label, describe


def _box(name: str, text: str, placeholder: str = "") -> QLineEdit:
    box = QLineEdit(text, placeholderText=placeholder, maxLength=max(LONGEST_TEXT, len(text)))
    box.setCursorPosition(0)
    describe(box, name)
    return box


class _Wording:
    """A box that holds one of the plot's own texts until that is changed."""

    def __init__(self, name: str, own: str, chosen: str | None) -> None:
        self._own = " ".join(own.splitlines())
        self.box = _box(name, self._own if chosen is None else chosen, "None")

    def chosen(self) -> str | None:
        return None if self.box.text() == self._own else self.box.text()


class _AxisBoxes:
    def __init__(self, letter: str, axis: Axis, chosen: AxisChoices) -> None:
        self._called = f"{letter} axis"
        self.label = _Wording(f"{self._called} label", axis.label, chosen.label)
        self.ends = [
            _box(f"{self._called} {word}", "" if end is None else f"{end:.12g}", f"{own:.4g}")
            for word, end, own in zip(
                ("from", "to"), (chosen.low, chosen.high), shown_range(axis), strict=True
            )
        ]
        self.layout = column(Label(self._called), self.label.box, spacing=3)
        if has_scale(axis):
            unit = [Label("%")] if axis.percent else []
            self.layout.addLayout(
                row(Label("from"), self.ends[0], Label("to"), self.ends[1], *unit)
            )

    def chosen(self) -> AxisChoices:
        low, high = map(self._number, self.ends)
        try:
            return AxisChoices.parse({"label": self.label.chosen(), "low": low, "high": high})
        except InputError as error:
            raise InputError(f"The {self._called} has a bad range. {error}") from None

    def _number(self, box: QLineEdit) -> float | None:
        if not (text := box.text().strip()):
            return None
        found = readings(typed := text.removesuffix("%"))
        if not (found and math.isfinite(found[0])):
            raise InputError(f'The {self._called} needs a number, such as 0.5, not "{text}".')
        return number(typed)


class PlotEditor(QWidget):
    edited = Signal()

    def __init__(self, plot: Plot, chosen: PlotChoices) -> None:
        super().__init__()
        self._before = chosen
        self.title = _Wording("Title", plot.title, chosen.title)
        self.caption = _Wording("Caption", plot.caption, chosen.caption)
        body = column(Heading("Title and caption"), self.title.box, self.caption.box, spacing=6)
        self.setLayout(body)
        self.axes: dict[str, _AxisBoxes] = {}
        for letter in () if plot.diagram else "xy":
            self.axes[letter] = _AxisBoxes(letter, getattr(plot, letter), chosen.get(letter))
            body.addLayout(self.axes[letter].layout)
        self.legend = Dropdown(PlotChoices.declared("legend"))
        self.legend.set_value(chosen.legend)
        self.legend.edited.connect(self.edited)
        body.addWidget(self.legend)
        self.series: dict[str, tuple[QCheckBox, QLineEdit]] = {}
        known = {series.name: series for series in chosen.series}
        for name in with_full_legend(plot).legend():
            series, shown = known.get(name, SeriesChoices(name=name)), QCheckBox()
            shown.setChecked(series.shown)
            describe(shown, f"Draw {name}", "Whether this series is drawn.")
            shown.clicked.connect(self.edited)
            self.series[name] = shown, _box(f"Name of {name}", series.label or name, name)
            body.addLayout(row(*self.series[name], spacing=2))
        self.legend.setVisible(bool(self.series))
        for box in self.findChildren(QLineEdit):
            box.textEdited.connect(self.edited)

    def choices(self) -> PlotChoices:
        """What the boxes hold. Choices for series that are not drawn now are kept."""
        series = [each for each in self._before.series if each.name not in self.series]
        for name, (shown, box) in self.series.items():
            label = "" if box.text() == name else box.text()[:LONGEST_TEXT]
            if label or not shown.isChecked():
                series.append(SeriesChoices(name=name, label=label, shown=shown.isChecked()))
        return self._before.changed(
            {letter: boxes.chosen() for letter, boxes in self.axes.items()}
            | {"title": self.title.chosen(), "caption": self.caption.chosen()}
            | {"legend": self.legend.box.currentData(), "series": series}
        )
