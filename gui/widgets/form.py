"""Controls made from declared settings, and kept in step with the scenario."""

from operator import attrgetter
from typing import Any, Protocol, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.figures.palette import Ink
from core.scenario import Scenario
from core.settings import Choice, Group, Number, Switch
from gui.session import Session
from gui.widgets.choices import Checklist, Dropdown, Toggle
from gui.widgets.layout import Section
from gui.widgets.parts import named
from gui.widgets.slider import NumberSlider


class Editor(Protocol):
    edited: Any

    def set_value(self, value: Any, /) -> None: ...


E = TypeVar("E", bound=Editor)


class _Binding(QObject):
    """A child of its editor, so it goes when the editor does."""

    def __init__(self, session: Session, path: str, editor: Any, undoable: bool) -> None:
        super().__init__(editor)
        self._session, self._path, self._editor, self._undoable = session, path, editor, undoable
        self._read = attrgetter(path)
        self._follow()
        session.changed.connect(self._follow)
        editor.edited.connect(self._lead)

    def _follow(self) -> None:
        self._editor.set_value(self._read(self._session.scenario))

    def _lead(self, value: object) -> None:
        self._session.change({self._path: value}, undoable=self._undoable)


def bind(session: Session, path: str, editor: E, *, undoable: bool = True) -> E:
    """Tie an editor to the setting at `path`, which also becomes its name for lessons."""
    assert isinstance(editor, QWidget)
    named(editor, path)
    _Binding(session, path, editor, undoable)
    return editor


def control_for(session: Session, path: str, ink: Ink = Ink.INFERENCE) -> QWidget:
    """The control that the setting at `path` declares; for a group, a section of them."""
    default = Scenario().get(path)
    match control := Scenario.control(path):
        case Group():
            ink = Ink.DEPLOYED if control.moves_world else ink
            inside = (control_for(session, f"{path}.{name}", ink) for name, _ in default.controls())
            return Section(control.label, *inside, folded=control.folded)
        case Number():
            return bind(session, path, NumberSlider(control, default, ink))
        case Switch():
            return bind(session, path, Toggle(control))
        case Choice() if isinstance(default, tuple):
            return bind(session, path, Checklist(control))
        case _:
            return bind(session, path, Dropdown(control))
