"""Whether the model is worse and whether the data changed, for the user's tables."""

from dataclasses import dataclass, replace

from core.caching import cached_job
from core.data.criterion import yardstick
from core.data.drift import Drift, column_changes, drift_alone
from core.data.harm import Assessment, assess
from core.data.later_labels import known_truth
from core.data.model import About, prepare, profile_of
from core.data.monitored import Monitored, Watched, monitor_for
from core.data.pairs import Rows, load_pair
from core.data.saved import load_monitor, rows_for
from core.data.scoring import Scored, score_rows
from core.data.settings import JOINT, DataSettings
from core.errors import InputError
from core.estimation.belief import Harm
from core.monitoring import DPDDM, MONITORS
from core.monitoring.deployment import Deployment
from core.monitoring.monitor import Monitor
from core.monitoring.verdict import Verdict
from core.progress import Job, Progress, stage
from core.streams import stream

_ROUGH_JOINT_ROWS = 100
_STEADY_LEVEL = 0.05
"""The level of the column tests in the verdict on harm, which the α slider must not move."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Findings(Drift):
    watched: Monitored
    scored: Scored
    harm: Assessment

    @property
    def about(self) -> About:
        return self.watched.about

    @property
    def deployment(self) -> Deployment:
        return self.watched.deployment

    @property
    def worse(self) -> bool:
        return self.harm.verdict is Harm.WORSE

    @property
    def disputed(self) -> bool:
        """Whether D-PDDM alarms."""
        return self.verdicts[DPDDM].alarms(self.alpha)

    def relies_on(self, name: str) -> bool | None:
        return self.watched.judge.traits.relies_on(name)


def watching(settings: DataSettings) -> Job[Watched]:
    """The saved monitor that the settings name, or else one that is built from their reference."""
    settings.require_consent()
    if settings.monitor:
        return (yield from load_monitor(settings.monitor))
    pair = yield from stage(load_pair(settings.inputs()), 0, 0.25)
    if pair.labelling is None:
        prepared = yield from stage(prepare(pair, settings.seed), 0.25, 1)
        return Watched(about=profile_of(pair, prepared), pair=pair)
    job = monitor_for(pair, settings.classifier, settings.rivals, settings.seed)
    return (yield from stage(job, 0.25, 1))


def deployed(settings: DataSettings) -> Job[Monitored]:
    """As `watching`, where there must be a model."""
    if not isinstance(watched := (yield from watching(settings)), Monitored):
        raise InputError("This monitor was saved without a label. Only `check` can run it.")
    return watched


def current_rows(watched: Watched, settings: DataSettings) -> Job[Rows]:
    if watched.pair:
        return watched.pair.current
    if not settings.current.path:
        raise InputError("The monitor is open. Now choose a current table for it to test.")
    return (yield from rows_for(watched.about, settings.current, settings.spelling))


def examined(watched: Watched, settings: DataSettings, reveal: bool = True) -> Job[Drift]:
    """The verdicts of all detectors that are switched on, as `Findings` if there is a model."""
    rows = yield from stage(current_rows(watched, settings), 0, 0.2)
    if not isinstance(watched, Monitored):
        return (yield from stage(drift_alone(watched, rows, settings), 0.2, 1))
    found = yield from stage(answer_for(watched, rows, settings, reveal), 0.2, 0.7)
    return (yield from stage(with_baselines(found, settings), 0.7, 1))


def answer(settings: DataSettings, reveal: bool = True) -> Job[Findings]:
    """The harm, and the verdicts of D-PDDM, MMD and the column tests.

    Without `reveal`, the current table's own labels are not used.
    """
    monitored = yield from stage(deployed(settings), 0, 0.7)
    rows = yield from stage(current_rows(monitored, settings), 0.7, 0.7)
    job = answer_for(monitored, rows, settings, reveal)
    return (yield from stage(job, 0.7, 1, lambda rough: rough))


def answer_for(
    monitored: Monitored, rows: Rows, settings: DataSettings, reveal: bool = True
) -> Job[Findings]:
    """The findings on `rows`. Unless they are cached, a quick approximation is yielded first."""
    about, deployment, traits = monitored.about, monitored.deployment, monitored.judge.traits
    seed, alpha, counts = settings.seed, settings.test.alpha, yardstick(monitored, settings.harm)
    labels = known_truth(about, rows, settings.labels, settings.spelling, reveal)
    truth = yield from stage(labels, 0, 0)
    scored = yield from stage(score_rows(about, deployment, rows, seed), 0, 0.4)
    changes = yield from stage(column_changes(monitored, rows, seed), 0.4, 0.6)
    moved = [c for c in changes if c.matters(_STEADY_LEVEL) and traits.relies_on(c.name)]
    job = assess(monitored, scored, moved if changes else None, counts, truth, seed)
    harm = yield from stage(job, 0.6, 0.8)
    m = min(settings.test.batch_size, len(scored.sample))

    def findings(dpddm: Monitor, joint_rows: int) -> Job[Findings]:
        verdicts = {DPDDM: (yield from _verdict(DPDDM, dpddm, scored, m, seed))}
        if deployment.reference:
            joint = deployment.monitor(JOINT)
            verdicts[JOINT] = yield from _verdict(JOINT, joint, scored, joint_rows, seed)
        # With no referees, D-PDDM's silence is the only evidence, and it is good evidence.
        silent = harm.belief is None and not changes and not verdicts[DPDDM].alarms(alpha)
        return Findings(
            watched=monitored,
            rows=rows,
            alpha=alpha,
            verdicts=verdicts,
            changes=changes,
            scored=scored,
            harm=replace(harm, verdict=Harm.NO_SIGN) if silent else harm,
        )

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
