"""What holds for every entry of REMEDIES, with every classifier."""

import numpy as np
import pytest

from core.classifiers import CLASSIFIERS
from core.detect.settings import Experiment
from core.detect.study import study
from core.progress import finish
from core.remedies import REMEDIES
from core.remedies.remedy import Situation


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("name", REMEDIES)
def test_it_keeps_to_its_budget_and_does_no_harm_without_a_shift(name, classifier):
    small = {"data.kind": "gaussians", "data.size": 400, "rivals.count": 50}
    quick = {"classifier.steps": 150, "classifier.tune": False} if classifier == "mlp" else {}
    fitted = finish(study(Experiment().changed(small | {"classifier.kind": classifier} | quick)))
    rows, bought = fitted.sampler.population(fitted.world.no_shift), []
    before = fitted.model.logits(rows.x)

    def buy(numbers):
        bought.extend(numbers)
        return rows.y[numbers]

    after = finish(REMEDIES[name].apply(Situation(fitted.deployment, rows.x[:500], buy, 60)))
    assert bought == list(after.labelled)
    assert len(set(bought)) == 60 * REMEDIES[name].buys_labels
    assert np.mean(after.model.predict(rows.x) != rows.y) < fitted.truth().error + 0.02
    assert np.array_equal(fitted.model.logits(rows.x), before)
