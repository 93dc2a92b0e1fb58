"""From a log to a network: mark the healthy stretch and the class, and choose a start."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal

from core.adapt.settings import TEMPLATES, AdaptSettings, LogFile
from core.deferred import later
from core.figures.adapt.lanes import span_band
from core.figures.palette import Ink
from core.figures.plot import Points
from core.settings import Choice
from gui.dialogs import Dialog, ask_table
from gui.jobs import Lane
from gui.pages.adapt.healthy import SpanSliders
from gui.pages.page import Page
from gui.widgets.choices import Checklist, dropdown
from gui.widgets.layout import Card, button, column, row, scrolled
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard
from gui.widgets.status import Banner
from gui.widgets.text import Label

if TYPE_CHECKING:
    from core.figures.adapt.log_jobs import Outline


class LogDialog(Dialog):
    learned = Signal(object)
    """The network, and the log as its recording."""

    def __init__(self, page: Page[AdaptSettings], outline: "Outline") -> None:
        super().__init__(page.window(), "Make a network for this log")
        self._outline = outline
        self.healthy_log: Path | None = None
        self._grabbed = 0, 0
        self.picture, self.problem = named(PlotCard(), "log"), Banner(problem=True)
        self.span = SpanSliders("log", outline.events)
        self.span.set_value((0, (outline.events - 1) // 3))
        self._source = Label("", size=12, ink=Ink.MUTED, wrap=True)
        other = named(
            button("Use another file…", self._ask_healthy, help="A log with no faults."),
            "log.healthy",
        )
        classes = {"": "None"} | {name: name for name in outline.classes}
        self.target = named(
            dropdown("Class", "It is only used to fit and to score.", classes), "log.target"
        )
        self.template = named(
            dropdown("Start from", "The arrows of the network.", TEMPLATES), "log.template"
        )
        self.target.set_value("")
        self.template.set_value("joint")
        self.target.edited.connect(
            lambda name: self.template.set_value("naive" if name else "joint")
        )
        self.columns = Checklist(
            Choice("Columns to use", {n: n for n in outline.columns}, help="Makes it a node.")
        )
        self.columns.set_value(outline.columns)
        self.fit = named(button("Fit and run", self._fit, primary=True), "log.fit")
        form = column(
            self._source,
            self.span,
            other,
            self.target,
            self.template,
            self.columns,
            None,
            margins=(0, 0, 8, 0),
        )
        side = Card("Healthy stretch", scrolled(form))
        side.setFixedWidth(300)
        buttons = row(None, button("Cancel", self.reject), self.fit)
        self.setLayout(
            column(
                self.problem,
                row(self.picture, side, stretch=[1]),
                buttons,
                stretch=[0, 1],
                margins=(10, 10, 10, 10),
            )
        )
        self.resize(1000, 600)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.lane: Lane[object] = Lane(self)
        self.problem.report_errors_of(self.lane)
        self.lane.finished.connect(self._finish)
        self.lane.status_changed.connect(lambda: self.fit.setEnabled(not self.lane.busy))
        self.rejected.connect(self.lane.clear)
        self.span.edited.connect(self._mark)
        self.picture.view.grabbed.connect(self._grab)
        self.picture.view.dragged.connect(self._drag)
        self._mark()

    def _mark(self) -> None:
        self.healthy_log, plot, span = None, self._outline.plot, self.span.value()
        self._source.setText("Drag the dots around events that you know to be free of faults.")
        lanes = -plot.y.range[0]
        ends = [
            Points(np.array([at]), np.array([-lanes / 2]), ink=Ink.TRUTH, size=16, key=str(end))
            for end, at in enumerate(span)
        ]
        self.picture.set_plot(
            replace(plot, marks=[*plot.marks, span_band(span, int(lanes)), *ends])
        )

    def _grab(self) -> None:
        self._grabbed = self.span.value()

    def _drag(self, key: str, right: float, _: float) -> None:
        self.span.move_end(int(key), round(self._grabbed[int(key)] + right))

    def _ask_healthy(self) -> None:
        if path := ask_table(self, "Open a healthy log"):
            self.healthy_log = path
            self._source.setText(f"All of {path.name}. Move a slider to use this log instead.")
            self.picture.set_plot(self._outline.plot)

    def _fit(self) -> None:
        target = self.target.box.currentData()
        unused = tuple(
            n for n, each in self.columns.toggles.items() if not each.isChecked() and n != target
        )
        healthy = LogFile(self.healthy_log) if self.healthy_log else self.span.value()
        log, template = replace(self._outline.log, ignore=unused), self.template.box.currentData()
        self.lane.run(later.figures.adapt.log_jobs.learn_log, log, healthy, template, target)
        self.fit.setEnabled(False)

    def _finish(self, learned: object) -> None:
        self.learned.emit(learned)
        self.accept()
