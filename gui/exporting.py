"""Exporting and copying plots from the window."""

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from core.deferred import Call, call, later
from core.figure_choices import Chosen
from core.figures.comparing import Pin
from core.figures.options import Animation, ExportOptions, file_for, files_for
from core.figures.plot import Plot
from core.figures.sheets import Sheet, sheet_of
from core.progress import Job, P
from core.scenario import Scenario
from gui import dialogs
from gui.animation_dialog import AnimationDialog
from gui.export_dialog import ExportDialog
from gui.jobs import Lane
from gui.pages.page import Page
from gui.preferences import recall, remember
from gui.session import Session

Written = Job[Path] | Job[list[Path]]


class Exporter(QObject):
    """Writes every file that the user asks for, other than the scenario, one after another."""

    done = Signal(str)
    problem = Signal(str)
    """An error or a warning about an export."""
    idle = Signal(bool)
    """The queue is empty. The argument is True if there was no error or warning."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._problems: list[str] = []
        self._files: Lane[Path | list[Path]] = Lane(self)
        self._clipboard: Lane[QImage] = Lane(self)
        self.lanes: list[Lane[Any]] = [self._files, self._clipboard]
        self._queue: deque[Call[Written]] = deque()
        self._files.finished.connect(self._report)
        self._clipboard.finished.connect(self._put_on_clipboard)
        for lane in self.lanes:
            lane.warned.connect(self._problems.append)
            lane.status_changed.connect(self._go_on, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._queue) or self._files.busy

    def ask(
        self, scenario: Scenario, plots: Sequence[Plot], chosen: Plot | None, pin: Pin | None
    ) -> None:
        dialog = ExportDialog(self._window, plots, chosen, scenario.figures, pin)

        def export() -> None:
            shown = scenario.changed({"figures": dialog.choices})
            self._export(shown, dialog.sheets(), dialog.options)

        dialog.kept.connect(lambda: self._session.change({"figures": dialog.choices}))
        dialog.accepted.connect(export)
        dialog.open()

    def ask_animation(self, page: Page[Any]) -> None:
        scenario, dialog = page.session.scenario, AnimationDialog(page)
        dialog.accepted.connect(lambda: self._animate(scenario, dialog.sweep()))
        dialog.open()

    def write(self, job: Callable[P, Written], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run a job that writes files, after any that are under way, and report its files."""
        self.queue(call(job, *args, **kwargs))

    def queue(self, request: Call[Written]) -> None:
        self._queue.append(request)
        self._go_on()

    def cancel(self) -> None:
        self._queue.clear()
        self._files.clear()

    def copy(self, plot: Plot, pin: Pin | None) -> None:
        self._clipboard.run(_picture, plot, self._session.scenario.figures, pin, recall().export)

    def _export(self, scenario: Scenario, sheets: list[Sheet], options: ExportOptions) -> None:
        remember(export=options)
        folder = dialogs.ask_folder(self._window, "Export to")
        if folder is None:
            return
        paths = list(files_for(folder, sheets, options))
        if self._session.may_write(paths) and self._may_replace(paths):
            self.write(later.figures.export.export_plots, sheets, folder, options, scenario)

    def _animate(self, scenario: Scenario, sweep: Animation) -> None:
        name = file_for(Path(), sweep.plot, "gif").name
        path = dialogs.ask_save(self._window, "Save the animation", name, "Animations")
        if path and self._session.may_write([path]):
            self.write(later.figures.animation.write_animation, scenario, sweep, path)

    def _go_on(self) -> None:
        """Start the next export. Problems are reported last, so no later success hides them."""
        for lane in self.lanes:
            if lane.error:
                self._problems.append(lane.error)
                lane.clear()
        if self._queue and not self._files.busy:
            self._files.request(self._queue.popleft(), again=True)
        elif not any(lane.busy for lane in self.lanes):
            problems = " ".join(dict.fromkeys(self._problems))
            self._problems.clear()
            if problems:
                self.problem.emit(problems)
            self.idle.emit(not problems)

    def _may_replace(self, paths: list[Path]) -> bool:
        if not (names := [path.name for path in paths if path.exists()]):
            return True
        question = "Replace these files?\n\n" + "\n".join(names[:12]) + "\n…" * (len(names) > 12)
        return bool(dialogs.ask(self._window, question, losing="Replace"))

    def _report(self, written: Path | list[Path]) -> None:
        paths = [written] if isinstance(written, Path) else written
        what = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
        self.done.emit(f"Saved {what} to {paths[0].parent}")

    def _put_on_clipboard(self, picture: QImage) -> None:
        QApplication.clipboard().setImage(picture)
        self.done.emit("Copied the plot")


def _picture(plot: Plot, chosen: Chosen, pin: Pin | None, options: ExportOptions) -> Job[QImage]:
    sheet = sheet_of(plot, chosen, pin)
    yield from later.figures.fonts.font_warnings(sheet.panels)
    return QImage.fromData(later.figures.export.file_content(sheet, "png", options, None))
