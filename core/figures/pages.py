"""The plots that the window would show for a scenario, whatever its page."""

from collections.abc import Collection
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from core.progress import Job
from core.scenario import Scenario

if TYPE_CHECKING:
    from core.figures.plot import Plot


def plots_of(scenario: Scenario, only: Collection[str] | None = None) -> Job[list["Plot"]]:
    """The plots that the window shows for the scenario, or those of them that `only` names."""
    page = _module(scenario)
    plots = yield from page.plots(scenario.get(scenario.page), scenario.reveal_truth, only or ())
    return [plot for plot in plots if only is None or plot.name in only]


def main_plot(scenario: Scenario) -> str:
    """The name of the one in the middle."""
    return _module(scenario).main_plot(scenario.get(scenario.page))


def _module(scenario: Scenario) -> ModuleType:
    return import_module(f"core.figures.{scenario.page}.page")
