"""Plots as files."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from core.figures.data_table import stacked_table
from core.figures.figure import render
from core.figures.fonts import font_warnings
from core.figures.options import SIZES, ExportOptions, files_for
from core.figures.plot import Plot
from core.figures.sheets import Sheet, sheet_of
from core.files import csv_bytes, write_atomically
from core.progress import Job, Progress
from core.scenario import Scenario


def carried(scenario: Scenario, plots: Collection[str]) -> str:
    """The scenario as JSON for a figure of the named plots, without paths or the user's data."""
    return scenario.for_figure(plots).to_bytes(indent=None).decode()


def file_content(
    figure: Plot | Sheet, kind: str, options: ExportOptions, scenario: Scenario | None
) -> bytes:
    """The bytes of the figure's file in format `kind`. All but CSV embed `scenario`."""
    sheet = _as_sheet(figure, scenario)
    if kind == "csv":
        table = stacked_table(sheet.sources)
        return csv_bytes(table.header, table.rows)
    description = carried(scenario, [plot.name for _, plot in sheet.sources]) if scenario else ""
    return render(sheet, kind, SIZES[options.size], titles=options.titles, description=description)


def preview(sheet: Sheet, options: ExportOptions, dpi: int) -> bytes:
    """The figure as a PNG for a screen of `dpi` pixels to the inch."""
    return render(sheet, "png", replace(SIZES[options.size], dpi=dpi), titles=options.titles)


def export_plots(
    figures: Sequence[Plot | Sheet],
    folder: Path,
    options: ExportOptions,
    scenario: Scenario | None = None,
) -> Job[list[Path]]:
    """Write one file per figure and format into `folder`. Plots obey the scenario's choices."""
    sheets = [_as_sheet(figure, scenario) for figure in figures]
    folder.mkdir(parents=True, exist_ok=True)
    files = files_for(folder, sheets, options)
    if set(options.formats) != {"csv"}:
        yield from font_warnings(panel for sheet in sheets for panel in sheet.panels)
    for done, (path, (sheet, kind)) in enumerate(files.items()):
        yield Progress(f"Exporting {path.name}", done / len(files))
        write_atomically(path, file_content(sheet, kind, options, scenario))
    return list(files)


def _as_sheet(figure: Plot | Sheet, scenario: Scenario | None) -> Sheet:
    chosen = scenario.figures if scenario else ()
    return figure if isinstance(figure, Sheet) else sheet_of(figure, chosen)
