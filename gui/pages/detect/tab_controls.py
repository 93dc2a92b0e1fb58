"""The controls that belong to one tab of the Detect page."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from core.detect.settings import DetectSettings
from core.detect.tabs import TABS
from core.detect.views import MAX_DRAWS
from gui.pages.page import Page
from gui.theme import theme
from gui.widgets.layout import Card, column, holder, row, scrolled
from gui.widgets.text import FittedLabel

_WIDTH = 216


class TabControls(Card):
    """Each control is built when it is first wanted."""

    def __init__(self, page: Page[DetectSettings]) -> None:
        self._page, self._column = page, column(None)
        self._built: dict[str, QWidget] = {}
        self._shown: list[str] | None = None
        super().__init__("", scrolled(self._column))
        self.body.setContentsMargins(12, 10, 4, 6)
        self._column.setContentsMargins(0, 0, 8, 0)
        self._fit()
        theme.changed.connect(self._fit)

    def follow(self, settings: DetectSettings) -> None:
        tab = settings.panel
        paths = tab.controls(settings) if tab.controls else ()
        wanted = [*paths, *([settings.view.tab] if tab.counter or tab.actions else [])]
        if wanted == self._shown:
            return
        self._shown = wanted
        for place, name in enumerate(wanted):
            if name not in self._built:
                self._built[name] = (
                    self._page.control(name) if name in paths else self._buttons(name)
                )
            self._column.insertWidget(place, self._built[name])
        for name, controls in self._built.items():
            controls.setVisible(name in wanted)
        self.setVisible(bool(wanted))

    def _buttons(self, tab: str) -> QWidget:
        if not (path := TABS[tab].counter):
            buttons = [self._action_button(tab, label) for label in TABS[tab].actions]
            return holder(column(FittedLabel("Show a world where it"), row(*buttons), spacing=3))
        restart = partial(self._page.change, {path: 0})
        clear = self._page.button(f"{tab}.clear", "Start again", restart, "Forget what was drawn.")
        draws = row(self._draw_button(tab, 1), self._draw_button(tab, 200))
        return holder(column(draws, self._page.control(path), clear))

    def _action_button(self, tab: str, label: str) -> QPushButton:
        page, action = self._page, TABS[tab].actions[label]
        help = "Sets the world, the shift and the classifier. Undo brings yours back."
        return page.button(
            f"{tab}.{label.lower()}", label, lambda: page.adopt(action(page.settings)), help
        )

    def _draw_button(self, tab: str, count: int) -> QPushButton:
        def draw() -> None:
            settings, path = self._page.settings, TABS[tab].counter
            most = settings.rivals.rounds if tab == "rounds" else MAX_DRAWS
            self._page.change({path: min(settings.get(path) + count, most)})

        help = "Draw one more batch." if count == 1 else f"Draw {count} more batches."
        return self._page.button(f"{tab}.draw-{count}", f"Draw {count}", draw, help)

    def _fit(self) -> None:
        self.setFixedWidth(round(_WIDTH * theme.scale**0.6))
