"""What the Your data page shows, for the window and for export."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from core.data.criterion import metric_names
from core.data.experiments import Series, over_shares, over_time
from core.data.findings import Findings, answer, with_baselines
from core.data.settings import DataSettings
from core.data.tabs import TABS
from core.data.tuning import Tuning, has_control, tune
from core.figures.data import harm_words, wording
from core.figures.data.columns import distribution_plot, ranking_plot
from core.figures.data.experiments import alarms_over_shares, alarms_over_time, error_over_time
from core.figures.data.harm import harm_plot, where_plot
from core.figures.data.picture import projection_plot
from core.figures.data.rows import disputed_rows, rows_to_label, table_labels
from core.figures.data.tuning import tuning_advice, tuning_plot
from core.figures.detect.null import null_plot
from core.figures.palette import Ink
from core.figures.plot import Plot, PlotData
from core.figures.stock import notice
from core.monitoring import DPDDM, LABELS
from core.progress import Job, stage

_NEEDS_REFERENCE = "A saved monitor holds no reference rows."


@dataclass(frozen=True)
class HarmText:
    cautions: list[str]
    verdict: str
    ink: Ink
    figures: tuple[str, str]
    """The metric on the reference and now."""
    metric: str
    interval: str
    findings: list[str]
    next_step: str


@dataclass(frozen=True, eq=False)
class Screen:
    """The plots and text of the page, apart from the Experiments and Sensitivity tabs."""

    found: Findings
    answer: Plot
    interval: Plot
    """`answer`, for a narrow card."""
    picture: Plot
    where: Plot
    evidence: list[Plot]
    """The Columns tab: the ranking, one column, and one detector's null distribution."""
    answers: list[wording.Answer]
    columns: tuple[str, ...]
    """In the order of the ranking."""
    column: str
    notes: list[str]
    harm: HarmText
    metrics: dict[str, str]
    """Each metric that can be chosen, with its label."""
    listed: PlotData | None
    """The rows to label or the disputed rows; None unless that view is selected."""
    hidden_labels: dict[int, str]
    """The table's own labels for the rows to label, while the truth is hidden."""


@dataclass(frozen=True, eq=False)
class TabContent:
    plots: list[Plot]
    advice: str = ""
    tolerance: float | None = None
    """The ε to use, once all have been tried."""


def screen(settings: DataSettings, reveal: bool) -> Job[Screen]:
    show = partial(_screen, settings, reveal)
    found = yield from stage(answer(settings, reveal), 0, 0.95, show)
    if settings.view.detector in set(settings.listed_detectors()) - set(found.verdicts):
        chosen = settings.changed({"detectors.running": (settings.view.detector,)})
        found = yield from stage(with_baselines(found, chosen), 0.95, 1)
    return show(found)


def _screen(settings: DataSettings, reveal: bool, found: Findings) -> Screen:
    ranked = found.ranked()
    change = next(
        (c for c in ranked if c.name == settings.view.column), ranked[0] if ranked else None
    )
    evidence = [ranking_plot(found), distribution_plot(found, change)] if change else []
    listed = settings.view.detector in settings.listed_detectors()
    evidence.append(calibration_plot(found, settings.view.detector if listed else DPDDM))
    rows = None
    if settings.view.main == "disputed":
        disputed = settings.view.disputed
        rows = disputed_rows(found.about, found.scored) if disputed else rows_to_label(found)
    return Screen(
        found,
        harm_plot(found),
        harm_plot(found, narrow=True),
        projection_plot(found, reveal),
        where_plot(found),
        evidence,
        wording.answers(found),
        tuple(each.name for each in ranked),
        change.name if change else "",
        [wording.caption(found), *wording.notes(found, settings)],
        _harm_text(found),
        {
            name: _sentence_case(harm_words.metric_noun(name))
            for name in metric_names(found.watched)
        },
        rows,
        table_labels(found) if rows and not reveal else {},
    )


def _sentence_case(text: str) -> str:
    return text[0].upper() + text[1:]


def _harm_text(found: Findings) -> HarmText:
    harm, belief, units = found.harm, found.harm.belief, harm_words.Units(found.harm.yardstick)
    about = "≈" * (not harm.complete)
    return HarmText(
        harm_words.cautions(found),
        harm_words.verdict_word(harm),
        Ink.ALARM if found.worse else Ink.TEXT,
        (units.level(belief.before), about + units.level(belief.after)) if belief else ("?", "?"),
        _sentence_case(f"{units.noun}, {harm_words.basis(harm).lower()}"),
        f"90% interval: {units.span(belief)}" if belief else "",
        harm_words.findings(found, most=1),
        harm_words.next_step(harm),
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
    main, job = [shown.answer, shown.picture], TABS[settings.view.tab].job
    main = main[::-1] if settings.view.main == "picture" else main
    below = [shown.where] if settings.view.tab == "where" else shown.evidence
    if job and not (only and {plot.name for plot in main}.issuperset(only)):
        below = (yield from stage(job(shown.found, settings, reveal), 0.5, 1)).plots
    return [*main, *below]
