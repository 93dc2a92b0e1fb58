"""The tabs of the Detect page. Each is one record here, and one function in `figures/detect`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from core.deferred import Call, call, later
from core.progress import Job

if TYPE_CHECKING:
    from core.detect.settings import DetectSettings, Experiment
    from core.figures.detect.view import Panel

Request: TypeAlias = "Call[Job[Panel]]"
Plots: TypeAlias = "Callable[[DetectSettings], dict[str, tuple[str, ...]]]"
_figures = later.figures.detect


@dataclass(frozen=True)
class DetectTab:
    label: str
    plots: Plots
    """Maps settings to the tab's plot names, each with the paths of the sliders on its axes."""
    request: "Callable[[DetectSettings, bool], Request] | None" = None
    """Maps (settings, reveal) to the job that draws the tab. If None, `live` draws it."""
    controls: tuple[str, ...] = ()
    """The paths of the settings shown beside the tab's plots."""
    counter: str = ""
    """The path of the setting that the tab's Draw buttons increase."""


def _named(*names: str) -> Plots:
    return lambda _: dict.fromkeys(names, ())


def _with_defaults(settings: "DetectSettings", *paths: str) -> "Experiment":
    """The experiment with `paths` at their defaults, so moving those sliders reruns nothing."""
    experiment = settings.experiment()
    return experiment.changed({path: experiment.default(path) for path in paths})


def _courses(settings: "DetectSettings") -> tuple[str, str]:
    return settings.data.harmful.path, settings.data.harmless.path


def _alarm_plots(settings: "DetectSettings") -> dict[str, tuple[str, ...]]:
    courses = settings.data.harmful, settings.data.harmless
    return {f"alarms-over-{course.name}": (course.path,) for course in courses}


def _alarms(settings: "DetectSettings", reveal: bool) -> Request:
    return call(_figures.curves.alarms_panel, settings.experiment().unshifted(), reveal)


def _estimate_plots(settings: "DetectSettings") -> dict[str, tuple[str, ...]]:
    world = settings.data
    sliders = {"estimates": (world.harmful.path,), "estimates-concept": (f"shift.{world.concept}",)}
    return {**sliders, "dpddm-limits": ()}


def _estimates(settings: "DetectSettings", reveal: bool) -> Request:
    return call(_figures.estimates.estimates_panel, settings.experiment().unshifted(), reveal)


def _tally(settings: "DetectSettings", _: bool) -> Request:
    running, view = settings.detectors.running, settings.view
    return call(
        _figures.tally.tally_panel, settings.experiment(), running, view.detector, view.draws
    )


def _theory(settings: "DetectSettings", reveal: bool) -> Request:
    return call(_figures.theory.theory_panel, settings.experiment(), reveal)


def _sweep(settings: "DetectSettings", reveal: bool) -> Request:
    sweep = settings.sweep
    return call(_figures.curves.sweep_panel, _with_defaults(settings, sweep.path), sweep, reveal)


def _map(settings: "DetectSettings", reveal: bool) -> Request:
    rest = _with_defaults(settings, *_courses(settings))
    return call(_figures.harm_map.map_panel, rest, settings.sweep.compared, reveal)


def _quality(settings: "DetectSettings", reveal: bool) -> Request:
    return call(_figures.quality.quality_panel, settings.experiment(), reveal)


def _remedy(settings: "DetectSettings", reveal: bool) -> Request:
    return call(_figures.remedies.remedy_panel, settings.experiment(), settings.remedy, reveal)


TABS = {
    "alarms": DetectTab("Alarms", _alarm_plots, _alarms),
    "estimates": DetectTab("Estimates", _estimate_plots, _estimates),
    "rounds": DetectTab("Slow motion", _named("round", "phi-so-far"), counter="view.rounds"),
    "tally": DetectTab("Tally", _named("tally-p-values", "tally"), _tally, counter="view.draws"),
    "theory": DetectTab(
        "Theory", _named("theory-rivals", "theory-proposition", "theory-batch-size"), _theory
    ),
    "sweep": DetectTab(
        "Sweep",
        lambda settings: {"sweep": (settings.sweep.path,)},
        _sweep,
        ("sweep.path", "sweep.trials", "sweep.detectors"),
    ),
    "map": DetectTab(
        "Map", lambda settings: {"map": _courses(settings)}, _map, ("sweep.detectors",)
    ),
    "quality": DetectTab("Figure 8", _named("figure-7", "figure-8a", "figure-8b"), _quality),
    "remedy": DetectTab(
        "Remedies",
        _named("remedy-boundary", "remedy-errors"),
        _remedy,
        ("remedy.kind", "remedy.labels"),
    ),
}
COLUMNS = DetectTab("Alarms", _named("column-1", "column-2"))
