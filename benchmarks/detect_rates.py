"""Alarm rates in the simulated worlds, beside their targets.

python -m benchmarks.detect_rates [power] [level] [table] [kinds]
"""

import sys
from itertools import product

import numpy as np
from scipy import stats
from tabulate import tabulate

from core.classifiers import CLASSIFIERS
from core.classifiers.rivals import RIVALS, rivals_for
from core.detect.settings import Experiment
from core.detect.sweeps import Survey, survey
from core.monitoring import DPDDM, LABELS
from core.progress import finish
from core.worlds import WORLDS
from core.worlds.sine import SineShift

ALPHA, LEVEL = 0.05, 0.06
Changes = dict[str, object]

# Dimensions, batch size, values of ζ, and the targets for the mean and for the worst seed.
POWER = [
    (2, 20, [2.0], 0.93, 0.80),
    (2, 50, [1.0], 0.65, 0.0),
    (2, 20, [3.0, 4.0, 5.0, 6.0], 0.98, 0.98),
    (10, 50, [1.0], 0.85, 0.0),
    (10, 50, [1.5, 2.0, 3.0, 4.0, 5.0, 6.0], 0.90, 0.0),
]
SHIFTS: dict[str, Changes] = {
    "ζ = 0.5": {"shift.zeta": 0.5},
    "ζ = 1": {"shift.zeta": 1.0},
    "ζ = 2": {"shift.zeta": 2.0},
    "ζ = 3": {"shift.zeta": 3.0},
    "gap Δ = 2": {"shift.gap": 2.0},
    "spread 0.5": {"shift.more.spread": 0.5},
    "spread 2": {"shift.more.spread": 2.0},
    "90% class +": {"shift.positives": 0.9},
    "half mirrored": {"shift.more.mirrored": 0.5},
    "overlap 1": {"shift.more.overlap": 1.0},
    "rule at 1": {"shift.rule": 1.0},
}


def measure(seeds: int, cases: list[Changes], names: list[str], trials: int) -> list[Survey]:
    def cells(seed: int) -> list[Experiment]:
        return [Experiment(shift=SineShift(), seed=seed).changed(case) for case in cases]

    return [finish(survey(cells(seed), names, trials)) for seed in range(seeds)]


def rates(surveys: list[Survey], name: str) -> np.ndarray:
    """(seeds, cases)"""
    return np.array([found.rates(name).rate for found in surveys])


def power() -> bool:
    """D-PDDM over 20 training seeds, with 200 batches each."""
    cases = [
        {"data.dims": d, "test.batch_size": m, "shift.zeta": zeta}
        for d, m, zetas, _, _ in POWER
        for zeta in zetas
    ]
    gaps = [{"shift.gap": gap, "data.dims": d} for d in (2, 10) for gap in (0.5, 1.0, 2.0, 4.0)]
    found = rates(measure(20, cases + gaps, [DPDDM], 200), DPDDM)
    *groups, flat, deep = np.split(found, np.cumsum([*(len(row[2]) for row in POWER), 4]), axis=1)
    rows = []
    for (d, m, zetas, mean, worst), group in zip(POWER, groups, strict=True):
        target = f"≥ {mean:.0%}" + (f", worst ≥ {worst:.0%}" if worst else "")
        met = group.mean(0).min() >= mean and group.min() >= worst
        rows.append((f"d={d}, m={m}, ζ={zetas}", group.mean(0).min(), group.min(), target, met))
    for d, group in ((2, flat), (10, deep)):
        met = stats.binomtest(round(200 * group.max()), 200, ALPHA, "greater").pvalue > 0.001
        rows.append((f"d={d}, m=50, gap 0.5 to 4", group.mean(0).max(), group.max(), "≤ 5%", met))
    return report(["case", "mean", "worst seed", "target"], rows)


def level() -> bool:
    """With no shift: 2,000 batches over 20 seeds. Fails if a binomial test rejects 6% at 0.001."""
    sizes = (10, 50, 200)
    cases: list[Changes] = [{"test.batch_size": m} for m in sizes]
    runs = {label: (name, cases) for name, label in LABELS.items()}
    runs["D-PDDM, d=10"] = DPDDM, [case | {"data.dims": 10} for case in cases]
    for method in list(rivals_for("mlp"))[1:]:
        runs[RIVALS[method].label] = DPDDM, [case | {"rivals.method": method} for case in cases]
    rows = []
    for label, (name, own) in runs.items():
        p = np.hstack([found.p_values[name] for found in measure(20, own, [name], 100)])
        alarms = (p <= ALPHA).sum(1)
        met = all(stats.binomtest(k, p.shape[1], LEVEL, "greater").pvalue > 0.001 for k in alarms)
        distance = max(stats.kstest(row, "uniform").statistic for row in p)
        rows.append((label, *(alarms / p.shape[1]), distance, met and distance < 0.06))
    return report(["detector", *(f"m={m}" for m in sizes), "distance from uniform"], rows)


def report(header: list[str], rows: list[tuple]) -> bool:
    """Each row ends with whether it met its target."""
    lines = [(*row, "met" if met else "MISSED") for *row, met in rows]
    print(tabulate(lines, [*header, ""], floatfmt=".1%"))
    return all(row[-1] for row in rows)


def table() -> bool:
    """Every detector on every kind of shift, at d = 2 and m = 50: 400 batches over 10 seeds."""
    cases = list(SHIFTS.values())
    surveys = measure(10, cases, list(LABELS), 40)
    rows = [("True error", *np.mean([found.errors for found in surveys], axis=0))]
    rows += [(label, *rates(surveys, name).mean(0)) for name, label in LABELS.items()]
    for method in list(rivals_for("mlp"))[1:]:
        own = measure(10, [case | {"rivals.method": method} for case in cases], [DPDDM], 40)
        rows.append((RIVALS[method].label, *rates(own, DPDDM).mean(0)))
    print(tabulate(rows, ["", *SHIFTS], tablefmt="github", floatfmt=".0%"))
    return True


def kinds() -> bool:
    """Each world with each classifier, at m = 50: 2,000 batches over 20 seeds."""
    rows = []
    for world, classifier in product(WORLDS.values(), CLASSIFIERS):
        chosen = {"data.kind": world().kind, "classifier.kind": classifier}
        harmful, harmless = world.harmful, world.harmless
        shifts = [(harmful, 0.0), (harmful, harmful.ladder[-1]), (harmless, harmless.ladder[-1])]
        surveys = measure(20, [chosen | {c.path: at} for c, at in shifts], [DPDDM], 100)
        still, hurt, eased = rates(surveys, DPDDM).mean(0)
        before, after, _ = np.mean([found.errors for found in surveys], axis=0)
        met = stats.binomtest(round(2000 * still), 2000, LEVEL, "greater").pvalue > 0.001
        rows.append((world.label, classifier, before, after, still, hurt, eased, met))
    header = ["world", "classifier", "error", "harmed", "no shift", "harmful", "harmless"]
    return report(header, rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (power, level, table, kinds)}
    results = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(results))
