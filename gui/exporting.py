"""Exporting and copying plots from the window."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from core.deferred import Deferred
from core.figures.options import ExportOptions, Sweep, file_for
from core.figures.plot import Plot
from core.scenario import Scenario
from gui import dialogs
from gui.animation_dialog import AnimationDialog
from gui.export_dialog import ExportDialog
from gui.jobs import Lane
from gui.pages.page import Page
from gui.preferences import recall, remember

_EXPORT_PLOTS = Deferred("core.figures.export:export_plots")
_FILE_CONTENT = Deferred("core.figures.export:file_content")
_WRITE_ANIMATION = Deferred("core.figures.animation:write_animation")


class Exporter(QObject):
    done = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.lanes = self._files, self._clipboard = [Lane(self), Lane(self)]
        self._queue: deque[tuple[Any, ...]] = deque()
        self._files.finished.connect(self._report)
        self._files.status_changed.connect(self._write_next, Qt.ConnectionType.QueuedConnection)
        self._clipboard.finished.connect(self._put_on_clipboard)

    def ask(self, scenario: Scenario, plots: Sequence[Plot], chosen: Plot | None = None) -> None:
        dialog = ExportDialog(self._window, plots, chosen)
        dialog.accepted.connect(
            lambda: self._export(scenario, dialog.chosen_plots(), dialog.options)
        )
        dialog.open()

    def ask_animation(self, page: Page[Any]) -> None:
        scenario, dialog = page.session.scenario, AnimationDialog(page)
        dialog.accepted.connect(lambda: self._animate(scenario, dialog.sweep()))
        dialog.open()

    def write(self, job: Deferred, *arguments: object) -> None:
        """Run a job that writes files, after any that are under way, and report its files."""
        self._queue.append((job, *arguments))
        self._write_next()

    def cancel(self) -> None:
        self._queue.clear()
        self._files.clear()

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
            self.write(_EXPORT_PLOTS, plots, folder, options, scenario)

    def _animate(self, scenario: Scenario, sweep: Sweep) -> None:
        name = file_for(Path(), sweep.plot, "gif").name
        if path := dialogs.ask_save(self._window, "Save the animation", name, "Animations"):
            self.write(_WRITE_ANIMATION, scenario, sweep, path)

    def _write_next(self) -> None:
        if self._queue and not self._files.busy:
            self._files.run(*self._queue.popleft())

    def _may_replace(self, names: list[str]) -> bool:
        question = "Replace these files?\n\n" + "\n".join(names[:12]) + "\n…" * (len(names) > 12)
        box = dialogs.message(self._window, "Export", question)
        box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No)
        box.setDefaultButton(QMessageBox.StandardButton.No)
        return box.exec() == QMessageBox.StandardButton.Yes

    def _report(self, written: Path | list[Path]) -> None:
        paths = [written] if isinstance(written, Path) else written
        what = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
        self.done.emit(f"Exported {what} to {paths[0].parent}")

    def _put_on_clipboard(self, picture: QImage) -> None:
        QApplication.clipboard().setImage(picture)
        self.done.emit("Copied the plot")


def _picture(plot: Plot, options: ExportOptions) -> QImage:
    return QImage.fromData(_FILE_CONTENT(plot, "png", options, None))
