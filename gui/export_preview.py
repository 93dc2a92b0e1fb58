"""A figure as it will be exported, at its printed size."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from core.deferred import later
from core.figures.options import SIZES, ExportOptions
from core.figures.palette import Ink
from core.figures.sheets import Sheet
from gui.jobs import Lane
from gui.widgets.layout import column
from gui.widgets.overlay import Veil
from gui.widgets.text import Label

_SCROLL_BAR = 24


class FigurePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture, self.note = QLabel(), Label("Drawing…", ink=Ink.MUTED)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setAccessibleName("Preview")
        self._area = QScrollArea(widgetResizable=True)
        self._area.setWidget(self.picture)
        self.setLayout(column(self._area, self.note, stretch=[1]))
        self._veil = Veil(self._area)
        self.lane: Lane[tuple[QImage, str]] = Lane(self, background=True)
        self.lane.finished.connect(self._show)
        self.lane.stale_changed.connect(self._veil.cover)

    def draw(self, sheet: Sheet, options: ExportOptions) -> None:
        size, per_inch = SIZES[options.size], self.screen().physicalDotsPerInch()
        if not size.grows:  # A slide has no true size, so it fits the room.
            per_inch = (self._area.width() - _SCROLL_BAR) / size.width
        self.lane.run(_drawn, sheet, options, round(per_inch * self.devicePixelRatioF()))

    def withdraw(self) -> None:
        """Dim the last figure, since the choices now give none."""
        self.lane.clear()
        self._veil.cover(True)

    def _show(self, drawn: tuple[QImage, str]) -> None:
        image, note = drawn
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(QPixmap.fromImage(image))
        self.note.setText(note)
        self._veil.cover(False)


def _drawn(sheet: Sheet, options: ExportOptions, dpi: int) -> tuple[QImage, str]:
    """The figure, and a note of its size."""
    image = QImage.fromData(later.figures.export.preview(sheet, options, dpi))
    size = SIZES[options.size]
    printed = f"At its printed size: {size.width:g} × {image.height() / dpi:.1f} in"
    return image, printed if size.grows else "The slide, scaled to fit"
