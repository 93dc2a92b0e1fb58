"""Write the plots of a scenario as figures and as data."""

import argparse
from pathlib import Path

from core.commandline import Report, add_export_options, export_options, files_report
from core.errors import InputError
from core.progress import Job, stage
from core.scenario import PAGES, Scenario, open_scenario


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help=f"a scenario file, an exported PNG, or a page's defaults: {', '.join(PAGES)}",
    )
    add_export_options(parser)


def run(arguments: argparse.Namespace) -> Job[Report]:
    options, scenario = export_options(arguments), _scenario(arguments.source)
    from core.figures.export import export_plots, plots_of

    plots = yield from stage(plots_of(scenario), 0, 0.5)
    written = yield from stage(export_plots(plots, arguments.out, options, scenario), 0.5, 1)
    return files_report(written)


def _scenario(source: str) -> Scenario:
    if source in PAGES:
        return Scenario(page=source)
    if not Path(source).exists():
        raise InputError(f'"{source}" is neither a file nor one of: {", ".join(PAGES)}.')
    return open_scenario(Path(source))
