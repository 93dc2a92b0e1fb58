"""The ways to find rivals. The paper's own are written for the neural network."""

from functools import partial

from core.classifiers.rivals.laplace import LAPLACE
from core.classifiers.rivals.method import WITHIN_TOLERANCE, RivalMethod
from core.deferred import later

_variational = later.classifiers.mlp.variational.variational_rivals
_DRAWN = "Rivals are draws from a variational posterior."

RIVALS = {
    "laplace": LAPLACE,
    "last-layer": RivalMethod("Variational, last layer", partial(_variational, True), _DRAWN),
    "all-weights": RivalMethod("Variational, all weights", partial(_variational, False), _DRAWN),
    "optimised": RivalMethod(
        "Constrained optimisation",
        later.classifiers.mlp.fine_tuning.fine_tuner,
        WITHIN_TOLERANCE,
        per_batch=True,
    ),
}
