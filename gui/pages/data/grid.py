"""A read-only table of plain text."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QFrame, QTableView

from core.figures.palette import Ink
from gui.theme import theme
from gui.widgets.text import describe, plain_tip

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.header: Sequence[str] = ()
        self.margin: Sequence[str] = ()
        self.columns: Sequence[Sequence[str]] = ()
        self.inks: Sequence[Ink] = ()
        self.lead = 0

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.margin)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.header)

    def headerData(self, place: int, along: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        names = self.header if along == Qt.Orientation.Horizontal else self.margin
        return names[place] if role == _Role.DisplayRole and place < len(names) else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        text, ink = self.columns[index.column()][index.row()], self.inks[index.column()]
        leading = index.row() < self.lead
        if role == _Role.DisplayRole:
            return text
        if role == _Role.ToolTipRole:
            return plain_tip(text)
        if role == _Role.ForegroundRole:
            return theme.colour(Ink.INFERENCE if leading and ink is Ink.TEXT else ink)
        return theme.tint(Ink.INFERENCE, 0.07) if leading and role == _Role.BackgroundRole else None


class TextTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.cells = _Cells(self)
        self.setModel(self.cells)
        describe(self, name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )

    def fill(
        self,
        header: Sequence[str],
        margin: Sequence[str],
        columns: Sequence[Sequence[str]],
        inks: Sequence[Ink],
        lead: int = 0,
    ) -> None:
        """The first `lead` rows describe the columns, and are tinted."""
        cells, scrolled = self.cells, self.horizontalScrollBar().value()
        cells.beginResetModel()
        cells.header, cells.margin, cells.columns = header, margin, columns
        cells.inks, cells.lead = inks, lead
        cells.endResetModel()
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        for place, (name, texts) in enumerate(zip(header, columns, strict=True)):
            longest = max(name, *texts[:12], "", key=len)[:28]
            self.setColumnWidth(place, round(1.06 * metrics.horizontalAdvance(longest)) + 22)
        self.updateGeometries()
        self.horizontalScrollBar().setValue(scrolled)
