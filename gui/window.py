"""The main window: a bar of tabs over one page at a time."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWhatsThis

from core.adapt.formats import holds_network
from core.errors import InputError, explain
from core.figures.palette import Ink
from core.homework.papers import Assignment, homework_format
from core.lessons.shipped import SUFFIX as LESSON_SUFFIX
from core.scenario import PAGES, Scenario
from core.settings import Choice
from gui import dialogs
from gui.exporting import Exporter
from gui.greeting import Greeting
from gui.jobs import Lane
from gui.lessons.classroom import Classroom
from gui.lessons.explain import HELP_EVENTS, answer_help, define_in_tooltips
from gui.lessons.homework_sheet import HomeworkSheet
from gui.lessons.library import Library
from gui.menus import build_menus
from gui.pages.page import Page
from gui.plot_actions import PlotActions
from gui.preferences import recall, set_aside_damage
from gui.recovery import Recovery
from gui.scenario_files import SCENARIO_SUFFIXES, ScenarioFiles
from gui.session import Session
from gui.shell import LESSONS
from gui.theme import theme
from gui.widgets.choices import Tabs, Toggle
from gui.widgets.form import bind
from gui.widgets.layout import GAP, button, column, discard, holder, row
from gui.widgets.plot_card import MenuRequest
from gui.widgets.status import Activity, Banner
from gui.widgets.tab_order import move_focus
from gui.widgets.text import Label
from gui.widgets.typing_boxes import finish_typing

_EXPLAIN_HELP = "Then click any plot, number or control. F1 explains the one with the focus."
USUAL_SIZE = QSize(1440, 900)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.pages: dict[str, Page[Any]] = {}
        self._stack = QStackedWidget()
        theme.changed.connect(self._restyle)
        self.set_theme(recall().theme)
        self.session = Session(self)
        self.files = ScenarioFiles(self, self.session, self.may_share)
        self.exporter = Exporter(self, self.session)
        self.plot_actions = PlotActions(self)
        self.recovery = Recovery(self.session, self.files)
        self.classroom = Classroom(self)
        self.library: Library | None = None
        self.homework: HomeworkSheet | None = None
        """While it is open, it stands in for the library."""
        self._in_library = self._started = self._quitting = False
        self.tabs = Tabs(Choice("Page", PAGES | {LESSONS: "Lessons"}, help=""))
        self.reveal = bind(
            self.session, "reveal_truth", Toggle(Scenario.declared("reveal_truth"), Ink.TRUTH)
        )
        self.activity = Activity()
        self.export_button = button(
            "Export…", self.plot_actions.export, help="Save plots as files.", primary=True
        )
        self.problem = Banner(problem=True)
        self.greeting = Greeting(self.recovery, self._restore, self.classroom.start_first_lesson)
        self.explain_button = button("Explain", QWhatsThis.enterWhatsThisMode, help=_EXPLAIN_HELP)
        self._lay_out()
        build_menus(self, self.files, self.plot_actions, self.classroom, self.tabs, self.reveal)
        self.setAcceptDrops(True)
        self.setMinimumSize(QSize(1024, 600).boundedTo(self._room()))

        self.session.changed.connect(self._follow)
        self.session.opened.connect(self.greeting.welcome.hide)
        self.tabs.edited.connect(self.go_to)
        self.classroom.changed.connect(self._follow)
        self.session.refused.connect(self.problem.say)
        self.files.failed.connect(self.problem.say)
        for source in (self.files, self.exporter):
            source.done.connect(self.report)
        self.exporter.problem.connect(self.problem.say)
        self.exporter.idle.connect(self._quit_if_waiting)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self.problem.say(f"{set_aside_damage()} {self.greeting.begin()}".strip())
        self.setFocus()
        self._follow()

    @property
    def page(self) -> Page[Any]:
        return self._page_named(self.session.scenario.page)

    def show_within_screen(self) -> None:
        self.resize(USUAL_SIZE.boundedTo(self._room()))
        if self.size() != USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    def all_lanes(self) -> set[Lane]:
        return {lane for owner in (self, *self.pages.values()) for lane in owner.findChildren(Lane)}

    def go_to(self, name: str) -> None:
        """End any lesson, and show the named page or the list of lessons."""
        self.classroom.end()
        self._close_homework()
        self._in_library = name == LESSONS
        if self._in_library:
            self._follow()
        else:
            self.show_page(name)

    def show_page(self, name: str) -> None:
        self._in_library = False
        self._close_homework()
        self.session.change({"page": name}, undoable=False)

    def set_theme(self, name: str) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme.apply(system_dark if name == "system" else name == "dark", theme.scale)

    def report(self, sentence: str) -> None:
        self.problem.hide()
        self.activity.flash(sentence)

    def open_files(self, paths: list[Path]) -> None:
        """Offer the files to the page on show and then to the others; otherwise open a scenario."""
        if paths[0].suffix.lower() == LESSON_SUFFIX:
            self.classroom.start_lesson(paths[0])
            return
        if homework_format(paths[0]):
            self._open_homework(paths[0])
            return
        self.go_to(self.session.own.page)
        names = [self.session.scenario.page]
        if holds_network(paths[0]):
            names = ["adapt"]
        elif paths[0].suffix.lower() not in SCENARIO_SUFFIXES:
            names += [name for name in PAGES if name not in names]
        taker = next((name for name in names if self._page_named(name).open_files(paths)), None)
        if taker:
            self.show_page(taker)
        else:
            self.files.open(paths[0])

    def may_share(self) -> bool:
        """Whether the view may be saved or exported: not the lesson list or an unsolved mystery."""
        finish_typing()
        if self.homework:
            self.activity.flash("Homework is not exported. Use Save hand-in")
        elif self._in_library:
            self.activity.flash("Open a page first")
        elif self.classroom.secret:
            self.activity.flash("Answer the mystery first")
        return not (self._in_library or self.classroom.secret)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self.centralWidget(), forwards)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and not self._started:
            # Workers import torch, which would slow the first paint if it started sooner.
            self._started = True
            QTimer.singleShot(0, self, self._follow)
        elif isinstance(event, MenuRequest):
            self.plot_actions.extend_menu(event.card)
        elif event.type() in HELP_EVENTS:
            event.setAccepted(answer_help(self, self.session.scenario.page, event))
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.open_files([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        may_stop = self._may_stop_exporting()
        event.setAccepted(may_stop and self.files.may_drop_changes(self.classroom.end))
        if event.isAccepted():
            self.exporter.cancel()
            for lane in self.all_lanes():
                lane.clear()
            self.recovery.close()

    def _may_stop_exporting(self) -> bool:
        self._quitting = False
        if not self.exporter.busy:
            return True
        wait, stop = "Finish, then quit", "Quit now"
        answer = dialogs.ask(self, "A file is still being written.", wait, losing=stop)
        if answer != wait:
            return answer == stop
        self._quitting = self.exporter.busy  # It may have ended while the question was up.
        return not (self._quitting or self.problem.isVisible())

    def _quit_if_waiting(self, succeeded: bool) -> None:
        waiting, self._quitting = self._quitting, False
        if waiting and succeeded:
            self.close()

    def _open_homework(self, path: Path) -> None:
        try:
            assignment = Assignment.read(path)
        except (InputError, OSError) as error:
            self.problem.say(explain(error))
            return
        self.go_to(LESSONS)
        self.problem.hide()
        self.homework = HomeworkSheet(self, assignment, path)
        self._follow()

    def _close_homework(self) -> None:
        if sheet := self.homework:
            self.homework = None
            self._stack.removeWidget(sheet)
            discard(sheet)

    def _restore(self, scenario: Scenario) -> bool:
        self.go_to(self.session.own.page)
        return self.files.restore(scenario)

    def _room(self) -> QSize:
        """The screen's usable size, less 8% for the window's frame, whose size is not known yet."""
        return self.screen().availableSize() * 0.92

    def _lay_out(self) -> None:
        bar = row(
            Label("Shift Lab", size=17, bold=True),
            self.tabs,
            self.activity,
            self.reveal,
            self.explain_button,
            self.export_button,
            spacing=18,
            stretch=[0, 0, 1],
            margins=(20, 0, GAP, 0),
        )
        top_bar = holder(bar)
        top_bar.setObjectName("top-bar")
        banners = self.greeting.welcome, self.greeting.offer_recovery, self.problem
        body = column(*banners, self._stack, spacing=GAP, margins=(GAP, GAP, GAP, GAP))
        self.setCentralWidget(holder(column(top_bar, body, spacing=0)))

    def _page_named(self, name: str) -> Page[Any]:
        if name not in self.pages:
            self.pages[name] = _page_class(name)(self.session)
            self._stack.addWidget(page := self.pages[name])
            page.reported.connect(self.report)
            page.saving.connect(self.exporter.queue)
            QTimer.singleShot(500, page, lambda: define_in_tooltips(name, page))
        return self.pages[name]

    def _follow(self) -> None:
        page, guide = self.page, self.classroom.guide
        self.tabs.set_value(LESSONS if self._in_library else page.name)
        if self._in_library and self.library is None:
            self.library = Library(self.classroom)
        shown = self.homework or (self.library if self.library and self._in_library else page)
        if shown is not self._stack.currentWidget():
            Lane.pause_background()
            if self._stack.indexOf(shown) < 0:
                self._stack.addWidget(shown)
            self._stack.setCurrentWidget(shown)
        self.reveal.setEnabled(not (self._in_library or self.classroom.secret))
        self.reveal.setVisible(self.homework is None)
        self.activity.watch([*self.exporter.lanes, *page.lanes, *([guide.lane] if guide else [])])
        if guide or self._in_library:
            self.greeting.end_welcome()
        if self._started and not self._in_library:
            page.follow()

    def _restyle(self) -> None:
        """Apply the style sheet. Hidden pages are detached, to be restyled when shown."""
        Lane.pause_background()
        for page in self.pages.values():
            if page is not self._stack.currentWidget():
                page.setParent(None)
        self.setStyleSheet(theme.sheet)

    def _follow_system_theme(self) -> None:
        self.set_theme(recall().theme)


def _page_class(name: str) -> type[Page[Any]]:
    """Each page is imported when it is first shown, so that the first paint waits for one only."""
    if name == "adapt":
        from gui.pages.adapt.page import AdaptPage

        return AdaptPage
    if name == "data":
        from gui.pages.data.page import DataPage

        return DataPage
    from gui.pages.detect.page import DetectPage

    return DetectPage
