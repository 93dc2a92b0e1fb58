"""Which job fills each tab, and from which settings. Engines are imported when a job starts."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeAlias

from core.detect.settings import DetectSettings
from core.detect.shifts import Shift
from core.progress import Job


@dataclass(frozen=True)
class Lazy:
    """A job of this package, by name: the window must not import torch on its own thread."""

    module: str
    function: str

    def __call__(self, *arguments: Any) -> Job[Any]:
        return getattr(import_module(f"{__package__}.{self.module}"), self.function)(*arguments)


Request: TypeAlias = tuple[Callable[..., Job[Any]], *tuple[Any, ...]]


def live_request(settings: DetectSettings, reveal: bool) -> Request:
    return Lazy("live", "live"), settings, reveal


def baselines_request(settings: DetectSettings) -> Request:
    chosen = settings.detectors.running, settings.view.detector
    return Lazy("live", "baselines"), settings.experiment(), settings.shown_sample, *chosen


def panel_request(settings: DetectSettings, reveal: bool) -> Request | None:
    """Sliders that a panel sweeps are put to their defaults, so moving them repeats the request."""
    experiment, view, sweep = settings.experiment(), settings.view, settings.sweep
    match view.panel:
        case "alarms":
            return Lazy("curves", "alarms_panel"), experiment.changed({"shift": Shift()}), reveal
        case "tally":
            chosen = settings.detectors.running, view.detector
            return Lazy("tally", "tally_panel"), experiment, *chosen, view.draws
        case "theory":
            return Lazy("theory", "theory_panel"), experiment, reveal
        case "sweep":
            rest = experiment.changed({sweep.path: DetectSettings().get(sweep.path)})
            return Lazy("curves", "sweep_panel"), rest, sweep, reveal
        case "map":
            rest = experiment.changed({"shift.zeta": 0.0, "shift.gap": 0.0})
            return Lazy("harm_map", "map_panel"), rest, sweep.compared, reveal
        case "quality":
            return Lazy("quality", "quality_panel"), experiment, reveal
        case "remedy":
            return Lazy("remedies", "remedy_panel"), experiment, settings.remedy, reveal
    return None
