"""Delay at equal false alarms: our label-free monitors against river's and Frouros's.

Every monitor sees the same reference rows and batches. Its threshold is set so that 5% of the runs
alarm before the shift. A peer's delay is that of its best settings on these same runs, which
favours the peer. It needs Frouros, as in peers-detect.txt.

    python -m benchmarks.stream_peers [--runs N] [WORLD:SLIDER=SIZE/BATCH_SIZE ...]
"""

import argparse
import re
from itertools import product

import numpy as np
from frouros.detectors.data_drift import MMD, KSTest
from river.drift import ADWIN, PageHinkley
from scipy.spatial.distance import cdist, pdist
from tabulate import tabulate

from core.detect.over_time.future import Future, ShiftCurve
from core.detect.over_time.futures import first_passages, performance
from core.detect.over_time.service import Arrivals, brief_of, service
from core.detect.settings import DetectSettings
from core.monitoring.sequential import SEQUENTIAL
from core.monitoring.sequential.scores import with_confidence
from core.progress import finish
from core.worlds.world import Sample

CHANGE, BATCHES, FALSE_ALARMS = 100, 250, 0.05
CASES = [
    "gaussians:more.overlap=0.6/25",
    "moons:noise=1.7/5",
    "painted:spread=2.2/5",
    "shortcut:noise=1.3/25",
    "shortcut:agrees=0.9/50",
    "digits:noise=0.1/5",
    "gaussians:turn=8/50",
    "sine:zeta=0.1/50",
]
OURS = ("cusum", "martingale", "dpddm", "estimate")
WINDOWS, BANDWIDTHS, SLACKS = (2, 5, 10, 20, 40, 80), (1 / 8, 1 / 4, 1 / 2, 1), (0.1, 0.2, 0.4, 0.8)
DELTAS = np.geomspace(0.9, 1e-5, 8)
LANDMARKS, CUTS = 300, 100


def moving_means(values, window):
    """The mean of each batch's last `window` batches. Earlier ones count as zero."""
    sums = values.cumsum(0)
    sums[window:] -= sums[:-window].copy()
    return sums / window


def sliding_mmd(reference, batches):
    """Frouros's streaming MMD, through Nyström features: its own takes seconds for each batch."""
    landmarks = reference[:LANDMARKS]
    median = np.median(pdist(landmarks))
    rows = np.concatenate([reference, *batches])
    squared = cdist(rows, landmarks, "sqeuclidean").astype(np.float32)
    for share in BANDWIDTHS:
        kernel = np.exp(np.maximum(squared / np.float32(-2 * (share * median) ** 2), -50))
        values, vectors = np.linalg.eigh(kernel[:LANDMARKS].astype(float))
        whiten = vectors[:, values > 1e-4] / np.sqrt(values[values > 1e-4])
        means = kernel[len(reference) :].reshape(*batches.shape[:2], -1).mean(1)
        gaps = (means - kernel[: len(reference)].mean(0, dtype=float)) @ whiten
        for window in WINDOWS:
            yield ("MMD", share, window), np.square(moving_means(gaps, window)).sum(1)


def sliding_ks(reference, batches):
    """By window, (T, d): Frouros's incremental KS statistic, on a grid of quantiles."""
    cuts = np.quantile(reference, (np.arange(CUTS) + 0.5) / CUTS, axis=0).T
    gaps = (batches[..., None] <= cuts).mean(1) - (reference[..., None] <= cuts).mean(0)
    return {window: np.abs(moving_means(gaps, window)).max(2) for window in WINDOWS}


def page_hinkley(primer, means, slack):
    detector, path = PageHinkley(delta=slack, threshold=np.inf), []
    for value in [*primer.tolist(), *means.tolist()]:
        detector.update(value)
        rise = detector._sum_increase - detector._min_increase
        path.append(max(rise, detector._max_decrease - detector._sum_decrease))
    return path[len(primer) :]


