"""A node's parameters as a grid of numbers to edit."""

from typing import Any, TypeAlias

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from core.adapt.network import Discrete, Network, Node
from core.adapt.simulation.faults.table import with_share
from gui.widgets.numbers import number
from gui.widgets.text import describe

MOST_ROWS_IN_VIEW = 7
MOST_COLUMNS_IN_VIEW = 5
Index: TypeAlias = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class Parameters(QTableView):
    edited = Signal(object)
    """The row, the column and the text that was typed. See `typed_into`."""

    def __init__(self, network: Network, node: Node) -> None:
        super().__init__()
        self._cells = cells = _Cells(self, network, node)
        self.setModel(cells)
        self.setTabKeyNavigation(False)
        scrolls = len(cells.columns) > MOST_COLUMNS_IN_VIEW
        if not scrolls:
            self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        lines = min(len(cells.rows), MOST_ROWS_IN_VIEW) + 1 + 0.5 * scrolls
        self.setFixedHeight(int(self.verticalHeader().defaultSectionSize() * lines) + 10)
        describe(
            self, "Parameters", "Type over a number. A row of probabilities keeps its sum of 1."
        )

    def set_value(self, node: Node) -> None:
        self._cells.node, self._cells.grid = node, _grid(node)
        self.viewport().update()


class _Cells(QAbstractTableModel):
    """Only the cells in view are ever asked for, so a table of any size opens at once."""

    def __init__(self, view: Parameters, network: Network, node: Node) -> None:
        super().__init__(view)
        self._edited, self.node, self.grid = view.edited, node, _grid(node)
        self.rows = [", ".join(states) or node.name for states in network.rows(node)]
        weights = [f"weight of {parent.name}" for parent in network.continuous_parents(node)]
        self.columns = node.states if isinstance(node, Discrete) else ("intercept", *weights, "sd")

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        names = self.columns if side == Qt.Orientation.Horizontal else self.rows
        return names[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole):
            return f"{self.grid[index.row()][index.column()]:.6g}"
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index):
            self._edited.emit((index.row(), index.column(), value))
        return True


def typed_into(node: Node, r: int, c: int, typed: str) -> dict[str, object]:
    """The node's fields that change when a cell is typed over."""
    grid = [list(row) for row in _grid(node)]
    grid[r][c] = value = number(typed.strip())
    if not isinstance(node, Discrete):
        return {
            "intercept": [row[0] for row in grid],
            "weights": [row[1:-1] for row in grid] if node.weights else [],
            "sd": [row[-1] for row in grid],
        }
    if 0 <= value <= 1 and len(grid[r]) > 1:
        grid[r] = list(with_share(node.table[r], c, value, [True] * len(grid[r])))
    return {"table": grid}


def _grid(node: Node) -> tuple[tuple[float, ...], ...]:
    if isinstance(node, Discrete):
        return node.table
    rows = zip(node.intercept, node.weights or [()] * len(node.sd), node.sd, strict=True)
    return tuple((intercept, *weights, sd) for intercept, weights, sd in rows)
