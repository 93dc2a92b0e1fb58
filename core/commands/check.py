"""Check whether a table has shifted, and how much worse that makes a model.

Give a reference table and current ones, one table and a split, or a saved monitor and tables.
"""

import argparse
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.commands.check_flags import add_arguments, refuse_model_flags, settings_of
from core.commands.common import Report, table
from core.data.reading.versions import pin, pinning
from core.data.settings import DataSettings, refuse_folder, require_monitor_name
from core.errors import InputError
from core.files import legible, refuse_overwriting, write_atomically
from core.phrases import listed
from core.progress import Job, stage

if TYPE_CHECKING:
    from core.data.drift import Drift
    from core.data.monitored import Watched
    from core.data.pairs import Pair
    from core.figures.data.timeline import Period

__all__ = ["add_arguments", "run"]

FAILED = 1


def run(arguments: argparse.Namespace) -> Job[Report]:
    for path in filter(None, _inputs(arguments)):
        refuse_folder(Path(path))
    runs = [settings_of(arguments, place) for place in range(len(arguments.current) or 1)]
    _check_outputs(arguments)
    from core.data.matching import UnmatchedError

    try:
        return (yield from _check(arguments, runs))
    except UnmatchedError as error:
        old, new = error.absent[0].name, error.absent[0].likely or "NEW"
        advice = f"Map it with --rename {shlex.quote(f'{old}={new}')}"
        if not runs[0].monitor:
            advice += f", or leave it out with --ignore {shlex.quote(old)}"
        raise InputError(f"{error} {advice}.") from None


def _inputs(arguments: argparse.Namespace) -> list[str]:
    return [arguments.reference, *arguments.current, *arguments.labels, arguments.control]


def _check(arguments: argparse.Namespace, runs: list[DataSettings]) -> Job[Report]:
    """One model serves all the current tables, and only one of them is in memory at a time."""
    results, texts, periods, failed = [], [], [], False
    with pinning(runs[0].paths()):  # The verdict and the report are of the same rows.
        watched, tuned, advice = yield from stage(_prepared(arguments, runs[0]), 0, 0.5)
        from core.commands.check_report import as_json, as_text
        from core.data.findings import examined
        from core.figures.data.timeline import Period, timeline_table

        for place, own in enumerate(runs):
            settings = own.changed({"rivals": tuned.rivals})
            pin(settings.paths())
            if place and watched.pair:
                watched = replace(watched, pair=(yield from stage(_pair(settings), 0.5, 0.5)))
            start, end = (0.5 + 0.3 * done / len(runs) for done in (place, place + 1))
            found = yield from stage(examined(watched, settings), start, end)
            name = legible(settings.current.path)
            results.append({"file": name or None, **as_json(found, settings)})
            results[-1]["notes"] += advice
            texts.append("\n".join([as_text(found, settings), *advice]))
            periods.append(Period.of(found.rows.table.name, found))
            failed |= _fails(arguments.fail_on, results[-1])
        yield from stage(_write(arguments, found, settings, periods * (len(runs) > 1)), 0.8, 1)
    if len(runs) == 1:
        return Report(results[0], texts[0], FAILED * failed)
    parts = [
        f"== {result['file']} ==\n\n{text}" for result, text in zip(results, texts, strict=True)
    ]
    timeline = timeline_table(periods)
    parts.append(f"== Timeline ==\n\n{table(timeline.header, timeline.rows)}")
    return Report(results, "\n\n".join(parts), FAILED * failed)


def _pair(settings: DataSettings) -> "Job[Pair]":
    from core.data.pairs import load_pair

    pair = yield from load_pair(settings.inputs())
    for name, _ in settings.spelling.kinds:
        if pair.current.table.find(name) is None:
            pair.reference.table.column(name)
    return pair


