"""The tabs of the Adapt page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.deferred import later


@dataclass(frozen=True)
class AdaptTab:
    label: str
    plot: str
    """The name of its main plot."""
    draw: Callable[[Any, Any, bool], Any] | None = None
    """Makes that plot from the result, the shift in view, and whether the truth is revealed.

    A tab without it has a slower job of its own.
    """


_page = later.figures.adapt.page
MONITOR, TABLES = "monitor", "tables"
TABS = {
    "network": AdaptTab("Network", "network", _page.network_tab),
    "node": AdaptTab("Close-up", "close-up", _page.close_up_tab),
    "events": AdaptTab("Events", "side-by-side", _page.events_tab),
    "joint": AdaptTab("Two shifts", "two-shifts", _page.joint_tab),
    MONITOR: AdaptTab("With D-PDDM", "both-papers"),
    TABLES: AdaptTab("Paper's tables", "table-1"),
}
