"""Whether the data changed: the column tests, and the two-sample tests that need no model."""

from dataclasses import dataclass, field, replace

from core.caching import cached_job
from core.data.changes import Change, compare, corrected_together
from core.data.model import Profile, encoded, prepare
from core.data.monitored import Watched
from core.data.pairs import Pair, Rows
from core.data.settings import JOINT, DataSettings
from core.data.sketches import Sketch
from core.monitoring import MONITORS
from core.monitoring.monitor import Batch, Pool, Uses
from core.monitoring.verdict import Verdict
from core.progress import Job, Progress, stage
from core.streams import stream


@dataclass(frozen=True, eq=False, kw_only=True)
class Drift:
    watched: Watched
    rows: Rows
    alpha: float
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    changes: tuple[Change, ...] = ()
    """Empty for a monitor of version 1, which has no sketches."""

    @property
    def about(self) -> Profile:
        return self.watched.about

    @property
    def pair(self) -> Pair | None:
        """None for a saved monitor."""
        return self.watched.pair

    @property
    def change_p_value(self) -> float | None:
        """Bonferroni's min(1, 2 min(p_column, p_MMD)), or p_column alone for a saved monitor.

        p_column is the smallest Holm-adjusted p-value of the columns.
        """
        if not self.changes:
            return None
        least, joint = min(change.corrected for change in self.changes), self.verdicts.get(JOINT)
        return min(1.0, 2 * min(least, joint.p_value)) if joint else least

    @property
    def changed(self) -> bool:
        return self.change_p_value is not None and self.change_p_value <= self.alpha

    def ranked(self) -> list[Change]:
        """The column tests, significant ones first, then by decreasing distance."""
        return sorted(self.changes, key=lambda change: not change.changed(self.alpha))

    def relies_on(self, name: str) -> bool | None:
        """Whether the model relies on the column. None if that is unknown, or there is no model."""
        return None


def column_changes(watched: Watched, rows: Rows, seed: int) -> Job[tuple[Change, ...]]:
    """Each feature's test on all rows, sorted by distance, largest first."""
    if watched.pair:
        return _against_rows(watched.pair.reference, watched.pair.features, rows, seed)
    names = [feature.name for feature in watched.about.features if watched.sketches]
    return _against_sketches(tuple(watched.sketches[name] for name in names), rows, seed)


@cached_job(2)
def _against_rows(
    old: Rows, names: tuple[str, ...], new: Rows, seed: int
) -> Job[tuple[Change, ...]]:
    changes, rng = [], stream(seed, "columns")
    for place, name in enumerate(names):
        yield Progress("Comparing the columns", place / len(names))
        changes.append(compare(old.column(name), new.column(name), rng))
    return corrected_together(changes)


@cached_job(2)
def _against_sketches(
    sketches: tuple[Sketch, ...], new: Rows, seed: int
) -> Job[tuple[Change, ...]]:
    changes, rng = [], stream(seed, "columns")
    for place, old in enumerate(sketches):
        yield Progress("Comparing the columns", place / len(sketches))
        change = compare(old.column(), old.coarse(new.column(old.name).checked()), rng)
        changes.append(replace(change, kind=old.kind, new=change.new * (old.kind == "categorical")))
    return corrected_together(changes)


def drift_alone(watched: Watched, rows: Rows, settings: DataSettings) -> Job[Drift]:
    """The findings on tables that have no label and no model."""
    seed, verdicts = settings.seed, {}
    changes = yield from stage(column_changes(watched, rows, seed), 0, 0.4)
    if watched.pair:
        prepared = yield from stage(prepare(watched.pair, seed), 0.4, 0.4)
        sample = stream(seed, "current rows").permutation(len(rows))[: settings.test.batch_size]
        batch = Batch((yield from encoded(prepared.features, rows, sample)))
        for name in settings.listed_detectors():
            if MONITORS[name].uses is Uses.ROWS:
                test = MONITORS[name].calibrate(Pool(prepared.pool)).test(batch, stream(seed, name))
                verdicts[name] = yield from stage(test, 0.5, 1)
    alpha = settings.test.alpha
    return Drift(watched=watched, rows=rows, alpha=alpha, verdicts=verdicts, changes=changes)
