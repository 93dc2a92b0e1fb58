"""The lower row of the Detect page: its tabs, and the plots of the open one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.detect.settings import DetectSettings
from core.figures.detect.view import Live, Panel, marked, position
from core.figures.palette import Ink
from core.figures.plot import Plot
from core.monitoring import DPDDM, MONITORS
from gui.pages.detect.tab_controls import TabControls
from gui.pages.detect.topics import TopicTabs
from gui.pages.page import Page
from gui.widgets.layout import GAP, column, discard, holder, row, share_out
from gui.widgets.overlay import Veil
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard
from gui.widgets.text import FittedLabel

SHARES = {False: (60, 40), True: (41, 59)}
"""The heights of the upper and lower rows, by whether the page is in its Over time mode."""


class _Panel(QWidget):
    appeared = Signal()

    def showEvent(self, event: QShowEvent) -> None:
        self.appeared.emit()


class Support(QWidget):
    clicked = Signal(str, float, float)
    """A plot's name, and a point in it."""

    def __init__(self, page: Page[DetectSettings]) -> None:
        super().__init__()
        self._page, self._settings = page, page.settings
        self._names: list[str] = []
        self.note = named(FittedLabel(size=12.5), "detect.note")
        self.question = named(FittedLabel(size=12, ink=Ink.MUTED, lines=2), "detect.question")
        self.null = named(PlotCard(), "null")
        self.null.body.insertWidget(1, self.question)
        self._null_veil = Veil(self.null)
        self._controls = TabControls(page)
        self._cards = row(spacing=GAP)
        self.cards: list[PlotCard] = []
        self._shown: list[tuple[Plot, tuple[float, ...]]] = []
        self.panel = _Panel()
        self.panel.setLayout(self._cards)
        plots = row(self._controls, self.null, self.panel, spacing=GAP, stretch=[0, 1, 2])
        self.body = holder(column(self.note, plots, spacing=3))
        self.tabs = TopicTabs(page)
        self.setLayout(column(self.tabs, self.body, spacing=3))
        # Its content must not decide its height, or the main picture would jump with the tab.
        self.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        share_out(page.stage, SHARES[False])

    def follow(self, settings: DetectSettings) -> bool:
        """Update for new settings. Returns whether the plot cards were rebuilt."""
        names = list(settings.panel.plots(settings))
        opened = names != self._names or settings.data.kind != self._settings.data.kind
        self._settings, self._names = settings, names
        self.question.setText(MONITORS[settings.detector].question)
        self.question.setVisible(settings.detector != DPDDM)
        self.tabs.follow(settings.view.tab)
        self._controls.follow(settings)
        if opened:
            self._open()
        return opened

    def show_live(self, now: Live) -> None:
        self.show_null(now.tests.null if now.tests else None)
        if now.panel and [plot.name for plot in now.panel.plots] == self._names:
            self.show_panel(now.panel)
        for index, (plot, at) in enumerate(self._shown):
            if position(plot, self._settings) != at:
                self._shown[index] = self._draw(self.cards[index], plot)

    def show_null(self, plot: Plot | None) -> None:
        if plot:
            self.null.set_plot(plot)

    def dim_baseline_null(self, stale: bool) -> None:
        self._null_veil.cover(stale and self._settings.detector != DPDDM)

    def show_panel(self, panel: Panel) -> None:
        self.note.setText(panel.note)
        self._make_room(len(panel.plots))
        self._shown = [self._draw(*pair) for pair in zip(self.cards, panel.plots, strict=True)]

    def _draw(self, card: PlotCard, plot: Plot) -> tuple[Plot, tuple[float, ...]]:
        at = position(plot, self._settings)
        card.set_plot(marked(plot, at))
        return plot, at

    def _open(self) -> None:
        self._shown = []
        self._make_room(0)
        self._make_room(len(self._names))
        for card, name in zip(self.cards, self._names, strict=True):
            named(card, name)
        self.note.setText("")
        self.null.setVisible(self._settings.view.tab == "alarms")

    def _make_room(self, count: int) -> None:
        while len(self.cards) > count:
            discard(self.cards.pop())
        while len(self.cards) < count:
            self.cards.append(card := PlotCard(placeholder="Measuring…"))
            card.view.clicked.connect(self._go_to)
            card.view.clicked.connect(partial(self._tell, len(self.cards) - 1))
            self._cards.addWidget(card, 1)
        share_out(self._cards, self._settings.panel.widths[:count])

    def _tell(self, index: int, x: float, y: float) -> None:
        self.clicked.emit(self.cards[index].objectName(), x, y)

    def _go_to(self, *place: float) -> None:
        """Set the two sliders on a plot's axes to the clicked point."""
        for paths in self._settings.panel.plots(self._settings).values():
            if len(paths) == len(place):
                self._page.slide(dict(zip(paths, place, strict=True)))
