"""What all commands share: flags from declared settings, and a report as a table or as JSON."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from core.settings import Number, Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Report:
    json: Any
    """What `--json` prints."""
    text: str
    status: int = 0
    """The exit status."""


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


def add_encoding(parser: argparse.ArgumentParser) -> None:
    help = "of text tables, such as cp1251 or shift_jis (default: Unicode or Windows-1252)"
    parser.add_argument("--encoding", default="", metavar="NAME", help=help)


def add_trust(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trust",
        action="store_true",
        help="let a scenario or lesson read files outside its own folder",
    )


def files_report(paths: Sequence[Path]) -> Report:
    names = list(map(str, paths))
    return Report(names, "\n".join(names))
