"""How much worse the model is on the current rows, with whatever labels there are."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from core.caching import cached_job
from core.data.changes import Change, compare
from core.data.criterion import Yardstick
from core.data.judge import Judge
from core.data.model import About, encoded
from core.data.monitored import Monitored
from core.data.scoring import Scored
from core.data.segments import Ledger, Segment, column_parts, find_segments, former_share, joined
from core.data.sketches import sketch
from core.estimation.belief import Belief, Harm
from core.estimation.classification import ClassEstimator
from core.estimation.collapse import Collapse, collapses, vanished
from core.estimation.estimator import Opinion
from core.estimation.labelling import ROUND, asking_order, is_fair
from core.estimation.metrics import Metric
from core.estimation.outputs import Outputs
from core.progress import Job, Progress, stage
from core.streams import stream

FEWEST_LABELS = 10
_NEARLY_ALL = 0.95
_MAY_SKIP = 5
"""How many rows of a round may stay without a label before the next round is listed."""
_EXPLAINING_COLUMNS, _EXPLAINING_BINS = 20, 10


@dataclass(frozen=True, eq=False)
class Assessment:
    yardstick: Yardstick
    outputs: Outputs
    truth: np.ndarray
    """(rows,): the labels that are known, as `About.truth` gives them."""
    verdict: Harm = Harm.CANNOT_TELL
    blind: Belief | None = None
    """The belief without labels. A monitor of version 1 has none."""
    informed: Belief | None = None
    """The belief with labels, if there are enough."""
    used: int = 0
    """How many labels went into it."""
    complete: bool = False
    """Whether it is the measured change."""
    collapses: tuple[Collapse, ...] = ()
    label_change: Change | None = None
    segments: tuple[Segment, ...] = ()
    columns: dict[str, float] = field(default_factory=dict)
    """The columns whose moves explain the change, each with its part."""
    asked: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """The rows to label, as indices: the rounds so far, and the next."""

    @property
    def belief(self) -> Belief | None:
        return self.informed or self.blind

    @property
    def labelled(self) -> int:
        return int((~np.isnan(self.truth)).sum())


def assess(
    monitored: Monitored,
    scored: Scored,
    moved: list[Change] | None,
    counts: Yardstick,
    truth: np.ndarray,
    seed: int,
) -> Job[Assessment]:
    """`moved` is the changed columns that the model relies on, largest first; None if unknown."""
    listed = None if moved is None else tuple(moved)
    return _assessed(monitored, scored, listed, counts, truth.tobytes(), seed)


@cached_job(3)
def _assessed(
    monitored: Monitored,
    scored: Scored,
    moved: tuple[Change, ...] | None,
    counts: Yardstick,
    labels: bytes,
    seed: int,
) -> Job[Assessment]:
    about, judge, metric, truth = (
        monitored.about,
        monitored.judge,
        counts.metric,
        np.frombuffer(labels),
    )
    outputs, opinion = yield from stage(_opinion(about, judge, scored), 0, 0.4)
    found = Assessment(counts, outputs, truth)
    if opinion is None:
        return found
    opinion = replace(opinion, moved=moved[0].size if moved else 0.0)
    estimator, known = opinion.estimator, ~np.isnan(truth)
    order = scored.sample[asking_order(opinion, metric, stream(seed, "asking"))]
    asked = _rounds_so_far(order, known)
    job = _with_labels(about, scored, outputs, opinion, truth, asked, seed)
    believe, used, complete = yield from stage(job, 0.4, 0.5)
    found = replace(found, blind=opinion.blind(metric), used=used, complete=complete, asked=asked)
    found = replace(found, informed=believe(metric) if used else None)
    if isinstance(estimator, ClassEstimator) and estimator.referees:
        yield Progress("Checking each class", 0.5)
        fallen = collapses(estimator, believe)
        if not (complete or fallen):
            fallen = vanished(estimator, outputs.predicted)
        found = replace(found, collapses=tuple(fallen))
    if complete and (before := monitored.reference_labels()):
        after, sketched = about.as_column(truth), monitored.sketches.get(about.classes.column)
        change = compare(
            before, sketched.coarse(after) if sketched else after, stream(seed, "label")
        )
        found = replace(found, label_change=replace(change, corrected=change.p_value))
    if (belief := found.belief) is None:
        return found
    verdict = belief.verdict(counts.rise, steady=moved == ())
    if verdict is Harm.NO_SIGN and found.collapses:
        verdict = Harm.CANNOT_TELL
    found = replace(found, verdict=verdict)
    if verdict is Harm.NO_SIGN or belief.change <= 0 or moved is None:
        return found
    return (yield from stage(_located(monitored, scored, opinion, found, moved, seed), 0.6, 1))


@cached_job(3)
def _opinion(about: About, judge: Judge, scored: Scored) -> Job[tuple[Outputs, Opinion | None]]:
    """The model's outputs on all rows, and the referees' opinion of `scored.sample`."""
    outputs = yield from judge.outputs(about, scored)
    yield Progress("Asking the referees", 0.5)
    estimator = judge.estimator
    return outputs, estimator.opinion(scored.x, outputs[scored.sample]) if estimator else None


def _rounds_so_far(order: np.ndarray, known: np.ndarray) -> np.ndarray:
    end = ROUND
    while end < len(order) and (~known[order[end - ROUND : end]]).sum() <= _MAY_SKIP:
        end += ROUND
    return order[:end]


def _with_labels(
    about: About,
    scored: Scored,
    outputs: Outputs,
    opinion: Opinion,
    truth: np.ndarray,
    asked: np.ndarray,
    seed: int,
) -> Job[tuple[Callable[[Metric], Belief | None], int, bool]]:
    """How to get any metric's belief, the number of labels in it, and whether it is measured.

    Labels on rows that were picked for being doubtful would overstate the loss, and are not used.
    """
    estimator, known, rows = opinion.estimator, ~np.isnan(truth), scored.sample
    count = int(known.sum())
    measured = partial(estimator.measured, predicted=outputs.predicted, truth=truth)
    if count >= _NEARLY_ALL * len(truth):
        return measured, count, True
    if count < FEWEST_LABELS:
        return opinion.blind, 0, False
    if count < len(rows) and len(more := np.setdiff1d(np.flatnonzero(known), rows)):
        x = np.concatenate([scored.x, (yield from encoded(about.features, scored.rows, more))])
        rows = np.r_[rows, more]
        opinion = replace(estimator.opinion(x, outputs[rows]), moved=opinion.moved)
    if not (known[rows].any() and is_fair(opinion, known[rows])):
        known &= np.isin(np.arange(len(truth)), asked)
    elif count >= len(scored.sample):
        return measured, count, True
    if known.sum() < FEWEST_LABELS:
        return opinion.blind, 0, False
    fair = np.where(known, truth, np.nan)[rows]
    return (lambda m: opinion.informed(m, fair, stream(seed, "labels"))), int(known.sum()), False


def _located(
    monitored: Monitored,
    scored: Scored,
    opinion: Opinion,
    found: Assessment,
    moved: tuple[Change, ...],
    seed: int,
) -> Job[Assessment]:
    """`found` with its segments and columns: of the true loss if complete, else of the expected."""
    estimator, metric, held = opinion.estimator, found.yardstick.metric, monitored.judge.held
    kept = ~(found.complete & np.isnan(found.truth[scored.sample]))
    places, rng = scored.sample[kept], stream(seed, "segments")
    if found.complete:
        new = estimator.terms(metric, found.outputs.predicted[places], found.truth[places])
        old = estimator.terms(metric, held.opinion.predicted, held.truth) if held else None
    else:
        new, old = opinion.terms(metric), held.opinion.terms(metric) if held else None
    usual = estimator.usual(metric, expected=not found.complete)
    ledger = Ledger.of(old, new, usual, rng)
    explained = ledger
    if not held:
        doubted = Ledger.of(None, opinion.terms(metric), estimator.usual(metric, True), rng).excess
        usual_part = doubted * former_share(monitored.judge.traits.doubts, opinion.doubt)
        ledger = replace(ledger, excess=ledger.excess - usual_part[kept])
    rows = replace(scored.rows, places=scored.rows.places[places])
    names = [feature.name for feature in monitored.about.features if feature.kind != "empty"]
    columns = [joined(held.rows.column(n) if held else None, rows.column(n)) for n in names]
    segments = (yield from find_segments(ledger, columns)) if columns else ()
    sketched = [
        (sketch(monitored.reference_column(c.name), _EXPLAINING_BINS), rows.column(c.name))
        for c in moved[:_EXPLAINING_COLUMNS]
    ]
    return replace(found, segments=segments, columns=column_parts(explained, sketched))
