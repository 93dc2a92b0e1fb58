"""The controls that say whose model is monitored, and what counts as harm to it."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from core.data.settings import DataSettings
from core.errors import InputError
from core.estimation.metrics import MAE
from gui.pages.page import Page
from gui.widgets.fields import TextField, listed
from gui.widgets.layout import Section, column
from gui.widgets.numbers import optional_number
from gui.widgets.parts import named

if TYPE_CHECKING:
    from core.figures.data.page import Screen
    from core.figures.data.preview import Preview


class Criteria(QWidget):
    def __init__(self, page: Page[DataSettings]) -> None:
        super().__init__()
        self._page, self._per_unit = page, 100
        help = "A numeric label is cut in two, unless you choose mean absolute error."
        self.measure = page.dropdown("harm.metric", "Metric", help, {"error": "Error"})
        self.measure.edited.connect(self._choose_metric)
        help = "In points for a rate, and in the label's own unit for mean absolute error."
        self.rise = named(TextField("Least change that counts", help, "", _rise), "data.harm.rise")
        self.rise.edited.connect(self._set_rise)
        self.rise.refused.connect(page.session.refused)

        help = "The column in both tables that holds your model's predictions."
        self.prediction = page.dropdown("own.prediction", "Predictions", help)
        self.prediction.edited.connect(lambda name: page.change({"own": {"prediction": name}}))
        help = "A column for each class, with commas between, or one column for two classes."
        field = TextField("Probabilities", help, "optional", listed)
        self.probabilities = page.bind("own.probabilities", field)
        self.own = Section("Your own model", self.prediction, self.probabilities, folded=True)
        counts = Section("What counts as harm", self.measure, self.rise, folded=True)
        self.setLayout(column(counts, self.own, spacing=2))

    def follow(self) -> None:
        settings = self._page.settings
        self.own.setVisible(not settings.monitor)
        self.probabilities.setEnabled(bool(settings.own.prediction))

    def show_preview(self, preview: "Preview") -> None:
        table = preview.tables.get("reference")
        names = [c.name for c in table.columns if c.name != preview.label] if table else []
        options = {"": "None: train one here"} | dict(zip(names, names, strict=True))
        self.prediction.offer(options, self._page.settings.own.prediction)

    def show_screen(self, screen: "Screen") -> None:
        counts, chosen = screen.found.harm.yardstick, self._page.settings.harm.rise
        self._per_unit = 1 if counts.metric.kind == MAE else 100
        self.measure.offer(screen.metrics, counts.name)
        shown = f"{self._per_unit * counts.rise:.3g}"
        self.rise.box.setPlaceholderText(shown + " points" * (self._per_unit != 1))
        if not self.rise.box.isModified():
            self.rise.set_value(chosen and float(f"{self._per_unit * chosen:.12g}"))

    def _choose_metric(self, name: str) -> None:
        harm = self._page.settings.harm
        same_unit = (name == MAE) == (self._per_unit == 1)
        self._page.change({"harm": {"metric": name, "rise": harm.rise if same_unit else None}})

    def _set_rise(self, rise: float | None) -> None:
        self._page.change({"harm.rise": rise and rise / self._per_unit})


def _rise(text: str) -> float | None:
    rise = optional_number(text.removesuffix("%").removesuffix("points").strip())
    if rise is not None and rise <= 0:
        raise InputError("It must be above 0.")
    return rise
