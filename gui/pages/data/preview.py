"""Shows a file as it was read, and lets the user correct the reading."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex

from core.data.settings import DataSettings, Source, is_text
from core.figures.palette import Ink
from gui.pages.page import Page
from gui.widgets.fields import TextField, listed
from gui.widgets.grid import TextTable
from gui.widgets.layout import Card, row
from gui.widgets.parts import named
from gui.widgets.text import FittedLabel

if TYPE_CHECKING:
    from core.figures.data.preview import ColumnSummary, Preview, TableSummary

KINDS = {
    "": "Detect",
    "numeric": "Numeric",
    "categorical": "Categorical",
    "time": "Date or time",
    "ignored": "Leave out",
}
HEADERS = {"": "Detect", "0": "None", **{str(number): f"Row {number}" for number in range(1, 51)}}
_TABLES = ("reference", "current", "control_table")


class PreviewCard(Card):
    def __init__(self, page: Page[DataSettings]) -> None:
        super().__init__()
        self._page = page
        self._table: TableSummary | None = None
        self._role, self._chosen = "reference", ""
        self.title = FittedLabel(size=19, bold=True)
        self.notes = FittedLabel(ink=Ink.MUTED)
        self.file = page.dropdown("view.table", "File", "Which of the two files is shown.")
        self.sheet = page.dropdown("sheet", "Sheet", "The sheet that holds the table.")
        self.header = page.dropdown("header", "Header", "The row that names the columns.")
        self.kind = page.dropdown("kind", "Chosen column", "Click a column to choose it.", KINDS)
        help = "Values that stand for “missing”, with commas between. “chol=0” is for one column."
        codes = page.bind(
            "spelling.missing", TextField("Missing codes", help, "such as −200 or chol=0", listed)
        )
        help = "Of a text file that is neither Unicode nor Windows-1252, such as cp1251 or gbk."
        self.encoding = named(TextField("Encoding", help, "detect"), "data.encoding")
        self.grid = named(TextTable("The first rows, as they were read"), "data.preview")
        editors = self.file, self.sheet, self.header, self.encoding, codes, self.kind
        fields = row(*editors, stretch=[1] * len(editors))
        self.body.setSpacing(4)
        self.body.addWidget(self.title)
        self.body.addWidget(self.notes)
        self.body.addLayout(fields)
        self.body.addWidget(self.grid, 1)
        self.grid.setSelectionBehavior(TextTable.SelectionBehavior.SelectColumns)

        self.file.edited.connect(lambda role: page.change({"view.table": role}))
        self.sheet.edited.connect(lambda name: page.change({f"{self._role}.sheet": name}))
        self.header.edited.connect(self._set_header)
        self.encoding.edited.connect(self._set_encoding)
        self.kind.edited.connect(self._set_kind)
        self.grid.selectionModel().currentColumnChanged.connect(self._choose)

    def follow(self) -> None:
        """Updates the Encoding field from the settings, even if no table can be read."""
        texts = [source for source in self._sources().values() if is_text(source.path)]
        self.encoding.setVisible(bool(texts))
        self.encoding.set_value(texts[0].encoding if texts else "")

    def show_preview(self, preview: "Preview") -> None:
        wanted = self._page.settings.view.table
        self._role = wanted if wanted in preview.tables else next(iter(preview.tables), wanted)
        self.file.offer({role: role.capitalize() for role in preview.tables}, self._role)
        self.file.setVisible(len(preview.tables) > 1)
        table = preview.tables.get(self._role)
        if table != self._table:
            self._table = table
            self._fill(table)
        source = self._page.settings.get(self._role)
        sheets = table.sheets if table else ()
        self.sheet.offer({"": "The largest"} | dict(zip(sheets, sheets, strict=True)), source.sheet)
        self.sheet.setVisible(len(sheets) > 1 or bool(source.sheet))
        self.header.offer(HEADERS, "" if source.header_row is None else str(source.header_row))
        self.header.setEnabled(bool(source.path))
        self._show_kind()

    def _fill(self, table: "TableSummary | None") -> None:
        if table is None:
            self.title.setText("No table yet")
            self.notes.setText("")
            self.grid.fill((), (), (), ())
            return
        columns = table.columns
        self.title.setText(f"{table.size:,} rows and {len(columns):,} columns in {table.name}")
        problems = [column.problem for column in columns if column.problem]
        self.notes.setText(" ".join([*problems[:1], *table.notes]) or "Empty cells are missing.")
        self.grid.fill(
            [column.name for column in columns],
            ["kind", "use", "missing", *map(str, table.rows)],
            [(c.kind, c.use or "feature", f"{c.missing:.1%}", *c.cells) for c in columns],
            list(map(_ink, columns)),
            lead=3,
        )
        if self._chosen in (names := [column.name for column in columns]):
            self.grid.selectColumn(names.index(self._chosen))
        else:
            self._chosen = ""

    def _choose(self, index: QModelIndex) -> None:
        if self._table and index.isValid():
            self._chosen = self._table.columns[index.column()].name
            self._show_kind()

    def _show_kind(self) -> None:
        self.kind.setEnabled(bool(self._chosen))
        self.kind.set_value(dict(self._page.settings.spelling.kinds).get(self._chosen, ""))

    def _set_header(self, choice: str) -> None:
        self._page.change({f"{self._role}.header_row": int(choice) if choice else None})

    def _sources(self) -> dict[str, Source]:
        return {name: self._page.settings.get(name) for name in _TABLES}

    def _set_encoding(self, name: str) -> None:
        self._page.change({f"{role}.encoding": name for role in _TABLES})

    def _set_kind(self, kind: str) -> None:
        kinds = dict(self._page.settings.spelling.kinds) | {self._chosen: kind}
        self._page.change({"spelling.kinds": tuple(pair for pair in kinds.items() if pair[1])})


def _ink(column: "ColumnSummary") -> Ink:
    return Ink.ALARM if column.problem else Ink.MUTED if column.use else Ink.TEXT