def _prepared(
    arguments: argparse.Namespace, settings: DataSettings
) -> "Job[tuple[Watched, DataSettings, list[str]]]":
    """What watches the tables, the settings with any tuned tolerance, and advice on that."""
    if not settings.monitor:  # Reading needs no torch, so a bad file is refused before that import.
        yield from stage(_pair(settings), 0, 0.4)
    from core.data.findings import watching
    from core.data.monitored import Monitored

    watched = yield from stage(watching(settings), 0.4, 0.9)
    if settings.monitor:
        _check_against_monitor(arguments, settings, watched)
    if not (arguments.control and isinstance(watched, Monitored)):
        return watched, settings, []
    from core.data.tuning import tune
    from core.figures.data.tuning import tuning_advice

    about, alpha, now = watched.about, settings.test.alpha, settings.rivals.tolerance
    tuning = yield from stage(tune(about, watched.deployment.reference, settings), 0.9, 0.9)
    settings = settings.changed({"rivals.tolerance": tuning.best(alpha, now)})
    watched = yield from stage(watching(settings), 0.9, 1)
    return watched, settings, [tuning_advice(tuning, alpha, now, about.errors)]


def _check_against_monitor(
    arguments: argparse.Namespace, settings: DataSettings, watched: "Watched"
) -> None:
    from core.data.monitored import Monitored
    from core.data.reading.spelling import name_key

    again = "Make a new one from the reference table, with {} and --save-monitor."
    ignored = set(map(name_key, settings.spelling.ignored))
    if used := [f"“{f.name}”" for f in watched.about.features if name_key(f.name) in ignored]:
        raise InputError(
            f"A saved monitor cannot leave out {listed(used)}, which its model uses. "
            + again.format("--ignore")
        )
    if not isinstance(watched, Monitored):
        refuse_model_flags(arguments, f"This monitor has none. {again.format('--label')}")
    elif arguments.prediction:
        own = watched.about.own
        if not own or name_key(own.prediction) != name_key(arguments.prediction):
            model = f"the column “{own.prediction}”" if own else "a model that Shift Lab trained"
            raise InputError(f"This monitor watches {model}. {again.format('--prediction')}")
    if arguments.fail_on == "changed" and not watched.sketches:
        raise InputError(
            "--fail-on changed needs column tests, which a monitor from Shift Lab 0.1.0 lacks. "
            "Save it again from the reference table."
        )


def _fails(condition: str | None, result: dict) -> bool:
    if condition == "unsure":
        return result["harm"]["verdict"] != "no sign"
    return bool(condition and result["model_worse" if condition == "worse" else "data_changed"])


def _write(
    arguments: argparse.Namespace, found: "Drift", settings: DataSettings, periods: "list[Period]"
) -> Job[None]:
    from core.data.findings import Findings
    from core.data.saved import save_monitor
    from core.figures.data.outputs import report, save_rows

    if arguments.save_monitor:
        yield from stage(save_monitor(found.watched, settings.harm, arguments.save_monitor), 0, 0.2)
    for path, disputed in ((arguments.label_first, True), (arguments.to_label, False)):
        if path and isinstance(found, Findings):
            save_rows(found, disputed, path)
    if arguments.report:
        page = yield from stage(
            report(found, settings, True, arguments.report_rows, periods), 0.2, 1
        )
        write_atomically(arguments.report, page)


def _check_outputs(arguments: argparse.Namespace) -> None:
    if arguments.report_rows and not arguments.report:
        raise InputError("--report-rows needs --report FILE.")
    if len(arguments.current) > 1 and (arguments.label_first or arguments.to_label):
        raise InputError("Rows can be listed for only one current table at a time.")
    taken = []
    outputs = arguments.report, arguments.save_monitor, arguments.label_first, arguments.to_label
    for path in filter(None, outputs):
        refuse_overwriting([path], _inputs(arguments))
        if path.resolve() in taken:
            raise InputError(f"{path} is already an output. Choose another name.")
        if not path.parent.is_dir():
            raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
        taken.append(path.resolve())
    if arguments.save_monitor:
        require_monitor_name(arguments.save_monitor)
