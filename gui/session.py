"""The scenario that the window shows, and its undo history."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from core.errors import InputError
from core.files import refuse_overwriting
from core.scenario import Scenario
from core.validation import SettingError

GESTURE_PAUSE = 0.8
"""Changes to the same settings within this many seconds undo as one."""


class Session(QObject):
    changed = Signal()
    refused = Signal(str)
    """A change was invalid, for this reason, and the scenario stays as it was."""
    opened = Signal()
    """Another document is about to be shown."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.scenario = Scenario()
        self.sources: dict[str, Path] = {}
        """By role, such as "network", the files that were read into the scenario."""
        self._set_aside: Scenario | None = None
        self.history = QUndoGroup(self)
        self._own_edits, self._lent_edits = (
            QUndoStack(self.history, undoLimit=500) for _ in range(2)
        )
        self._own_edits.setActive()

    @property
    def lent(self) -> bool:
        return self._set_aside is not None

    @property
    def own(self) -> Scenario:
        """The user's scenario, even while a lesson's is shown."""
        return self._set_aside or self.scenario

    def open(self, scenario: Scenario, sources: Mapping[str, Path]) -> None:
        """Show another document, and clear the undo history."""
        self._own_edits.clear()
        self.sources = dict(sources)
        self.opened.emit()
        self.show(scenario)

    def may_write(self, paths: Iterable[Path], *, but: str = "", also: Iterable[Path] = ()) -> bool:
        """Whether no path is an input file; else emits `refused`. The source `but` is exempt."""
        sources = [path for role, path in self.sources.items() if role != but]
        tables = *self.scenario.data.paths(), *self.own.data.paths()
        try:
            refuse_overwriting(paths, [*sources, *tables, *also])
        except InputError as error:
            self.refused.emit(str(error))
            return False
        return True

    def lend(self, scenario: Scenario) -> None:
        """Show a lesson's scenario, keeping the user's own and its history for `take_back`."""
        self._set_aside = self.own
        self._lent_edits.clear()
        self._lent_edits.setActive()
        self.show(scenario)

    def take_back(self) -> None:
        scenario, self._set_aside = self.own, None
        self._own_edits.setActive()
        self.show(scenario)

    def change(self, changes: Mapping[str, object], *, undoable: bool = True) -> None:
        """Set values at dotted paths, such as `{"detect.seed": 3}`."""
        try:
            scenario = self.scenario.changed(changes)
        except InputError as error:
            self.refused.emit(as_labelled(error))
            self.changed.emit()  # Resets the control to the unchanged value.
            return
        if undoable:
            self.replace(scenario, gesture=frozenset(changes))
        else:
            self.show(scenario)

    def replace(self, scenario: Scenario, gesture: frozenset[str] = frozenset()) -> None:
        if scenario != self.scenario:
            self.history.activeStack().push(_Edit(self, scenario, gesture))

    def show(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.changed.emit()


def as_labelled(error: InputError) -> str:
    """The error's message, with the setting's label in place of its dotted path."""
    if not isinstance(error, SettingError):
        return str(error)
    first = error.violations[0]
    label = "" if first.cause[0].isupper() else "That value"
    with suppress(KeyError, AttributeError):
        label = Scenario().control(first.field).label
    return first._replace(field=label).sentence


class _Edit(QUndoCommand):
    def __init__(self, session: Session, after: Scenario, gesture: frozenset[str]) -> None:
        super().__init__()
        self._session, self._before, self._after = session, session.scenario, after
        self._gesture, self._time = gesture, time.monotonic()

    def id(self) -> int:
        return 1 if self._gesture else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._gesture != self._gesture:
            return False
        if other._time - self._time > GESTURE_PAUSE:
            return False
        self._after, self._time = other._after, other._time
        self.setObsolete(self._after == self._before)
        return True

    def undo(self) -> None:
        self._session.show(self._before)

    def redo(self) -> None:
        self._session.show(self._after)
