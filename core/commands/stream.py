"""Play many futures of a simulated world, and report each monitor's false alarms and delay.

A run counts once, by its first alarm. That is false if it comes before the first change. The delay
is the number of shifted batches seen by then; its median is over the runs with no false alarm.
"""

import argparse
import re
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Any

from core.classifiers import CLASSIFIERS
from core.commands.common import Report, add_trust, list_of, setting_help, table, typed
from core.commands.linked_files import trust_of
from core.detect.over_time.future import MOST_BATCHES, Future, ShiftCurve
from core.detect.settings import DetectSettings
from core.errors import InputError
from core.monitoring.sequential import SEQUENTIAL, promise
from core.phrases import counted
from core.progress import Job, stage
from core.scenario import open_scenario
from core.worlds import WORLDS

MOST_RUNS = 10_000
_RUNS = 100
_SETTINGS = {"batch_size": "test.batch_size", "alpha": "test.alpha", "label_delay": "time.delay"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, usual = parser.add_argument, DetectSettings()
    add("scenario", nargs="?", type=Path, help="takes its Detect page's world, model and curves")
    add("--world", metavar="NAME", help=f"{', '.join(WORLDS)} (default {usual.data.kind})")
    add("--classifier", metavar="NAME", help=f"{', '.join(CLASSIFIERS)} (default: the world's)")
    add(
        "--change",
        action="append",
        default=[],
        metavar="NAME=VALUE@BATCH",
        help="a sudden shift, as in turn=40@100; or a gradual one, as in turn=40@100:150. "
        "Batches count from 0. Without a scenario or a change, nothing shifts",
    )
    add(
        "--batches",
        type=typed(int),
        metavar="N",
        help=f"in each run (default {usual.time.batches})",
    )
    add("--runs", type=typed(int), default=_RUNS, metavar="R", help=f"(default {_RUNS})")
    add(
        "--monitor",
        type=list_of(str),
        metavar="LIST",
        help=f"of {', '.join(SEQUENTIAL)} (default all)",
    )
    add("--seed", type=typed(int), metavar="S", help="of the model and the runs (default 0)")
    for name, path in _SETTINGS.items():
        flag = f"--{name.replace('_', '-')}"
        add(flag, type=typed(type(usual.get(path))), metavar="X", help=setting_help(usual, path))
    add_trust(parser)


def run(arguments: argparse.Namespace) -> Job[Report]:
    settings = _settings(arguments)
    future, experiment = _future(settings, arguments), settings.experiment().unshifted()
    _require_within("--runs", arguments.runs, MOST_RUNS)
    asked = tuple(dict.fromkeys(name.lower() for name in arguments.monitor or ()))
    for name in set(asked) - set(SEQUENTIAL):
        raise InputError(f'There is no monitor "{name}". Choose from {", ".join(SEQUENTIAL)}.')
    from core.detect.over_time.futures import OWN, futures
    from core.detect.over_time.service import able, cannot

    for why in filter(None, (cannot(experiment, name) for name in asked)):
        raise InputError(why)
    job = futures(experiment, future, asked or able(experiment), arguments.runs, graded=False)
    found, rows = (yield from stage(job)), []
    for name in found.first_alarms:
        kind, each = SEQUENTIAL[name], found.performance(name)
        delay = float(each.delays[OWN])
        rows.append(
            {
                "monitor": name,
                "needs_labels": kind.needs_labels,
                "anytime_valid": kind.anytime_valid,
                "false_alarm_rate": float(each.false_alarms[OWN]),
                "detection_rate": float(each.detections[OWN]),
                "median_delay": delay if isfinite(delay) else None,
                "promise": promise(name, experiment.test.alpha),
            }
        )
    shifts = found.change < future.batches
    when = f"The first change is at batch {found.change:,}." if shifts else "Nothing shifts."
    runs = f"{counted(found.runs, 'run')} of {future.batches:,} × {experiment.test.batch_size} rows"
    return Report(rows, f"{runs} in {settings.data.kind}. {when}\n\n{_table(rows, shifts)}")


def _settings(arguments: argparse.Namespace) -> DetectSettings:
    settings = DetectSettings()
    if arguments.scenario:
        settings = open_scenario(arguments.scenario, trust_of(arguments)).detect
    if arguments.world not in (None, settings.data.kind):
        settings.changed({"data.kind": arguments.world})  # Refuses an unknown world.
        settings = settings.in_world(arguments.world).changed({"time.curves": ()})
    paths = _SETTINGS | {"classifier": "classifier.kind", "seed": "seed"}
    given = {path: vars(arguments)[name] for name, path in paths.items()}
    return settings.changed({path: value for path, value in given.items() if value is not None})


def _future(settings: DetectSettings, arguments: argparse.Namespace) -> Future:
    future = settings.time.future(settings.data)
    if arguments.batches is not None:
        _require_within("--batches", arguments.batches, MOST_BATCHES)
        future = replace(future, batches=arguments.batches)
    if arguments.scenario and not arguments.change:
        return future
    curves = sorted((_curve(text, future) for text in arguments.change), key=lambda c: c.start)
    if len({(curve.slider, curve.start) for curve in curves}) < len(curves):
        raise InputError("--change sets one slider twice at the same batch.")
    return replace(future, curves=tuple(curves))


def _curve(text: str, future: Future) -> ShiftCurve:
    if not (parts := re.fullmatch(r"(.+)=(.+)@\s*(\d{1,9})(?::(\d{1,9}))?\s*", text)):
        raise InputError(f'--change should look like turn=40@100, not "{text}".')
    paths = {path.rpartition(".")[2]: path for path in future.rest.sliders()}
    name, start = parts[1].strip().lower().replace("-", "_").rpartition(".")[2], int(parts[3])
    if name not in paths:
        raise InputError(f'"{name}" is no shift of this world. Choose from {", ".join(paths)}.')
    try:
        size = typed(float)(parts[2])
    except argparse.ArgumentTypeError as error:
        raise InputError(f"--change {name}: {error}.") from None
    future.rest.changed({paths[name]: size})  # Refuses a value beyond the slider.
    end = int(parts[4] or start)
    if end < start:
        raise InputError(f"--change {text} ends before it starts.")
    if end >= future.batches:
        raise InputError(f"--change {text} must lie within batches 0 to {future.batches - 1:,}.")
    return ShiftCurve(
        slider=paths[name], shape="gradual", size=size, start=start, length=end - start + 1
    )


def _require_within(flag: str, value: int, most: int) -> None:
    if not 1 <= value <= most:
        raise InputError(f"{flag} must be from 1 to {most:,}, not {value:,}.")


def _table(rows: list[dict[str, Any]], shifts: bool) -> str:
    header = [
        "monitor",
        "needs labels",
        "anytime valid",
        "false alarms",
        "detected",
        "median delay",
    ]
    lines = [
        [
            row["monitor"],
            *("yes" if row[key] else "no" for key in ("needs_labels", "anytime_valid")),
            *(f"{row[key]:.1%}" for key in ("false_alarm_rate", "detection_rate")),
            "–" if row["median_delay"] is None else f"{row['median_delay']:g}",
        ]
        for row in rows
    ]
    shown = len(header) if shifts else -2
    return table(header[:shown], [line[:shown] for line in lines])
