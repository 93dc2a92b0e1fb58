"""The tab of the paper's four tables."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from core.adapt.settings import AdaptSettings
from core.deferred import later
from core.figures.palette import Ink
from gui.pages.page import Page
from gui.widgets.layout import GAP, Card, column, holder, row
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard
from gui.widgets.text import FittedLabel

if TYPE_CHECKING:
    from core.figures.adapt.tables import PaperTables


class TablesView(QWidget):
    def __init__(self, page: Page[AdaptSettings]) -> None:
        super().__init__()
        self._page = page
        self._tables: PaperTables | None = None
        self.headline = FittedLabel("Running the paper's experiments…", size=19, bold=True)
        self.caption = FittedLabel(size=13, ink=Ink.MUTED)
        heading = named(Card("", self.headline, self.caption), "adapt.tables-headline")
        heading.body.setSpacing(2)
        self.cards = [named(PlotCard(), f"table-{n}") for n in range(1, 5)]
        pairs = (holder(row(*self.cards[i : i + 2], spacing=GAP)) for i in (0, 2))
        layout = column(heading, *pairs, spacing=GAP, stretch=[0, 1, 1])
        self.setLayout(layout)
        self.lane = page.lane(self._show, *self.cards, background=True)

    def follow(self, settings: AdaptSettings) -> None:
        self.lane.submit(later.figures.adapt.tables.tables, settings.experiments, settings.seed)
        if self._tables:
            self._show(self._tables)

    def _show(self, tables: "PaperTables") -> None:
        self._tables = tables
        self.headline.setText(tables.headline)
        self.caption.setText(tables.caption)
        for card, plot in zip(self.cards, tables.marked(self._page.settings.events), strict=True):
            card.set_plot(plot)
