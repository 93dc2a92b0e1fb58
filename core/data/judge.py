"""Trains the referees on the reference rows, and calibrates them to the monitored model."""

from dataclasses import dataclass

import numpy as np

from core.caching import Bulky, cached_job
from core.classifiers import Classifier
from core.classifiers.predictors import Trees
from core.data.model import About, prepare, train_on
from core.data.pairs import Pair, Rows
from core.data.scoring import Scored, predictions
from core.data.traits import Traits, leaks, no_better, reliance
from core.estimation import classification, regression
from core.estimation.estimator import Estimator, Opinion
from core.estimation.metrics import BALANCED, Loss, Metric
from core.estimation.outputs import Outputs
from core.estimation.referees import Referees, boosted_regression, class_referees, number_referees
from core.progress import Job, Progress, stage

_REGRESSION_ROUNDS = 60
_LEAK_ROWS = 2000


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The labelled reference rows that neither the model nor the referees were trained on."""

    rows: Rows
    truth: np.ndarray
    opinion: Opinion


@dataclass(frozen=True, eq=False)
class Judge(Bulky):
    """What it takes to say how much worse the model is."""

    traits: Traits
    estimator: Estimator | None = None
    """None if the model's loss on the reference is unknown."""
    regressor: Trees | None = None
    """The model, if Shift Lab trained it as a regression."""
    held: HeldOut | None = None
    """None for a saved monitor."""

    def outputs(self, about: About, scored: Scored) -> Job[Outputs]:
        """The monitored model's outputs on all current rows."""
        rows, trees = scored.rows, self.regressor
        if about.own:
            return about.own.outputs(rows.table, rows.places, about.classes)
        if trees:
            return Outputs((yield from predictions(lambda x: trees(x)[:, 0], about, rows)))
        return Outputs(scored.predicted)


@cached_job(2)
def judge_for(pair: Pair, classifier: Classifier, seed: int) -> Job[Judge]:
    about, reference = yield from stage(train_on(pair, classifier, seed), 0, 0)
    rows, prepared = pair.reference, (yield from prepare(pair, seed))
    truth = about.truth(rows.table)[rows.places]
    labelled = ~np.isnan(truth[prepared.held])
    held, x = prepared.held[labelled], prepared.pool[labelled]
    relied = yield from stage(reliance(reference.model, about.features, prepared.pool), 0, 0.1)
    if len(held) < 2:
        return Judge(Traits(reliance=relied))
    taught, regressor = truth[prepared.training], None
    referees, standard = yield from stage(_referees(pair, seed), 0.1, 0.9)
    if about.own:  # It was not trained here, so every reference row can judge it.
        everywhere = about.own.outputs(rows.table, rows.places, about.classes)
        judged = np.flatnonzero(~np.isnan(truth))
        outputs, said, y = everywhere[held], everywhere.predicted[judged], truth[judged]
    else:
        if standard:
            regressor = boosted_regression(prepared.x, taught, _REGRESSION_ROUNDS, seed)
        said, y = regressor(x)[:, 0] if regressor else reference.model.predict(x), truth[held]
        outputs = Outputs(said)
    yield Progress("Calibrating the referees", 0.9)
    estimator: Estimator
    if standard:
        before = Loss.of_losses(np.abs(y - said))
        calibrating = x, outputs.predicted, truth[held]
        estimator = regression.calibrated(referees, *calibrating, before, standard)
        guesses = no_better(before, float(np.abs(y - np.median(taught)).mean()))
    else:
        counts = classification.confusion(said, y, len(about.classes.names))
        estimator = classification.calibrated(referees, x, outputs, truth[held].astype(int), counts)
        present = len(np.unique(y))
        guesses = present > 1 and no_better(estimator.before(Metric(BALANCED)), 1 - 1 / present)
    leak = yield from _leak(pair, prepared.training[:_LEAK_ROWS], held[:_LEAK_ROWS])
    if about.own and not leak and (said == y).all() and len(y) >= 100:
        leak = about.own.prediction
    unseen = Rows(rows.table, rows.places[held], rows.description)
    opinion = estimator.opinion(x, outputs)
    doubts = tuple(np.quantile(opinion.doubt, np.arange(1, 10) / 10).tolist())
    traits = Traits(reliance=relied, leak=leak, guesses=guesses, doubts=doubts)
    return Judge(traits, estimator, regressor, HeldOut(unseen, truth[held], opinion))


@cached_job(2)
def _referees(pair: Pair, seed: int) -> Job[tuple[Referees, tuple[float, float] | None]]:
    """The referees, which outlive a retrained model, and a regression's centre and unit."""
    prepared = yield from prepare(pair, seed)
    taught = pair.reference.take(prepared.training)
    if not pair.as_number:
        return (yield from class_referees(prepared.x, pair.classes.of(taught), seed)), None
    y = taught.column(pair.classes.column).values
    centre, unit = float(y.mean()), float(y.std()) or 1.0
    return (yield from number_referees(prepared.x, (y - centre) / unit, seed)), (centre, unit)


def _leak(pair: Pair, training: np.ndarray, held: np.ndarray) -> Job[str]:
    """The first feature that gives the label away, or ""."""
    taught, tested = pair.reference.take(training), pair.reference.take(held)
    y, truth = pair.classes.of(taught), pair.classes.of(tested)
    for name in pair.features:
        yield Progress("Looking for a leak", 1.0)
        if leaks(taught.column(name), y, tested.column(name), truth):
            return name
    return ""
