"""What the Your data page shows, for the window and for export."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from core.data.experiments import Series, over_shares, over_time
from core.data.findings import Findings, answer, with_baselines
from core.data.settings import DataSettings
from core.data.tabs import TABS
from core.data.tuning import Tuning, has_control, tune
from core.figures.data import wording
from core.figures.data.columns import distribution_plot, ranking_plot
from core.figures.data.disputed import disputed_rows
from core.figures.data.experiments import alarms_over_shares, alarms_over_time, error_over_time
from core.figures.data.picture import projection_plot
from core.figures.data.tuning import tuning_advice, tuning_plot
from core.figures.detect.null import null_plot
from core.figures.plot import Plot, PlotData
from core.figures.stock import notice
from core.monitoring import DPDDM, LABELS
from core.progress import Job, stage

_NEEDS_REFERENCE = "A saved monitor holds no reference rows."


@dataclass(frozen=True, eq=False)
class Screen:
    """The plots and text of the page, apart from the Experiments and Sensitivity tabs."""

    found: Findings
    picture: Plot
    evidence: list[Plot]
    """The Columns tab: the ranking, one column, and one detector's null distribution."""
    answers: list[wording.Answer]
    columns: tuple[str, ...]
    """In the order of the ranking."""
    column: str
    notes: list[str]
    truth: wording.ErrorChange | str
    """The true errors, or the reason that they are not shown."""
    disputed: PlotData | None
    """The rows to label first, or None unless that view is selected."""


@dataclass(frozen=True, eq=False)
class TabContent:
    plots: list[Plot]
    advice: str = ""
    tolerance: float | None = None
    """The ε to use, once all have been tried."""


def screen(settings: DataSettings, reveal: bool) -> Job[Screen]:
    show = partial(_screen, settings, reveal)
    found = yield from stage(answer(settings), 0, 0.95, show)
    if settings.view.detector in set(settings.listed_detectors()) - set(found.verdicts):
        chosen = settings.changed({"detectors.running": (settings.view.detector,)})
        found = yield from stage(with_baselines(found, chosen), 0.95, 1)
    return show(found)


def _screen(settings: DataSettings, reveal: bool, found: Findings) -> Screen:
    ranked = found.ranked()
    change = next(
        (c for c in ranked if c.name == settings.view.column), ranked[0] if ranked else None
    )
    if found.pair and change:
        evidence = [ranking_plot(found), distribution_plot(found.pair, change)]
    else:
        evidence = []
    listed = settings.view.detector in settings.listed_detectors()
    evidence.append(calibration_plot(found, settings.view.detector if listed else DPDDM))
    return Screen(
        found,
        projection_plot(found, reveal),
        evidence,
        wording.answers(found),
        tuple(each.name for each in ranked),
        change.name if change else "",
        wording.notes(found, settings),
        wording.truth(found, reveal),
        disputed_rows(found.about, found.scored) if settings.view.main == "disputed" else None,
    )


def calibration_plot(found: Findings, detector: str) -> Plot:
    """The detector's null distribution, with the current rows' statistic marked."""
    if detector not in found.verdicts:
        return notice("data-null", LABELS[detector], "Testing…")
    return replace(null_plot(detector, found.verdicts[detector], found.alpha), name="data-null")


def experiment_plots(found: Findings, settings: DataSettings, reveal: bool) -> Job[list[Plot]]:
    """The three plots of the Experiments tab, or an empty list for a saved monitor."""
    if found.deployment.reference is None:
        return []
    study = found.about, found.deployment, found.scored, settings.trials, settings.seed

    def by_time(series: Series) -> list[Plot]:
        return [alarms_over_time(series, found.alpha), error_over_time(series, reveal)]

    def by_share(series: Series) -> list[Plot]:
        return [*first, alarms_over_shares(series, found.alpha, reveal)]

    first = by_time((yield from stage(over_time(*study), 0, 0.6, by_time)))
    return by_share((yield from stage(over_shares(*study), 0.6, 1, by_share)))


def experiments_tab(found: Findings, settings: DataSettings, reveal: bool) -> Job[TabContent]:
    made = yield from stage(experiment_plots(found, settings, reveal), show=TabContent)
    return TabContent(made or [notice("data-experiments", "Experiments", _NEEDS_REFERENCE)])


def tuning_tab(found: Findings, settings: DataSettings, _: bool) -> Job[TabContent]:
    if not has_control(settings):
        why = _NEEDS_REFERENCE if settings.monitor else "Choose a control table to begin."
        return TabContent([notice("data-tuning", "Alarms on the control table, by tolerance", why)])
    alpha, now = found.alpha, settings.rivals.tolerance

    def unfinished(tuning: Tuning) -> TabContent:
        return TabContent([tuning_plot(tuning, alpha, now)])

    tuning = yield from stage(
        tune(found.about, found.deployment.reference, settings), show=unfinished
    )
    advice = tuning_advice(tuning, alpha, now, found.about.errors)
    return replace(unfinished(tuning), advice=advice, tolerance=tuning.best(alpha, now))


def plots(settings: DataSettings, reveal: bool, only: Collection[str] = ()) -> Job[list[Plot]]:
    shown = yield from stage(screen(settings, reveal), 0, 0.5)
    below, job = shown.evidence, TABS[settings.view.tab].job
    if job and set(only) != {shown.picture.name}:
        below = (yield from stage(job(shown.found, settings, reveal), 0.5, 1)).plots
    return [shown.picture, *below]
