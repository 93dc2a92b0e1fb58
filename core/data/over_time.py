"""The sequential monitors on a user's current rows, in the order of their periods."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.caching import cached_job
from core.data.monitored import Monitored
from core.data.periods import ordering, periods
from core.data.scoring import Scored, score_rows
from core.errors import InputError
from core.estimation.outputs import Outputs
from core.monitoring.sequential import SEQUENTIAL
from core.monitoring.sequential.disagreement import RIVALS_USED
from core.monitoring.sequential.kind import Brief, Reading
from core.monitoring.sequential.scores import shift_scores, with_confidence
from core.monitoring.sequential.watch import Watchers
from core.progress import Job, Progress, stage
from core.streams import stream

MOST_BATCHES, SMALLEST_BATCH = 200, 5
_FEWEST_REFERENCE_ROWS = 20


@dataclass(frozen=True, eq=False)
class History:
    axis: str
    """The column that orders the rows."""
    periods: list[str]
    """By batch, the period of its last row."""
    evidence: dict[str, np.ndarray]
    """By monitor, (batches,). A monitor that lacks what it reads is left out."""
    errors: np.ndarray
    """(batches, batch size): 1 for a mistake, or the absolute error. NaN without a label."""
    estimates: np.ndarray | None


def history(
    monitored: Monitored,
    scored: Scored,
    truth: np.ndarray,
    order: str,
    alpha: float,
    delay: int,
    seed: int,
) -> Job[History]:
    """`truth` holds the current rows' known labels, as `About.truth` gives them."""
    about, cut = monitored.about, periods(scored.rows, order)
    when = ordering(scored.rows, order).values[scored.sample]
    # The sample is in random order, so rows of one moment are shuffled, however the file is sorted.
    dated = np.argsort(when, kind="stable")[: np.count_nonzero(~np.isnan(when))]
    m = max(SMALLEST_BATCH, -(-len(dated) // MOST_BATCHES))
    if len(dated) < 2 * m:
        raise InputError(f"A timeline needs {2 * m} rows with a value of “{cut.axis}”.")
    used = dated[len(dated) % m :]  # The latest rows matter most.
    read, reference, unit = yield from stage(_prepared(monitored, seed), 0, 0.7)
    rows, errors = yield from stage(_readings(monitored, scored, truth, read, unit), 0.7, 0.9)
    if np.isnan(errors).all():
        del rows[Reading.LOSS]
    names = [name for name, kind in SEQUENTIAL.items() if kind.reads in rows]
    watch = Watchers(
        names, reference, Brief(alpha, m, about.as_number), delay, stream(seed, "ties")
    )
    yield Progress("Watching the periods", 0.9)
    evidence = watch.update({reading: values[used] for reading, values in rows.items()})
    last = cut.of_row[scored.sample[used[m - 1 :: m]]]
    spelled = [cut.names[period] for period in last]
    return History(
        cut.axis, spelled, evidence, errors[used].reshape(-1, m), watch.estimated(evidence)
    )


_Scores = Callable[[np.ndarray], np.ndarray] | None


@cached_job(2)
def _prepared(
    monitored: Monitored, seed: int
) -> Job[tuple[_Scores, dict[Reading, np.ndarray], float]]:
    """The scores, the held-out rows' readings, and the size of a regression's label."""
    deployment, held = monitored.deployment, monitored.judge.held
    if not (held and deployment.reference) or len(held.truth) < _FEWEST_REFERENCE_ROWS:
        return None, {Reading.DISAGREEMENT: deployment.fixed.pool[:, :RIVALS_USED]}, 0.0
    yield Progress("Preparing the monitors", 0)
    scores, unit = shift_scores(deployment.reference), float(held.truth.std()) or 1.0
    scored = yield from stage(score_rows(monitored.about, deployment, held.rows, seed), 0.3, 0.7)
    rows, _ = yield from stage(_readings(monitored, scored, held.truth, scores, unit), 0.7, 1)
    return scores, rows, unit


def _readings(
    monitored: Monitored, scored: Scored, truth: np.ndarray, scores: _Scores, unit: float
) -> Job[tuple[dict[Reading, np.ndarray], np.ndarray]]:
    """What the monitors read of the sampled rows, and the model's errors on them."""
    about, judge = monitored.about, monitored.judge
    outputs: Outputs = (yield from judge.outputs(about, scored))[scored.sample]
    errors = np.abs(outputs.predicted - truth[scored.sample])
    errors = errors if about.as_number else np.sign(errors)
    size = (unit or float(outputs.predicted.std()) or 1.0) if about.as_number else 1.0
    rows = {Reading.LOSS: (errors / size) ** 2}
    rows[Reading.DISAGREEMENT] = scored.disagreement[:, :RIVALS_USED]
    if scores and judge.estimator:
        rows[Reading.SCORES] = scores(scored.x)
        rows[Reading.COLUMNS] = with_confidence(monitored.deployment.model, scored.x)
        rows[Reading.DOUBT] = judge.estimator.doubt(scored.x, outputs)
    return rows, errors
