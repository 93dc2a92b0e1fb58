"""The main window: a bar of tabs over one page at a time."""

from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from core.figures.palette import Ink
from core.figures.plot import Plot
from core.scenario import PAGES, Scenario
from gui import dialogs
from gui.exporting import Exporter
from gui.jobs import Lane
from gui.menus import build_menus
from gui.pages.page import Page
from gui.preferences import recall
from gui.scenario_files import Recovery, ScenarioFiles
from gui.session import Session
from gui.theme import theme
from gui.widgets.choices import Tabs, Toggle
from gui.widgets.form import bind
from gui.widgets.layout import GAP, button, column, holder, row
from gui.widgets.plot_card import MenuRequest, PlotCard
from gui.widgets.status import Activity, Banner
from gui.widgets.text import Label

SCENARIO_SUFFIXES = (".json", ".png")


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.set_theme(recall().theme)
        self.session = Session(self)
        self.files = ScenarioFiles(self, self.session)
        self.exporter = Exporter(self)
        self.recovery = Recovery(self.session)
        self.pages: dict[str, Page[Any]] = {}
        self._stack = QStackedWidget()
        self.tabs = bind(self.session, "page", Tabs(Scenario.control("page")), undoable=False)
        self.reveal = bind(
            self.session, "reveal_truth", Toggle(Scenario.control("reveal_truth"), Ink.TRUTH)
        )
        self.activity = Activity()
        self.export_button = button(
            "Export…", self.export, help="Save plots as files.", primary=True
        )
        self.problem = Banner(problem=True)
        self.restore_button = button("Restore it", self._restore, primary=True)
        self.offer_recovery = Banner(self.restore_button)
        self._lay_out()
        build_menus(self)
        self.setAcceptDrops(True)
        self.setMinimumSize(1024, 600)

        self.session.changed.connect(self._follow)
        self.session.refused.connect(self.problem.say)
        self.files.failed.connect(self.problem.say)
        for source in (self.files, self.exporter):
            source.done.connect(self.report)
        for lane in self.exporter.lanes:
            self.problem.report_errors_of(lane)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        if self.recovery.left_behind:
            self.offer_recovery.say(
                "Shift Lab did not close properly. Your last scenario was kept."
            )
        self._started = False
        self.setFocus()
        self._follow()

    @property
    def page(self) -> Page[Any]:
        return self._page_named(self.session.scenario.page)

    def show_page(self, name: str) -> None:
        self.session.change({"page": name}, undoable=False)

    def set_theme(self, name: str) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme.apply(system_dark if name == "system" else name == "dark", theme.scale)

    def report(self, sentence: str) -> None:
        self.problem.hide()
        self.activity.flash(sentence)

    def ask_open(self) -> None:
        filters = "Scenarios and exported figures (*.json *.png);;All files (*)"
        if path := dialogs.ask_open(self, "Open", filters):
            self.open_files([path])

    def open_files(self, paths: list[Path]) -> None:
        """Offer the files to the page on show and then to the others; otherwise open a scenario."""
        names = [self.session.scenario.page]
        if paths[0].suffix.lower() not in SCENARIO_SUFFIXES:
            names += [name for name in PAGES if name not in names]
        taker = next((name for name in names if self._page_named(name).open_files(paths)), None)
        if taker:
            self.show_page(taker)
        else:
            self.files.open(paths[0])

    def export(self, chosen: Plot | None = None) -> None:
        if self._has_current_plots():
            self.exporter.ask(self.session.scenario, self.page.plots(), chosen)

    def copy_plot(self, chosen: Plot | None = None) -> None:
        """Copy the chosen plot, or the one with the focus, or the main one."""
        if self._has_current_plots():
            cards, focus = self.page.plot_cards(), QApplication.focusWidget()
            focused = next(
                (card.plot for card in cards if focus and card.isAncestorOf(focus)), None
            )
            self.exporter.copy(chosen or focused or self.page.plots()[0])

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and not self._started:
            # Workers import torch, which would slow the first paint if it started sooner.
            self._started = True
            QTimer.singleShot(0, self, self._follow)
        elif isinstance(event, MenuRequest):
            self._extend_menu(event.card)
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.open_files([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_close())
        if event.isAccepted():
            for lane in self.findChildren(Lane):
                lane.clear()
            self.recovery.close()

    def _lay_out(self) -> None:
        bar = row(
            Label("Shift Lab", size=17, bold=True),
            self.tabs,
            self.activity,
            self.reveal,
            self.export_button,
            spacing=18,
        )
        bar.setContentsMargins(20, 0, GAP, 0)
        bar.setStretch(2, 1)
        self.top_bar = holder(bar)
        self.top_bar.setObjectName("top-bar")
        self.desk = column(self.offer_recovery, self.problem, self._stack, spacing=GAP)
        self.desk.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setCentralWidget(holder(column(self.top_bar, self.desk, spacing=0)))

    def _page_named(self, name: str) -> Page[Any]:
        if name not in self.pages:
            module = import_module(f"gui.pages.{name}.page")
            self.pages[name] = getattr(module, f"{name.title()}Page")(self.session)
            self._stack.addWidget(self.pages[name])
        return self.pages[name]

    def _follow(self) -> None:
        page = self.page
        self._stack.setCurrentWidget(page)
        self.activity.watch([*self.exporter.lanes, *page.lanes])
        if self._started:
            page.follow()

    def _follow_system_theme(self) -> None:
        self.set_theme(recall().theme)

    def _restore(self) -> None:
        if self.recovery.left_behind:
            self.session.replace(self.recovery.left_behind)

    def _has_current_plots(self) -> bool:
        """A figure carries the current scenario, so it must be that scenario's picture."""
        if not self.page.plots():
            self.activity.flash("There is no plot yet")
        elif any(lane.stale for lane in self.page.lanes):
            self.activity.flash("Some plots are out of date. Try again when they have caught up.")
        else:
            return True
        return False

    def _extend_menu(self, card: PlotCard) -> None:
        card.menu.addSeparator()
        card.menu.addAction("&Copy", lambda: self.copy_plot(card.plot))
        card.menu.addAction("&Export…", lambda: self.export(card.plot))
