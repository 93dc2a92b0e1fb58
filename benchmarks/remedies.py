"""On how many of 20 seeds each remedy helps, hurts or fails where the manual says it does.

An argument gives the first seed. It exits with 1 if a claim holds on fewer than 18.
"""

import sys
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool

import numpy as np

from core.commands.common import table
from core.detect.remedies import remedy
from core.detect.settings import DetectSettings
from core.detect.showcases import showcase
from core.detect.study import study
from core.detect.uncertainty import conformal_sets
from core.progress import finish
from core.remedies import REMEDIES

SEEDS, NEEDED = 20, 18
Trial = tuple[bool, float, float]
"""Whether the claim holds, and the figure before and after."""


def shown(kind: str, helps: bool, seed: int, **changes: object) -> Trial:
    settings = showcase(DetectSettings().changed({"remedy.kind": kind, "seed": seed}), helps)
    choice = settings.remedy.changed(changes)
    before = finish(study(settings.experiment())).truth(settings.shift)
    after = finish(remedy(settings.experiment(), choice)).truth
    holds = before.is_worse_than(after) if helps else after.is_worse_than(before)
    return holds, before.error, after.error


def all_at_once(seed: int) -> Trial:
    """It fails if it mends less than half of the error."""
    _, before, after = shown("self-training", True, seed, steps=1)
    return after > before / 2, before, after


def coverage(changes: dict, holds: Callable[[float, float], bool], seed: int) -> Trial:
    settings = DetectSettings().changed(
        {"data.overlap": 0.5, "seed": seed, "shift.zeta": 0.0} | changes
    )
    sets = finish(conformal_sets(finish(study(settings.experiment())), settings.shift, 0.9))
    plain, weighted = (each.coverage for each in sets)
    return holds(plain, weighted), plain, weighted


def is_level(plain: float, _: float) -> bool:
    return abs(plain - 0.9) <= 0.01


def returns(plain: float, weighted: float) -> bool:
    return plain < 0.88 and abs(weighted - 0.9) <= 0.02


def stays_low(_: float, weighted: float) -> bool:
    return weighted < 0.85


CLAIMS: dict[str, Callable[[int], Trial]] = {
    **{
        f"{entry.label} {'helps' if helps else 'hurts'}": partial(shown, kind, helps)
        for kind, entry in REMEDIES.items()
        for helps in (True, False)
    },
    "Self-training fails all at once": all_at_once,
    "Conformal sets cover with no shift": partial(coverage, {}, is_level),
    "Weights bring coverage back": partial(
        coverage, {"classifier.kind": "logistic", "shift.zeta": 1.2}, returns
    ),
    "Weights fail under concept shift": partial(coverage, {"shift.rule": 1.0}, stays_low),
}


def main() -> None:
    rows, first = [], int(sys.argv[1]) if sys.argv[1:] else 0
    with Pool(2) as pool:
        for name, claim in CLAIMS.items():
            holds, before, after = np.transpose(pool.map(claim, range(first, first + SEEDS)))
            rows.append((name, int(holds.sum()), *(f"{np.median(v):.3f}" for v in (before, after))))
    print(table(("claim", f"seeds of {SEEDS}", "before, median", "after"), rows))
    sys.exit(any(row[1] < NEEDED for row in rows))


if __name__ == "__main__":
    main()
