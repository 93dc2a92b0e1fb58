"""Pins the plots on show, and keeps the pin true to what is shown after."""

from dataclasses import replace

from PySide6.QtCore import QObject

from core.figures.comparing import Pin
from core.figures.plot import Plot
from core.scenario import Scenario
from gui.session import Session
from gui.widgets.pinboard import Pinboard


class Pinning(Pinboard):
    def __init__(self, window: QObject, session: Session) -> None:
        super().__init__(window)
        self._session, self.beside = session, False
        self._taken: tuple[Pin, Scenario, bool] | None = None
        """The pin, its scenario, and whether that was a lesson's."""
        session.changed.connect(self._follow)
        session.opened.connect(self.unpin)

    @property
    def holds_a_pin(self) -> bool:
        return self._taken is not None

    def take(self, plots: list[Plot]) -> None:
        pin = Pin({plot.name: plot for plot in plots})
        self._taken = pin, self._session.scenario, self._session.lent
        self._follow()

    def unpin(self) -> None:
        self._taken = None
        self.put(None)

    def set_beside(self, beside: bool) -> None:
        self.beside = beside
        self._follow()

    def _follow(self) -> None:
        if self._taken is None:
            return
        (pin, then, lent), now = self._taken, self._session.scenario
        if lent != self._session.lent:
            self.unpin()
        elif then.page != now.page or (then.reveal_truth and not now.reveal_truth):
            self.put(None)  # Until that page, or the truth that the pin shows, is back.
        else:
            named = replace(pin, beside=self.beside).named(then, now)
            if named != self.pin:
                self.put(named)
