"""Write the plots of a scenario or a lesson as figures and as data, or as an animation."""

import argparse
from dataclasses import replace
from pathlib import Path

from core.commands.common import Report, add_trust, files_report, typed
from core.commands.export_flags import add_export_options, export_options
from core.commands.linked_files import require_files, trust_of
from core.data.settings import is_monitor
from core.errors import InputError
from core.figures.options import Animation, file_for, files_for
from core.figures.pages import plots_of
from core.files import refuse_overwriting
from core.lessons.files import find_lesson
from core.lessons.shipped import SUFFIX, shipped_files
from core.needs import NOUNS, files_of, needs_of, supplied
from core.phrases import counted, listed
from core.progress import Job, stage
from core.scenario import PAGES, NetworkOutOfReach, Scenario, open_with_network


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
    parser.add_argument(
        "--frames", type=typed(int), default=Animation.frames, metavar="N", help="of the GIF"
    )
    parser.add_argument("--plot", default="", metavar="NAME", help="only the plot of this name")
    parser.add_argument(
        "--data",
        type=Path,
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="the tables (reference, current, control) or the events that the source lacks",
    )
    add_trust(parser)


def run(arguments: argparse.Namespace) -> Job[Report]:
    export_options(arguments)  # A bad option is refused before any work.
    source = arguments.source
    if source in shipped_files() or Path(source).suffix.lower() == SUFFIX:
        return files_report((yield from _lesson(arguments)))
    scenario, network = _scenario(arguments)
    if arguments.data:
        scenario = yield from stage(supplied(scenario, _roles(scenario, arguments.data)), 0, 0)
    require_files([scenario], "Give the data with --data FILE, once for each, in that order.")
    inputs = [None if source in PAGES else source, network, *arguments.data, *scenario.data.paths()]
    if arguments.animate:
        return files_report([(yield from _animation(scenario, arguments, inputs))])
    return files_report((yield from _figures(scenario, arguments, inputs)))


def _animation(scenario: Scenario, arguments: argparse.Namespace, inputs: list) -> Job[Path]:
    sweep = _sweep(scenario.page, arguments.animate)
    refuse_overwriting([path := file_for(arguments.out, sweep.path, "gif")], inputs)
    from core.figures.animation import write_animation

    arguments.out.mkdir(parents=True, exist_ok=True)
    sweep = replace(sweep, frames=arguments.frames, plot=arguments.plot)
    return write_animation(scenario, sweep, path)


def _figures(scenario: Scenario, arguments: argparse.Namespace, inputs: list) -> Job[list[Path]]:
    from core.figures.export import export_plots

    name, options = arguments.plot, export_options(arguments)
    plots = yield from stage(plots_of(scenario, [name] if name else None), 0, 0.5)
    if not plots:
        raise InputError(f'This view has no plot named "{name}".')
    refuse_overwriting(files_for(arguments.out, plots, options), inputs)
    return (yield from stage(export_plots(plots, arguments.out, options, scenario), 0.5))


def _lesson(arguments: argparse.Namespace) -> Job[list[Path]]:
    """Each step's plots, as they stand after its move."""
    if arguments.animate or arguments.plot or arguments.data:
        raise InputError("--animate, --plot and --data need a scenario or a page, not a lesson.")
    lesson, options = find_lesson(arguments.source, trust_of(arguments)), export_options(arguments)
    require_files(lesson.scenarios(), "Correct the lesson file.")
    from core.figures.export import export_plots

    written, count = [], len(lesson.steps)
    for done, step in enumerate(lesson.steps):
        scenario, start, end = step.scene.after, done / count, (done + 1) / count
        plots = yield from stage(plots_of(scenario, step.show), start, start)
        named = [replace(plot, name=f"{lesson.id}-{done + 1}-{plot.name}") for plot in plots]
        refuse_overwriting(files_for(arguments.out, named, options), lesson.paths())
        job = export_plots(named, arguments.out, options, scenario)
        written += yield from stage(job, start, end)
    return written


def _scenario(arguments: argparse.Namespace) -> tuple[Scenario, Path | None]:
    if (source := arguments.source) in PAGES:
        return Scenario(page=source), None
    if not Path(source).exists():
        raise InputError(f'"{source}" is not a file, a lesson\'s id or one of: {", ".join(PAGES)}.')
    try:
        return open_with_network(Path(source), trust_of(arguments))
    except NetworkOutOfReach as error:
        raise InputError(f"{error} Put it beside the scenario, or add --trust.") from None


def _roles(scenario: Scenario, data: list[Path]) -> dict[str, Path]:
    """By setting: all the scenario's files if as many are given, or else those that it lacks."""
    used, lacking = files_of(scenario), [need.setting for need in needs_of(scenario)]
    for settings in (used, lacking):
        if len(settings) == len(data):
            return dict(zip(settings, sorted(data, key=is_monitor, reverse=True), strict=True))
    wanted = listed([f"the {NOUNS[setting]}" for setting in lacking or used]) or "no data"
    raise InputError(f"--data gives {counted(len(data), 'file')}, but this view takes {wanted}.")


def _sweep(page: str, text: str) -> Animation:
    slider, _, ends = text.partition("=")
    try:
        start, end = map(float, ends.split(":"))
    except ValueError:
        raise InputError(f'--animate should look like shift.zeta=0:5, not "{text}".') from None
    return Animation(f"{page}.{slider}", start, end)
