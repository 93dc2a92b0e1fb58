"""The two questions, answered for the tables that the settings name."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from weakref import ref

from core.detect.catalog import CATALOG, DPDDM
from core.detect.detectors import prepare
from core.detect.streams import stream
from core.detect.verdict import Verdict
from core.errors import InputError
from core.progress import Job, Progress, cached_job, stage
from core.tables.changes import Change, column_changes
from core.tables.model import Model, Trained, monitored, train_on
from core.tables.pairs import Pair, Rows, load_pair
from core.tables.saved import load_monitor, rows_for
from core.tables.scoring import Scored, score_rows
from core.tables.settings import JOINT, DataSettings


@dataclass(frozen=True, eq=False)
class Findings:
    model: Model
    scored: Scored
    alpha: float
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    pair: Pair | None = None
    trained: Trained | None = None
    """A saved monitor has neither, and no column changes."""
    changes: tuple[Change, ...] = ()

    @property
    def worse(self) -> bool:
        return self.verdicts[DPDDM].alarms(self.alpha)

    @property
    def change_p_value(self) -> float | None:
        """One p-value from the columns and the joint test, by Bonferroni's rule."""
        if not self.changes:
            return None
        least = min(change.corrected for change in self.changes)
        return min(1.0, 2 * min(least, self.verdicts[JOINT].p_value))

    @property
    def changed(self) -> bool:
        return self.change_p_value is not None and self.change_p_value <= self.alpha

    def ranked(self) -> list[Change]:
        """The columns that changed come first, largest first."""
        return sorted(self.changes, key=lambda change: not change.changed(self.alpha))


def model_of(settings: DataSettings) -> Job[tuple[Model, Pair | None, Trained | None]]:
    if settings.monitor:
        return (yield from load_monitor(settings.monitor)), None, None
    pair = yield from stage(load_pair(settings.inputs()), 0, 0.25)
    trained = yield from stage(train_on(pair, settings.classifier, settings.seed), 0.25, 0.7)
    model = yield from stage(monitored(trained, settings.rivals, settings.seed), 0.7, 1)
    return model, pair, trained


def answer(settings: DataSettings) -> Job[Findings]:
    """Both verdicts, from only the detectors that they need."""
    model, pair, trained = yield from stage(model_of(settings), 0, 0.7)
    if pair:
        rows = pair.current
    elif settings.current.path:
        rows = yield from stage(
            rows_for(model.about, settings.current, settings.spelling), 0.7, 0.7
        )
    else:
        raise InputError("The monitor is open. Now choose a current table for it to test.")
    return (yield from stage(answer_for(model, rows, pair, trained, settings), 0.7, 1))


def answer_for(
    model: Model, rows: Rows, pair: Pair | None, trained: Trained | None, settings: DataSettings
) -> Job[Findings]:
    seed = settings.seed
    scored = yield from stage(score_rows(model, rows, seed), 0, 0.5)
    m = min(settings.test.batch_size, len(scored.sample))
    verdicts = {}
    for name in (DPDDM, JOINT) if pair else (DPDDM,):
        verdicts[name] = yield from stage(_verdict(name, model, trained, scored, m, seed), 0.5, 0.7)
    changes = (yield from stage(column_changes(pair, seed), 0.7, 1)) if pair else ()
    return Findings(model, scored, settings.test.alpha, verdicts, pair, trained, changes)


def with_baselines(found: Findings, settings: DataSettings) -> Job[Findings]:
    """Adds the other detectors that are switched on, one at a time."""
    names = [name for name in settings.listed_detectors() if name not in found.verdicts]
    m = found.verdicts[DPDDM].batch_rows
    for done, name in enumerate(names):
        job = _verdict(name, found.model, found.trained, found.scored, m, settings.seed)
        verdict = yield from stage(job, done / len(names), (done + 1) / len(names))
        found = replace(found, verdicts={**found.verdicts, name: verdict})
        yield Progress("Running the baselines", (done + 1) / len(names), found)
    return found


def _verdict(
    name: str, model: Model, trained: Trained | None, scored: Scored, m: int, seed: int
) -> Job[Verdict]:
    return _cached_verdict(
        name, ref(model), ref(trained) if trained else None, ref(scored), m, seed
    )


@cached_job(20 * len(CATALOG))
def _cached_verdict(
    name: str, model: Callable, trained: Callable | None, rows: Callable, m: int, seed: int
) -> Job[Verdict]:
    """Weak references keep this cache from holding old tables in memory."""
    monitor, scored, rng = model().monitor, rows(), stream(seed, name)
    if name == DPDDM or trained is None:
        return (yield from monitor.judge(scored.disagreement[:m], rng))
    return (yield from prepare(name, trained().reference(monitor))(scored.x[:m], rng))
