"""What all commands share: flags from declared settings, and a report as a table or as JSON."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from core.errors import InputError
from core.figures.options import ExportOptions
from core.links import trust_everything, trust_nothing
from core.needs import Reason, needs_of
from core.scenario import Scenario
from core.settings import Number, Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Report:
    json: Any
    """What `--json` prints."""
    text: str


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    from tabulate import tabulate

    return tabulate(rows, header, disable_numparse=True)


def typed(kind: Callable[[str], T]) -> Callable[[str], T]:
    """The argparse type of an int, a float or a str, with an error in plain words."""

    def parse(text: str) -> T:
        try:
            return kind(text)
        except ValueError:
            wanted = "a whole number" if kind is int else "a number, such as 0.05"
            raise argparse.ArgumentTypeError(f'"{text}" should be {wanted}') from None

    return parse


def list_of(kind: Callable[[str], T]) -> Callable[[str], list[T]]:
    """The argparse type of a comma-separated LIST."""
    return lambda text: [typed(kind)(item.strip()) for item in text.split(",")]


def add_setting(
    parser: argparse.ArgumentParser, flag: str, defaults: Settings, path: str, *, many: bool = False
) -> None:
    """A flag for the setting at `path`. `Settings.changed` then checks its range."""
    default = defaults.get(path)
    if isinstance(default, tuple):
        kind, many = str, True
    else:
        kind, default = type(default), (default,)
    parser.add_argument(
        flag,
        type=list_of(kind) if many else typed(kind),
        default=list(default) if many else default[0],
        metavar="LIST" if many else None,
        help=setting_help(defaults, path),
    )


def setting_help(defaults: Settings, path: str) -> str:
    """The setting's own help, with its range and default, escaped for argparse."""
    control, default = defaults.control(path), defaults.get(path)
    allowed = (
        f"{control.low:g} to {control.high:g}"
        if isinstance(control, Number)
        else ", ".join(control.options)
    )
    shown = ",".join(default) if isinstance(default, tuple) else default
    return f"{control.help} ({allowed}; default {shown})".replace("%", "%%")


def add_export_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    add_setting(parser, "--format", ExportOptions(), "formats")
    add_setting(parser, "--size", ExportOptions(), "size")
    parser.add_argument("--no-titles", action="store_true", help="leave out titles and captions")


def export_options(arguments: argparse.Namespace) -> ExportOptions:
    if arguments.out.is_file():
        raise InputError(f"--out should be a folder, and {arguments.out} is a file.")
    formats = [kind.lower() for kind in arguments.format]
    return ExportOptions.parse(
        {"formats": formats, "size": arguments.size, "titles": not arguments.no_titles}
    )


def add_encoding(parser: argparse.ArgumentParser) -> None:
    help = "of text tables, such as cp1251 or shift_jis (default: Unicode or Windows-1252)"
    parser.add_argument("--encoding", default="", metavar="NAME", help=help)


def add_trust(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trust",
        action="store_const",
        const=trust_everything,
        default=trust_nothing,
        help="let a scenario or lesson read files outside its own folder",
    )


def require_files(scenarios: Iterable[Scenario], otherwise: str) -> None:
    """Raise if one lacks a file. `otherwise` says how to supply it where --trust would not."""
    if needs := list(dict.fromkeys(need for each in scenarios for need in needs_of(each))):
        outside = [need.reason is Reason.OUTSIDE for need in needs]
        advice = ["Add --trust to allow that."] * any(outside) + [otherwise] * (not all(outside))
        raise InputError(" ".join([*(need.sentence for need in needs), *advice]))


def files_report(paths: Sequence[Path]) -> Report:
    names = list(map(str, paths))
    return Report(names, "\n".join(names))
