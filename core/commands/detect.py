"""Measure alarm rates on the sine data, for every combination of the given values."""

import argparse
from itertools import product
from typing import Any

from core.commands.common import Report, add_setting, list_of, table
from core.detect.settings import Experiment
from core.detect.shifts import Shift
from core.errors import InputError
from core.monitoring import CATALOG, DPDDM
from core.progress import Job, stage

MOST_TRIALS = 100_000
_LISTS = {
    "zeta": "shift.zeta",
    "gap": "shift.gap",
    "dims": "data.dims",
    "batch_size": "test.batch_size",
    "seed": "seed",
}
_SINGLES = {
    "alpha": "test.alpha",
    "rivals": "rivals.method",
    "tolerance": "rivals.tolerance",
    "rule": "shift.rule",
    "positives": "shift.positives",
    "spread": "shift.more.spread",
    "overlap": "shift.more.overlap",
    "label_noise": "shift.more.label_noise",
    "mirrored": "shift.more.mirrored",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    unshifted = Experiment(shift=Shift())
    for name, path in (_LISTS | _SINGLES).items():
        if name != "seed":
            add_setting(parser, f"--{name.replace('_', '-')}", unshifted, path, many=name in _LISTS)
    parser.add_argument(
        "--seed", type=list_of(int), default=[0], metavar="LIST", help="training seeds (default 0)"
    )
    parser.add_argument(
        "--detector",
        type=list_of(str),
        default=[DPDDM],
        metavar="LIST",
        help=f"any of {', '.join(CATALOG)} (default {DPDDM})",
    )
    parser.add_argument(
        "--trials", type=int, default=200, metavar="N", help="batches per row (default 200)"
    )


def run(arguments: argparse.Namespace) -> Job[Report]:
    cells = _experiments(arguments)
    from core.detect.sweeps import survey

    # In this order each classifier is trained once, however many there are.
    order = sorted(cells, key=lambda cell: (cell.seed, cell.data.dims))
    rows: dict[Experiment, list[dict[str, Any]]] = {}
    for index, cell in enumerate(order):
        job = survey([cell], arguments.detector, arguments.trials)
        found = yield from stage(job, index / len(order), (index + 1) / len(order))
        rows[cell] = [
            {name: cell.get(path) for name, path in _LISTS.items()}
            | {
                "detector": name,
                "alarm_rate": float(found.rates(name).rate[0]),
                "true_error": float(found.errors[0]),
            }
            for name in arguments.detector
        ]
    return _report([row for cell in cells for row in rows[cell]])


def _experiments(arguments: argparse.Namespace) -> list[Experiment]:
    for name in arguments.detector:
        if name not in CATALOG:
            raise InputError(f'There is no detector "{name}". Choose from {", ".join(CATALOG)}.')
    if not 1 <= arguments.trials <= MOST_TRIALS:
        raise InputError(f"--trials must be from 1 to {MOST_TRIALS:,}, not {arguments.trials}.")
    given = vars(arguments)
    base = Experiment().changed({path: given[name] for name, path in _SINGLES.items()})
    combinations = product(*(given[name] for name in _LISTS))
    return [base.changed(dict(zip(_LISTS.values(), each, strict=True))) for each in combinations]


def _report(rows: list[dict[str, Any]]) -> Report:
    header = [key.replace("_", " ") for key in rows[0]]
    lines = [
        [*list(row.values())[:-2], f"{row['alarm_rate']:.1%}", f"{row['true_error']:.1%}"]
        for row in rows
    ]
    return Report(rows, table(header, lines))
