"""Measure alarm rates in a simulated world, for every combination of the given values."""

import argparse
from functools import partial
from itertools import product
from typing import Any

from core.classifiers import CLASSIFIERS
from core.commands.common import Report, add_setting, list_of, setting_help, table, typed
from core.detect.settings import DetectSettings, Experiment
from core.errors import InputError
from core.monitoring import DPDDM, MMD, MONITORS
from core.progress import Job, stage
from core.worlds import WORLDS

MOST_TRIALS = 100_000
_KINDS = {"world": "data.kind", "classifier": "classifier.kind"}
_SINGLES = {"alpha": "test.alpha", "rivals": "rivals.method", "tolerance": "rivals.tolerance"}
_SHORTHANDS = "zeta gap dims rule positives spread overlap label_noise mirrored"
"""The sine's sliders that have a flag of their own."""
_ALWAYS_SHOWN = ("dims", "batch_size", "seed")
"""After the world's two courses, and before any other slider that is given."""


def _sliders(experiment: Experiment) -> dict[str, str]:
    """By name, the path of each slider of the world, its shift and the classifier."""
    found: dict[str, str] = {}
    for group in ("shift", "data", "classifier"):
        for path in experiment.get(group).sliders():
            name = path.rpartition(".")[2]
            found[f"{group}_{name}" if name in found else name] = f"{group}.{path}"
    return found


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _unshifted(changes: dict[str, Any]) -> Experiment:
    world = changes.get("data.kind", DetectSettings().data.kind)
    kinds = Experiment().changed({"data.kind": world})  # Refuses an unknown world.
    suited = DetectSettings().in_world(kinds.data.kind).experiment()
    return suited.changed({path: value for path, value in changes.items() if value is not None})


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = _unshifted({})
    for name, path in (_KINDS | _SINGLES).items():
        add_setting(parser, _flag(name), defaults, path)
    parser.set_defaults(classifier=None, rivals=None)  # They follow from the world.
    add_setting(parser, "--batch-size", defaults, "test.batch_size", many=True)
    parser.add_argument(
        "--seed", type=list_of(int), default=[0], metavar="LIST", help="training seeds (default 0)"
    )
    parser.add_argument(
        "--detector",
        type=list_of(str),
        default=[],
        metavar="LIST",
        help=f"any of {', '.join(MONITORS)} (default {DPDDM}, or {MMD} where that cannot run)",
    )
    parser.add_argument(
        "--trials", type=typed(int), default=200, metavar="N", help="batches per row (default 200)"
    )
    parser.add_argument(
        "--set",
        type=_assignment,
        action="append",
        default=[],
        metavar="NAME=LIST",
        help=f"values for a slider, as in turn=0,45. {_slider_names()}",
    )
    for name in _SHORTHANDS.split():
        parser.add_argument(
            _flag(name),
            dest="set",
            type=partial(_assignment, name=name),
            action="append",
            metavar="LIST",
            help=f"short for --set {name}=LIST. On the sine: "
            + setting_help(defaults, _sliders(defaults)[name]),
        )


def _assignment(text: str, name: str = "") -> tuple[str, str]:
    """A slider's name, and its values as typed."""
    if not name:
        name, equals, text = text.partition("=")
        if not equals:
            raise argparse.ArgumentTypeError(f'"{name}" should look like turn=45')
    return name.strip().lower().replace("-", "_"), text


def _slider_names() -> str:
    kinds = [("data.kind", list(WORLDS)), ("classifier.kind", list(CLASSIFIERS))]
    return "; ".join(
        f"{kind}: "
        + ", ".join(
            name
            for name, path in _sliders(_unshifted({chosen: kind})).items()
            if path.startswith("classifier") == chosen.startswith("classifier")
        )
        for chosen, registry in kinds
        for kind in registry
    )


def run(arguments: argparse.Namespace) -> Job[Report]:
    cells, shown = _experiments(arguments)
    from core.detect.estimates import on_population
    from core.detect.sweeps import survey

    # In this order each classifier is trained once, however many there are.
    order = sorted(cells, key=lambda cell: (cell.seed, repr(cell.data), repr(cell.classifier)))
    rows: dict[Experiment, list[dict[str, Any]]] = {}
    for index, cell in enumerate(order):
        detectors = arguments.detector or cell.able([DPDDM])
        job = survey([cell], detectors, arguments.trials)
        found = yield from stage(job, index / len(order), (index + 1) / len(order))
        done = (index + 1) / len(order)
        estimates = yield from stage(on_population(cell), done, done)
        rows[cell] = [
            {name: cell.get(path) for name, path in shown.items()}
            | {
                "detector": name,
                "alarm_rate": float(found.rates(name).rate[0]),
                "true_error": float(found.errors[0]),
                "estimated_error": estimates.referees.after if estimates else None,
            }
            for name in detectors
        ]
    return _report([row for cell in cells for row in rows[cell]])


def _experiments(arguments: argparse.Namespace) -> tuple[list[Experiment], dict[str, str]]:
    """Every combination, and by name the paths of the settings that each row shows."""
    for name in arguments.detector:
        if name not in MONITORS:
            raise InputError(f'There is no detector "{name}". Choose from {", ".join(MONITORS)}.')
    if not 1 <= arguments.trials <= MOST_TRIALS:
        raise InputError(f"--trials must be from 1 to {MOST_TRIALS:,}, not {arguments.trials}.")
    given = vars(arguments)
    base = _unshifted({path: given[name] for name, path in (_KINDS | _SINGLES).items()})
    own = _sliders(base)
    paths = own | {"batch_size": "test.batch_size", "seed": "seed"}
    values = {"batch_size": arguments.batch_size, "seed": arguments.seed}
    for name, text in arguments.set:
        if name not in own:
            raise InputError(
                f'"{name}" is no slider of {base.data.kind} or {base.classifier.kind}. '
                f"The sliders are, by --world and --classifier: {_slider_names()}."
            )
        if name in values:
            raise InputError(f"{name} is set twice. Give its values as one list, such as 1,2.")
        try:
            values[name] = list_of(type(base.get(own[name])))(text)
        except argparse.ArgumentTypeError as error:
            raise InputError(f"{name}: {error}.") from None
    first = (base.data.harmful.name, base.data.harmless.name, *_ALWAYS_SHOWN)
    paths = {name: paths[name] for name in first if name in paths} | paths
    lists = [values.get(name, [base.get(path)]) for name, path in paths.items()]
    cells = [base.changed(dict(zip(paths.values(), each, strict=True))) for each in product(*lists)]
    shown = {n: path for n, path in paths.items() if n in first or n in values}
    return cells, _KINDS | shown


def _report(rows: list[dict[str, Any]]) -> Report:
    header = [key.replace("_", " ") for key in rows[0]]
    error = ".1%" if WORLDS[rows[0]["world"]].parse({}).classes else ".3g"
    styles = {"alarm_rate": ".1%", "true_error": error, "estimated_error": error}
    lines = [
        ["" if value is None else format(value, styles.get(key, "")) for key, value in row.items()]
        for row in rows
    ]
    return Report(rows, table(header, lines))
