"""The files that the page and the command write: the report, a monitor, the disputed rows."""

from dataclasses import replace
from pathlib import Path

from core.data.findings import Findings, answer, deployed, with_baselines
from core.data.saved import save_monitor
from core.data.settings import REPORTED_ROWS, DataSettings
from core.figures.data import wording
from core.figures.data.columns import distribution_plot, ranking_plot
from core.figures.data.disputed import HEADER, disputed_rows
from core.figures.data.page import calibration_plot, experiment_plots
from core.figures.data.picture import projection_plot
from core.figures.plot import Plot, PlotData
from core.files import csv_bytes, write_atomically
from core.monitoring import DPDDM, MONITORS
from core.progress import Job, Progress, stage

_DRAWN_COLUMNS = 12
_LISTED_COLUMNS = 4


def write_monitor(settings: DataSettings, path: Path) -> Job[Path]:
    about, deployment, _ = yield from stage(deployed(settings))
    save_monitor(about, deployment, path)
    return path


def write_disputed(settings: DataSettings, path: Path) -> Job[Path]:
    found = yield from stage(answer(settings))
    listed = disputed_rows(found.about, found.scored)
    write_atomically(path, csv_bytes(listed.header, listed.rows))
    return path


def write_report(settings: DataSettings, reveal: bool, with_rows: bool, path: Path) -> Job[Path]:
    # These load matplotlib.
    from core.figures.document import picture, render_page
    from core.figures.fonts import font_warnings

    found = yield from stage(answer(settings), 0, 0.4)
    found = yield from stage(with_baselines(found, settings), 0.4, 0.5)
    if found.scored.rows.ignores(settings.trials.order):
        settings = settings.changed({"trials.order": ""})
    experiments = yield from stage(experiment_plots(found, settings, reveal), 0.5, 0.7)
    main = replace(
        projection_plot(found, reveal), title="Both tables in two dimensions", caption=""
    )
    evidence, columns = [calibration_plot(found, DPDDM)], []
    if found.pair:
        evidence.append(ranking_plot(found))
        columns = [distribution_plot(found.pair, c) for c in found.ranked()[:_DRAWN_COLUMNS]]
    # Drawn here, one at a time, so that the job can be cancelled between them.
    drawn: dict[Plot, str] = {}
    plots = [main, *evidence, *columns, *experiments]
    yield from stage(font_warnings(plots), 0.7, 0.7)
    for plot in plots:
        yield Progress("Drawing the report", 0.7 + 0.3 * len(drawn) / len(plots))
        drawn[plot] = picture(plot, "page" if plot is main else "column")
    page = render_page(
        "report.html",
        found=found,
        reveal=reveal,
        words=wording,
        catalog=MONITORS,
        truth=wording.truth_sentence(found) if reveal else "",
        notes=wording.notes(found, settings, shared=True),
        seed=settings.seed,
        main=main,
        evidence=evidence,
        columns=columns,
        experiments=experiments,
        disputed=_listed_rows(found) if with_rows else None,
        picture=lambda plot, _: drawn[plot],
    )
    write_atomically(path, page)
    return path


def _listed_rows(found: Findings) -> PlotData:
    """The most disputed rows, with only a few of the columns that the model uses."""
    disputed, table = disputed_rows(found.about, found.scored), found.scored.rows.table
    names = [change.name for change in found.ranked()] or found.about.kinds
    used = [table.names.index(column.name) for column in map(table.find, names) if column]
    places = [*range(len(HEADER)), *(len(HEADER) + place for place in used[:_LISTED_COLUMNS])]
    rows = [[row[place] for place in places] for row in disputed.rows[:REPORTED_ROWS]]
    return PlotData(tuple(disputed.header[place] for place in places), rows)
