"""The flags of `check`, and the settings that they stand for."""

import argparse
from pathlib import Path

from core.commands.common import add_encoding, add_setting, list_of, typed
from core.data.settings import (
    MONITOR_SUFFIX,
    DataSettings,
    Source,
    is_monitor,
    own_tables,
)
from core.errors import InputError
from core.monitoring import BASELINES, DPDDM

_DEFAULTS = DataSettings()
_KIND_FLAGS = {"numeric": "numeric", "categorical": "categorical", "ignore": "ignored"}
_MODEL_FLAGS = (
    *("prediction", "labels", "metric", "harm"),
    *("control", "to_label", "label_first", "report_rows"),
)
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
    add("current", metavar="CURRENT", nargs="*", help="tables, with or without labels")
    add(
        "--label",
        metavar="COLUMN",
        help="the column to predict; without it, only data are compared",
    )
    add("--prediction", metavar="COLUMN", default="", help="your own model's predictions")
    add_list(
        "--probabilities", "its probabilities: a column for each class, or one for two classes"
    )
    help = "labels that came later, by row number, id or order; once, or once for each CURRENT"
    add("--labels", action="append", default=[], metavar="FILE", help=help)
    help = "error (the default), balanced-error, recall:CLASS, precision:CLASS, or mae to regress"
    add("--metric", metavar="NAME", default="", help=help)
    help = "the least rise in loss that counts (default 0.02; for mae, a tenth of the reference's)"
    add("--harm", type=typed(float), metavar="X", help=help)
    help = (
        "exit with 1 if the model is worse; if it is worse or nobody can tell; or if data changed"
    )
    add("--fail-on", choices=("worse", "unsure", "changed"), help=help)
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
    add("--to-label", type=Path, metavar="FILE", help="write the next 25 rows to label as CSV")
    add("--label-first", type=Path, metavar="FILE", help="write the most disputed rows as CSV")


def settings_of(arguments: argparse.Namespace, place: int = 0) -> DataSettings:
    """The settings for the current table at that place in the list."""
    current = arguments.current[place] if arguments.current else ""
    if len(arguments.labels) not in (0, 1, len(arguments.current)):
        raise InputError("Give --labels once, or once for each current table.")
    if arguments.probabilities and not arguments.prediction:
        raise InputError("--probabilities needs --prediction COLUMN.")
    if arguments.harm is not None and not 0 < arguments.harm < float("inf"):
        raise InputError(f"--harm must be above 0, such as 0.02, not {arguments.harm:g}.")
    labels = arguments.labels[place % len(arguments.labels)] if arguments.labels else ""

    def source(path: str, renames: list[str] | None = None) -> Source:
        reading = {name: vars(arguments)[name] for name in ("sheet", "header_row", "encoding")}
        return Source.parse({"path": path, "renames": list(map(_rename, renames or ())), **reading})

    if arguments.rename and not (arguments.current or arguments.control):
        raise InputError("--rename needs a current table.")
    kinds = [
        (name, kind) for flag, kind in _KIND_FLAGS.items() for name in getattr(arguments, flag)
    ]
    changes = {path: getattr(arguments, name) for name, path in _SETTING_FLAGS.items()} | {
        "current": source(current, arguments.rename),
        "labels.file": Source.parse({"path": labels, "encoding": arguments.encoding}),
        "harm": {"metric": arguments.metric, "rise": arguments.harm},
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
    if not arguments.reference:
        raise InputError("Give a table.")
    if not arguments.label:
        refuse_model_flags(arguments, "Name the column to predict with --label.")
    changes |= {
        "reference": source(arguments.reference),
        "label": {"column": arguments.label, "cut": arguments.cut}
        if arguments.label
        else {"use": "none"},
        "own": {"prediction": arguments.prediction, "probabilities": arguments.probabilities},
        **_split(arguments),
    }
    return _DEFAULTS.with_inputs(own_tables(arguments.reference)).changed(changes)


def refuse_model_flags(arguments: argparse.Namespace, advice: str) -> None:
    given = [name for name in _MODEL_FLAGS if vars(arguments)[name]]
    given += ["cut"] * (arguments.cut is not None)
    if given or arguments.fail_on in ("worse", "unsure"):
        flag = given[0].replace("_", "-") if given else f"fail-on {arguments.fail_on}"
        raise InputError(f"--{flag} needs a model. {advice}")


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