def adwin(primer, batches):
    """The rank of the strictest δ that alarms at each batch."""
    path = np.zeros(len(batches))
    for rank, delta in enumerate(DELTAS, 1):
        detector = ADWIN(delta)
        for index, value in enumerate([*primer.tolist(), *batches.ravel().tolist()], -len(primer)):
            detector.update(value)
            if detector.drift_detected and index >= 0:
                path[index // batches.shape[1]] = rank
                break
        else:
            break
    return path


def peers(model, reference, batches):
    """By peer and settings, its statistic after each batch."""
    yield from sliding_mmd(reference, batches)
    m, d = batches.shape[1:]
    old, new = (with_confidence(model, x.reshape(-1, d)) for x in (reference, batches))
    old, new = ((each - old.mean(0)) / old.std(0) for each in (old, new))
    new = new.reshape(len(batches), m, -1)
    primer, means = (each.mean(1).T * m**0.5 for each in (old.reshape(-1, m, d + 1), new))
    by_column = {("KS", window): path for window, path in sliding_ks(old, new).items()}
    for slack in SLACKS:
        paths = [page_hinkley(*pair, slack) for pair in zip(primer, means, strict=True)]
        by_column["Page–Hinkley", slack] = np.transpose(paths)
    by_column["ADWIN",] = np.transpose([adwin(old[:, j], new[..., j]) for j in range(d + 1)])
    views = {"columns": slice(d), "confidence": slice(d, None), "both": slice(None)}
    for (settings, path), (view, columns) in product(by_column.items(), views.items()):
        yield (*settings, view), path[:, columns].max(1)


def check_against_frouros():
    """Our two quick copies of its statistics must agree with its own."""
    rng = np.random.default_rng(0)
    reference, batches = rng.normal(size=(1000, 2)), rng.normal(0.6, size=(10, 50, 2))
    sigma = np.median(pdist(reference[:LANDMARKS]))
    mmd, ks = MMD(kernel=lambda X, Y: np.exp(-cdist(X, Y, "sqeuclidean") / 2 / sigma**2)), KSTest()
    mmd.fit(reference), ks.fit(reference[:, 0])
    theirs = mmd.compare(batches.reshape(-1, 2))[0].distance
    np.testing.assert_allclose(
        dict(sliding_mmd(reference, batches))["MMD", 1, 10][-1], theirs, 0.05
    )
    theirs = ks.compare(batches[..., 0].ravel())[0].statistic
    np.testing.assert_allclose(sliding_ks(reference, batches)[10][-1, 0], theirs, 0.05)


def delay(paths):
    """The median delay at the lowest threshold with at most 5% of false alarms."""
    before = np.max(np.array(paths)[:, :CHANGE], axis=1)
    threshold = np.nextafter(np.quantile(before, 1 - FALSE_ALARMS, method="inverted_cdf"), np.inf)
    first = np.array([first_passages(path, np.array([threshold])) for path in paths])
    return float(performance(first, CHANGE).delays[0])


def compare(case, runs, seed):
    world, _, change = case.partition(":")
    slider, size, batch_size = re.split("[=/]", change)
    changes = {"seed": seed, "test.batch_size": int(batch_size)}
    experiment = DetectSettings().in_world(world).changed(changes).experiment()
    curve = ShiftCurve(slider=slider, size=float(size), start=CHANGE)
    future = Future(experiment.data.no_shift, (curve,), BATCHES)
    serving, m, paths = finish(service(experiment)), experiment.test.batch_size, {}
    for run in range(runs):
        arrivals = Arrivals(experiment.data, future, m, experiment.seed, run)
        starts = range(0, BATCHES, arrivals.block)
        rows = Sample.joined([arrivals.rows(t, arrivals.block_end(t)) for t in starts])
        watch = finish(serving.watch(OURS, brief_of(experiment), 0, run))
        found = {(name,): path for name, path in watch.update(serving.read(rows, OURS)).items()}
        batches = rows.x.reshape(BATCHES, m, -1)
        found |= dict(peers(serving.study.model, serving.reference_rows(run), batches))
        for settings, path in found.items():
            paths.setdefault(settings, []).append(path)
    delays = {settings: delay(each) for settings, each in paths.items()}
    ours = {name: delays.pop((name,)) for name in OURS}
    best = min(delays, key=delays.get)
    errors = (serving.study.truth(shift).error for shift in (None, future.shift_at(CHANGE)))
    peer = f"{delays[best]:g}: {', '.join(map(str, best))}"
    return [
        case,
        " → ".join(f"{e:.1%}" for e in errors),
        *ours.values(),
        peer,
        ours["cusum"] / delays[best],
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    check_against_frouros()
    header = ["shift", "error", *(SEQUENTIAL[name].label for name in OURS), "best peer", "ratio"]
    print(
        tabulate(
            [compare(case, arguments.runs, arguments.seed) for case in arguments.cases], header
        )
    )
