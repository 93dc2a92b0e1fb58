"""The processor time and memory of Adapt's computations, without the window.

python -m benchmarks.adapt_speed [NETWORK_FILE ...] [--events 100000]
"""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import numpy as np
import psutil

from core.adapt.experiments import paper_tables
from core.adapt.formats import read_network
from core.adapt.network import Network, shipped
from core.adapt.playback.replay import replay
from core.adapt.playback.result import infer
from core.adapt.playback.run import FilterOptions
from core.adapt.settings import AdaptSettings
from core.adapt.simulation.sampling import conceal, sample
from core.figures.adapt.page import picture
from core.progress import finish
from tests.core.adapt.engine import filtered

USUAL = {"prior": "sparse", "hazard": 0.01}


def milliseconds(work: Callable[[], object], repeats: int = 1) -> np.ndarray:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return 1000 * np.array(times)


def filtering(network: Network, events: int, repeats: int, **options: object) -> float:
    stream = conceal(network, sample(network, events, 0))[None]
    return float(np.median(milliseconds(lambda: filtered(network, stream, **options), repeats)))


def dragging(settings: AdaptSettings) -> Iterator[str]:
    """Every frame has a new value of ΔA, so nothing is cached."""
    moves = (settings.moved({"A.offset": 5 + 0.01 * i}) for i in count())
    finish(picture(next(moves), True))
    first = milliseconds(lambda: next(s for s in picture(next(moves), True, True) if s.partial), 60)
    whole = milliseconds(lambda: finish(picture(next(moves), True)), 10)
    yield (
        f"A drag at N={settings.events}: first picture in {np.median(first):.0f} ms "
        f"(95th percentile {np.quantile(first, 0.95):.0f}), refined by {np.median(whole):.0f} ms"
    )


def long_stream(events: int) -> Iterator[str]:
    settings, tenth = AdaptSettings(), events // 10
    for stop in range(tenth, events + 1, tenth):
        (spent,) = milliseconds(
            lambda stop=stop: finish(
                replay(settings.stream, FilterOptions(settings.assumptions), stop)
            )
        )
        memory = psutil.Process().memory_info().rss / 2**20
        yield f"Events to {stop:,}: {spent / tenth:.2f} ms each, memory {memory:.0f} MB"


def measures(files: list[Path], events: int) -> Iterator[str]:
    paper = shipped()
    yield f"30 events, the paper's prior: {filtering(paper, 30, 15):.0f} ms"
    yield f"30 events, sparse with hazard: {filtering(paper, 30, 15, **USUAL):.0f} ms"
    yield f"One event of 3,000 with no hazard: {filtering(paper, 3000, 1) / 3000:.2f} ms"
    for seen in (30, 300):
        yield from dragging(AdaptSettings(events=seen))
    (spent,) = milliseconds(lambda: finish(paper_tables(3000, 16, ("paper",), 0)))
    yield f"Four tables, 3,000 trials, K=16: {spent / 1000:.1f} s"
    for network in map(read_network, files):
        for prior in ("sparse", "paper"):
            settings = AdaptSettings().opened(network)
            settings = settings.changed({"events": 300, "assumptions.prior": prior})
            (spent,) = milliseconds(lambda settings=settings: finish(infer(settings)))
            particles = finish(infer(settings)).run.model.particles
            yield f"{network.name}, {prior} prior, K={particles}: {spent / 300:.1f} ms an event"
    many = AdaptSettings().changed({"events": 20_000, "assumptions.prior": "paper"})
    (spent,) = milliseconds(lambda: finish(infer(many)))
    yield f"20,000 events under the paper's prior: {spent / 1000:.1f} s"
    yield from long_stream(events)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--events", type=int, default=100_000)
    for line in measures(**vars(parser.parse_args())):
        print(line, flush=True)
