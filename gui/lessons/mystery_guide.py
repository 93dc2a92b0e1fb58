"""Poses a practice mystery, takes the student's three answers, and then shows the truth."""

from core.figures.palette import Ink
from core.lessons.mysteries import MYSTERIES
from core.lessons.mystery import Mystery
from core.scenario import PAGES
from gui.lessons.guide import Guide, GuideHost
from gui.lessons.options import Options
from gui.lessons.prose import READING_SIZE, Prose
from gui.widgets.layout import button
from gui.widgets.text import Label


class MysteryGuide(Guide):
    def __init__(self, classroom: GuideHost, page: str, number: int) -> None:
        super().__init__(classroom)
        self.mystery: Mystery | None = None
        self.answers: list[str] = []
        self.place.setText(f"{PAGES[page]} mystery {number}")
        self.text, self.question, self.options = Prose(), Prose(bold=True), Options()
        self.markings = [Label(size=READING_SIZE, wrap=True) for _ in range(3)]
        for widget in (*self.markings, self.text, self.question, self.options):
            self.content.addWidget(widget)
        self.back_button = button("Back", self.back)
        self.next_button = button("Next", self.forward, primary=True)
        self.add_buttons(self.back_button, self.next_button)
        self.options.chosen.connect(lambda: self.next_button.setEnabled(True))
        self.lane.finished.connect(self._pose)
        self.lane.run(MYSTERIES[page], number)

    @property
    def secret(self) -> bool:
        return self.mystery is not None and len(self.answers) < len(self.mystery.questions)

    def forward(self) -> None:
        if not self.secret:
            self.classroom.show_library()
        elif self.options.choice:
            self.answers.append(self.options.choice)
            (self._ask if self.secret else self._solve)()

    def back(self) -> None:
        if self.secret and self.answers:
            self.answers.pop()
            self._ask()

    def _pose(self, mystery: Mystery) -> None:
        self.mystery = mystery
        self.classroom.stage(mystery.scenario, mystery.show)
        self.classroom.spotlight.withhold_headlines("What has happened here?")
        self._ask()

    def _ask(self) -> None:
        assert self.mystery
        asked, count = len(self.answers), len(self.mystery.questions)
        self.title.setText(f"Question {asked + 1} of {count}")
        self.text.say(self.mystery.brief)
        self.question.say(self.mystery.questions[asked].text)
        self.options.offer(self.mystery.questions[asked].options)
        for marking in self.markings:
            marking.hide()
        self.back_button.setEnabled(asked > 0)
        self.next_button.setText("See the truth" if asked + 1 == count else "Next")
        self.next_button.setEnabled(False)

    def _solve(self) -> None:
        assert self.mystery
        questions = self.mystery.questions
        right = [
            given == question.answer
            for given, question in zip(self.answers, questions, strict=True)
        ]
        self.title.setText(f"{sum(right)} of {len(right)} right")
        for marking, question, given in zip(self.markings, questions, self.answers, strict=True):
            marking.setText(question.feedback(given))
            marking.set_ink(Ink.TRUTH if given == question.answer else Ink.ALARM)
            marking.show()
        self.text.say(self.mystery.solution)
        self.question.say("")
        self.options.offer(())
        self.back_button.setEnabled(False)
        self.next_button.setText("Finish")
        self.classroom.stage(
            self.session.scenario.changed({"reveal_truth": True}),
            (*self.mystery.show, "true-error", "errors"),
        )
