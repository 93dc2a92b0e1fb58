"""Mysteries on the Detect page."""

import numpy as np

from core.lessons import detect_measures as measure
from core.lessons.mystery import NO, NOWHERE, UNKNOWABLE, YES, Mystery, is_clear, questions
from core.monitoring import DPDDM
from core.progress import Job, stage
from core.scenario import Scenario
from core.settings import MAX_SEED

_PLACES = {
    "zeta": "Along the boundary",
    "gap": "Away from the boundary",
    "positives": "In the classes' shares",
}
_SIZES = {
    "zeta": (-5.5, -5.0, -4.5, -4.0, -3.5, 3.5, 4.0, 4.5, 5.0, 5.5),
    "gap": (2.5, 3.0, 3.5, 4.0),
    "positives": (0.05, 0.1, 0.9, 0.95),
    "rule": (-1.5, -1.0, 1.0, 1.5),
}
_CASES = (
    *((kind, True) for kind in ("", "", "zeta", "gap", "positives")),
    *((kind, False) for kind in ("", "rule", "zeta", "zeta", "gap")),
)
"""What shifts, and whether the student is told that the labelling rule did not."""
_TRUTHS = {
    "": "Nothing shifted",
    "zeta": "The points slid along the wave to ζ = {size:g}",
    "gap": "The gap Δ widened to {size:g}",
    "positives": "The share of class + went to {size:.0%}",
    "rule": "The labelling rule moved by {size:g}",
}
_BASELINES = ("mmd", "kl", "bbsd")
_SHOW = ("scene", "null", "verdicts", "verdict.kl", "new-sample", "test.batch_size")


def pose(number: int) -> Job[Mystery]:
    rng = np.random.default_rng([number, 0])
    kind, audited = _CASES[rng.integers(len(_CASES))]
    while True:
        size = float(rng.choice(_SIZES.get(kind, (0,))))
        changes = {"shift.zeta": 0.0, **({f"shift.{kind}": size} if kind else {})}
        changes |= {"test.batch_size": 200, "sample": int(rng.integers(MAX_SEED))}
        settings = Scenario().detect.changed(changes | {"detectors.running": _BASELINES})
        before = yield from stage(measure.training_error(settings))
        after = yield from stage(measure.error(settings))
        alarms = set()
        for name in (DPDDM, *_BASELINES):
            if (yield from measure.p(settings, name)) <= settings.test.alpha:
                alarms.add(name)
        harmful, visible = kind in ("zeta", "rule"), kind in _PLACES
        if is_clear(after - before, harmful) and bool(alarms) == visible:
            break

    brief = "The orange batch has no labels. At most one thing has changed. " + (
        "An audit has shown that it is not the labelling rule."
        if audited
        else "Nobody has checked the labelling rule."
    )
    solution = (
        f"{_TRUTHS[kind].format(size=size)}. The error went from {before:.1%} to {after:.1%}."
    )
    answers = (YES, YES if harmful else NO, _PLACES[kind]) if visible else (NO, NO, NOWHERE)
    if not (visible or audited):
        answers = (UNKNOWABLE,) * 3
        solution += " A moved rule and no shift at all give exactly the same unlabelled points."
    scenario = Scenario(reveal_truth=False, detect=settings)
    return Mystery(
        scenario, _SHOW, brief, questions(*answers, tuple(_PLACES.values()), UNKNOWABLE), solution
    )
