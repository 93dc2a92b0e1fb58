"""The files that the page and the command write: the report, a monitor, the disputed rows."""

from dataclasses import replace
from pathlib import Path

from core.detect.catalog import CATALOG, DPDDM
from core.figures.data import wording
from core.figures.data.columns import distribution_plot, ranking_plot
from core.figures.data.disputed import disputed_rows
from core.figures.data.page import calibration_plot, experiment_plots
from core.figures.data.picture import projection_plot
from core.figures.plot import Plot
from core.files import csv_bytes, write_atomically
from core.progress import Job, Progress, stage
from core.tables.findings import answer, model_of, with_baselines
from core.tables.saved import save_monitor
from core.tables.settings import DataSettings

_DRAWN_COLUMNS = 12
_LISTED_ROWS, _LISTED_COLUMNS = 15, 7


def write_monitor(settings: DataSettings, path: Path) -> Job[Path]:
    model, *_ = yield from stage(model_of(settings))
    save_monitor(model, path)
    return path


def write_disputed(settings: DataSettings, path: Path) -> Job[Path]:
    found = yield from stage(answer(settings))
    listed = disputed_rows(found.model, found.scored)
    write_atomically(path, csv_bytes(listed.header, listed.rows))
    return path


def write_report(settings: DataSettings, reveal: bool, path: Path) -> Job[Path]:
    from core.figures.document import picture, render_page  # Loads matplotlib.

    found = yield from stage(answer(settings), 0, 0.4)
    found = yield from stage(with_baselines(found, settings), 0.4, 0.5)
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
    for plot in (plots := [main, *evidence, *columns, *experiments]):
        yield Progress("Drawing the report", 0.7 + 0.3 * len(drawn) / len(plots))
        drawn[plot] = picture(plot, "page" if plot is main else "column")
    disputed = disputed_rows(found.model, found.scored)
    page = render_page(
        "report.html",
        found=found,
        reveal=reveal,
        words=wording,
        catalog=CATALOG,
        truth=wording.truth_sentence(found) if reveal else "",
        notes=wording.notes(found, settings),
        seed=settings.seed,
        main=main,
        evidence=evidence,
        columns=columns,
        experiments=experiments,
        disputed_header=disputed.header[:_LISTED_COLUMNS],
        disputed=[row[:_LISTED_COLUMNS] for row in disputed.rows[:_LISTED_ROWS]],
        picture=lambda plot, _: drawn[plot],
    )
    write_atomically(path, page)
    return path
