"""Keeps the current scenario in case of a crash."""

from contextlib import suppress

from PySide6.QtCore import QLockFile, QObject, QTimer

from core.errors import InputError
from core.scenario import Scenario, open_scenario, save_scenario
from gui.jobs import Lane
from gui.preferences import home
from gui.session import Session

AUTOSAVE_MS = 2000


class Recovery(QObject):
    """Keeps a copy of the scenario while the app runs. A copy left behind means a crash."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._file = session, home() / "recovery.json"
        self.left_behind: Scenario | None = None
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
        # A second window must not mistake the first one's copy for a crash.
        self._lock = QLockFile(str(home() / "recovery.lock"))
        self._lock.setStaleLockTime(0)
        self._lane = Lane(self)
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._keep)
        if self._lock.tryLock(0):
            with suppress(InputError, OSError):
                self.left_behind = open_scenario(self._file)
            session.changed.connect(self._keep_soon)

    def close(self) -> None:
        self._timer.stop()
        if self._lock.isLocked():
            with suppress(OSError):
                self._file.unlink()
            self._lock.unlock()

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        self._lane.submit(save_scenario, self._session.own, self._file)
