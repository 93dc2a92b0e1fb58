"""Text files that are compressed with gzip."""

import gzip
import io
import zlib
from collections.abc import Callable
from pathlib import Path

from core.data.settings import PARQUET_SUFFIXES, WORKBOOK_SUFFIXES
from core.errors import InputError
from core.progress import Job, Progress

_BLOCK_BYTES = 1 << 22


def unpacked(path: Path, limit: int) -> Job[bytes]:
    if (inner := Path(path.stem).suffix.lower()) in (*PARQUET_SUFFIXES, *WORKBOOK_SUFFIXES, ".tar"):
        raise InputError(
            f"{path.name} is a compressed {inner} file, but only text is read from .gz. "
            "Unpack it first."
        )
    # Measured by a pass that keeps nothing: the size that gzip records wraps round at 4 GB.
    yield from _unpack(path, limit, len)
    content = io.BytesIO()
    yield from _unpack(path, limit, content.write)
    if content.tell() == 0:
        raise InputError(f"{path.name} is empty.")
    return content.getvalue()


def _unpack(path: Path, limit: int, take: Callable[[bytes], object]) -> Job[None]:
    try:
        with gzip.open(path) as stream:
            while block := stream.read(_BLOCK_BYTES):
                if stream.tell() > limit:
                    raise InputError(
                        f"{path.name} unpacks to more than the limit of {limit / 1e6:,.0f} MB. "
                        "Save a sample of its rows."
                    )
                take(block)
                yield Progress(f"Reading {path.name}", 0.0)
    except EOFError:
        raise InputError(f"{path.name} is cut short: its gzip data ends too early.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise InputError(f"{path.name} is not a gzip file, or it is damaged.") from None
