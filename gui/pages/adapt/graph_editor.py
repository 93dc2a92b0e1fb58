"""The picture in which nodes are selected and arrows are drawn."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication

from core.adapt.network import Network, editing
from core.deferred import later
from core.figures.plot import Plot
from gui.jobs import Lane
from gui.widgets.plot_card import PlotCard


class GraphEditor(PlotCard):
    chosen = Signal(str)
    edited = Signal(object)
    """A function from the network to the edited one."""

    def __init__(self) -> None:
        super().__init__(headline=True)
        self._network: Network | None = None
        self._focus, self.given = "", list[str]()
        self._drawing: tuple[str, float, float] | None = None
        self.lane: Lane[Plot] = Lane(self)
        self.lane.result.connect(self.set_plot)
        self.view.picked.connect(self._pick)
        self.view.dragged.connect(self._drag)
        self.view.dropped.connect(self._drop)

    def follow(self, network: Network, focus: str) -> None:
        self._network, self._focus = network, focus
        self.given = [name for name in self.given if name in network.by_name and name != focus]
        self._redraw()

    def _redraw(self) -> None:
        if self._network:
            selected = self._focus, *self.given
            self.lane.submit(
                later.figures.adapt.editor.editor_plot, self._network, selected, self._drawing
            )

    def _pick(self, key: str) -> None:
        kind, _, name = key.partition(":")
        place, _, child = name.partition(":")
        if self._network is None:
            return
        if kind == "cut":
            parents = self._network[child].parents if child in self._network.by_name else ()
            for parent in parents[int(place) : int(place) + 1]:
                self.edited.emit(partial(editing.unlinked, parent=parent, child=child))
        elif QApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            self.given = (
                [n for n in self.given if n != name] if name in self.given else [*self.given, name]
            )
            self.follow(self._network, self._focus)
        else:
            self.chosen.emit(name)

    def _drag(self, key: str, right: float, up: float) -> None:
        kind, _, name = key.partition(":")
        if kind == "from" and self._network and name in self._network.by_name:
            self._drawing = name, right, up
            self._redraw()

    def _drop(self) -> None:
        drawing, self._drawing = self._drawing, None
        self._redraw()
        if (
            drawing
            and self._network
            and (child := later.figures.adapt.editor.aimed_at(self._network, drawing))
        ):
            self.edited.emit(partial(editing.linked, parent=drawing[0], child=child))
