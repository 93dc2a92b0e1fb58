"""Controls made from declared settings, and kept in step with the scenario."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Protocol, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.figures.palette import Ink
from core.settings import KIND, Choice, Group, Kinds, Number, Switch
from gui.session import Session
from gui.widgets.choices import Checklist, Dropdown, Toggle
from gui.widgets.holder import Holder
from gui.widgets.layout import Section, column, holder
from gui.widgets.parts import named
from gui.widgets.slider import NumberSlider


class Editor(Protocol):
    edited: Any

    def set_value(self, value: Any, /) -> None: ...


E = TypeVar("E", bound=Editor)


class _Binding(QObject):
    """Keeps an editor and a setting in sync. The editor is its Qt parent, and so deletes it."""

    def __init__(self, session: Session, path: str, editor: Any, undoable: bool) -> None:
        super().__init__(editor)
        self._session, self._path, self._editor, self._undoable = session, path, editor, undoable
        self._read = attrgetter(path)
        self._follow()
        session.changed.connect(self._follow)
        editor.edited.connect(self._on_edit)

    def _follow(self) -> None:
        if self._editor.objectName():  # A `Holder` clears the names of editors it replaces.
            self._editor.set_value(self._read(self._session.scenario))

    def _on_edit(self, value: object) -> None:
        if self._editor.objectName():
            self._session.change({self._path: value}, undoable=self._undoable)


def bind(session: Session, path: str, editor: E, *, undoable: bool = True) -> E:
    """Tie an editor to the setting at `path`, which also becomes its name for lessons."""
    assert isinstance(editor, QWidget)
    named(editor, path)
    _Binding(session, path, editor, undoable)
    return editor


class _Varying(Holder):
    """Builds its controls anew when another kind is chosen."""

    def __init__(
        self, session: Session, key: Callable[[], object], build: Callable[[], QWidget]
    ) -> None:
        super().__init__()
        self._current, self._build = key, build
        session.changed.connect(self._follow)  # Connect first, to replace obsolete controls early.
        self._follow()

    def _follow(self) -> None:
        self.hold(self._current(), self._build)


def control_for(session: Session, path: str, ink: Ink = Ink.INFERENCE) -> QWidget:
    """The control that the setting at `path` declares; for a group, a section of them."""
    scenario = session.scenario
    match control := scenario.control(path):
        case Group():
            return _section(session, path, control, Ink.DEPLOYED if control.moves_world else ink)
        case Number():
            return bind(session, path, NumberSlider(control, scenario.defaults().get(path), ink))
        case Switch():
            return bind(session, path, Toggle(control))
        case Choice() if isinstance(scenario.get(path), tuple):
            return bind(session, path, Checklist(control))
        case Choice(varies=True):
            return _Varying(
                session,
                lambda: session.scenario.control(path).options,
                lambda: bind(session, path, Dropdown(session.scenario.control(path))),
            )
        case _:
            return bind(session, path, Dropdown(control))


def _section(session: Session, path: str, group: Group, ink: Ink) -> Section:
    def fields() -> list[QWidget]:
        declared = session.scenario.get(path).controls()
        return [control_for(session, f"{path}.{name}", ink) for name, _ in declared]

    if not group.varies:
        return Section(group.label, *fields(), folded=group.folded)
    choice = (
        [control_for(session, f"{path}.{KIND}")]
        if isinstance(group, Kinds) and group.inline
        else []
    )
    varying = _Varying(
        session,
        lambda: type(session.scenario.get(path)),
        lambda: holder(column(*fields(), spacing=6)),
    )
    return Section(group.label, *choice, varying, folded=group.folded)
