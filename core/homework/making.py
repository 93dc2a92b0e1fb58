"""Makes a class's assignments, and their key, from a secret."""

import hashlib
import hmac
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.errors import InputError
from core.files import legible, refuse_overwriting, write_atomically
from core.homework.evidence import exhibit
from core.homework.papers import SUFFIX, Assignment, HomeworkKey, Solved
from core.homework.roster import file_stems, read_students
from core.homework.weeks import HOMEWORK_WEEKS
from core.lessons.adapt_mystery import STORIES, in_network
from core.lessons.detect_mystery import in_world
from core.phrases import counted
from core.progress import Job, Progress, stage

KEY_FILE, ASSIGNMENTS = f"key{SUFFIX}", "assignments"
_IN_A_WEEK, _OF_EACH_WEEK = 3, 2


class ClassFiles(NamedTuple):
    key: Path
    assignments: list[Path]

    @property
    def summary(self) -> str:
        made, folder = counted(len(self.assignments), "assignment"), self.assignments[0].parent
        return legible(
            f"Wrote {made} to {folder}. Give each student their own.\n"
            f"Keep {self.key} to yourself: it holds the answers."
        )


def make_homework(secret: str, roster: Path, folder: Path, week: int | None) -> Job[ClassFiles]:
    """Write an assignment for each student, and the key. Returns their paths."""
    if not secret.strip():
        raise InputError("The secret is empty. Give a phrase that no student could guess.")
    students = read_students(roster)
    prefix, title = (f"week-{week}", f"Week {week} homework") if week else ("homework", "Homework")
    key, given_out = folder / KEY_FILE, folder / ASSIGNMENTS
    paths = [given_out / f"{prefix}-{stem}{SUFFIX}" for stem in file_stems(students)]
    refuse_overwriting([key, *paths], [roster])
    if key.exists() or (given_out.is_dir() and any(given_out.iterdir())):
        raise InputError(f"{folder} already holds homework. Choose another folder.")
    given_out.mkdir(parents=True, exist_ok=True)

    stretched, contents, entries = _stretched(secret), [], []
    for done, (student, path) in enumerate(zip(students, paths, strict=True)):
        label, share = f"Assignment {done + 1} of {len(students)}", done / len(students)
        yield Progress(label, share)
        rng = np.random.default_rng(list(_digest(stretched, "draws", week, student)))
        mysteries, exhibits = [], []
        for place in _places(week, rng):
            job = (in_network if place in STORIES else in_world)(place, rng)
            mysteries.append(mystery := (yield from stage(job, share, share, label=label)))
            exhibits.append((yield from stage(exhibit(mystery), share, share, label=label)))
        answers = tuple(tuple(q.answer for q in mystery.questions) for mystery in mysteries)
        truths = tuple(mystery.solution for mystery in mysteries)
        own = _digest(stretched, "id", week, student, answers).hex()[:32]
        paper = Assignment(id=own, title=title, student=student, mysteries=tuple(exhibits))
        contents.append(paper.content())
        entries.append(
            Solved(assignment=own, student=student, file=path.name, answers=answers, truths=truths)
        )
    # Written only now, so that Cancel leaves no half of a class, and no assignment lacks its key.
    HomeworkKey(title=title, students=tuple(entries)).write(key)
    for path, content in zip(paths, contents, strict=True):
        write_atomically(path, content)
    return ClassFiles(key, paths)


def _places(week: int | None, rng: np.random.Generator) -> Iterator[str]:
    """A world or a network for each mystery. None comes twice before all have come once."""
    for each in [week] if week else HOMEWORK_WEEKS:
        shuffled = rng.permutation(HOMEWORK_WEEKS[each].places)
        yield from np.resize(shuffled, _IN_A_WEEK if week else _OF_EACH_WEEK).tolist()


def _stretched(secret: str) -> bytes:
    """A key from the secret. It is slow on purpose, to hinder guessing."""
    return hashlib.pbkdf2_hmac(
        "sha256", secret.encode(errors="surrogatepass"), b"homework", 200_000
    )


def _digest(key: bytes, *parts: object) -> bytes:
    return hmac.digest(key, json.dumps(parts).encode(), "sha256")
