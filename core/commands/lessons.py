"""List the lessons, check one's claims, or write a handout or the mysteries' answer key."""

import argparse
from dataclasses import asdict
from pathlib import Path

from core.commands.common import Report, add_trust, files_report, table, typed
from core.errors import InputError
from core.files import refuse_overwriting
from core.lessons.shipped import shipped_titles
from core.progress import Job

MAX_SEEDS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--check", metavar="LESSON", help="test the claims of a lesson's id or file")
    task.add_argument("--handout", metavar="LESSON", help="write a lesson as a web page to --out")
    task.add_argument(
        "--answer-key",
        metavar="LIST",
        help="the answers to practice mysteries, such as 1-30,4711; with --out, as a web page",
    )
    parser.add_argument(
        "--seeds", type=typed(int), default=0, metavar="N", help="--check N other seeds too"
    )
    parser.add_argument("--answers", action="store_true", help="put the answers in the --handout")
    parser.add_argument("--out", type=Path, metavar="FILE", help="the web page to write")
    add_trust(parser)


def run(arguments: argparse.Namespace) -> Job[Report]:
    if arguments.check:
        return (yield from _check(arguments))
    if arguments.answer_key:
        return (yield from _answer_key(arguments.answer_key, arguments.out))
    if arguments.handout:
        return files_report([(yield from _handout(arguments))])
    listed = [{"id": name, "title": title} for name, title in shipped_titles().items()]
    rows = [(number, *lesson.values()) for number, lesson in enumerate(listed, 1)]
    return Report(listed, table(("", "id", "title"), rows))


def _handout(arguments: argparse.Namespace) -> Job[Path]:
    from core.commands.linked_files import require_files, trust_of
    from core.lessons.files import find_lesson, lesson_file

    lesson = find_lesson(arguments.handout, trust_of(arguments))
    path = arguments.out or Path(f"{lesson.id}{'-answers' * arguments.answers}.html")
    refuse_overwriting([path], [lesson_file(arguments.handout), *lesson.paths()])
    require_files(lesson.scenarios(), "Correct the lesson file.")
    from core.lessons.handout import write_handout

    return write_handout(lesson, path, arguments.answers)


def _check(arguments: argparse.Namespace) -> Job[Report]:
    from core.commands.linked_files import trust_of
    from core.lessons.checking import check_claims
    from core.lessons.files import find_lesson

    lesson, seeds = find_lesson(arguments.check, trust_of(arguments)), arguments.seeds
    if not 0 <= seeds <= MAX_SEEDS:
        raise InputError(f"--seeds should be from 0 to {MAX_SEEDS}, not {seeds}.")
    findings = yield from check_claims(lesson, seeds)
    rows = [
        (f.step, f.claim, "holds" if f.holds else "FAILS", f"{f.holds_on} of {seeds}")
        for f in findings
    ]
    return Report(
        list(map(asdict, findings)), table(("step", "claim", "own seed", "other seeds"), rows)
    )


def _answer_key(numbers: str, out: Path | None) -> Job[Report]:
    from core.lessons import answer_key

    if out:
        return files_report([(yield from answer_key.write_answer_key(numbers, out))])
    rows = yield from answer_key.rows(numbers)
    return Report([row._asdict() for row in rows], table(answer_key.Row._fields, rows))
