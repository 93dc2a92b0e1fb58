"""The files that the page and the command write: the report, a monitor, and lists of rows."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.data.drift import Drift
from core.data.findings import Findings, answer, examined, watching
from core.data.saved import save_monitor
from core.data.settings import REPORTED_ROWS, DataSettings
from core.figures.data import harm_words, wording
from core.figures.data.columns import distribution_plot, ranking_plot
from core.figures.data.harm import harm_plot
from core.figures.data.page import calibration_plot, experiment_plots
from core.figures.data.picture import projection_plot
from core.figures.data.rows import HEADER, disputed_rows, rows_to_label
from core.figures.data.timeline import Period, timeline_plot, timeline_table
from core.figures.plot import Plot, PlotData
from core.files import csv_bytes, write_atomically
from core.monitoring import DPDDM, MONITORS
from core.progress import Job, Progress, stage

_DRAWN_COLUMNS = 12
_LISTED_COLUMNS = 4


def write_monitor(settings: DataSettings, path: Path) -> Job[Path]:
    watched = yield from stage(watching(settings), 0, 0.8)
    yield from stage(save_monitor(watched, settings.harm, path), 0.8, 1)
    return path


def write_rows(settings: DataSettings, reveal: bool, path: Path) -> Job[Path]:
    """Writes the rows that the settings' view lists."""
    save_rows((yield from stage(answer(settings, reveal))), settings.view.disputed, path)
    return path


def save_rows(found: Findings, disputed: bool, path: Path) -> None:
    rows = disputed_rows(found.about, found.scored) if disputed else rows_to_label(found, True)
    write_atomically(path, csv_bytes(rows.header, rows.rows))


def write_report(settings: DataSettings, reveal: bool, with_rows: bool, path: Path) -> Job[Path]:
    watched = yield from stage(watching(settings), 0, 0.3)
    found = yield from stage(examined(watched, settings, reveal), 0.3, 0.5)
    page = yield from stage(report(found, settings, reveal, with_rows), 0.5, 1)
    write_atomically(path, page)
    return path


def report(
    found: Drift,
    settings: DataSettings,
    reveal: bool,
    with_rows: bool,
    periods: Sequence[Period] = (),
) -> Job[bytes]:
    """The web page. With several current files, `found` is for the last of their `periods`."""
    # These load matplotlib.
    from core.figures.document import picture, render_page
    from core.figures.fonts import font_warnings

    wide: dict[str, Plot] = {}
    evidence, experiments = [ranking_plot(found)] if found.changes else [], []
    columns = [distribution_plot(found, change) for change in found.ranked()[:_DRAWN_COLUMNS]]
    if modelled := found if isinstance(found, Findings) else None:
        if found.rows.ignores(settings.trials.order):
            settings = settings.changed({"trials.order": ""})
        experiments = yield from stage(experiment_plots(modelled, settings, reveal), 0, 0.4)
        evidence.insert(0, calibration_plot(modelled, DPDDM))
        if any(period.belief for period in periods):
            wide["timeline"] = timeline_plot(periods, modelled.harm.yardstick)
        wide["harm"] = replace(harm_plot(modelled), title="How much worse", caption="")
        projection = projection_plot(modelled, reveal)
        wide["main"] = replace(projection, title="Both tables in two dimensions", caption="")
    # Drawn here, one at a time, so that the job can be cancelled between them.
    drawn: dict[Plot, str] = {}
    plots = [*wide.values(), *evidence, *columns, *experiments]
    yield from stage(font_warnings(plots), 0.4, 0.4)
    for plot in plots:
        yield Progress("Drawing the report", 0.4 + 0.6 * len(drawn) / len(plots))
        drawn[plot] = picture(plot, "page" if plot in wide.values() else "column")
    return render_page(
        "report.html",
        found=found,
        modelled=modelled,
        words=wording,
        harm_words=harm_words,
        catalog=MONITORS,
        notes=wording.notes(found, settings, shared=True),
        seed=settings.seed,
        wide=wide,
        timeline=timeline_table(periods) if periods else None,
        evidence=evidence,
        columns=columns,
        experiments=experiments,
        disputed=_listed_rows(modelled) if modelled and with_rows else None,
        picture=lambda plot, _: drawn[plot],
    )


def _listed_rows(found: Findings) -> PlotData:
    """The most disputed rows, with only a few of the columns that the model uses."""
    disputed, table = disputed_rows(found.about, found.scored), found.scored.rows.table
    names = [change.name for change in found.ranked()] or found.about.kinds
    used = [table.names.index(column.name) for column in map(table.find, names) if column]
    places = [*range(len(HEADER)), *(len(HEADER) + place for place in used[:_LISTED_COLUMNS])]
    rows = [[row[place] for place in places] for row in disputed.rows[:REPORTED_ROWS]]
    return PlotData(tuple(disputed.header[place] for place in places), rows)
