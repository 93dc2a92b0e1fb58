"""The tabs of the Your data page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.deferred import later
from core.progress import Job

if TYPE_CHECKING:
    from core.data.findings import Findings
    from core.data.settings import DataSettings
    from core.figures.data.page import TabContent


@dataclass(frozen=True)
class DataTab:
    label: str
    job: "Callable[[Findings, DataSettings, bool], Job[TabContent]] | None" = None
    """Computes the tab from (findings, settings, reveal). None if the findings are enough."""


TABS = {
    "columns": DataTab("Columns"),
    "where": DataTab("Where"),
    "time": DataTab("Over time", later.figures.data.over_time.over_time_tab),
    "experiments": DataTab("Experiments", later.figures.data.page.experiments_tab),
    "tuning": DataTab("Sensitivity", later.figures.data.page.tuning_tab),
}
