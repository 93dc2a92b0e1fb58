"""Keeps a copy of each window's unsaved work in case of a crash."""

import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from threading import Lock

from PySide6.QtCore import QLockFile, QObject, QTimer

from core.scenario import Scenario, open_scenario, save_scenario
from gui.jobs import Lane
from gui.preferences import home
from gui.scenario_files import ScenarioFiles
from gui.session import Session
from gui.trust import is_trusted

AUTOSAVE_MS = 1000


class Copy:
    """One window's recovery file. Its lock tells other windows that the owner is still running."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._lock = QLockFile(str(file.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)
        self._writing = Lock()

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        with self._writing:
            self._lock.unlock()

    def read(self) -> tuple[Scenario, datetime]:
        """The scenario, and when it was last changed."""
        return open_scenario(self.file, is_trusted), datetime.fromtimestamp(
            self.file.stat().st_mtime
        )

    def write(self, scenario: Scenario) -> None:
        with self._writing:
            if self._lock.isLocked():  # An autosave may run after the copy was discarded.
                save_scenario(scenario, self.file)

    def discard(self) -> None:
        with self._writing:
            if self._lock.isLocked():
                with suppress(OSError):
                    self.file.unlink()
                self._lock.unlock()


class Recovery(QObject):
    """Autosaves unsaved work. An unlocked recovery file found at startup was left by a crash."""

    def __init__(self, session: Session, files: ScenarioFiles) -> None:
        super().__init__(session)
        self._session, self._files = session, files
        self._own = Copy(home() / f"recovery-{secrets.token_hex(4)}.json")
        self.left_behind: list[Copy] = []
        """The recovery files left by crashes, the latest first."""
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
            found = sorted(home().glob("recovery*.json"), key=lambda file: -file.stat().st_mtime)
            self.left_behind = [copy for copy in map(Copy, found) if copy.claim()]
        self._lane: Lane[object] = Lane(self)
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._keep)
        files.state_changed.connect(self._follow)

    def take_over(self, copy: Copy) -> None:
        """Use a restored copy as this window's recovery file."""
        self._own.discard()
        self._own = copy

    def close(self) -> None:
        """Delete this window's copy. Those left by crashes stay, to be offered again."""
        self._timer.stop()
        self._own.discard()
        for copy in self.left_behind:
            copy.release()

    def _follow(self, modified: bool) -> None:
        if not modified:
            self._own.discard()
        elif not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        if self._files.modified and self._own.claim():
            self._lane.run(self._own.write, self._session.own)
