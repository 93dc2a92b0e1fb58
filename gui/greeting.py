"""What the window offers when it opens: work from before a crash, or lesson 1."""

from collections.abc import Callable
from contextlib import suppress

from core.errors import InputError, explain
from core.scenario import Scenario
from gui.preferences import recall, remember
from gui.recovery import Recovery
from gui.widgets.layout import button
from gui.widgets.status import Banner

_NEWCOMER = "New to distribution shift? Lesson 1 takes five minutes. Or drag a slider and see."


class Greeting:
    def __init__(
        self,
        recovery: Recovery,
        restore: Callable[[Scenario], bool],
        start_lesson: Callable[[], None],
    ) -> None:
        self._recovery, self._restore_in_window = recovery, restore
        self._offered: Scenario | None = None
        self.restore_button = button("Restore it", self._restore, primary=True)
        self.discard_button = button("Discard it", self._discard)
        self.lesson_button = button("Start lesson 1", start_lesson, primary=True)
        self.offer_recovery = Banner(self.restore_button, self.discard_button, dismiss="Later")
        self.welcome = Banner(self.lesson_button, dismiss="Just explore")
        self.lesson_button.clicked.connect(self.end_welcome)
        self.welcome.dismiss.clicked.connect(lambda: remember(welcomed=True))

    def begin(self) -> str:
        """Offer recovery or lesson 1. Returns a message about unreadable recovery files, or ""."""
        problems = []
        for copy in list(self._recovery.left_behind):
            try:
                copy.read()
            except (InputError, OSError) as error:
                self._recovery.left_behind.remove(copy)
                with suppress(OSError):
                    kept = copy.file.replace(copy.file.with_suffix(".damaged"))
                    problems.append(f"Unsaved work is kept as {kept}. {explain(error)}")
                copy.release()
        self._offer_next()
        if not (self._offered or recall().welcomed):
            self.welcome.say(_NEWCOMER)
        return " ".join(problems)

    def end_welcome(self) -> None:
        if self.welcome.isVisible():
            self.welcome.dismiss.click()

    def _offer_next(self) -> None:
        self._offered, sentence = None, ""
        for copy in self._recovery.left_behind[:1]:
            self._offered, at = copy.read()
            sentence = (
                "Shift Lab did not close properly. "
                f"Your unsaved work of {at.day} {at:%B}, {at:%H:%M}, was kept."
            )
        self.offer_recovery.say(sentence)

    def _restore(self) -> None:
        if self._offered and self._restore_in_window(self._offered):
            self._recovery.take_over(self._recovery.left_behind.pop(0))
            self._offer_next()

    def _discard(self) -> None:
        self._recovery.left_behind.pop(0).discard()
        self._offer_next()
