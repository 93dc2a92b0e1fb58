"""Saves and loads monitors: a zip of NumPy arrays, of which `about` holds JSON as bytes."""

import io
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError

import numpy as np

from core.caching import cached_job
from core.data.criterion import yardstick
from core.data.encoding import width
from core.data.judge_arrays import judge_from_arrays, judge_to_arrays
from core.data.matching import require_features
from core.data.model import About, Profile
from core.data.monitor_arrays import from_arrays, to_arrays
from core.data.monitored import Monitored, Watched
from core.data.pairs import MIN_CURRENT, Rows
from core.data.reading.source import read_as
from core.data.reading.versions import Version, version_of
from core.data.settings import Criterion, Source, Spelling, require_monitor_name
from core.data.sketches import Sketch
from core.data.traits import Traits
from core.documents import Fields, Format, opening
from core.errors import InputError
from core.files import write_atomically
from core.monitoring.deployment import Deployment
from core.progress import Job, as_job, stage
from core.settings import Settings

_MOST_BYTES = 500_000_000


def _from_version_1(fields: Fields) -> Fields:
    """No field changes. The new ones default to the old behaviour, or to not being known."""
    return fields


FORMAT = Format("monitor", (_from_version_1,))


class _Extras(Settings):
    """The fields of the document beside those of `About` or `Profile`."""

    sketches: tuple[Sketch, ...] = ()
    traits: Traits = Traits()


def save_monitor(watched: Watched, criterion: Criterion, path: Path) -> Job[None]:
    require_monitor_name(path)
    extras, arrays = _Extras(sketches=tuple((yield from watched.sketched()))), {}
    if isinstance(watched, Monitored):
        stored = yardstick(watched, criterion).stored() if extras.sketches else Criterion()
        extras = extras.changed({"traits": watched.judge.traits.changed({"criterion": stored})})
        arrays = to_arrays(watched.deployment.fixed) | judge_to_arrays(watched.judge)
    fields = watched.about.model_dump(mode="json") | extras.model_dump(mode="json")
    document, content = np.frombuffer(FORMAT.dump(fields, indent=None), np.uint8), io.BytesIO()
    np.savez(content, allow_pickle=False, about=document, **arrays)
    write_atomically(path, content.getvalue())


def load_monitor(path: str) -> Job[Watched]:
    return (yield from _loaded(path, version_of(path)))


@cached_job(2)
def _loaded(path: str, _: Version) -> Job[Watched]:
    return as_job(_open, Path(path))


def _open(path: Path) -> Watched:
    with opening(path):
        arrays = _arrays(path)
        fields = FORMAT.load(arrays.get("about", np.empty(0)).tobytes() or "[]")
        extras = _Extras.parse({n: fields.pop(n) for n in _Extras.model_fields if n in fields})
        sketches = {each.name: each for each in extras.sketches}
        about = (Profile if sketches and "classes" not in fields else About).parse(fields)
        if sketches and any(feature.name not in sketches for feature in about.features):
            raise InputError("It is damaged: a column has no sketch.")
        if not isinstance(about, About):
            return Watched(about=about, sketches=sketches)
        dpddm = from_arrays(arrays, width(about.features), len(about.classes.names))
        judge = judge_from_arrays(arrays, about, extras.traits)
        return Monitored(about=about, sketches=sketches, deployment=Deployment(dpddm), judge=judge)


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


def rows_for(about: Profile, source: Source, spelling: Spelling) -> Job[Rows]:
    """The rows of a new table, read with the kinds and codings of the model's reference."""
    merged = spelling.changed({"missing": tuple(dict.fromkeys(about.missing + spelling.missing))})
    return (yield from _rows_for(about, source, merged, version_of(source.path)))


@cached_job(2)
def _rows_for(about: Profile, source: Source, spelling: Spelling, _: Version) -> Job[Rows]:
    table = yield from stage(read_as(source, spelling, about.kinds, about.codings))
    require_features(about.features, about.kinds, table)
    rows = Rows.whole(table)
    rows.require(MIN_CURRENT, "table")
    return rows
