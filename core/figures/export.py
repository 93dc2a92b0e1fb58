"""Plots as files."""

from collections.abc import Sequence
from pathlib import Path

from core.figures.data_table import data_table
from core.figures.figure import render
from core.figures.fonts import font_warnings
from core.figures.options import SIZES, ExportOptions, files_for
from core.figures.plot import Plot
from core.files import csv_bytes, write_atomically
from core.progress import Job, Progress
from core.scenario import Scenario


def carried(scenario: Scenario) -> str:
    """The scenario as JSON for a figure's metadata, without paths or the user's data."""
    return scenario.for_figure().to_bytes(indent=None).decode()


def file_content(plot: Plot, kind: str, options: ExportOptions, scenario: Scenario | None) -> bytes:
    """The bytes of the plot's file in format `kind`. All but CSV embed `scenario`."""
    if kind == "csv":
        table = data_table(plot)
        return csv_bytes(table.header, table.rows)
    description = carried(scenario) if scenario else ""
    return render(plot, kind, SIZES[options.size], titles=options.titles, description=description)


def export_plots(
    plots: Sequence[Plot], folder: Path, options: ExportOptions, scenario: Scenario | None = None
) -> Job[list[Path]]:
    """Write one file per plot and format into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    files = files_for(folder, plots, options)
    if set(options.formats) != {"csv"}:
        yield from font_warnings(plots)
    for done, (path, (plot, kind)) in enumerate(files.items()):
        yield Progress(f"Exporting {path.name}", done / len(files))
        write_atomically(path, file_content(plot, kind, options, scenario))
    return list(files)
