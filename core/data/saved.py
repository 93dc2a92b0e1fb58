"""A calibrated monitor in a file: a zip of one JSON document and plain arrays."""

import io
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError

import numpy as np

from core.caching import cached_job
from core.classifiers.mlp.stored import from_arrays, to_arrays
from core.data.encoding import width
from core.data.matching import require_features
from core.data.model import About, TableMonitor
from core.data.pairs import MIN_CURRENT, Rows
from core.data.reading.source import read_as
from core.data.reading.versions import Version, version_of
from core.data.settings import Source, Spelling, require_monitor_name
from core.documents import Fields, Format, opening
from core.errors import InputError
from core.files import write_atomically
from core.progress import Job, as_job, stage

_MOST_BYTES = 500_000_000


def _with_codings(fields: Fields) -> Fields:
    """Version 1 read all categories by the default `Coding`, which is what its columns get."""
    return fields


FORMAT = Format("monitor", (_with_codings,))


def save_monitor(model: TableMonitor, path: Path) -> None:
    require_monitor_name(path)
    document = np.frombuffer(FORMAT.dump(model.about.model_dump(mode="json")), np.uint8)
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, about=document, **to_arrays(model.monitor))
    write_atomically(path, content.getvalue())


def load_monitor(path: str) -> Job[TableMonitor]:
    return (yield from _loaded(path, version_of(path)))


@cached_job(2)
def _loaded(path: str, _: Version) -> Job[TableMonitor]:
    return as_job(_open, Path(path))


def _open(path: Path) -> TableMonitor:
    with opening(path):
        arrays = _arrays(path)
        about = About.parse(FORMAT.load(arrays.get("about", np.empty(0)).tobytes() or "[]"))
        monitor = from_arrays(arrays)
        network = monitor.rivals.network
        if (width(about.features), len(about.classes.names)) != (network.columns, network.classes):
            raise InputError("It is damaged: its columns and classes do not fit its classifier.")
    return TableMonitor(about, monitor)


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
    """A further table for a model that is already trained, read as its reference was."""
    merged = spelling.changed({"missing": tuple(dict.fromkeys(about.missing + spelling.missing))})
    return (yield from _rows_for(about, source, merged, version_of(source.path)))


@cached_job(2)
def _rows_for(about: About, source: Source, spelling: Spelling, _: Version) -> Job[Rows]:
    table = yield from stage(read_as(source, spelling, about.kinds, about.codings))
    require_features(about.features, about.kinds, table)
    rows = Rows.whole(table)
    rows.require(MIN_CURRENT, "table")
    return rows
