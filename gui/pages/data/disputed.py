"""Lists the rows to label first."""

from PySide6.QtWidgets import QPushButton

from core.data.settings import REPORTED_ROWS
from core.figures.palette import Ink
from core.figures.plot import PlotData
from core.settings import Switch
from gui.pages.data.grid import TextTable
from gui.widgets.choices import Toggle
from gui.widgets.layout import Card, row
from gui.widgets.parts import named
from gui.widgets.text import FittedLabel


class DisputedCard(Card):
    def __init__(self, export: QPushButton) -> None:
        self.title = FittedLabel("The rows that rivals disagree on most", size=19, bold=True)
        self.grid = named(TextTable("The rows to label first"), "data.disputed")
        self.grid.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        top = row(self.title, export, stretch=[1])
        why = "Their labels would tell most. On the left is each one's row in the file."
        help = "The report holds no rows unless this is on. Columns that are left out never go in."
        switch = Switch(f"List the first {REPORTED_ROWS} in the report", help=help)
        self.in_report = named(Toggle(switch), "data.report-rows")
        super().__init__("", top, FittedLabel(why, ink=Ink.MUTED), self.grid, self.in_report)
        self.body.setSpacing(4)
        self._shown: PlotData | None = None

    def show_rows(self, table: PlotData) -> None:
        if table is self._shown:
            return
        self._shown = table
        numbers, shares, *others = zip(*table.rows, strict=True)
        columns = [[f"{share:.0%}" for share in shares], *(list(map(str, c)) for c in others)]
        inks = [Ink.INFERENCE] * 2 + [Ink.TEXT] * (len(columns) - 2)
        self.grid.fill(table.header[1:], list(map(str, numbers)), columns, inks)
