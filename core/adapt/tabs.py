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

    A tab without it has a job of its own.
    """


_page = later.figures.adapt.page
INCIDENTS, MONITOR, TABLES = "incidents", "monitor", "tables"
OF_A_LOG = (INCIDENTS, "network", "node", TABLES)
"""The tabs that need no particle filter."""
TABS = {
    "network": AdaptTab("Network", "network", _page.network_tab),
    "node": AdaptTab("Close-up", "close-up", _page.close_up_tab),
    "events": AdaptTab("Events", "side-by-side", _page.events_tab),
    "joint": AdaptTab("Two shifts", "two-shifts", _page.joint_tab),
    INCIDENTS: AdaptTab("Incidents", "incidents"),
    MONITOR: AdaptTab("Both papers", "both-papers"),
    TABLES: AdaptTab("Tables", "table-1"),
}
