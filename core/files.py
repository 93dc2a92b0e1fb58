"""Where shipped files are, which files make up a folder, and how users' files are written."""

import csv
import io
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from core.errors import InputError

ASSETS = Path(__file__).parents[1] / "assets"

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_PART_SUFFIXES = (".parquet", ".pq", ".parq")
_drafts: set[Path] = set()


def write_atomically(path: Path, content: bytes) -> None:
    """Write through a temporary file, so that a failure leaves the old file intact."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    _drafts.add(draft)
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)


def remove_drafts() -> None:
    """Delete the temporary files of unfinished writes, before the process exits."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def folder_entries(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    """What is in a folder and its partitions, such as site=B, without its writer's bookkeeping.

    Links and other subfolders are not entered, so a home folder is not searched.
    """
    waiting = [folder]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                if "=" in entry.name and entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                elif "=" in entry.name or not entry.name.startswith("_"):
                    yield entry


def is_part(entry: os.DirEntry[str]) -> bool:
    """Whether the entry is a Parquet file, or a link in the place of one or of a partition."""
    named = entry.name.lower().endswith(_PART_SUFFIXES)
    if entry.is_symlink():
        return named or "=" in entry.name
    return named and not entry.is_dir()


def folder_parts(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    return filter(is_part, folder_entries(folder))


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[str | Path | None]) -> None:
    """Raise if an output is an input or inside one, under any name or link. Skips empty inputs."""
    for output, source in product(outputs, filter(None, inputs)):
        with suppress(OSError):
            if _is_inside(output, source) and any(folder_parts(source)):
                raise InputError(
                    f"{output} is inside the input folder {source}, so nothing was written. "
                    "Choose another folder."
                )
        with suppress(OSError):
            if output.samefile(source):
                raise InputError(
                    f"{output} is already an input, so nothing was written. "
                    "Choose another name or folder."
                )


def _is_inside(path: Path, folder: str | Path) -> bool:
    for parent in Path(os.path.realpath(path)).parents:
        with suppress(OSError):  # The output's own folder may not exist yet.
            if parent.samefile(folder):
                return True
    return False


def legible(name: str) -> str:
    """A file's name as text that can be saved, even if it is not in the locale's encoding."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """CSV in UTF-8 with a BOM, with text escaped so that spreadsheets run no formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_escape_formula, header))
    writer.writerows(map(_escape_formula, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _escape_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
