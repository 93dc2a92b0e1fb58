"""Your data: open a table, and learn whether its shift hurts."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.data.reading.versions import pin
from core.data.settings import (
    MONITOR_SUFFIX,
    DataSettings,
    DataView,
    Source,
    Trials,
    is_monitor,
    is_table,
)
from core.data.tabs import TABS
from core.deferred import later
from core.needs import supplied
from core.progress import finish
from gui.dialogs import ask_save
from gui.jobs import Lane
from gui.pages.data.answers import Answers
from gui.pages.data.criteria import Criteria
from gui.pages.data.labelling import Labelling
from gui.pages.data.lower import Lower
from gui.pages.data.notices import ColumnRequest, ReloadOffer
from gui.pages.data.preview import PreviewCard
from gui.pages.data.sources import Sources, take_files
from gui.pages.page import Page
from gui.session import Session
from gui.trust import is_trusted, trust
from gui.widgets.layout import Section, column, holder, row
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard

if TYPE_CHECKING:
    from core.figures.data.page import Screen, TabContent
    from core.figures.data.preview import Preview


class DataPage(Page[DataSettings]):
    name = "data"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._preview: Preview | None = None
        self._paths: list[str] = []
        self.sources, self.answers, self.below = Sources(self), Answers(self), Lower(self)
        self.picture = named(
            PlotCard(headline=True, placeholder="Training a model…"), "data-projection"
        )
        self.preview = PreviewCard(self)
        self.answer = named(PlotCard(headline=True, placeholder="Training a model…"), "data-harm")
        self.labelling, self.criteria = Labelling(self), Criteria(self)
        self._add_controls()
        tabs = self.tabs("view.main")
        self.main.addWidget(tabs)
        # The stack sets its children's visibility, so cards that we hide need a wrapper.
        self._results = {"answer": self.answer, "picture": self.picture, "disputed": self.labelling}
        views = {name: holder(column(card)) for name, card in self._results.items()}
        self.main.addWidget(tabs.stack({**views, "table": self.preview}))
        self.column_request, self.reload_offer = (
            ColumnRequest(self),
            ReloadOffer(self, self._reread),
        )
        self.banners.addWidget(self.column_request)
        self.banners.addWidget(self.reload_offer)
        self.verdicts.addWidget(self.answers)
        self.support.addWidget(self.below)

        results = (*self._results.values(), self.answers, self.below.body)
        self.reading = self.lane(self._show_preview, self.preview.grid, *results)
        self.checking = self.lane(self._show, *results)
        self.baselines = self.lane(self.answers.show_verdicts, background=True)
        self.experiments = self.lane(
            self.below.show_experiments, self.below.experiments, background=True
        )
        self.tuning = self.lane(self.below.show_tuning, self.below.tuning_plot, background=True)
        self.time = self.lane(self.below.show_time, self.below.time, background=True)
        self._of_tabs: dict[str, Lane[TabContent]] = {
            "time": self.time,
            "experiments": self.experiments,
            "tuning": self.tuning,
        }
        session.opened.connect(self._forget_files)
        self.reading.finished.connect(self._check)
        self.checking.finished.connect(self._start_the_rest)
        self.sources.opened.connect(self._reread)
        self.labelling.loaded.connect(self._reread)
        self._screen: Screen | None = None

    def open_files(self, paths: list[Path]) -> bool:
        if not all(is_table(path) or is_monitor(path) for path in paths):
            return False
        if self.isVisible() and self.request.needs:
            self.request.take(sorted(paths, key=is_monitor, reverse=True))
        else:
            take_files(self, paths)
            self._reread()
        return True

    def supply(self, files: dict[str, Path]) -> None:
        trust(files.values())
        self.session.replace(finish(supplied(self.session.scenario, files)))
        self.refresh()

    def refresh(self) -> None:
        """Each lane starts when the one before it ends, so that no work is done twice."""
        settings = self.settings
        if agreed := list(filter(is_trusted, settings.withheld)):
            self.change(dict(settings.allowing(agreed)), undoable=False)
            return
        pin(settings.paths())
        if self._paths != settings.paths():  # Consent to share rows is for these tables only.
            self._paths = settings.paths()
            self.labelling.in_report.set_value(False)
        self.sources.follow()
        self.preview.follow()
        self.below.follow()
        self._need_reference.setVisible(not settings.monitor)
        self.answers.follow()
        self.criteria.follow()
        self.reload_offer.follow()
        if waiting := self.ask_for_files():
            self.reading.clear()
        else:
            self.reading.submit(
                later.figures.data.preview.preview, settings.inputs(), settings.monitor
            )
        if waiting or self.reading.busy or self.reading.error or self.reading.stopped:
            self.column_request.ask(None)
            self.checking.clear()
            self._stop_the_rest()
        elif self._preview:
            self._show_preview(self._preview)
            self._check()

    def _check(self) -> None:
        if self._preview and self._preview.unmatched:
            return
        settings = self.settings
        main = "disputed" if settings.view.main == "disputed" else "answer"
        view = settings.view.changed({"main": main, "tab": "columns", "table": "reference"})
        relevant = settings.changed({"view": view, "trials": Trials(), "control_table": Source()})
        self.checking.submit(later.figures.data.page.screen, relevant, self.reveal)
        if self.checking.busy or self.checking.error or self.checking.stopped:
            self._stop_the_rest()
        else:
            self._start_the_rest()

    def _start_the_rest(self) -> None:
        assert self._screen is not None
        found, tab = self._screen.found, self.settings.view.tab
        settings = self.settings.changed({"view": DataView()})
        self.baselines.submit(later.data.findings.with_baselines, found, settings)
        for name, lane in self._of_tabs.items():
            if tab == name and (job := TABS[name].job) and not self.request.needs:
                lane.submit(job, found, settings, self.reveal)
            else:
                lane.clear()

    def _stop_the_rest(self) -> None:
        self.baselines.clear()
        for lane in self._of_tabs.values():
            lane.clear()

    def _forget_files(self) -> None:
        pin(())
        self.reading.clear()
        self._refreshed = None

    def _reread(self) -> None:
        self._forget_files()
        self.refresh()

    def _show_preview(self, preview: "Preview") -> None:
        self._preview = preview
        self.column_request.ask(preview.unmatched)
        for result in (*self._results.values(), self.verdict_panel, self.support_panel):
            result.setVisible(not preview.unmatched)
        self.sources.show_preview(preview)
        self.criteria.show_preview(preview)
        self.preview.show_preview(preview)
        table = preview.tables.get("current") or preview.tables.get("reference")
        names = {each.name: each.name for each in table.columns} if table else {}
        self.order.offer({"": "First date, or row order"} | names, self.settings.trials.order)

    def _show(self, screen: "Screen") -> None:
        self._screen = screen
        self.picture.set_plot(screen.picture)
        self.answers.show_screen(screen)
        self.below.show_screen(screen)
        self.answer.set_plot(screen.answer)
        self.criteria.show_screen(screen)
        self.labelling.show_screen(screen)

    def _add_controls(self) -> None:
        self.order = self.dropdown(
            "trials.order", "Periods follow", "What orders the rows in time."
        )
        self.order.edited.connect(lambda name: self.change({"trials.order": name}))
        trials = self.control("trials")
        assert isinstance(trials, Section)
        trials.body.insertWidget(0, self.order)
        searched = ("tolerance", "prior_sd", "count", "rounds")
        rivals = Section(
            "Rival models", *(self.control(f"rivals.{n}") for n in searched), folded=True
        )
        untrained = (trials, self.control("classifier"), rivals, self.control("detectors"))
        self._need_reference = holder(column(*untrained, spacing=2))
        for group in (
            self.sources,
            self.criteria,
            self.control("test"),
            self.control("spelling"),
            self._need_reference,
        ):
            self.controls.addWidget(group)
        report = self.button(
            "report",
            "Report…",
            self._save_report,
            "Save the findings as one web page.",
        )
        help = "Save the monitor, without any rows, to test later tables with."
        monitor = self.button("save-monitor", "Save monitor…", self._save_monitor, help)
        again = self.button(
            "new-sample", "New sample", self._resample, "Draw other rows to train and test on."
        )
        self.footer.addLayout(row(report, monitor))
        self.footer.addLayout(row(again, self.reset_button()))

    def _resample(self) -> None:
        self.next_seed("seed")

    def _save_report(self) -> None:
        path = ask_save(self, "Save the report", "shift-report.html", "Web pages")
        with_rows = self.labelling.in_report.isChecked()
        self.save(
            path,
            partial(later.figures.data.outputs.write_report, self.settings, self.reveal, with_rows),
        )

    def _save_monitor(self) -> None:
        path = ask_save(self, "Save the monitor", f"model{MONITOR_SUFFIX}", "Monitors")
        self.save(path, partial(later.figures.data.outputs.write_monitor, self.settings))
