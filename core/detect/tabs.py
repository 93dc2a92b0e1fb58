"""The tabs of the Detect page. Each is one record here, and one function in `figures/detect`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from core.deferred import Call, call, later
from core.detect.showcases import showcase
from core.monitoring import DPDDM
from core.progress import Job
from core.remedies import REMEDIES

if TYPE_CHECKING:
    from core.detect.settings import DetectSettings, Experiment
    from core.figures.detect.view import Panel

Request: TypeAlias = "Call[Job[Panel]]"
Plots: TypeAlias = "Callable[[DetectSettings], dict[str, tuple[str, ...]]]"
_figures = later.figures.detect


@dataclass(frozen=True)
class DetectTab:
    label: str
    topic: str
    """Its key in `TOPICS`."""
    plots: Plots
    """Maps settings to the tab's plot names, each with the paths of the sliders on its axes."""
    request: "Callable[[DetectSettings, bool], Request] | None" = None
    """Maps (settings, reveal) to the job that draws the tab. If None, `live` draws it."""
    controls: "Callable[[DetectSettings], tuple[str, ...]] | None" = None
    """The paths of the settings shown beside the tab's plots."""
    counter: str = ""
    """The path of the setting that the tab's Draw buttons increase."""
    actions: "Mapping[str, Callable[[DetectSettings], DetectSettings]]" = field(
        default_factory=dict
    )
    """By their labels, buttons that go to other settings."""
    widths: tuple[int, ...] = ()
    """The plots' relative widths, if they differ."""
    cannot: "Callable[[DetectSettings], str] | None" = None
    """Says why the tab does not apply to these settings, or gives ""."""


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
        _figures.tally.tally_panel, settings.experiment(), running, settings.detector, view.draws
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


def _all_remedies(settings: "DetectSettings", reveal: bool) -> Request:
    choice = settings.remedy.changed({"kind": settings.default("remedy.kind")})
    return call(_figures.remedies.ranking_panel, settings.experiment(), choice, reveal)


def _remedy_controls(settings: "DetectSettings") -> tuple[str, ...]:
    return tuple(f"remedy.{n}" for n in ("kind", REMEDIES[settings.remedy.kind].reads) if n)


def _witnesses(settings: "DetectSettings", _: bool) -> Request:
    return call(_figures.witnesses.witness_panel, settings.experiment(), settings.sample)


def _uncertainty(settings: "DetectSettings", reveal: bool) -> Request:
    experiment, level = settings.experiment(), settings.coverage
    return call(_figures.uncertainty.uncertainty_panel, experiment, level, reveal)


def _uncertainty_plots(settings: "DetectSettings") -> dict[str, tuple[str, ...]]:
    along = (settings.data.harmful.path,)
    return {"reliability": (), "coverage": along, "set-size": along}


def _futures(settings: "DetectSettings", _: bool) -> Request:
    experiment, time = settings.experiment().unshifted(), settings.time
    panel = _figures.over_time.futures.futures_panel
    return call(panel, experiment, time.future(settings.data), time.runs)


def _without_rivals(settings: "DetectSettings") -> str:
    return settings.cannot(DPDDM)


def _without_classes(settings: "DetectSettings") -> str:
    return "The map of harm needs classes, and a regression has none." * (not settings.data.classes)


def _always(*paths: str) -> "Callable[[DetectSettings], tuple[str, ...]]":
    return lambda _: paths


OVER_TIME = "time"
TOPICS = {
    "when": "When does it alarm?",
    "why": "Why?",
    "often": "How often?",
    "wrong": "How wrong?",
    "helps": "What helps?",
    OVER_TIME: "Over time",
    "paper": "The paper",
}
"""The questions under which the tabs are grouped."""

TABS = {
    "alarms": DetectTab("Alarms", "when", _alarm_plots, _alarms),
    "witness": DetectTab("The data", "why", _named("witness", "domain-classifier"), _witnesses),
    "rounds": DetectTab(
        "Slow motion",
        "why",
        _named("round", "phi-so-far"),
        counter="view.rounds",
        cannot=_without_rivals,
    ),
    "tally": DetectTab(
        "Tally", "often", _named("tally-p-values", "tally"), _tally, counter="view.draws"
    ),
    "sweep": DetectTab(
        "Sweep",
        "often",
        lambda settings: {"sweep": (settings.sweep.path,)},
        _sweep,
        _always("sweep.path", "sweep.trials", "sweep.detectors"),
    ),
    "map": DetectTab(
        "Map",
        "often",
        lambda settings: {"map": _courses(settings)},
        _map,
        _always("sweep.detectors"),
        cannot=_without_classes,
    ),
    "estimates": DetectTab("Estimates", "wrong", _estimate_plots, _estimates),
    "uncertainty": DetectTab(
        "Uncertainty", "wrong", _uncertainty_plots, _uncertainty, _always("coverage")
    ),
    "remedy": DetectTab(
        "One remedy",
        "helps",
        _named("remedy-boundary", "remedy-working", "remedy-errors"),
        _remedy,
        _remedy_controls,
        widths=(5, 4, 3),
        actions={"Helps": partial(showcase, helps=True), "Hurts": partial(showcase, helps=False)},
    ),
    "remedies": DetectTab(
        "All",
        "helps",
        _named("remedies-unlabelled", "remedies-labelled"),
        _all_remedies,
        _always("remedy.labels"),
    ),
    "run": DetectTab("One run", OVER_TIME, _named("timeline", "bill"), widths=(7, 3)),
    "futures": DetectTab(
        "Many futures", OVER_TIME, _named("delay-against-false-alarms", "first-alarms"), _futures
    ),
    "theory": DetectTab(
        "Theory",
        "paper",
        _named("theory-rivals", "theory-proposition", "theory-batch-size"),
        _theory,
        cannot=_without_rivals,
    ),
    "quality": DetectTab(
        "Figures 7 and 8", "paper", _named("figure-7", "figure-8a", "figure-8b"), _quality
    ),
}
COLUMNS = DetectTab(
    "Alarms",
    "when",
    lambda settings: {f"column-{n + 1}": () for n in range(len(settings.data.shown_columns()))},
)


def unavailable(tab: DetectTab, why: str) -> DetectTab:
    """A stand-in for the tab, which says why it cannot be shown."""
    request = call(_figures.view.notice_panel, tab.label, why)
    return DetectTab(tab.label, tab.topic, _named("unavailable"), lambda *_: request)
