"""Check whether a table has shifted, and whether the shift hurts.

Give two tables, one table and a split, or a saved monitor and a table.
"""

import argparse
import shlex
from pathlib import Path

from core.commands.common import Report, add_encoding, add_setting, list_of, typed
from core.data.reading.versions import pinning
from core.data.settings import (
    MONITOR_SUFFIX,
    DataSettings,
    Source,
    is_monitor,
    own_tables,
    refuse_folder,
    require_monitor_name,
)
from core.errors import InputError
from core.files import refuse_overwriting
from core.monitoring import BASELINES, DPDDM
from core.phrases import listed
from core.progress import Job, stage

_DEFAULTS = DataSettings()
_KIND_FLAGS = {"numeric": "numeric", "categorical": "categorical", "ignore": "ignored"}
_SETTING_FLAGS = {
    "alpha": "test.alpha",
    "batch_size": "test.batch_size",
    "tolerance": "rivals.tolerance",
    "decimal": "spelling.decimal",
    "dates": "spelling.dates",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add_list(flag: str, help: str) -> None:
        parser.add_argument(flag, type=list_of(str), default=[], metavar="LIST", help=help)

    add = parser.add_argument
    add("reference", metavar="REFERENCE", help=f"a labelled table, or a {MONITOR_SUFFIX} file")
    add("current", metavar="CURRENT", nargs="?", default="", help="a table, with or without labels")
    add("--label", metavar="COLUMN", help="the column to predict")
    add("--cut", type=typed(float), metavar="X", help="make two classes: up to X, and above it")
    add("--split-by", metavar="COLUMN", help="split REFERENCE on this column")
    add_list("--reference-values", "the groups that make up the reference")
    add("--until", metavar="VALUE", default="", help="the reference's last number or date")
    add("--since", metavar="VALUE", default="", help="the current part's first number or date")
    add("--share", type=typed(float), help="the reference is this share of rows, first or lowest")
    add_list("--ignore", "columns to leave out")
    add_list("--numeric", "columns to use as numbers")
    add_list("--categorical", "columns to use as categories")
    add_list("--missing", "further codes for a missing value, such as -200 or chol=0")
    help = "the reference's column OLD is called NEW in the current table; may be repeated"
    add("--rename", action="append", default=[], metavar="OLD=NEW", help=help)
    add_encoding(parser)
    add(
        "--header-row",
        type=typed(int),
        metavar="N",
        help="the row that names the columns; 0 for none",
    )
    add("--sheet", default="", help="the sheet of a workbook (default: the largest)")
    for name, path in _SETTING_FLAGS.items():
        add_setting(parser, f"--{name.replace('_', '-')}", _DEFAULTS, path)
    add_list("--detector", f"besides dpddm and mmd, run only these of {', '.join(BASELINES)}")
    add("--control", metavar="TABLE", default="", help="tune the tolerance on this harmful table")
    add("--seed", type=typed(int), default=0, metavar="S", help="draws every sample (default 0)")
    add("--report", type=Path, metavar="FILE", help="write an HTML report")
    add("--report-rows", action="store_true", help="list the most disputed rows in the report")
    add(
        "--save-monitor",
        type=Path,
        metavar="FILE",
        help=f"write the monitor as a {MONITOR_SUFFIX} file",
    )
    add("--label-first", type=Path, metavar="FILE", help="write the most disputed rows as CSV")


def run(arguments: argparse.Namespace) -> Job[Report]:
    for path in filter(None, (arguments.reference, arguments.current, arguments.control)):
        refuse_folder(Path(path))
    settings = settings_of(arguments)
    _check_outputs(arguments)
    from core.data.matching import UnmatchedError

    try:
        with pinning(settings.paths()):  # The verdict and the report are of the same rows.
            return (yield from _check(arguments, settings))
    except UnmatchedError as error:
        old, new = error.absent[0].name, error.absent[0].likely or "NEW"
        advice = f"Map it with --rename {shlex.quote(f'{old}={new}')}"
        if not settings.monitor:
            advice += f", or leave it out with --ignore {shlex.quote(old)}"
        raise InputError(f"{error} {advice}.") from None


def _check(arguments: argparse.Namespace, settings: DataSettings) -> Job[Report]:
    # Reading needs no torch, so a bad file is refused before that slow import.
    if not settings.monitor:
        from core.data.pairs import load_pair

        pair = yield from stage(load_pair(settings.inputs()), 0, 0.2)
        for name, _ in settings.spelling.kinds:
            if pair.current.table.find(name) is None:
                pair.reference.table.column(name)
    elif settings.spelling.ignored:
        yield from stage(_refuse_ignored_features(settings), 0, 0.2)
    from core.commands.check_report import as_json, as_text
    from core.data.findings import answer, deployed, with_baselines
    from core.data.tuning import tune

    advice = []
    if arguments.control:
        from core.figures.data.tuning import tuning_advice

        about, deployment, _ = yield from stage(deployed(settings), 0.2, 0.2)
        tuning = yield from stage(tune(about, deployment.reference, settings), 0.2, 0.2)
        alpha, now = settings.test.alpha, settings.rivals.tolerance
        advice.append(tuning_advice(tuning, alpha, now, about.errors))
        settings = settings.changed({"rivals.tolerance": tuning.best(alpha, now)})
    found = yield from stage(answer(settings), 0.2, 0.7)
    found = yield from stage(with_baselines(found, settings), 0.7, 0.8)
    yield from stage(_write(arguments, settings), 0.8, 1)
    result = as_json(found, settings)
    result["notes"] += advice
    return Report(result, "\n".join([as_text(found, settings), *advice]))


def _refuse_ignored_features(settings: DataSettings) -> Job[None]:
    from core.data.reading.spelling import name_key
    from core.data.saved import load_monitor

    about, _ = yield from load_monitor(settings.monitor)
    ignored = set(map(name_key, settings.spelling.ignored))
    if used := [f"“{each.name}”" for each in about.features if name_key(each.name) in ignored]:
        raise InputError(
            f"A saved monitor cannot leave out {listed(used)}, which its model uses. "
            "Make a new one from the reference table, with --ignore and --save-monitor."
        )


def _write(arguments: argparse.Namespace, settings: DataSettings) -> Job[None]:
    from core.figures.data.outputs import write_disputed, write_monitor, write_report

    if arguments.save_monitor:
        yield from write_monitor(settings, arguments.save_monitor)
    if arguments.label_first:
        yield from write_disputed(settings, arguments.label_first)
    if arguments.report:
        yield from write_report(settings, True, arguments.report_rows, arguments.report)


def _check_outputs(arguments: argparse.Namespace) -> None:
    if arguments.report_rows and not arguments.report:
        raise InputError("--report-rows needs --report FILE.")
    taken = []
    for path in filter(None, (arguments.report, arguments.save_monitor, arguments.label_first)):
        refuse_overwriting([path], [arguments.reference, arguments.current, arguments.control])
        if path.resolve() in taken:
            raise InputError(f"{path} is already an output. Choose another name.")
        if not path.parent.is_dir():
            raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
        taken.append(path.resolve())
    if arguments.save_monitor:
        require_monitor_name(arguments.save_monitor)


def settings_of(arguments: argparse.Namespace) -> DataSettings:
    def source(path: str, renames: list[str] | None = None) -> Source:
        reading = {name: vars(arguments)[name] for name in ("sheet", "header_row", "encoding")}
        return Source.parse({"path": path, "renames": list(map(_rename, renames or ())), **reading})

    if arguments.rename and not (arguments.current or arguments.control):
        raise InputError("--rename needs a current table.")
    kinds = [
        (name, kind) for flag, kind in _KIND_FLAGS.items() for name in getattr(arguments, flag)
    ]
    changes = {path: getattr(arguments, name) for name, path in _SETTING_FLAGS.items()} | {
        "current": source(arguments.current, arguments.rename),
        "control_table": source(arguments.control, arguments.rename),
        "spelling.missing": tuple(arguments.missing),
        "spelling.kinds": tuple(kinds),
        "detectors.running": tuple(n for n in arguments.detector or BASELINES if n != DPDDM),
        "seed": arguments.seed,
    }
    if is_monitor(arguments.reference):
        if not arguments.current:
            raise InputError("After a monitor, give the table that it should test.")
        return _DEFAULTS.changed(changes | _split(arguments) | {"monitor": arguments.reference})
    if not arguments.reference or not arguments.label:
        raise InputError("Give a table, and name the column to predict with --label.")
    changes |= {
        "reference": source(arguments.reference),
        "label": {"column": arguments.label, "cut": arguments.cut},
        **_split(arguments),
    }
    return _DEFAULTS.with_inputs(own_tables(arguments.reference)).changed(changes)


def _rename(text: str) -> tuple[str, str]:
    old, _, new = (part.strip() for part in text.partition("="))
    if not (old and new):
        raise InputError(f'--rename needs OLD=NEW, such as age=age_years, not "{text}".')
    return old, new


def _split(arguments: argparse.Namespace) -> dict[str, object]:
    by_group = bool(arguments.reference_values)
    by_order = bool(arguments.until or arguments.since) or arguments.share is not None
    if arguments.current:
        if arguments.split_by or by_group or by_order:
            raise InputError("Give either a current table or a split, not both.")
        return {}
    if by_group == by_order or (by_group and not arguments.split_by):
        raise InputError(
            "Give a current table, or one way to split: --split-by COLUMN with "
            "--reference-values LIST or --until VALUE, or --share 0.5 for row order."
        )
    split = {
        "by": "group" if by_group else "threshold" if arguments.split_by else "rows",
        "column": arguments.split_by or "",
        "values": tuple(arguments.reference_values),
        "until": arguments.until,
        "since": arguments.since,
    }
    return {"split": split if arguments.share is None else split | {"share": arguments.share}}
