"""A table of plain text, whose first column can take typing."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QFrame, QTableView

from core.figures.palette import Ink
from gui.theme import theme
from gui.widgets.text import describe, plain_tip

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()


class _Cells(QAbstractTableModel):
    typed = Signal(int, str)
    """A row, and the text that was typed into its first cell."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.header: Sequence[str] = ()
        self.margin: Sequence[str] = ()
        self.columns: Sequence[Sequence[str]] = ()
        self.inks: Sequence[Ink] = ()
        self.lead = 0
        self.editable = False

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.margin)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.header)

    def headerData(self, place: int, along: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        names = self.header if along == Qt.Orientation.Horizontal else self.margin
        return names[place] if role == _Role.DisplayRole and place < len(names) else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = super().flags(index)
        return usual | Qt.ItemFlag.ItemIsEditable if self._takes_typing(index) else usual

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.typed.emit(index.row(), str(value).strip())
        return True

    def _takes_typing(self, index: Index) -> bool:
        return self.editable and index.column() == 0

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        text, ink = self.columns[index.column()][index.row()], self.inks[index.column()]
        leading = index.row() < self.lead or self._takes_typing(index)
        if role in (_Role.DisplayRole, _Role.EditRole):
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
        had = len(cells.margin)
        if cells.editable and header == cells.header and margin[:had] == cells.margin:
            # A reset would close the editor under the user's fingers.
            if grows := len(margin) > had:
                cells.beginInsertRows(_TOP, had, len(margin) - 1)
            cells.margin, cells.columns = margin, columns
            if grows:
                cells.endInsertRows()
            self.viewport().update()
            return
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
