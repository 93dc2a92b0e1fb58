"""Make each student an assignment from a secret, or mark a folder of hand-ins."""

import argparse
from pathlib import Path

from core.commands.common import Report, typed
from core.homework.weeks import HOMEWORK_WEEKS
from core.progress import Job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tasks = parser.add_subparsers(dest="task", required=True, metavar="TASK")
    make = tasks.add_parser("make", help="write the assignments and their key")
    make.add_argument("--seed", required=True, metavar="SECRET", help="any text; keep it private")
    make.add_argument(
        "--students", required=True, type=Path, metavar="FILE", help="one student on each line"
    )
    make.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="gets key.json and assignments/"
    )
    topics = "; ".join(f"{number}: {week.topic}" for number, week in HOMEWORK_WEEKS.items())
    make.add_argument(
        "--week", type=typed(int), choices=HOMEWORK_WEEKS, help=f"{topics} (default: a mix of all)"
    )
    mark = tasks.add_parser("mark", help="write the marks of a folder of hand-ins")
    mark.add_argument("key", type=Path, metavar="KEY", help="the key.json that make wrote")
    mark.add_argument("hand_ins", type=Path, metavar="HAND_INS", help="the folder of hand-ins")
    mark.add_argument("--out", required=True, type=Path, metavar="FILE", help="the CSV to write")
    for task in (make, mark):
        task.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON value"
        )


def run(arguments: argparse.Namespace) -> Job[Report]:
    return _make(arguments) if arguments.task == "make" else _mark(arguments)


def _make(arguments: argparse.Namespace) -> Job[Report]:
    from core.homework.making import make_homework

    made = yield from make_homework(
        arguments.seed, arguments.students, arguments.out, arguments.week
    )
    files = {"key": str(made.key), "assignments": list(map(str, made.assignments))}
    return Report(files, made.summary)


def _mark(arguments: argparse.Namespace) -> Job[Report]:
    from core.homework.marking import mark_homework

    marks = yield from mark_homework(arguments.key, arguments.hand_ins, arguments.out)
    found = {
        "marks": [row._asdict() for row in marks.rows],
        "not_marked": [file._asdict() for file in marks.set_aside],
    }
    return Report(found, marks.summary)
