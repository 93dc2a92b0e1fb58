"""The dialog that chooses what to export, and how."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from core.figures.options import ExportOptions
from core.figures.plot import Plot
from gui.dialogs import Dialog
from gui.preferences import recall
from gui.widgets.choices import Checklist, Dropdown, Toggle, dropdown
from gui.widgets.layout import button, row

ALL = ""


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, plots: Sequence[Plot], chosen: Plot | None) -> None:
        super().__init__(parent, "Export")
        self._plots, self.options = plots, recall().export
        titles = {ALL: "All plots on this page"} | {plot.name: plot.title for plot in plots}
        self.which = dropdown("Plots", "What to export.", titles)
        self.which.set_value(chosen.name if chosen else ALL)
        self.editors: dict[str, Checklist | Dropdown | Toggle] = {
            "size": Dropdown(ExportOptions.declared("size")),
            "formats": Checklist(ExportOptions.declared("formats")),
            "titles": Toggle(ExportOptions.declared("titles")),
        }
        for name, editor in self.editors.items():
            editor.set_value(self.options.get(name))
            editor.edited.connect(lambda value, name=name: self._edit(name, value))
        self.confirm = button("Export to folder…", self.accept, primary=True)
        self.confirm.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.confirm)
        self.fill(self.which, *self.editors.values(), buttons)

    def chosen_plots(self) -> list[Plot]:
        return [plot for plot in self._plots if self.which.box.currentData() in (ALL, plot.name)]

    def _edit(self, name: str, value: object) -> None:
        self.options = self.options.changed({name: value})
        self.confirm.setEnabled(bool(self.options.formats))
