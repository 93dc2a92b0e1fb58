"""Takes a student through a lesson: predict, move, see, explain."""

from enum import Enum, auto

from PySide6.QtCore import Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QGuiApplication

from core.figures.palette import Ink
from core.lessons.lesson import Lesson, Step
from core.lessons.words import Words, draft_of, words_of
from core.progress import Job, stage
from gui.lessons.guide import Guide, GuideHost
from gui.lessons.options import Options
from gui.lessons.prose import READING_SIZE, Prose
from gui.preferences import recall, remember
from gui.widgets.layout import button
from gui.widgets.text import Label

GLIDE_MS = 1200
_WITHHELD = "What do you expect?"


class Beat(Enum):
    ASKING = auto()
    """The question is shown, and the student has not yet made the move."""
    EXPLAINING = auto()
    RECAP = auto()


class Tutor(Guide):
    def __init__(self, classroom: GuideHost, lesson: Lesson) -> None:
        super().__init__(classroom)
        self.lesson, self.index, self.beat = lesson, 0, Beat.ASKING
        self.text, self.question, self.options = Prose(), Prose(bold=True), Options()
        self.prompt, self.explanation = Prose(), Prose()
        self.marking = Label(size=READING_SIZE, bold=True, wrap=True)
        for widget in (
            self.text,
            self.question,
            self.options,
            self.prompt,
            self.marking,
            self.explanation,
        ):
            self.content.addWidget(widget)
        self.back_button = button("Back", self.back)
        self.next_button = button("Next", self.forward, primary=True)
        self.add_buttons(self.back_button, self.next_button)
        self._words = Words("", "", "", "")
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(GLIDE_MS)
        self._glide.valueChanged.connect(self._turn)
        self._glide.finished.connect(self._arrive)
        self._watch = QTimer(self, singleShot=True, interval=40)
        self._watch.timeout.connect(self._notice)
        self.options.chosen.connect(self._write)
        self.lane.result.connect(self._take_words)
        self.session.changed.connect(self._watch.start)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    def go_to(self, index: int) -> None:
        self._glide.stop()
        self.index, self.beat = index, Beat.ASKING
        self._words = draft_of(self.step)
        self.options.offer(self.step.fields.options)
        self.classroom.stage(self.step.scene.before, self.step.show)
        self.lane.run(_words_with_index, self.step, index)
        self._record(index)
        self.reading.verticalScrollBar().setValue(0)
        self._write()

    def forward(self) -> None:
        """Make the move for the student or, if it is made, go to the next step."""
        if self._glide.state() == QVariantAnimation.State.Running:
            self._arrive()
        elif self._has_more_to_show():
            self._demonstrate()
        elif self.index + 1 < len(self.lesson.steps):
            self.go_to(self.index + 1)
        elif self.lesson.recap and self.beat is not Beat.RECAP:
            self.beat = Beat.RECAP
            self._write()
        else:
            self._record(len(self.lesson.steps))
            self.classroom.show_library()

    def back(self) -> None:
        self.go_to(max(self.index - 1, 0) if self.beat is Beat.ASKING else self.index)

    def dismiss(self) -> None:
        self._glide.stop()
        self.beat = Beat.EXPLAINING
        super().dismiss()

    def _has_more_to_show(self) -> bool:
        fields = self.step.fields
        return self.beat is Beat.ASKING and bool(fields.move or fields.question)

    def _demonstrate(self) -> None:
        control, now = self.step.control, self.session.scenario
        if control and now.has_control(control) and type(now.reading(control)) in (int, float):
            self._glide.setStartValue(now.reading(control))
            self._glide.setEndValue(self.step.scene.after.reading(control))
            self._glide.start()
        else:
            self._arrive()

    def _turn(self, value: float) -> None:
        if self._glide.state() == QVariantAnimation.State.Running:
            self.session.show(self.step.scene.before.turned({self.step.control: value}))

    def _notice(self) -> None:
        """Show the explanation once the control is at its goal and the mouse is released."""
        if self.beat is Beat.ASKING and self.step.is_reached_in(self.session.scenario):
            if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
                self._arrive()
            else:
                self._watch.start()

    def _arrive(self) -> None:
        """Show the explanation, with the control exactly at its goal so that the plots match."""
        self._glide.stop()
        self.beat = Beat.EXPLAINING
        self.session.show(self.step.scene.after)
        self._write()
        QTimer.singleShot(
            50, self, lambda: self.reading.ensureWidgetVisible(self.explanation, 0, 0)
        )

    def _take_words(self, result: tuple[int, Words]) -> None:
        if result[0] == self.index:
            self._words = result[1]
            self._write()

    def _write(self) -> None:
        if self.beat is Beat.RECAP:
            self._write_recap()
        else:
            self._write_step()

    def _write_recap(self) -> None:
        lesson = self.lesson
        self.place.setText(lesson.title)
        self.title.setText("Recap")
        self.text.say(f"The myth: “{lesson.belief}”" * bool(lesson.belief), aside=True)
        self.explanation.say("\n\n".join(lesson.recap))
        for widget in (self.question, self.options, self.prompt, self.marking):
            widget.hide()
        self.next_button.setText("Finish")
        self.back_button.setEnabled(True)
        self._point(False)

    def _write_step(self) -> None:
        fields, words, count = self.step.fields, self._words, len(self.lesson.steps)
        asking, choice = self.beat is Beat.ASKING, self.options.choice
        predicting = asking and bool(fields.options) and not choice
        self.place.setText(f"Step {self.index + 1} of {count} · {self.lesson.title}")
        self.title.setText(fields.title)
        self.text.say(words.text, aside=not asking)
        self.question.say(words.question, aside=not asking)
        self.options.setVisible(asking and bool(fields.options))
        self.prompt.say(f"→ {words.prompt}" if asking and words.prompt and not predicting else "")
        self.explanation.say("" if self._has_more_to_show() else words.explanation)
        self._mark(choice, shown=not asking)
        last = self.index + 1 == count and not self.lesson.recap
        self.next_button.setText(
            "Show me" if self._has_more_to_show() else "Finish" if last else "Next"
        )
        self.back_button.setEnabled(self.index > 0 or not asking)
        self._point(asking and not predicting)
        self.classroom.spotlight.withhold_headlines(_WITHHELD * (asking and bool(fields.question)))

    def _mark(self, choice: str, shown: bool) -> None:
        answer = self.step.fields.answer
        missed = f"You predicted: {choice}\n" * bool(choice)
        verdict = "✓ As you predicted" if choice == answer else f"{missed}The answer"
        self.marking.setText(f"{verdict}: {answer}")
        self.marking.set_ink(Ink.TRUTH if choice == answer else Ink.INFERENCE)
        self.marking.setVisible(shown and bool(answer))

    def _point(self, pointing: bool) -> None:
        fields = self.step.fields
        name = fields.point or (fields.move.setting if fields.move else "")
        goal = fields.move.to if fields.move and not fields.point else None
        self.classroom.spotlight.point_at(name if pointing else "", goal)

    def _record(self, steps_done: int) -> None:
        progress = recall().progress
        if steps_done > progress.get(self.lesson.id, -1):
            remember(progress=progress | {self.lesson.id: steps_done})


def _words_with_index(step: Step, index: int) -> Job[tuple[int, Words]]:
    return index, (yield from stage(words_of(step), show=lambda words: (index, words)))
