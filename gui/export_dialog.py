"""The dialog that chooses what to export and how, beside a preview."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.errors import InputError
from core.figure_choices import Chosen, PlotChoices, choices_for, with_choices
from core.figures.comparing import Pin
from core.figures.options import ExportOptions
from core.figures.palette import Ink
from core.figures.plot import Plot
from core.figures.sheets import MOST_COLUMNS, Sheet, composed, sheet_of
from core.phrases import short
from core.settings import Choice, Switch
from gui.dialogs import Dialog
from gui.export_editor import PlotEditor
from gui.export_preview import FigurePreview
from gui.preferences import recall
from gui.theme import theme
from gui.widgets.choices import Checklist, Dropdown, Toggle, dropdown
from gui.widgets.layout import button, column, discard, holder, row, scrolled
from gui.widgets.text import Label

ALL, PANELS = "", " panels"
_COLUMNS = {"0": "Automatic"} | {str(n): str(n) for n in range(1, MOST_COLUMNS + 1)}
_USUAL_SIZE = QSize(1400, 820)


class ExportDialog(Dialog):
    kept = Signal()
    """The user wants `choices` in the scenario."""

    def __init__(
        self,
        parent: QWidget,
        plots: Sequence[Plot],
        chosen: Plot | None,
        choices: Chosen = (),
        pin: Pin | None = None,
    ) -> None:
        super().__init__(parent, "Export")
        self._plots, self._pin = {plot.name: plot for plot in plots}, pin
        self.options, self.choices = recall().export, choices
        self._titles = {plot.name: short(plot.title, 70) for plot in plots}
        together = {PANELS: "One figure with panels"} if len(plots) > 1 else {}
        offered = {ALL: "All plots on this page"} | together | self._titles
        self.which = dropdown("Plots", "What to export.", offered)
        self.which.set_value(chosen.name if chosen else ALL)
        self.panels = Checklist(Choice("Panels", self._titles, help="The plots of the figure."))
        self.panels.set_value(tuple(self._plots))
        for toggle in self.panels.toggles.values():
            toggle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.columns = dropdown("Columns", "The number of panels in a row.", _COLUMNS)
        self.columns.set_value("0")
        self.shared = Toggle(Switch("Share axes", help="Axes with one label get one range."))
        self.shared.set_value(True)
        self._composing = holder(column(self.panels, self.columns, self.shared))
        self.editors: dict[str, Checklist | Dropdown | Toggle] = {
            "size": Dropdown(ExportOptions.declared("size")),
            "formats": Checklist(ExportOptions.declared("formats")),
            "titles": Toggle(ExportOptions.declared("titles")),
        }
        for name, editor in self.editors.items():
            editor.set_value(self.options.get(name))
            editor.edited.connect(lambda value, name=name: self._edit(name, value))
        self.subject = dropdown("Adjust", "The plot that the boxes below change.")
        self._editing = column()
        self.editor: PlotEditor | None = None
        self.preview, self.problem = FigurePreview(), Label(ink=Ink.ALARM, wrap=True)
        self.reset = button("Reset this plot", self._reset, help="Go back to its own looks.")
        self.keep = button("Keep choices", self._keep, help="Put them in the scenario, and close.")
        self.confirm = button("Export to folder…", self.accept, primary=True)
        self.confirm.setDefault(True)
        self.accepted.connect(self.kept)
        self.finished.connect(self.preview.lane.clear)
        for control in (self.which, self.panels, self.subject):
            control.edited.connect(self._choose_plots)
        for setting in (self.columns, self.shared):
            setting.edited.connect(self._redraw)
        self._lay_out()

    def sheets(self) -> list[Sheet]:
        """The figures to export. Raises `InputError` if a choice does not suit its plot."""
        sheets = [sheet_of(self._plots[name], self.choices, self._pin) for name in self._names()]
        if self.which.box.currentData() != PANELS:
            return sheets
        columns = int(self.columns.box.currentData())
        return [composed(sheets, columns, shared=self.shared.isChecked())]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._choose_plots()

    def _lay_out(self) -> None:
        margins = 0, 0, 8, 0
        size, formats, titles = self.editors.values()
        what = column(self.which, self._composing, size, titles, formats, None, margins=margins)
        how = column(self.subject, self._editing, self.reset, None, margins=margins)
        left, right = scrolled(what), scrolled(how)
        left.setFixedWidth(round(210 * theme.scale))
        right.setFixedWidth(round(260 * theme.scale))
        cancel = button("Cancel", self.reject)
        buttons = row(self.problem, cancel, self.keep, self.confirm, stretch=[1])
        self.fill(row(left, self.preview, right, stretch=[0, 1]), buttons)
        self.resize((_USUAL_SIZE * theme.scale).boundedTo(self.screen().availableSize() * 0.96))

    def _names(self) -> list[str]:
        if (which := self.which.box.currentData()) == PANELS:
            return [name for name, toggle in self.panels.toggles.items() if toggle.isChecked()]
        return [name for name in self._plots if which in (ALL, name)]

    def _choose_plots(self) -> None:
        names, subject = self._names() or list(self._plots), self.subject.box.currentData()
        subject = subject if subject in names else names[0]
        self._composing.setVisible(self.which.box.currentData() == PANELS)
        self.subject.offer({name: self._titles[name] for name in names}, subject)
        self.subject.setVisible(len(names) > 1)
        if self.editor:
            discard(self.editor)
        self.editor = PlotEditor(self._plots[subject], choices_for(self.choices, subject))
        self.editor.edited.connect(self._redraw)
        self._editing.addWidget(self.editor)
        self._redraw()

    def _edit(self, name: str, value: object) -> None:
        self.options = self.options.changed({name: value})
        self._redraw()

    def _reset(self) -> None:
        self.choices = with_choices(self.choices, PlotChoices(plot=self.subject.box.currentData()))
        self._choose_plots()

    def _keep(self) -> None:
        self.kept.emit()
        self.reject()

    def _redraw(self) -> None:
        assert self.editor is not None
        try:
            self.choices = with_choices(self.choices, self.editor.choices())
            sheets = self.sheets()
        except InputError as error:
            problem = str(error)
            self.preview.withdraw()
        else:
            problem, subject = "", self.subject.box.currentData()
            self.preview.draw(
                next((s for s in sheets if s.name == subject), sheets[0]), self.options
            )
        self.problem.setText(problem)
        self.keep.setEnabled(not problem)
        self.confirm.setEnabled(bool(self.options.formats) and not problem)
