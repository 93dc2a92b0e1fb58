"""The ways to find rivals. The paper's own are written for the neural network."""

from functools import partial

from core.classifiers.rivals.laplace import LAPLACE
from core.classifiers.rivals.method import WITHIN_TOLERANCE, RivalMethod
from core.classifiers.rivals.reweighted import REWEIGHTED
from core.deferred import later

_variational = later.classifiers.mlp.variational.variational_rivals
_DRAWN = "Rivals are draws from a variational posterior."

RIVALS = {
    "laplace": LAPLACE,
    "last-layer": RivalMethod(
        "Variational, last layer", partial(_variational, True), _DRAWN, ("mlp",)
    ),
    "all-weights": RivalMethod(
        "Variational, all weights", partial(_variational, False), _DRAWN, ("mlp",)
    ),
    "optimised": RivalMethod(
        "Constrained optimisation",
        later.classifiers.mlp.fine_tuning.fine_tuner,
        WITHIN_TOLERANCE,
        ("mlp",),
        per_batch=True,
    ),
    "reweighted": REWEIGHTED,
}


def rivals_for(classifier: str) -> dict[str, RivalMethod]:
    """The methods that work with this kind of classifier."""
    return {name: each for name, each in RIVALS.items() if classifier in each.only_for}
