"""A student's assignment: the evidence, the questions, and saving the hand-in."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.errors import InputError, explain
from core.figures.palette import Ink
from core.homework.papers import SUFFIX, Answers, Assignment, HandIn, fits
from core.homework.roster import safe_stem
from gui import dialogs
from gui.lessons.options import Options
from gui.lessons.prose import Prose
from gui.preferences import home
from gui.shell import LESSONS, Shell
from gui.widgets.layout import GAP, Card, button, column, discard, holder, row, scrolled
from gui.widgets.plot_card import PlotCard
from gui.widgets.text import FittedLabel, Label


class HomeworkSheet(QWidget):
    """It borrows no page and has no scenario, so it holds nothing that could be revealed."""

    def __init__(self, window: Shell, assignment: Assignment, path: Path) -> None:
        super().__init__()
        self._window, self.assignment, self._path = window, assignment, path
        self._draft = home() / "homework" / f"{assignment.id}{SUFFIX}"
        self._given = [[""] * len(mystery.questions) for mystery in assignment.mysteries]
        self._places = [(m, q) for m, own in enumerate(self._given) for q in range(len(own))]
        self._saved: Answers | None = None
        self._at, self._drawn = 0, -1

        self.title, self.state = Label(size=18, bold=True), Label(ink=Ink.MUTED, wrap=True)
        self.brief, self.question, self.options = Prose(), Prose(bold=True), Options()
        self.back_button = button("Back", lambda: self._go(self._at - 1))
        self.next_button = button("Next", lambda: self._go(self._at + 1), primary=True)
        self.save_button = button("Save hand-in…", self.save)
        self.leave = button("Leave", lambda: window.go_to(LESSONS), help="Your answers are kept.")
        self.leave.setFlat(True)
        whose = FittedLabel(f"{assignment.title} · {assignment.student}", size=12, ink=Ink.MUTED)
        reading = column(self.title, self.brief, self.question, self.options, None, spacing=6)
        side = Card("", row(whose, self.leave, stretch=[1]))
        side.body.addWidget(scrolled(reading), 1)
        side.body.addWidget(self.state)
        side.body.addLayout(row(self.back_button, self.next_button, self.save_button))
        self._evidence = QWidget()
        self._columns = row(self._evidence, side, spacing=GAP, stretch=[7, 3])
        self.setLayout(self._columns)
        self.options.chosen.connect(self._answer)
        self._resume()

    @property
    def answers(self) -> Answers:
        return tuple(map(tuple, self._given))

    def save(self) -> None:
        if blanks := len(self._blanks()):
            question = f"You have not answered {blanks} of the {len(self._places)} questions."
            if not dialogs.ask(self, question, "Save anyway"):
                return
        name = f"hand-in-{safe_stem(f'{self.assignment.title} {self.assignment.student}')}{SUFFIX}"
        path = dialogs.ask_save(self, "Save your hand-in", name, "Hand-ins")
        if not (path and self._window.session.may_write([path], also=[self._path])):
            return
        try:
            self.assignment.hand_in(self.answers).write(path)
        except OSError as error:
            self._window.problem.say(f"Nothing was saved. {explain(error)}")
            return
        self._saved = self.answers
        self._window.report(f"Saved {path.name}. Give this file to your lecturer.")
        self._show_state()

    def _resume(self) -> None:
        """Take up the answers that were given before, at the first question without one."""
        with suppress(InputError, OSError):
            if fits(kept := HandIn.read(self._draft).answers, self.answers):
                self._given = list(map(list, kept))
        self._go(next(iter(self._blanks()), 0))

    def _blanks(self) -> list[int]:
        return [at for at, (m, q) in enumerate(self._places) if not self._given[m][q]]

    def _answer(self) -> None:
        mystery, question = self._places[self._at]
        self._given[mystery][question] = self.options.choice
        self._show_state()
        try:
            self._draft.parent.mkdir(parents=True, exist_ok=True)
            self.assignment.hand_in(self.answers).write(self._draft)
        except OSError as error:
            advice = "Your answers cannot be kept, so save a hand-in before you leave."
            self._window.problem.say(f"{advice} {explain(error)}")

    def _go(self, at: int) -> None:
        self._at, (number, question) = at, self._places[at]
        mystery = self.assignment.mysteries[number]
        self.title.setText(f"Mystery {number + 1} of {len(self._given)}")
        self.brief.say(mystery.brief)
        asked = mystery.questions[question]
        self.question.say(f"{question + 1}. {asked.text}")
        self.options.offer(asked.options)
        for option in self.options.group.buttons():
            option.setChecked(option.accessibleName() == self._given[number][question])
        self.back_button.setEnabled(at > 0)
        self.next_button.setEnabled(at + 1 < len(self._places))
        self._show_state()
        if number != self._drawn:
            self._draw(number)

    def _show_state(self) -> None:
        count = len(self._places)
        saved = "Hand-in saved." if self._saved == self.answers else ""
        if self._saved and not saved:
            saved = "Changed since you saved."
        self.state.setText(f"{count - len(self._blanks())} of {count} answered. {saved}".strip())

    def _draw(self, number: int) -> None:
        mystery, rows = self.assignment.mysteries[number], []
        for plots, large in ((mystery.pictures, True), (mystery.details, False)):
            cards = [PlotCard(headline=large, pinnable=False) for _ in plots]
            for card, plot in zip(cards, plots, strict=True):
                card.set_plot(plot)
            rows.append(row(*cards, spacing=GAP, stretch=[1] * len(cards)))
        discard(self._evidence)
        self._drawn, self._evidence = number, holder(column(*rows, spacing=GAP, stretch=[7, 3]))
        self._columns.insertWidget(0, self._evidence, 7)
