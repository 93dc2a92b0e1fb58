"""The dialog in which a teacher writes a step for the view on show, and previews it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from core.errors import InputError
from core.figures.palette import Ink
from core.lessons.lesson import StepFields, step_from
from core.lessons.maths import formulas_in
from core.lessons.words import Words, draft_of, words_of
from gui.animation_dialog import sliders_of
from gui.dialogs import Dialog
from gui.jobs import Lane
from gui.lessons.prose import READING_SIZE, Prose
from gui.pages.page import GUIDE_WIDTH, Page
from gui.widgets.choices import dropdown
from gui.widgets.layout import Card, button, column, discard, row, scrolled
from gui.widgets.slider import NumberSlider
from gui.widgets.text import Label

_RIGHT = "*"


class StepDialog(Dialog):
    """Stays open until `save`, which takes the step's fields, succeeds."""

    def __init__(self, page: Page[Any], save: Callable[[dict[str, Any]], bool]) -> None:
        super().__init__(page.window(), "Add this view as a step")
        self._scenario, self._save = page.session.scenario, save
        self._sliders = {p.removeprefix(f"{page.name}."): s for p, s in sliders_of(page).items()}
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._preview)
        self.lane: Lane[Words] = Lane(self)
        self.lane.result.connect(self._show_words)
        self.lane.status_changed.connect(lambda: self._complain(self.lane.error))
        self.confirm = button("Add to a lesson file…", self.accept, primary=True)
        self.problem = Label(ink=Ink.ALARM, wrap=True)
        bottom = row(self.problem, button("Cancel", self.reject), self.confirm, stretch=[1])
        self.fill(row(self._form(), self._card(), spacing=16, stretch=[1]), bottom)
        self.resize(880, 600)

    def fields(self) -> dict[str, Any]:
        """The step's fields as a lesson file has them, without the empty optional ones."""
        lines = list(filter(None, map(str.strip, self.options.toPlainText().splitlines())))
        right = [line.removeprefix(_RIGHT).strip() for line in lines if line.startswith(_RIGHT)]
        if lines and len(right) != 1:
            raise InputError(f"Begin the right prediction, and no other, with {_RIGHT}.")
        if lines and not self.question.text().strip():
            raise InputError("Predictions need a question.")
        if formulas_in("\n".join([self.title.text(), *lines])):
            raise InputError(
                "A title or a prediction cannot hold maths. Type signs such as α or ≤."
            )
        optional = {
            "question": self.question.text().strip(),
            "options": [line.removeprefix(_RIGHT).strip() for line in lines],
            "answer": "".join(right),
            "move": self._move(),
            "explain": self.explain.toPlainText().strip(),
        }
        given = {name: value for name, value in optional.items() if value}
        return {"title": self.title.text(), "text": self.text.toPlainText(), **given}

    def accept(self) -> None:
        if self._preview() and self._save(self.fields()):
            super().accept()

    def _form(self) -> Any:
        self.title, self.question = QLineEdit(), QLineEdit()
        self.text, self.options, self.explain = (QPlainTextEdit() for _ in range(3))
        self.text.setPlaceholderText("Maths goes between dollar signs: $p(x)$.")
        self.options.setPlaceholderText(f"One on each line, and {_RIGHT} before the right one.")
        self.explain.setPlaceholderText("A name in braces is computed: see the manual.")
        names = {"": "Nothing"} | {path: slider.name for path, slider in self._sliders.items()}
        self.moved = dropdown("The student moves", "The slider that tests the prediction.", names)
        self.moved.box.setCurrentIndex(0)
        self.moved.edited.connect(self._offer_goal)
        self.goal: NumberSlider | None = None
        self._goal_row = row(self.moved, spacing=12, stretch=[1])
        form = column(spacing=4)
        for label, editor in (
            ("Title", self.title),
            ("What the student reads", self.text),
            ("Question", self.question),
            ("Predictions", self.options),
            ("Explanation", self.explain),
        ):
            if editor is self.explain:
                form.addLayout(self._goal_row)
            if isinstance(editor, QPlainTextEdit):
                editor.setTabChangesFocus(True)
            editor.setAccessibleName(label)
            editor.textChanged.connect(lambda *_: self._pause.start())
            form.addWidget(Label(label))
            form.addWidget(editor)
        return form

    def _card(self) -> Card:
        self._heading, self._offered = Label(size=18, bold=True, wrap=True), Label(wrap=True)
        self._answer = Label(size=READING_SIZE, bold=True, wrap=True, ink=Ink.INFERENCE)
        self.shown = text, question, prompt, explanation = [Prose(bold=n == 1) for n in range(4)]
        parts = self._heading, text, question, self._offered, prompt, self._answer, explanation
        card = Card("Preview", scrolled(column(*parts, None, spacing=6)))
        card.setFixedWidth(GUIDE_WIDTH)
        return card

    def _offer_goal(self, path: str) -> None:
        if self.goal:
            discard(self.goal)
        self.goal = None
        if slider := self._sliders.get(path):
            number, kind = slider.number, type(slider.default)
            end = number.low if slider.value() == number.high else number.high
            self.goal = NumberSlider(replace(number, label="To"), kind(end))
            self.goal.edited.connect(lambda _: self._pause.start())
            self._goal_row.addWidget(self.goal, 1)
        self._pause.start()

    def _move(self) -> dict[str, Any]:
        if not self.goal:
            return {}
        path, to = self.moved.box.currentData(), self.goal.value()
        written = f"{to:.0%}" if self.goal.number.percent else f"{to:g}"
        return {
            "setting": path,
            "to": to,
            "say": f"Drag “{self._sliders[path].name}” to {written}.",
        }

    def _preview(self) -> bool:
        """Show the step as a student would read it. Returns whether it is valid."""
        self._pause.stop()
        try:
            step = step_from(self._scenario, StepFields.parse(self.fields()))
        except InputError as error:
            self._complain(str(error))
            return False
        self._heading.setText(step.fields.title)
        self._offered.setText("\n".join(f"○ {option}" for option in step.fields.options))
        self._answer.setText(step.fields.answer and f"The answer: {step.fields.answer}")
        self._show_words(draft_of(step))
        self._complain("")
        self.lane.run(words_of, step)
        return True

    def _show_words(self, words: Words) -> None:
        for prose, said in zip(self.shown, words, strict=True):
            prose.say(said)

    def _complain(self, problem: str) -> None:
        self.problem.setText(problem)
