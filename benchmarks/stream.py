"""The sequential monitors: false alarms over long runs, cost per batch, and real tables.

python -m benchmarks.stream [levels] [flat] [tables] [--runs N] [--table TABLE:LABEL ...]
"""

import argparse
import time
import tracemalloc
from dataclasses import replace

import numpy as np

from benchmarks.data_levels import halves, table_and_label
from core.commands.common import table
from core.data.over_time import history
from core.data.reading.table import Column
from core.detect.over_time.future import Future
from core.detect.over_time.futures import OWN, futures
from core.detect.over_time.service import Arrivals, able, brief_of, service
from core.detect.settings import DetectSettings
from core.monitoring.sequential import SEQUENTIAL
from core.progress import finish
from core.worlds import WORLDS

SEED, TENTH = 3, 10_000


def levels(runs):
    """The share of 1,000-batch runs with any alarm, when nothing shifts."""
    rows = []
    for world in WORLDS:
        experiment = DetectSettings().in_world(world).changed({"seed": SEED}).experiment()
        calm = Future(experiment.data.no_shift, (), 1000)
        found = finish(futures(experiment, calm, able(experiment), runs, graded=False))
        rates = {name: found.performance(name).false_alarms[OWN] for name in found.first_alarms}
        rows.append([world, *(f"{rates[n]:.1%}" if n in rates else "" for n in SEQUENTIAL)])
    print(table(["world", *SEQUENTIAL], rows))


def flat():
    """Time and memory in each tenth of 100,000 batches, as ratios to the first tenth."""
    experiment = DetectSettings().in_world("gaussians").experiment()
    calm, names = Future(experiment.data.no_shift, (), 10 * TENTH, 10), able(experiment)
    serving = finish(service(experiment))
    arrivals = Arrivals(experiment.data, calm, experiment.test.batch_size, SEED, 0)
    watch, seconds, peaks = finish(serving.watch(names, brief_of(experiment), 10, 0)), [], []
    tracemalloc.start()
    for tenth in range(10):
        started = time.perf_counter()
        tracemalloc.reset_peak()
        for t in range(tenth * TENTH, (tenth + 1) * TENTH, arrivals.block):
            watch.update(serving.read(arrivals.rows(t, arrivals.block_end(t)), names))
        seconds.append(time.perf_counter() - started)
        peaks.append(tracemalloc.get_traced_memory()[1])
    print("time  ", *(f"{each / seconds[0]:.2f}" for each in seconds))
    print("memory", *(f"{each / peaks[0]:.2f}" for each in peaks))


def tables(sources, halvings):
    """Runs with any alarm on a random half of a table, shuffled; then with a planted shift."""
    rows = []
    for source in sources:
        whole, label = table_and_label(source)
        alarmed = []
        for seed in range(halvings):
            for found in halves(whole, label, 4000, seed):
                own = found.rows.table
                order = np.random.default_rng(seed).random(len(own))
                timed = replace(own, columns=(*own.columns, Column("when", "numeric", order)))
                scored = replace(found.scored, rows=replace(found.rows, table=timed))
                job = history(found.watched, scored, found.harm.truth, "when", 0.05, 0, seed)
                evidence = finish(job).evidence
                alarmed.append([(evidence[name] >= 1).any() for name in SEQUENTIAL])
        false, caught = np.reshape(alarmed, (halvings, 2, -1)).mean(0)
        rows.append(
            [whole.name, *(f"{a:.0%} / {b:.0%}" for a, b in zip(false, caught, strict=True))]
        )
    print(table(["false / caught", *SEQUENTIAL], rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["levels", "flat", "tables"])
    parser.add_argument("--runs", type=int, default=200, help="for each world")
    parser.add_argument("--halvings", type=int, default=40, help="for each table")
    parser.add_argument("--table", nargs="+", default=["hospital:died", "randhie:hlthp"])
    asked = parser.parse_args()
    if "levels" in asked.parts:
        levels(asked.runs)
    if "flat" in asked.parts:
        flat()
    if "tables" in asked.parts:
        tables(asked.table, asked.halvings)
