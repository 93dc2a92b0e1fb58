"""Write the plots of a scenario or a lesson as figures and as data, or as an animation."""

import argparse
from dataclasses import replace
from pathlib import Path

from core.commands.common import Report, add_trust, files_report, list_of, typed
from core.commands.export_flags import add_export_options, export_options
from core.commands.linked_files import require_files, trust_of
from core.data.settings import is_monitor
from core.errors import InputError
from core.figures.comparing import Pin
from core.figures.options import Animation, file_for, files_for
from core.figures.pages import plots_of
from core.figures.plot import Plot
from core.figures.sheets import MOST_COLUMNS, composed, sheet_of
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
        "--compose",
        type=list_of(str),
        default=[],
        metavar="LIST",
        help="write these plots as one figure with panels (a), (b), …",
    )
    parser.add_argument(
        "--columns", type=typed(int), metavar="N", help=f"of --compose (1 to {MOST_COLUMNS})"
    )
    parser.add_argument("--own-axes", action="store_true", help="the panels share no axes")
    parser.add_argument(
        "--pin", metavar="SOURCE", help="a second scenario, PNG or page to draw pale on each plot"
    )
    parser.add_argument(
        "--side-by-side", action="store_true", help="draw --pin beside each plot instead"
    )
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
    _refuse_clashes(arguments)
    source = arguments.source
    if source in shipped_files() or Path(source).suffix.lower() == SUFFIX:
        return files_report((yield from _lesson(arguments)))
    scenario, inputs = yield from _opened(source, arguments)
    if arguments.animate:
        return files_report([(yield from _animation(scenario, arguments, inputs))])
    return files_report((yield from _figures(scenario, arguments, inputs)))


def _refuse_clashes(arguments: argparse.Namespace) -> None:
    if arguments.side_by_side and not arguments.pin:
        raise InputError("--side-by-side needs --pin.")
    if (arguments.columns is not None or arguments.own_axes) and not arguments.compose:
        raise InputError("--columns and --own-axes need --compose.")
    if arguments.columns is not None and not 1 <= arguments.columns <= MOST_COLUMNS:
        raise InputError(f"--columns should be 1 to {MOST_COLUMNS}, not {arguments.columns}.")
    if arguments.compose and arguments.plot:
        raise InputError("Give --compose or --plot, not both.")
    if arguments.animate and (arguments.compose or arguments.pin):
        raise InputError("--compose and --pin make still figures, so they cannot be animated.")


def _opened(source: str, arguments: argparse.Namespace) -> Job[tuple[Scenario, list]]:
    """The source's scenario with its data, and the files that it was read from."""
    scenario, network = _scenario(source, arguments)
    if arguments.data:
        scenario = yield from stage(supplied(scenario, _roles(scenario, arguments.data)), 0, 0)
    require_files([scenario], "Give the data with --data FILE, once for each, in that order.")
    inputs = [None if source in PAGES else source, network, *arguments.data, *scenario.data.paths()]
    return scenario, inputs


def _animation(scenario: Scenario, arguments: argparse.Namespace, inputs: list) -> Job[Path]:
    sweep = _sweep(scenario.page, arguments.animate)
    refuse_overwriting([path := file_for(arguments.out, sweep.path, "gif")], inputs)
    from core.figures.animation import write_animation

    arguments.out.mkdir(parents=True, exist_ok=True)
    sweep = replace(sweep, frames=arguments.frames, plot=arguments.plot)
    return write_animation(scenario, sweep, path)


def _figures(scenario: Scenario, arguments: argparse.Namespace, inputs: list) -> Job[list[Path]]:
    from core.figures.export import export_plots

    names = arguments.compose or [arguments.plot] * bool(arguments.plot)
    options = export_options(arguments)
    plots, pin = (yield from stage(_named_plots(scenario, names), 0, 0.4)), None
    if arguments.pin:
        earlier, more = yield from _opened(arguments.pin, arguments)
        pinned = yield from stage(plots_of(earlier, [plot.name for plot in plots]), 0.4, 0.5)
        if not pinned or earlier.page != scenario.page:
            raise InputError("--pin has none of these plots. It should show the same page and tab.")
        pin = Pin({plot.name: plot for plot in pinned}, arguments.side_by_side)
        pin, inputs = pin.named(earlier, scenario), inputs + more
    sheets = [sheet_of(plot, scenario.figures, pin) for plot in plots]
    if arguments.compose:
        sheets = [composed(sheets, arguments.columns or 0, shared=not arguments.own_axes)]
    refuse_overwriting(files_for(arguments.out, sheets, options), inputs)
    return (yield from stage(export_plots(sheets, arguments.out, options, scenario), 0.5))


def _named_plots(scenario: Scenario, names: list[str]) -> Job[list[Plot]]:
    """The plots in the order of `names`, or all of them if there are no names."""
    plots = {plot.name: plot for plot in (yield from plots_of(scenario, names or None))}
    for name in names:
        if name not in plots:
            raise InputError(f'This view has no plot named "{name}".')
    return [plots[name] for name in names or plots]


def _lesson(arguments: argparse.Namespace) -> Job[list[Path]]:
    """Each step's plots, as they stand after its move."""
    if arguments.animate or arguments.plot or arguments.data:
        raise InputError("--animate, --plot and --data need a scenario or a page, not a lesson.")
    if arguments.compose or arguments.pin:
        raise InputError("--compose and --pin need a scenario or a page, not a lesson.")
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


def _scenario(source: str, arguments: argparse.Namespace) -> tuple[Scenario, Path | None]:
    if source in PAGES:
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
