"""The plots that the window would show for a scenario, whatever its page."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from core.deferred import later
from core.progress import Job
from core.scenario import Scenario

if TYPE_CHECKING:
    from core.figures.plot import Plot

_PLOTS: dict[str, Callable[[Any, bool, Collection[str]], Job[list["Plot"]]]] = {
    "detect": later.figures.detect.page.plots,
    "adapt": later.figures.adapt.page.plots,
    "data": later.figures.data.page.plots,
}


def plots_of(scenario: Scenario, only: Collection[str] | None = None) -> Job[list["Plot"]]:
    """The plots that the window shows for the scenario, or those of them that `only` names."""
    settings = scenario.get(scenario.page)
    plots = yield from _PLOTS[scenario.page](settings, scenario.reveal_truth, only or ())
    return [plot for plot in plots if only is None or plot.name in only]


def main_plot(scenario: Scenario) -> str:
    """The name of the plot in the middle of the page; for a run over time, also its timeline's."""
    return scenario.get(scenario.page).view.main_plot
