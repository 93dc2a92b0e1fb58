"""The button that names the world, and the gallery of thumbnails that it opens."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QFrame, QGridLayout, QPushButton, QWidget

from core.deferred import later
from core.figures.palette import Ink
from core.worlds import WORLDS
from gui.jobs import Lane
from gui.theme import theme
from gui.widgets.canvas import Canvas, Frame
from gui.widgets.text import describe

if TYPE_CHECKING:
    from core.figures.plot import Plot

_ACROSS = 4
_TILE = QSize(208, 150)


class Thumbnail(QAbstractButton):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self._world = WORLDS[kind]
        self.setText(self._world.label)
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, self._world.label, self._world.teaches)

    def sizeHint(self) -> QSize:
        return _TILE * theme.scale

    def paintEvent(self, event: QPaintEvent) -> None:
        line, edge = 18 * theme.scale, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        picture = edge.adjusted(6, 6, -6, -2 * line - 8)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ink = Ink.TEXT if self.hasFocus() else Ink.INFERENCE if self.isChecked() else Ink.FAINT
            painter.setPen(QPen(theme.colour(ink), 2))
            painter.setBrush(theme.tint(Ink.INFERENCE, 0.07 * self.isChecked()))
            painter.drawRoundedRect(edge, 8, 8)
            words = (self.text(), Ink.TEXT, 13, True), (self._world.teaches, Ink.MUTED, 11, False)
            for row, (text, ink, size, bold) in enumerate(words):
                painter.setPen(theme.colour(ink))
                painter.setFont(theme.font(size, bold))
                room = QRectF(10, picture.bottom() + 2 + row * line, edge.width() - 12, line)
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
            if plot := self.plot:
                painter.setClipRect(picture)
                painter.translate(picture.topLeft())
                frame = Frame(plot.x.range, plot.y.range, picture.width(), picture.height())
                Canvas(painter, frame).draw(plot.marks)


class Gallery(QFrame):
    """A popup. Arrow keys go through the worlds, and Space or a click chooses one."""

    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("gallery")
        self.tiles, grid = {kind: Thumbnail(kind) for kind in WORLDS}, QGridLayout(self)
        for place, (kind, tile) in enumerate(self.tiles.items()):
            grid.addWidget(tile, *divmod(place, _ACROSS))
            tile.clicked.connect(lambda _=False, kind=kind: self._choose(kind))

    def show_plots(self, plots: "dict[str, Plot]") -> None:
        for kind, plot in plots.items():
            self.tiles[kind].plot = plot
            self.tiles[kind].update()

    def _choose(self, kind: str) -> None:
        self.hide()
        self.chosen.emit(kind)


class WorldPicker(QPushButton):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.gallery: Gallery | None = None
        self.drawing: Lane[dict[str, Plot]] = Lane(self)
        self._kind = ""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, "World", "Where the points come from. Opens the gallery.")
        self.clicked.connect(self._open)

    def set_value(self, kind: str) -> None:
        if kind != self._kind:
            self._kind = kind
            self.setText(f"World: {WORLDS[kind].label}…")

    def _open(self) -> None:
        if self.gallery is None:
            self.gallery = Gallery(self)
            self.gallery.chosen.connect(self.chosen)
            self.drawing.result.connect(self.gallery.show_plots)
        self.drawing.submit(later.figures.detect.sketches.thumbnails)
        for kind, tile in self.gallery.tiles.items():
            tile.setChecked(kind == self._kind)
        self.gallery.adjustSize()
        self.gallery.move(self.mapToGlobal(QPoint(0, self.height() + 4)))
        self.gallery.show()
        self.gallery.tiles[self._kind].setFocus()
