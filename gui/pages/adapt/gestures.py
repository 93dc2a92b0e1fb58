"""Clicks and drags on the network: look closer, set evidence, move a box."""

from typing import TYPE_CHECKING

from core.adapt.network import Discrete
from core.adapt.settings import AdaptSettings
from gui.pages.page import Page
from gui.widgets.plot_view import PlotView

if TYPE_CHECKING:
    from core.figures.adapt.page import Picture


class Gestures:
    def __init__(self, page: Page[AdaptSettings], view: PlotView) -> None:
        self._page, self._grabbed = page, ("", 0.0, 0.0)
        self.picture: Picture | None = None
        """The picture being displayed."""
        view.picked.connect(self._pick)
        view.grabbed.connect(self._grab)
        view.dragged.connect(self._drag)

    def _pick(self, key: str) -> None:
        kind, _, name = key.partition(":")
        if kind != "state":
            self._page.change({"view.chosen": name, "view.tab": "node"})
            return
        place, _, name = name.partition(":")
        node = self._page.settings.network.by_name.get(name)
        if self.picture and isinstance(node, Discrete) and int(place) < len(node.states):
            state, evidence = node.states[int(place)], dict(self._page.settings.evidence)
            if name in evidence and evidence[name] in (state, None):
                del evidence[name]
            else:
                evidence[name] = None if self.picture.observed.get(name) == state else state
            self._page.change({"evidence": tuple(evidence.items()), "view.phase": "posterior"})

    def _grab(self, key: str) -> None:
        anchors = self.picture.anchors if self.picture else {}
        self._grabbed = anchors.get(key, ("", 0.0, 0.0))

    def _drag(self, _: str, right: float, up: float) -> None:
        key, x, y = self._grabbed
        if key:
            others = [place for place in self._page.settings.view.places if place[0] != key]
            self._page.change({"view.places": [*others, (key, x + right, y + up)]})
