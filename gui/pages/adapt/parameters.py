"""A node's parameters as a grid of numbers to edit."""

from PySide6.QtCore import QLocale, QSignalBlocker, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from core.adapt.network import Discrete, Network, Node
from core.adapt.shifts import with_share
from gui.widgets.text import describe

MOST_ROWS_IN_VIEW = 7


class Parameters(QTableWidget):
    edited = Signal(object)
    """The node's fields that change. Text that is no number is passed on, to be refused by name."""

    def __init__(self, network: Network, node: Node) -> None:
        rows = [", ".join(states) or node.name for states in network.rows(node)]
        weights = [f"weight of {parent.name}" for parent in network.continuous_parents(node)]
        columns = node.states if isinstance(node, Discrete) else ("intercept", *weights, "sd")
        super().__init__(len(rows), len(columns))
        self._node = node
        self.setHorizontalHeaderLabels(columns)
        self.setVerticalHeaderLabels(rows)
        self.setTabKeyNavigation(False)
        if len(columns) <= 5:
            self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        lines = min(len(rows), MOST_ROWS_IN_VIEW) + 1 + 0.5 * (len(columns) > 5)
        self.setFixedHeight(int(self.verticalHeader().defaultSectionSize() * lines) + 10)
        describe(
            self, "Parameters", "Type over a number. A row of probabilities keeps its sum of 1."
        )
        self.cellChanged.connect(self._report)

    def set_value(self, node: Node) -> None:
        self._node = node
        with QSignalBlocker(self):
            for r, values in enumerate(_grid(node)):
                for c, value in enumerate(values):
                    if item := self.item(r, c):
                        item.setText(f"{value:.6g}")
                    else:
                        self.setItem(r, c, QTableWidgetItem(f"{value:.6g}"))

    def _report(self, r: int, c: int) -> None:
        item, grid = self.item(r, c), [list[object](row) for row in _grid(self._node)]
        text = item.text().strip().replace("−", "-").replace(",", ".") if item else ""
        value, is_number = QLocale.c().toDouble(text)
        grid[r][c] = value if is_number else text
        if not isinstance(self._node, Discrete):
            weights = [row[1:-1] for row in grid] if self._node.weights else []
            self.edited.emit(
                {
                    "intercept": [row[0] for row in grid],
                    "weights": weights,
                    "sd": [row[-1] for row in grid],
                }
            )
            return
        if is_number and 0 <= value <= 1 and len(grid[r]) > 1:
            grid[r] = list(with_share(self._node.table[r], c, value, [True] * len(grid[r])))
        self.edited.emit({"table": grid})


def _grid(node: Node) -> tuple[tuple[float, ...], ...]:
    if isinstance(node, Discrete):
        return node.table
    rows = zip(node.intercept, node.weights or [()] * len(node.sd), node.sd, strict=True)
    return tuple((intercept, *weights, sd) for intercept, weights, sd in rows)
