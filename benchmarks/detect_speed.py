"""The processor time of Detect's computations, without the window.

python -m benchmarks.detect_speed
"""

import time
from collections.abc import Iterator

import numpy as np
from tabulate import tabulate

from core.classifiers import CLASSIFIERS
from core.classifiers.mlp import Mlp
from core.classifiers.rivals import RIVALS, rivals_for
from core.detect.settings import DetectSettings
from core.detect.study import study
from core.figures.detect.live import live
from core.monitoring import LABELS
from core.monitoring.deployment import deploy, train
from core.monitoring.monitor import Batch
from core.monitoring.settings import Search
from core.progress import Job, finish

VIEWS: dict[str, dict[str, object]] = {
    "defaults": {},
    "d = 10": {"data.dims": 10},
    "Gaussians, logistic": {"data.kind": "gaussians", "classifier.kind": "logistic"},
    "m = 500": {"test.batch_size": 500},
    **{RIVALS[method].label: {"rivals.method": method} for method in list(rivals_for("mlp"))[1:]},
}


def milliseconds(job: Job[object]) -> float:
    started = time.process_time()
    finish(job)
    return 1000 * (time.process_time() - started)


def drags() -> Iterator[tuple[str, float, float]]:
    for seed, (name, changes) in enumerate(VIEWS.items()):
        settings = DetectSettings(seed=seed).changed(changes)
        first = milliseconds(live(settings, True))
        path = settings.data.harmful.path
        moves = [settings.changed({path: value}) for value in np.linspace(-4, 4, 60).tolist()]
        yield name, first, np.percentile([milliseconds(live(move, True)) for move in moves], 95)


def tests() -> Iterator[tuple[object, ...]]:
    settings = DetectSettings()
    fitted = finish(study(settings))
    for name, label in LABELS.items():
        test, rng = fitted.deployment.monitor(name).test, fitted.sampler.rng(0)
        batches = (map(Batch, fitted.sampler.batches(settings.shift, m, 0)) for m in (50, 500))
        yield label, *(np.median([milliseconds(test(x, rng)) for x in each]) for each in batches)


def fit(rows: int, columns: int, classes: int) -> Job[None]:
    x = np.random.default_rng(0).standard_normal((rows + 4000, columns), dtype=np.float32)
    known = x[:rows], x[:rows, :classes].argmax(1)
    yield from deploy((yield from train(Mlp(), *known, classes, x[rows:], 0)), Search())


if __name__ == "__main__":
    for kind in CLASSIFIERS.values():  # Imports are not timed.
        finish(kind().fit(np.eye(2), np.arange(2), 2, 0))
    print(tabulate(drags(), ["view", "first (ms)", "a drag step, p95 (ms)"], floatfmt=".1f"))
    print(tabulate(tests(), ["one test", "m = 50 (ms)", "m = 500 (ms)"], floatfmt=".1f"))
    shapes = [(2000, 20, 2), (2000, 64, 10), (16_000, 900, 2)]
    fits = [(*shape, milliseconds(fit(*shape)) / 1000) for shape in shapes]
    print(tabulate(fits, ["rows", "columns", "classes", "fit (s)"], floatfmt=".1f"))
