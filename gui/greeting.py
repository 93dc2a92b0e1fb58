"""What the window offers when it opens: the scenario from before a crash, or lesson 1."""

from collections.abc import Callable

from core.scenario import Scenario
from gui.preferences import recall, remember
from gui.session import Session
from gui.widgets.layout import button
from gui.widgets.status import Banner

_CRASHED = "Shift Lab did not close properly. Your last scenario was kept."
_NEWCOMER = "New to distribution shift? Lesson 1 takes five minutes. Or drag a slider and see."


class Greeting:
    def __init__(self, session: Session, start_lesson: Callable[[], None]) -> None:
        self._session, self._left_behind = session, session.scenario
        self.restore_button = button("Restore it", self._restore, primary=True)
        self.lesson_button = button("Start lesson 1", start_lesson, primary=True)
        self.offer_recovery = Banner(self.restore_button)
        self.welcome = Banner(self.lesson_button, dismiss="Just explore")
        for choice in (self.lesson_button, self.welcome.dismiss):
            choice.clicked.connect(lambda: remember(welcomed=True))

    def begin(self, left_behind: Scenario | None) -> None:
        if left_behind:
            self._left_behind = left_behind
            self.offer_recovery.say(_CRASHED)
        elif not recall().welcomed:
            self.welcome.say(_NEWCOMER)

    def end_welcome(self) -> None:
        if self.welcome.isVisible():
            self.welcome.dismiss.click()

    def _restore(self) -> None:
        self._session.replace(self._left_behind)
