"""Which job fills each tab, and from which settings."""

from typing import Any, TypeAlias

from core.deferred import Deferred
from core.detect.settings import DetectSettings
from core.detect.shifts import Shift

Request: TypeAlias = tuple[Deferred, *tuple[Any, ...]]

_LIVE = Deferred("core.figures.detect.live:live")
_BASELINES = Deferred("core.figures.detect.live:baselines")
_ALARMS_PANEL = Deferred("core.figures.detect.curves:alarms_panel")
_TALLY_PANEL = Deferred("core.figures.detect.tally:tally_panel")
_THEORY_PANEL = Deferred("core.figures.detect.theory:theory_panel")
_SWEEP_PANEL = Deferred("core.figures.detect.curves:sweep_panel")
_MAP_PANEL = Deferred("core.figures.detect.harm_map:map_panel")
_QUALITY_PANEL = Deferred("core.figures.detect.quality:quality_panel")
_REMEDY_PANEL = Deferred("core.figures.detect.remedies:remedy_panel")


def live_request(settings: DetectSettings, reveal: bool) -> Request:
    return _LIVE, settings, reveal


def baselines_request(settings: DetectSettings) -> Request:
    chosen = settings.detectors.running, settings.view.detector
    return _BASELINES, settings.experiment(), settings.shown_sample, *chosen


def panel_request(settings: DetectSettings, reveal: bool) -> Request | None:
    """Sliders that a panel sweeps are put to their defaults, so moving them repeats the request."""
    experiment, view, sweep = settings.experiment(), settings.view, settings.sweep
    match view.panel:
        case "alarms":
            return _ALARMS_PANEL, experiment.changed({"shift": Shift()}), reveal
        case "tally":
            chosen = settings.detectors.running, view.detector
            return _TALLY_PANEL, experiment, *chosen, view.draws
        case "theory":
            return _THEORY_PANEL, experiment, reveal
        case "sweep":
            rest = experiment.changed({sweep.path: DetectSettings().get(sweep.path)})
            return _SWEEP_PANEL, rest, sweep, reveal
        case "map":
            rest = experiment.changed({"shift.zeta": 0.0, "shift.gap": 0.0})
            return _MAP_PANEL, rest, sweep.compared, reveal
        case "quality":
            return _QUALITY_PANEL, experiment, reveal
        case "remedy":
            return _REMEDY_PANEL, experiment, settings.remedy, reveal
    return None
