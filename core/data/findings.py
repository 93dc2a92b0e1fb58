"""Whether the model is getting worse and whether the data changed, for the user's tables."""

from dataclasses import dataclass, field, replace

from core.caching import cached_job
from core.data.changes import Change, column_changes
from core.data.model import About, train_on
from core.data.pairs import Pair, Rows, load_pair
from core.data.saved import load_monitor, rows_for
from core.data.scoring import Scored, score_rows
from core.data.settings import JOINT, DataSettings
from core.errors import InputError
from core.monitoring import DPDDM, MONITORS
from core.monitoring.deployment import Deployment, deploy
from core.monitoring.monitor import Monitor
from core.monitoring.verdict import Verdict
from core.progress import Job, Progress, stage
from core.streams import stream

_ROUGH_JOINT_ROWS = 100


@dataclass(frozen=True, eq=False)
class Findings:
    about: About
    deployment: Deployment
    scored: Scored
    alpha: float
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    pair: Pair | None = None
    """None for a saved monitor, which has no reference rows and so no `changes` either."""
    changes: tuple[Change, ...] = ()

    @property
    def worse(self) -> bool:
        """Whether D-PDDM alarms."""
        return self.verdicts[DPDDM].alarms(self.alpha)

    @property
    def change_p_value(self) -> float | None:
        """Bonferroni's min(1, 2 min(p_column, p_MMD)), or None for a saved monitor.

        p_column is the smallest Holm-adjusted p-value of the columns.
        """
        if not self.changes:
            return None
        least = min(change.corrected for change in self.changes)
        return min(1.0, 2 * min(least, self.verdicts[JOINT].p_value))

    @property
    def changed(self) -> bool:
        return self.change_p_value is not None and self.change_p_value <= self.alpha

    def ranked(self) -> list[Change]:
        """The column tests, significant ones first, then by decreasing distance."""
        return sorted(self.changes, key=lambda change: not change.changed(self.alpha))


def deployed(settings: DataSettings) -> Job[tuple[About, Deployment, Pair | None]]:
    """The model's description, its deployment, and the tables that it was trained for.

    If the settings name a saved monitor, that is loaded instead and the pair is None.
    """
    settings.require_consent()
    if settings.monitor:
        return *(yield from load_monitor(settings.monitor)), None
    pair = yield from stage(load_pair(settings.inputs()), 0, 0.25)
    job = train_on(pair, settings.classifier, settings.seed)
    about, reference = yield from stage(job, 0.25, 0.7)
    return about, (yield from stage(deploy(reference, settings.rivals), 0.7, 1)), pair


def answer(settings: DataSettings) -> Job[Findings]:
    """The findings of D-PDDM, MMD and the column tests. `with_baselines` adds the other tests."""
    about, deployment, pair = yield from stage(deployed(settings), 0, 0.7)
    if pair:
        rows = pair.current
    elif settings.current.path:
        rows = yield from stage(rows_for(about, settings.current, settings.spelling), 0.7, 0.7)
    else:
        raise InputError("The monitor is open. Now choose a current table for it to test.")
    job = answer_for(about, deployment, rows, pair, settings)
    return (yield from stage(job, 0.7, 1, lambda rough: rough))


def answer_for(
    about: About, deployment: Deployment, rows: Rows, pair: Pair | None, settings: DataSettings
) -> Job[Findings]:
    """The findings on `rows`. Unless they are cached, a quick approximation is yielded first."""
    seed, alpha = settings.seed, settings.test.alpha
    scored = yield from stage(score_rows(about, deployment, rows, seed), 0, 0.5)
    changes = (yield from stage(column_changes(pair, seed), 0.5, 0.8)) if pair else ()
    m = min(settings.test.batch_size, len(scored.sample))

    def findings(dpddm: Monitor, joint_rows: int) -> Job[Findings]:
        verdicts = {DPDDM: (yield from _verdict(DPDDM, dpddm, scored, m, seed))}
        if deployment.reference:
            joint = deployment.monitor(JOINT)
            verdicts[JOINT] = yield from _verdict(JOINT, joint, scored, joint_rows, seed)
        return Findings(about, deployment, scored, alpha, verdicts, pair, changes)

    exact = findings(deployment.fixed, m)
    try:
        next(exact)
    except StopIteration as cached:
        return cached.value
    rough = yield from stage(findings(deployment.fixed.rough, min(m, _ROUGH_JOINT_ROWS)), 0.8, 0.8)
    yield Progress("Testing", 0.8, rough)
    return (yield from stage(exact, 0.8, 1))


def with_baselines(found: Findings, settings: DataSettings) -> Job[Findings]:
    """`found` with the verdicts of the other detectors that are switched on."""
    names = [name for name in settings.listed_detectors() if name not in found.verdicts]
    m = found.verdicts[DPDDM].batch_rows
    for done, name in enumerate(names):
        job = _verdict(name, found.deployment.monitor(name), found.scored, m, settings.seed)
        verdict = yield from stage(job, done / len(names), (done + 1) / len(names))
        found = replace(found, verdicts={**found.verdicts, name: verdict})
        yield Progress("Running the baselines", (done + 1) / len(names), found)
    return found


@cached_job(20 * len(MONITORS))
def _verdict(name: str, monitor: Monitor, scored: Scored, m: int, seed: int) -> Job[Verdict]:
    yield Progress("Testing", 0.0)
    return (yield from monitor.test(scored.batch[:m], stream(seed, name)))
