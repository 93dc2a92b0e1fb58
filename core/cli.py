"""Runs one command: progress on standard error, the report on standard output."""

import argparse
import json
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from core.commands import COMMANDS
from core.errors import InputError, explain
from core.progress import Progress, finish

BAD_INPUT = 2


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"Shift Lab {version('shift-lab')}")
        parser.exit()


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shiftlab",
        description="With no command, or with a scenario file, Shift Lab opens its window.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    choices = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = choices.add_parser(name, help=summary)
        if name not in words[:1]:
            continue
        module = import_module(f"core.commands.{name}")
        command.description = module.__doc__
        # Otherwise argparse takes a list such as "-2,0,2" for an unknown flag.
        command._negative_number_matcher = re.compile(r"-\.?\d")
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print one JSON value")
        command.set_defaults(run=module.run)
    return parser


def run_command(words: Sequence[str]) -> int:
    arguments = _parser(words).parse_args(words)
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar:24}|"
    warned: set[str] = set()
    try:
        with tqdm(total=1.0, bar_format=layout, delay=0.5, leave=False, disable=None) as bar:

            def show(step: Progress) -> None:
                bar.set_description_str(step.label, refresh=False)
                bar.update(step.fraction - bar.n)
                if step.warning and step.warning not in warned:
                    warned.add(step.warning)
                    bar.write(f"shiftlab {arguments.command}: {step.warning}", sys.stderr)

            report = finish(arguments.run(arguments), show)
    except (InputError, OSError) as error:
        print(f"shiftlab {arguments.command}: {explain(error)}", file=sys.stderr)
        return BAD_INPUT
    print(json.dumps(report.json, allow_nan=False) if arguments.json else report.text, flush=True)
    return report.status
