"""The lower row: columns, where and when the change lies, experiments, or tuning."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.data.settings import DataSettings, Source
from core.figures.palette import Ink
from core.figures.plot import Plot
from gui.dialogs import ask_table
from gui.pages.page import SHARES, Page
from gui.trust import trust
from gui.widgets.layout import GAP, Card, column, holder, row, share_out
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard
from gui.widgets.text import FittedLabel

if TYPE_CHECKING:
    from core.figures.data.page import Screen, TabContent

_ABOUT_TUNING = (
    "Choose a control table that you know to be harmful, and that is not the table under test. "
    "Each tolerance ε is tried on it; the false-alarm level stays α."
)


class PlotRow(QWidget):
    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.cards = [PlotCard(placeholder=placeholder) for _ in range(3)]
        self.setLayout(row(*self.cards, spacing=GAP, stretch=[1] * 3))

    def show_plots(self, plots: list[Plot]) -> None:
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(plots))
        for card, plot in zip(self.cards, plots, strict=False):
            card.set_plot(plot)


class Lower(QWidget):
    def __init__(self, page: Page[DataSettings]) -> None:
        super().__init__()
        self._page = page
        self._ranked: tuple[str, ...] = ()
        self._tolerance: float | None = None
        self.evidence, self.experiments = PlotRow(), PlotRow("Testing batches…")
        self.evidence.cards[0].view.clicked.connect(self._pick_column)
        self.chooser = page.dropdown("view.column", "Column", "Whose distributions are shown.")
        self.chooser.edited.connect(lambda name: page.change({"view.column": name}))
        self.chooser.label.hide()
        self.chooser.box.setMinimumContentsLength(18)

        self.tuning_plot = PlotCard(placeholder="Trying each tolerance…")
        self.advice = FittedLabel(_ABOUT_TUNING, lines=4)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.control = FittedLabel(size=12, ink=Ink.MUTED)
        choose = page.button("control", "Control table…", self._choose_control, _ABOUT_TUNING)
        help = "Sets the rivals' tolerance to the one advised."
        self.use = page.button("use-tolerance", "Use this ε", self._use, help, primary=True)
        self.use.setEnabled(False)
        title = FittedLabel("Tune the sensitivity", size=13.5, bold=True)
        card = Card("", title, self.advice, None, self.control, row(choose, self.use))
        card.body.setSpacing(3)
        self.tuning = holder(row(self.tuning_plot, card, spacing=GAP, stretch=[3, 2]))

        tabs = page.tabs("view.tab")
        self.where = named(PlotCard(), "data-where")
        views = {"columns": self.evidence, "where": self.where, "experiments": self.experiments}
        self.time = named(PlotCard(placeholder="Watching the periods…"), "data-over-time")
        self.body = tabs.stack({**views, "time": self.time, "tuning": self.tuning})
        self.setLayout(column(row(tabs, None, self.chooser), self.body, spacing=4))

    def follow(self) -> None:
        settings = self._page.settings
        self.chooser.setVisible(settings.view.tab == "columns" and bool(self._ranked))
        # The timeline's lanes need height.
        share_out(self._page.stage, (45, 55) if settings.view.tab == "time" else SHARES)
        name = Path(settings.control_table.path).name
        self.control.setText(name and f"Control: {name}")

    def show_screen(self, screen: "Screen") -> None:
        self.evidence.show_plots(screen.evidence)
        self.where.set_plot(screen.where)
        self._ranked = screen.columns
        self.follow()
        self.chooser.offer({name: name for name in screen.columns}, screen.column)

    def show_time(self, content: "TabContent") -> None:
        self.time.set_plot(content.plots[0])

    def show_experiments(self, content: "TabContent") -> None:
        self.experiments.show_plots(content.plots)

    def show_tuning(self, tuned: "TabContent") -> None:
        self.tuning_plot.set_plot(tuned.plots[0])
        self.advice.setText(tuned.advice or _ABOUT_TUNING)
        self._tolerance = tuned.tolerance
        self.use.setEnabled(tuned.tolerance not in (None, self._page.settings.rivals.tolerance))

    def _pick_column(self, _: float, height: float) -> None:
        if 0 <= (place := round(-height)) < len(self._ranked):
            self._page.change({"view.column": self._ranked[place]})

    def _choose_control(self) -> None:
        if path := ask_table(self, "Open a table known to be harmful"):
            trust([path])
            self._page.change({"control_table": Source(path=str(path.absolute()))})

    def _use(self) -> None:
        self._page.change({"rivals.tolerance": self._tolerance})
