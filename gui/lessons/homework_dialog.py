"""A lecturer's dialog, which makes homework and marks it."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit

from core.deferred import later
from core.homework.papers import SUFFIX
from core.homework.weeks import HOMEWORK_WEEKS
from gui import dialogs
from gui.jobs import Lane
from gui.shell import Shell
from gui.widgets.layout import button, row
from gui.widgets.status import Activity, Banner
from gui.widgets.text import Heading, Label, describe

_MAKING = (
    "Choose a text file with one student on each line, and then a folder. "
    "The same secret gives a student the same mysteries again."
)
_MARKING = "Choose the key, then the folder of hand-ins, and then where to save the marks."


class HomeworkDialog(dialogs.Dialog):
    def __init__(self, window: Shell) -> None:
        super().__init__(window.window(), "Make or mark homework")
        self._session = window.session
        self.secret, self.week = QLineEdit(placeholderText="A phrase nobody can guess"), QComboBox()
        self.secret.setEchoMode(QLineEdit.EchoMode.Password)  # The screen may be on a projector.
        describe(self.secret, "Secret", "Any text. Whoever knows it can work out the answers.")
        describe(self.week, "Week", "Where the mysteries are set.")
        self.week.addItem("A mix of all weeks", None)
        for number, week in HOMEWORK_WEEKS.items():
            self.week.addItem(f"Week {number}: {week.topic}", number)
        self.make_button = button("Make assignments…", self._make, primary=True)
        self.mark_button = button("Mark hand-ins…", self._mark)
        self.outcome = QPlainTextEdit(readOnly=True, placeholderText="The result appears here.")
        self.outcome.setAccessibleName("Result")
        self.outcome.setTabChangesFocus(True)
        self.lane: Lane[object] = Lane(self)
        activity, problem = Activity(), Banner(problem=True, dismiss="")
        activity.watch([self.lane])
        problem.report_errors_of(self.lane)
        self.fill(
            Heading("Make"),
            Label(_MAKING, wrap=True),
            row(Label("Secret"), self.secret, stretch=[0, 1]),
            row(self.week, self.make_button, stretch=[1]),
            Heading("Mark"),
            row(Label(_MARKING, wrap=True), self.mark_button, stretch=[1]),
            problem,
            self.outcome,
            row(activity, button("Close", self.reject), stretch=[1]),
        )
        self.lane.finished.connect(lambda done: self.outcome.setPlainText(done.summary))
        self.lane.status_changed.connect(self._enable)
        self.secret.textChanged.connect(self._enable)
        self._enable()

    def reject(self) -> None:
        if not self.lane.busy or dialogs.ask(self, "The work is not finished.", losing="Stop it"):
            self.lane.clear()
            super().reject()

    def _enable(self) -> None:
        self.make_button.setEnabled(bool(self.secret.text().strip()) and not self.lane.busy)
        self.mark_button.setEnabled(not self.lane.busy)

    def _make(self) -> None:
        roster = dialogs.ask_open(self, "Open the list of students", "Text files", [".txt", ".csv"])
        if roster and (folder := dialogs.ask_folder(self, "Write the homework to")):
            secret, week = self.secret.text(), self.week.currentData()
            self.lane.run(later.homework.making.make_homework, secret, roster, folder, week)
            self._begin()

    def _mark(self) -> None:
        key = dialogs.ask_open(self, "Open the homework's key", "Keys", [SUFFIX])
        if not (key and (folder := dialogs.ask_folder(self, "The folder of hand-ins"))):
            return
        out = dialogs.ask_save(self, "Save the marks", "marks.csv", "Tables")
        if out and self._session.may_write([out]):
            self.lane.run(later.homework.marking.mark_homework, key, folder, out)
            self._begin()

    def _begin(self) -> None:
        self.outcome.clear()
        self._enable()
