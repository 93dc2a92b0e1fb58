"""Every world: false alarms with no shift (`level`), and speed in the window (`speed`).

python -m benchmarks.worlds level|speed [CLASSIFIER ...]
"""

import sys
import time
from itertools import product
from multiprocessing import Pool

import numpy as np
from scipy import stats

from core.classifiers import CLASSIFIERS
from core.commands.common import table
from core.detect.settings import DetectSettings
from core.detect.sweeps import survey
from core.monitoring import DPDDM, LABELS, MONITORS
from core.monitoring.monitor import Uses
from core.progress import finish
from core.worlds import WORLDS

ALPHA, SEEDS, TRIALS = 0.05, 10, 40


def alarms(world: str, classifier: str, seed: int) -> dict[str, int]:
    """Every detector with the world's usual classifier; with another, those that use the model."""
    usual = DetectSettings().in_world(world).changed({"seed": seed})
    experiment = usual.changed({"classifier.kind": classifier}).experiment()
    names = [
        n
        for n, kind in MONITORS.items()
        if usual.classifier.kind == classifier or kind.uses is not Uses.ROWS
    ]
    found = finish(survey([experiment], experiment.able(names), TRIALS))
    return {name: int((p <= ALPHA).sum()) for name, p in found.p_values.items()}


def level(classifiers: list[str]) -> bool:
    rows, tests = [], []
    with Pool(2) as pool:
        for world, classifier in product(WORLDS, classifiers):
            runs = pool.starmap(alarms, [(world, classifier, seed) for seed in range(SEEDS)])
            counts = {name: sum(run[name] for run in runs) for name in runs[0]}
            rates = [f"{counts[n] / SEEDS / TRIALS:.1%}" if n in counts else "" for n in MONITORS]
            rows.append((world, classifier, *rates))
            tests += counts.values()
    print(table(("world", "classifier", *LABELS.values()), rows))
    least = stats.binom.sf(max(tests) - 1, SEEDS * TRIALS, ALPHA) * len(tests)
    print(f"{sum(tests) / len(tests) / SEEDS / TRIALS:.1%} overall.")
    print(f"The highest rate's p-value, corrected for their number: {min(1, least):.2f}")
    return bool(least > ALPHA)


def speed(classifiers: list[str]) -> bool:
    from benchmarks.driving import drag_latencies, launch, scrolled_to
    from benchmarks.stock_plots import repaint_times
    from tests.gui.user import wait_until

    user, rows, fast = launch(), [], True
    page = user.start("detect")
    for world, classifier in product(WORLDS, classifiers):
        settings = page.settings.in_world(world).changed({"classifier.kind": classifier, "seed": 1})
        start, lead = time.perf_counter(), settings.able([DPDDM])[0]
        page.adopt(settings)
        lanes = [page.live] if lead == DPDDM else [page.live, page.baselines]
        wait_until(lambda lanes=lanes: not any(lane.busy for lane in lanes))
        first = time.perf_counter() - start
        user.settle([page.live, page.referees])
        user.settle([page.live])
        worst = 0.0
        for path, number in settings.shift.sliders().items():
            there = np.linspace(number.low, number.high, 31).tolist()
            slider = scrolled_to(user, f"detect.shift.{path}")
            worst = max(
                worst, 1000 * np.percentile(drag_latencies(user, slider, there + there[::-1]), 95)
            )
            page.adopt(settings)
        user.settle([page.live])
        bare = 1000 * np.percentile(
            repaint_times(page.plots(), page.stage.geometry().size().toTuple()), 95
        )
        rows.append(
            (
                world,
                classifier,
                f"{first:.2f}",
                f"{worst:.1f}",
                f"{bare:.1f}",
                f"{worst / bare:.1f}",
            )
        )
        fast &= first <= 1 and worst <= (33 if settings.data.image_side else 16)
    print(
        table(
            (
                "world",
                "classifier",
                "first verdict, s",
                "slowest slider, 95% ms",
                "bare repaint",
                "ratio",
            ),
            rows,
        )
    )
    return fast


if __name__ == "__main__":
    sys.exit(not {"level": level, "speed": speed}[sys.argv[1]](sys.argv[2:] or list(CLASSIFIERS)))
