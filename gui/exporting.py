"""Exporting and copying plots from the window."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QWidget

from core.figures.options import ExportOptions, file_for
from core.figures.plot import Plot
from core.progress import Job
from core.scenario import Scenario
from core.settings import Choice
from gui import dialogs
from gui.jobs import Lane
from gui.preferences import recall, remember
from gui.widgets.choices import Checklist, Dropdown, Toggle
from gui.widgets.layout import button, column, row

ALL = ""


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, plots: Sequence[Plot], chosen: Plot | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._plots, self.options = plots, recall().export
        titles = {ALL: "All plots on this page"} | {plot.name: plot.title for plot in plots}
        self.which = Dropdown(Choice("Plots", titles, help="What to export."))
        self.which.set_value(chosen.name if chosen else ALL)
        self.editors: dict[str, Checklist | Dropdown | Toggle] = {
            "size": Dropdown(ExportOptions.control("size")),
            "formats": Checklist(ExportOptions.control("formats")),
            "titles": Toggle(ExportOptions.control("titles")),
        }
        for name, editor in self.editors.items():
            editor.set_value(self.options.get(name))
            editor.edited.connect(lambda value, name=name: self._edit(name, value))
        self.confirm = button("Export to folder…", self.accept, primary=True)
        self.confirm.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.confirm)
        layout = column(self.which, *self.editors.values(), buttons, spacing=14)
        layout.setContentsMargins(18, 16, 18, 16)
        self.setLayout(layout)
        self.setMinimumWidth(420)

    def chosen_plots(self) -> list[Plot]:
        return [plot for plot in self._plots if self.which.box.currentData() in (ALL, plot.name)]

    def _edit(self, name: str, value: object) -> None:
        self.options = self.options.changed({name: value})
        self.confirm.setEnabled(bool(self.options.formats))


class Exporter(QObject):
    done = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.lanes = self._files, self._clipboard = [Lane(self), Lane(self)]
        self._files.finished.connect(self._report)
        self._clipboard.finished.connect(self._put_on_clipboard)

    def ask(self, scenario: Scenario, plots: Sequence[Plot], chosen: Plot | None = None) -> None:
        dialog = ExportDialog(self._window, plots, chosen)
        dialog.accepted.connect(
            lambda: self._export(scenario, dialog.chosen_plots(), dialog.options)
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def copy(self, plot: Plot) -> None:
        self._clipboard.run(_picture, plot, recall().export)

    def _export(self, scenario: Scenario, plots: list[Plot], options: ExportOptions) -> None:
        remember(export=options)
        folder = dialogs.ask_folder(self._window, "Export to")
        if folder is None:
            return
        paths = [file_for(folder, plot.name, kind) for plot in plots for kind in options.formats]
        taken = [path.name for path in paths if path.exists()]
        if not taken or self._may_replace(taken):
            self._files.run(_write, plots, folder, options, scenario)

    def _may_replace(self, names: list[str]) -> bool:
        question = "Replace these files?\n\n" + "\n".join(names[:12]) + "\n…" * (len(names) > 12)
        box = dialogs.message(self._window, "Export", question)
        box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No)
        box.setDefaultButton(QMessageBox.StandardButton.No)
        return box.exec() == QMessageBox.StandardButton.Yes

    def _report(self, paths: list[Path]) -> None:
        what = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
        self.done.emit(f"Exported {what} to {paths[0].parent}")

    def _put_on_clipboard(self, picture: QImage) -> None:
        QApplication.clipboard().setImage(picture)
        self.done.emit("Copied the plot")


def _write(
    plots: list[Plot], folder: Path, options: ExportOptions, scenario: Scenario
) -> Job[list[Path]]:
    from core.figures.export import export_plots

    return export_plots(plots, folder, options, scenario)


def _picture(plot: Plot, options: ExportOptions) -> QImage:
    from core.figures.export import file_content

    return QImage.fromData(file_content(plot, "png", options, None))
