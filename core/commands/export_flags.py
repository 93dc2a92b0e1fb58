"""The flags of the commands that write figures."""

import argparse
from pathlib import Path

from core.commands.common import add_setting
from core.errors import InputError
from core.figures.options import ExportOptions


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
