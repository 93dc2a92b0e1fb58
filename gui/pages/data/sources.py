"""The controls that choose the tables, the label and the split."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.data.settings import (
    EXAMPLES,
    LEFT_OUT,
    MONITOR_SUFFIX,
    TABLE_SUFFIXES,
    Criterion,
    DataSettings,
    Labels,
    Source,
    Split,
    is_monitor,
    own_tables,
)
from core.figures.palette import Ink
from gui.dialogs import ask_open, ask_table
from gui.pages.page import Page
from gui.trust import trust
from gui.widgets.fields import GroupList, TextField
from gui.widgets.layout import Section, column, holder, row
from gui.widgets.numbers import number_or_date, optional_number
from gui.widgets.parts import named
from gui.widgets.text import FittedLabel

if TYPE_CHECKING:
    from core.figures.data.preview import ColumnSummary, Preview

_SPLITS_ON = {"threshold": ("numeric", "time"), "time": ("time", "numeric")}


def take_files(page: Page[DataSettings], paths: list[Path]) -> None:
    """Opens a monitor, one table or two. With a monitor open, one table becomes the current one."""
    trust(paths)
    names = [str(path.absolute()) for path in paths]
    monitors = [name for name in names if is_monitor(name)]
    tables = [name for name in names if name not in monitors]
    if len(monitors) > 1 or len(names) > 2:
        page.problem.say("Open one table, two tables, or a monitor and a table.")
    elif monitors:
        current = Source(path=tables[0]) if tables else page.settings.current
        fresh = {"view.main": "answer", "harm": Criterion(), "labels": Labels()}
        page.change({"monitor": monitors[0], "current": current, **fresh})
    elif page.settings.monitor and len(tables) == 1:
        _set_current(page, tables[0])
    else:
        _start_on(page, *tables)


def _set_current(page: Page[DataSettings], path: str) -> None:
    """Labels name rows of one table, so they stay only if it is the same one."""
    same = path == page.settings.current.path
    page.change(
        {"current": Source(path=path), "labels": page.settings.labels if same else Labels()}
    )


def _start_on(page: Page[DataSettings], *tables: str) -> None:
    fresh = page.settings.with_inputs(own_tables(*tables)).changed({"view.main": "table"})
    page.change(dict(fresh))


def _name(path: str) -> str:
    return "not chosen yet" if path == LEFT_OUT else Path(path).name


class Sources(QWidget):
    opened = Signal()
    """A file was chosen, which may be one that is open already but has changed."""

    def __init__(self, page: Page[DataSettings]) -> None:
        super().__init__()
        self._page = page
        self._columns: tuple[ColumnSummary, ...] = ()
        self._label = ""
        self.example = page.dropdown("example", "Tables", "An example, or your own files.")
        self.example.edited.connect(self._choose_example)
        help = "Open a labelled table, or a saved monitor. You can also drop one or two files here."
        opener = page.button("open", "Open table…", self._open, help)
        help = "Compare the reference with a second table, which needs no labels."
        self.adder = page.button("open-current", "Current…", self._open_current, help)
        self.current = FittedLabel(size=12, ink=Ink.DEPLOYED)
        help = "Split the reference table instead."
        self.remover = page.button("remove-current", "Remove", self._remove_current, help)
        self.current_row = holder(row(self.current, self.remover, stretch=[1]))

        self.label = page.dropdown(
            "label.column", "Label to predict", "Its values are the classes."
        )
        self.label.edited.connect(self._choose_label)
        help = "Makes two classes of a numeric label: up to this value, and above it."
        self.cut = page.bind("label.cut", TextField("Cut at", help, "no cut", optional_number))
        self.labelling = holder(row(self.label, self.cut, stretch=[5, 2]))

        self.splitting = self._split_controls()
        for field in (self.cut, *self.bounds.findChildren(TextField)):
            field.refused.connect(page.session.refused)
        self.left_out = named(FittedLabel(size=12, ink=Ink.MUTED), "data.left-out")
        files = Section(
            "Your data",
            self.example,
            row(opener, self.adder),
            self.current_row,
            self.labelling,
            self.splitting,
            self.left_out,
        )
        self.setLayout(column(files))
        self.follow()

    def _split_controls(self) -> QWidget:
        page, choice = self._page, Split.declared("by")
        self.by = page.dropdown("split.by", choice.label, choice.help, dict(choice.options))
        self.by.edited.connect(self._choose_split)
        self.on = page.dropdown("split.column", "On column", "It is left out of the features.")
        self.on.edited.connect(lambda name: self._split(page.settings.split.by, name))
        self.groups = named(
            GroupList("In the reference", "The other groups are tested."), "data.split.values"
        )
        self.groups.edited.connect(lambda groups: page.change({"split.values": groups}))
        until = TextField(
            "Reference until", "The last number or date before the cut.", "by share", number_or_date
        )
        since = TextField("Current from", "Leaves a gap after the cut.", "the cut", number_or_date)
        self.bounds = holder(row(page.bind("split.until", until), page.bind("split.since", since)))
        self.share = page.control("split.share", Ink.DEPLOYED)
        both = row(self.by, self.on, stretch=[1, 1])
        return holder(
            column(
                both, self.groups, self.bounds, self.share, page.control("split.swap"), spacing=6
            )
        )

    def follow(self) -> None:
        """Show the controls that apply to the current settings."""
        settings = self._page.settings
        options = {name: title for name, (title, _) in EXAMPLES.items()}
        inputs = settings.inputs()
        chosen = next((name for name, (_, each) in EXAMPLES.items() if each == inputs), "")
        if own := settings.monitor or settings.reference.path:
            options, chosen = {"": _name(own)} | options, ""
        elif not chosen:
            options = {
                "": "Simulated hospital" if settings.example == "hospital" else "RAND"
            } | options
        self.example.offer(options, chosen)
        self.current.setText(f"Current: {_name(settings.current.path)}")
        self.current_row.setVisible(bool(settings.current.path))
        self.remover.setVisible(not settings.monitor)
        self.labelling.setVisible(not settings.monitor)
        self.splitting.setVisible(not settings.monitor and not settings.current.path)
        split = settings.split
        self.by.set_value(split.by)
        self.on.setVisible(split.by != "rows")
        self.groups.setVisible(split.by == "group")
        self.bounds.setVisible(split.by != "group")
        self.share.setVisible(split.by != "group" and not split.until)

    def show_preview(self, preview: "Preview") -> None:
        table, split = preview.tables.get("reference"), self._page.settings.split
        self._columns, self._label = table.columns if table else (), preview.label
        self.label.offer({c.name: c.name for c in self._columns if c.kind != "time"}, preview.label)
        numeric = any(c.name == preview.label and c.kind == "numeric" for c in self._columns)
        self.cut.setVisible(numeric or self._page.settings.label.cut is not None)
        self.on.offer({name: name for name in self._splitters(split.by)}, split.column)
        omitted = [c.name for c in self._columns if c.use and c.name != preview.label]
        self.left_out.setText(f"Left out: {', '.join(omitted)}")
        self.left_out.setVisible(bool(omitted))
        self.groups.show_groups(preview.groups, preview.chosen_groups)

    def _splitters(self, by: str) -> list[str]:
        """The columns that can split in this way, the likeliest first."""
        kinds = _SPLITS_ON.get(by, ("categorical", "numeric", "time"))
        usable = [c for c in self._columns if c.kind in kinds and c.use != "the label"]
        return [
            c.name for c in sorted(usable, key=lambda c: (c.use == "an id", kinds.index(c.kind)))
        ]

    def _choose_label(self, name: str) -> None:
        if name != self._label:
            self._page.change({"label": {"column": name}, "labels": Labels(), "harm": Criterion()})

    def _choose_split(self, by: str) -> None:
        self._split(by, "" if by == "rows" else next(iter(self._splitters(by)), ""))

    def _split(self, by: str, name: str) -> None:
        self._page.change({"split": Split(by=by, column=name)})

    def _choose_example(self, name: str) -> None:
        if name:
            self._page.change(dict(self._page.settings.with_inputs(EXAMPLES[name][1])))

    def _open(self) -> None:
        kinds = "Tables and monitors", (*TABLE_SUFFIXES, MONITOR_SUFFIX)
        if path := ask_open(self, "Open a reference table or a monitor", *kinds):
            if is_monitor(path):
                take_files(self._page, [path])
            else:
                trust([path])
                _start_on(self._page, str(path.absolute()))
            self.opened.emit()

    def _open_current(self) -> None:
        if path := ask_table(self, "Open the current table"):
            trust([path])
            _set_current(self._page, str(path.absolute()))
            self.opened.emit()

    def _remove_current(self) -> None:
        _set_current(self._page, "")
