"""Where shipped files are, and how users' files are written."""

import csv
import io
import os
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from core.errors import InputError

ASSETS = Path(__file__).parents[1] / "assets"

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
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


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[str | Path | None]) -> None:
    """Raise if an output is one of the inputs, under any name or link. Empty inputs are skipped."""
    for output, source in product(outputs, filter(None, inputs)):
        with suppress(OSError):
            if output.samefile(source):
                raise InputError(
                    f"{output} is already an input, so nothing was written. "
                    "Choose another name or folder."
                )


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
