"""What all commands share: flags from declared settings, and a report as a table or as JSON."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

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


def list_of(kind: Callable[[str], T]) -> Callable[[str], list[T]]:
    """The argparse type of a comma-separated LIST."""

    def parse(text: str) -> list[T]:
        return [kind(item.strip()) for item in text.split(",")]

    parse.__name__ = f"list of {kind.__name__}"
    return parse


def add_setting(
    parser: argparse.ArgumentParser, flag: str, defaults: Settings, path: str, *, many: bool = False
) -> None:
    """A flag for the setting at `path`. `Settings.changed` then checks its range."""
    control, default = defaults.control(path), defaults.get(path)
    allowed = (
        f"{control.low:g} to {control.high:g}"
        if isinstance(control, Number)
        else ", ".join(control.options)
    )
    parser.add_argument(
        flag,
        type=list_of(type(default)) if many else type(default),
        default=[default] if many else default,
        metavar="LIST" if many else None,
        help=f"{control.help} ({allowed}; default {default})".replace("%", "%%"),
    )
