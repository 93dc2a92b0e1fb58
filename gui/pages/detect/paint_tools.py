"""The brushes, the eraser and the hand of the painted world."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QWidget

from core.detect import painting
from core.detect.settings import DetectSettings
from core.errors import InputError
from core.worlds.painted import CLASS_NAMES, Painted
from gui.pages.page import Page
from gui.widgets.layout import column, row
from gui.widgets.plot_view import PlotView

_ERASER, _HAND = "erase", "drag"
_SIDES = {
    "training": ("Training", "Paint the points that the classifier learns from."),
    "deployed": ("Deployed", "Paint the points that it meets later."),
}
_TOOLS = {
    **{str(own): (name, f"Brush on class {name}.") for own, name in enumerate(CLASS_NAMES)},
    _ERASER: ("Erase", "Rub dabs out."),
    _HAND: ("Drag", "Move one class's deployed cloud."),
}


class PaintTools(QWidget):
    """Which tool is in hand is no part of the scenario."""

    def __init__(self, page: Page[DetectSettings], view: PlotView) -> None:
        super().__init__()
        self._page, self._view = page, view
        self._chosen = {"side": "training", "tool": _HAND}
        sides, tools = self._choices("side", _SIDES), self._choices("tool", _TOOLS)
        clear = page.button("paint.clear", "Clear", self._clear, "Erase this whole painting.")
        help = "Make the deployed data like the training data again."
        same = page.button("paint.same", "No shift", self._same, help)
        rows = row(*sides, spacing=4), row(*tools, spacing=3), row(clear, same, spacing=4)
        self.setLayout(column(*rows, spacing=4, margins=(0, 4, 0, 6)))
        view.brushed.connect(self._brush)

    def follow(self) -> None:
        settings = self._page.settings
        painted = isinstance(settings.data, Painted) and not settings.over_time
        self.setVisible(painted)
        self._view.brushing = painted and self._chosen["tool"] != _HAND

    def _choices(self, what: str, options: Mapping[str, tuple[str, str]]) -> list[QWidget]:
        group = QButtonGroup(self)
        for name, (text, help) in options.items():
            each = self._page.button(f"paint.{name}", text, partial(self._take, what, name), help)
            each.setProperty("tool", True)
            each.setCheckable(True)
            each.setChecked(name == self._chosen[what])
            group.addButton(each)
        return list(group.buttons())

    def _take(self, what: str, name: str) -> None:
        self._chosen[what] = name
        self.follow()

    def _brush(self, x: float, y: float) -> None:
        if (tool := self._chosen["tool"]) == _ERASER:
            self._apply(painting.erased, x, y)
        else:
            self._apply(painting.brushed, int(tool), x, y)

    def _clear(self) -> None:
        self._apply(painting.cleared, step=True)

    def _same(self) -> None:
        self._page.adopt(self._page.settings.changed(painting.as_in_training(self._page.settings)))

    def _apply(self, tool: Callable[..., painting.Changes], *at: float, step: bool = False) -> None:
        """With `step` it undoes on its own. Otherwise it undoes with the rest of its stroke."""
        page = self._page
        try:
            changes = tool(page.settings, self._chosen["side"] == "deployed", *at)
        except InputError as error:
            page.session.refused.emit(str(error))
            return
        if step:
            page.adopt(page.settings.changed(changes))
        elif changes:
            page.change(changes)
