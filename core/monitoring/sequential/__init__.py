"""Monitors of a sequence of batches. Importing them loads no heavy library."""

from core.monitoring.sequential import conformal, from_river
from core.monitoring.sequential.disagreement import SEQUENTIAL_DPDDM
from core.monitoring.sequential.estimate import ESTIMATE

MARTINGALE, ESTIMATED = "martingale", "estimate"

SEQUENTIAL = {
    "naive": conformal.NAIVE,
    "cusum": conformal.CUSUM,
    MARTINGALE: conformal.MARTINGALE,
    "dpddm": SEQUENTIAL_DPDDM,
    ESTIMATED: ESTIMATE,
    "columns": from_river.ON_COLUMNS,
    "adwin": from_river.ADWIN,
    "ddm": from_river.DDM,
    "page-hinkley": from_river.PAGE_HINKLEY,
}


def promise(name: str, alpha: float) -> str:
    return SEQUENTIAL[name].promise.format(alpha=alpha, patience=conformal.patience(alpha))
