"""Runs Your data on one natural shift, for each of three models, and records what it says."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge

from benchmarks.natural_shifts import LABEL, NaturalShift
from core.data.findings import Findings, answer
from core.data.harm import Assessment, assess
from core.data.model import encoded, prepare
from core.data.settings import DataSettings, own_tables
from core.estimation import classification
from core.estimation.confidence import ConfidenceEstimates
from core.estimation.outputs import Outputs
from core.estimation.referees import class_referees
from core.progress import finish

BUDGETS = (25, 50, 100)
_SMALL_STAND_IN = {"classifier.hidden": 16, "classifier.steps": 150, "classifier.tune": False}
"""It spares time. Only D-PDDM and the reliance on columns depend on the stand-in."""


def trials(shift: NaturalShift, as_number: bool) -> Iterator[dict[str, Any]]:
    """Shift Lab's own model; then a forest and a linear model, given as columns."""
    metric = {"harm.metric": "mae"} if as_number else {}
    yield {"model": "ours", **_trial(shift.old, shift.new, metric)}
    if as_number:
        models = RandomForestRegressor(30, min_samples_leaf=3, random_state=1), Ridge(10)
    else:
        forest = RandomForestClassifier(30, min_samples_leaf=3, random_state=1)
        models = forest, LogisticRegression(C=0.1, max_iter=300)
    # These are trained on rows that Shift Lab never sees, as a user's model would be.
    taught, both = int(0.4 * len(shift.old)), pd.concat([shift.old, shift.new], ignore_index=True)
    x = pd.get_dummies(both.drop(columns=LABEL), dtype=float)
    x = ((x - x[:taught].mean()) / x[:taught].std().replace(0, 1)).fillna(0).clip(-8, 8).to_numpy()
    if not as_number and set(both[LABEL][:taught]) != set(shift.old[LABEL][taught:]):
        return
    for name, model in zip(("forest", "linear"), models, strict=True):
        model.fit(x[:taught], both[LABEL][:taught])
        scored = both.assign(said=model.predict(x))
        changes = metric | _SMALL_STAND_IN | {"own.prediction": "said", "test.batch_size": 50}
        old, new = scored[taught : len(shift.old)], scored[len(shift.old) :]
        given = None if as_number else np.split(model.predict_proba(x[taught:]), [len(old)])
        yield {"model": name, **_trial(old, new, changes, given)}


def _trial(
    old: pd.DataFrame, new: pd.DataFrame, changes: dict, given: list[np.ndarray] | None = None
) -> dict[str, Any]:
    """`given` is the user's model's probabilities on both tables, which only the peers get."""
    with TemporaryDirectory() as folder:
        paths = [str(Path(folder, name)) for name in ("old.csv", "new.csv")]
        old.to_csv(paths[0], index=False)
        new.to_csv(paths[1], index=False)
        settings = DataSettings().with_inputs(own_tables(*paths))
        settings = settings.changed({"label.column": LABEL, **changes})
        found, full = (finish(answer(settings, reveal)) for reveal in (False, True))
    blind, measured = found.harm.blind, full.harm.informed
    assert blind and measured
    record = {
        "before": blind.before,
        "true": measured.change,
        "verdict": str(found.harm.verdict),
        "measured verdict": str(full.harm.verdict),
        "collapse": found.harm.collapses,
        "true collapse": full.harm.collapses,
        "segments": len(full.harm.segments),
        "alarm": found.disputed,
        "belief": blind,
        **{name: getattr(blind, name) for name in ("change", "low", "high")},
        **_with_budgets(found, full.harm),
    }
    return record if found.about.as_number else record | _peers(found, given)


def _with_budgets(found: Findings, full: Assessment) -> dict[str, float]:
    """The error and the coverage with the labels that are asked for, and with random ones."""
    moved = [c for c in found.changes if c.matters(found.alpha) and found.relies_on(c.name)]
    harm, record, rng = found.harm, {}, np.random.default_rng(0)
    losses = np.abs(full.truth - full.outputs.predicted)
    losses = losses if found.about.as_number else losses > 0
    assert full.informed
    for budget in range(BUDGETS[0], BUDGETS[-1] + 1, BUDGETS[0]):
        truth = np.full(len(losses), np.nan)
        truth[harm.asked] = full.truth[harm.asked]
        harm = finish(assess(found.watched, found.scored, moved, harm.yardstick, truth, 0))
        if budget in BUDGETS and (belief := harm.belief):
            plain = [rng.choice(losses, budget, replace=False).mean() for _ in range(20)]
            record |= {
                f"miss {budget}": abs(belief.change - full.informed.change),
                f"plain {budget}": float(np.abs(plain - losses.mean()).mean()),
                f"covers {budget}": belief.low <= full.informed.change <= belief.high,
                f"verdict {budget}": str(harm.verdict),
            }
    return record


def _peers(found: Findings, given: list[np.ndarray] | None) -> dict[str, Any]:
    """ATC's estimate; the arrays for NannyML; and the time of our estimate alone."""
    about, known, held = found.about, found.deployment.known, found.watched.judge.held
    assert held and found.pair and found.harm.blind
    x = finish(encoded(about.features, held.rows, np.arange(len(held.rows))))
    if given:
        (then, now), y = given, about.truth(found.pair.reference.table).astype(int)
    else:
        then, now = (known.model.probabilities(each) for each in (x, found.scored.x))
        y = held.truth.astype(int)
    training = found.pair.reference.take(finish(prepare(found.pair, 0)).training)
    labels = about.classes.of(training)
    outputs, start = Outputs(held.opinion.predicted), time.perf_counter()
    referees = finish(class_referees(known.x, labels, 0))
    counts = classification.confusion(outputs.predicted, held.truth, known.classes)
    timed = classification.calibrated(referees, x, outputs, held.truth.astype(int), counts)
    timed.opinion(found.scored.x, found.harm.outputs[found.scored.sample])
    return {
        "seconds": time.perf_counter() - start,
        "atc": ConfidenceEstimates.calibrated(then, y).atc(now) - found.harm.blind.before,
        "arrays": {"then": then, "y": y, "now": now},
    }
