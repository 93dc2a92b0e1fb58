"""Saves and loads monitors: a zip of NumPy arrays, of which `about` holds JSON as bytes."""

import io
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError

import numpy as np

from core.caching import cached_job
from core.data.encoding import width
from core.data.matching import require_features
from core.data.model import About
from core.data.monitor_arrays import from_arrays, to_arrays
from core.data.pairs import MIN_CURRENT, Rows
from core.data.reading.source import read_as
from core.data.reading.versions import Version, version_of
from core.data.settings import Source, Spelling, require_monitor_name
from core.documents import Fields, Format, opening
from core.errors import InputError
from core.files import write_atomically
from core.monitoring.deployment import Deployment
from core.progress import Job, as_job, stage

_MOST_BYTES = 500_000_000


def _with_codings(fields: Fields) -> Fields:
    """Upgrades version 1 to 2. No field changes: the new `coding` defaults to the old behaviour."""
    return fields


FORMAT = Format("monitor", (_with_codings,))


def save_monitor(about: About, deployment: Deployment, path: Path) -> None:
    require_monitor_name(path)
    document = np.frombuffer(FORMAT.dump(about.model_dump(mode="json")), np.uint8)
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, about=document, **to_arrays(deployment.fixed))
    write_atomically(path, content.getvalue())


def load_monitor(path: str) -> Job[tuple[About, Deployment]]:
    return (yield from _loaded(path, version_of(path)))


@cached_job(2)
def _loaded(path: str, _: Version) -> Job[tuple[About, Deployment]]:
    return as_job(_open, Path(path))


def _open(path: Path) -> tuple[About, Deployment]:
    with opening(path):
        arrays = _arrays(path)
        about = About.parse(FORMAT.load(arrays.get("about", np.empty(0)).tobytes() or "[]"))
        return about, Deployment(
            from_arrays(arrays, width(about.features), len(about.classes.names))
        )


def _arrays(path: Path) -> dict[str, np.ndarray]:
    damage = (zipfile.BadZipFile, zlib.error, TokenError, EOFError, RuntimeError, MemoryError)
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            if sum(entry.file_size for entry in archive.infolist()) <= _MOST_BYTES:
                return {
                    Path(name).stem: np.lib.format.read_array(io.BytesIO(archive.read(name)))
                    for name in archive.namelist()
                }
        except (*damage, ValueError, OSError):
            raise InputError("It is not a monitor file, or it is damaged.") from None
    raise InputError(f"It is larger than the limit of {_MOST_BYTES // 10**6} MB.")


def rows_for(about: About, source: Source, spelling: Spelling) -> Job[Rows]:
    """The rows of a new table, read with the kinds and codings of the model's reference."""
    merged = spelling.changed({"missing": tuple(dict.fromkeys(about.missing + spelling.missing))})
    return (yield from _rows_for(about, source, merged, version_of(source.path)))


@cached_job(2)
def _rows_for(about: About, source: Source, spelling: Spelling, _: Version) -> Job[Rows]:
    table = yield from stage(read_as(source, spelling, about.kinds, about.codings))
    require_features(about.features, about.kinds, table)
    rows = Rows.whole(table)
    rows.require(MIN_CURRENT, "table")
    return rows
