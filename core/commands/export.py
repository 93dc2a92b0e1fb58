"""Write the plots of a scenario or a lesson as figures and as data, or as an animation."""

import argparse
from dataclasses import replace
from pathlib import Path

from core.commandline import Report, add_export_options, export_options, files_report
from core.errors import InputError
from core.figures.options import ExportOptions, Sweep, file_for
from core.figures.pages import plots_of
from core.lessons.files import SUFFIX, find_lesson, shipped_files
from core.lessons.lesson import Lesson
from core.progress import Job, stage
from core.scenario import PAGES, Scenario, open_scenario


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a scenario file, an exported PNG, a lesson's id or file, or for a page's defaults: "
        + ", ".join(PAGES),
    )
    add_export_options(parser)
    parser.add_argument(
        "--animate",
        metavar="SLIDER=FROM:TO",
        help="write a GIF instead, as in shift.zeta=0:5, A.offset=0:14 or events=1:60",
    )
    parser.add_argument("--frames", type=int, default=Sweep.frames, metavar="N", help="of the GIF")
    parser.add_argument("--plot", default="", metavar="NAME", help="only the plot of this name")


def run(arguments: argparse.Namespace) -> Job[Report]:
    options, source = export_options(arguments), arguments.source
    if source in shipped_files() or Path(source).suffix.lower() == SUFFIX:
        if arguments.animate or arguments.plot:
            raise InputError("--animate and --plot need a scenario or a page, not a lesson.")
        return files_report((yield from _lesson(find_lesson(source), arguments.out, options)))
    scenario = _scenario(source)
    if arguments.animate:
        return files_report([(yield from _animation(scenario, arguments))])
    return files_report((yield from _figures(scenario, arguments.plot, arguments.out, options)))


def _animation(scenario: Scenario, arguments: argparse.Namespace) -> Job[Path]:
    sweep = _sweep(scenario.page, arguments.animate)
    from core.figures.animation import write_animation

    arguments.out.mkdir(parents=True, exist_ok=True)
    sweep = replace(sweep, frames=arguments.frames, plot=arguments.plot)
    return write_animation(scenario, sweep, file_for(arguments.out, sweep.path, "gif"))


def _figures(
    scenario: Scenario, name: str, folder: Path, options: ExportOptions
) -> Job[list[Path]]:
    from core.figures.export import export_plots

    plots = yield from stage(plots_of(scenario, [name] if name else None), 0, 0.5)
    if not plots:
        raise InputError(f'This view has no plot named "{name}".')
    return (yield from stage(export_plots(plots, folder, options, scenario), 0.5))


def _lesson(lesson: Lesson, folder: Path, options: ExportOptions) -> Job[list[Path]]:
    """Each step's plots, as they stand after its move."""
    from core.figures.export import export_plots

    written, count = [], len(lesson.steps)
    for done, step in enumerate(lesson.steps):
        scenario, start, end = step.scene.after, done / count, (done + 1) / count
        plots = yield from stage(plots_of(scenario, step.show), start, start)
        named = [replace(plot, name=f"{lesson.id}-{done + 1}-{plot.name}") for plot in plots]
        written += yield from stage(export_plots(named, folder, options, scenario), start, end)
    return written


def _scenario(source: str) -> Scenario:
    if source in PAGES:
        return Scenario(page=source)
    if not Path(source).exists():
        raise InputError(f'"{source}" is not a file, a lesson\'s id or one of: {", ".join(PAGES)}.')
    return open_scenario(Path(source))


def _sweep(page: str, text: str) -> Sweep:
    slider, _, ends = text.partition("=")
    try:
        start, end = map(float, ends.split(":"))
    except ValueError:
        raise InputError(f'--animate should look like shift.zeta=0:5, not "{text}".') from None
    return Sweep(f"{page}.{slider}", start, end)
