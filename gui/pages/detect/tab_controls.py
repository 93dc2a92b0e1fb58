"""The controls that belong to one tab of the Detect page."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from core.detect.settings import DetectSettings
from core.detect.tabs import TABS
from core.detect.views import MAX_DRAWS
from gui.pages.page import Page
from gui.theme import theme
from gui.widgets.layout import Card, column, holder, row, scrolled

_WIDTH = 236


class TabControls(Card):
    """Each tab's controls are built when it is first opened."""

    def __init__(self, page: Page[DetectSettings]) -> None:
        self._page, self._column = page, column(None)
        self._built: dict[str, QWidget] = {}
        super().__init__("", scrolled(self._column))
        self.body.setContentsMargins(12, 10, 4, 6)
        self._column.setContentsMargins(0, 0, 8, 0)
        self._fit()
        theme.changed.connect(self._fit)

    def open(self, tab: str) -> None:
        if tab not in self._built and (TABS[tab].controls or TABS[tab].counter):
            self._built[tab] = self._build(tab)
            self._column.insertWidget(0, self._built[tab])
        for name, controls in self._built.items():
            controls.setVisible(name == tab)
        self.setVisible(tab in self._built)

    def _build(self, tab: str) -> QWidget:
        if not (path := TABS[tab].counter):
            return holder(column(*map(self._page.control, TABS[tab].controls)))
        restart = partial(self._page.change, {path: 0})
        clear = self._page.button(f"{tab}.clear", "Start again", restart, "Forget what was drawn.")
        draws = row(self._draw_button(tab, 1), self._draw_button(tab, 200))
        return holder(column(draws, self._page.control(path), clear))

    def _draw_button(self, tab: str, count: int) -> QPushButton:
        def draw() -> None:
            settings, path = self._page.settings, TABS[tab].counter
            most = settings.rivals.rounds if tab == "rounds" else MAX_DRAWS
            self._page.change({path: min(settings.get(path) + count, most)})

        help = "Draw one more batch." if count == 1 else f"Draw {count} more batches."
        return self._page.button(f"{tab}.draw-{count}", f"Draw {count}", draw, help)

    def _fit(self) -> None:
        self.setFixedWidth(round(_WIDTH * theme.scale**0.6))
