"""Drags every slider of every page, while the page's sweeps are running."""

import re
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.driving import Pulse, drag_latencies, each_view, foreground, scrolled_to
from benchmarks.sizes import ten_times
from core.commandline import table
from core.scenario import PAGES, Scenario
from gui.widgets.slider import NumberSlider
from tests.gui.user import User, pause, wait_until

RETRAINS = re.compile(r"\.(classifier|data|split)\.|\.rivals\.(?!rounds)")
HEADER = ("slider", "retrains", "ms to paint: median", "95%", "ms to settle", "stall", "peak MB")


def sliders(user: User, folder: Path, only: str = "") -> None:
    for page in PAGES:
        for size, scenario in (("default", Scenario(page=page)), ("ten", ten_times(page, folder))):
            if rows := list(_time_page(user, scenario, only, few=size == "ten")):
                print(f"\n{PAGES[page]}, {size} size".replace("ten", "ten times the"))
                print(table(HEADER, rows), flush=True)


def _time_page(user: User, scenario: Scenario, only: str, few: bool) -> Iterator[list[str]]:
    timed = {""}
    for view in each_view(user, scenario, only):
        for name in sorted({s.objectName() for s in user.reachable(NumberSlider)} - timed):
            timed.add(name)
            if only in name:
                retrains = bool(RETRAINS.search(name))
                figures = _time_slider(user, scrolled_to(user, name), 4 if retrains or few else 30)
                yield [name, "yes" * retrains, *(f"{figure:.0f}" for figure in figures)]
                user.window.session.show(view)
                user.settle(foreground(user))


def _time_slider(user: User, slider: NumberSlider, moves: int) -> list[float]:
    """A drag over a fifth of its length. Then one more step, timed until the result is final."""
    stops, here = slider.stops, slider.track.value()
    step = 1 if here < len(stops) * 0.7 else -1
    places = np.linspace(here, here + step * max(1, len(stops) // 5), moves + 1).round()
    pulse = Pulse()
    latencies = drag_latencies(user, slider, stops[places[1:].astype(int)].tolist()) or [0]
    user.settle(foreground(user))
    started = time.perf_counter()
    slider.track.setValue(slider.track.value() + step)
    wait_until(lambda: not any(lane.busy for lane in foreground(user)))
    settled = time.perf_counter() - started
    pause(200)
    seconds = (*np.percentile(latencies, (50, 95)), settled, pulse.longest)
    return [*(1000 * each for each in seconds), pulse.peak / 1e6]
