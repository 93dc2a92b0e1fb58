"""Drags every slider of every page, while the page's sweeps are running."""

import re
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject

from benchmarks.driving import Pulse, drag_latencies, each_view, foreground, scrolled_to
from benchmarks.sizes import ten_times
from core.commands.common import table
from core.scenario import PAGES, Scenario
from gui.widgets.slider import NumberSlider
from tests.gui.user import User, pause, wait_until

RETRAINS = re.compile(r"\.(classifier|data|split)\.|\.rivals\.(?!rounds)|^inspector")
"""These refit a classifier or its rivals, or rebuild the network."""
HEADER = ("slider", "retrains", "ms to paint: median", "95%", "ms to settle", "stall", "peak MB")


def sliders(user: User, folder: Path, only: str = "") -> None:
    for page in PAGES:
        for larger, scenario in enumerate((Scenario(page=page), ten_times(page, folder))):
            if rows := list(_time_page(user, scenario, only, few=bool(larger))):
                print(f"\n{PAGES[page]}, {'ten times the' if larger else 'default'} size")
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
    """Three single steps, each timed until it settles. Then a drag over a fifth of its length."""
    stops, here, pulse = slider.stops, slider.track.value(), Pulse()
    step = 1 if here < len(stops) * 0.7 else -1
    settled = np.median([_settle(user, slider, here + step * n) for n in (1, 2, 3)])
    places = here + step * np.linspace(4, max(5, len(stops) // 5), moves).round().astype(int)
    latencies = drag_latencies(user, slider, stops[places].tolist()) or [settled]
    user.settle(foreground(user))
    pause(200)
    seconds = (*np.percentile(latencies, (50, 95)), settled, pulse.longest)
    return [*(1000 * each for each in seconds), pulse.peak / 1e6]


def _settle(user: User, slider: NumberSlider, stop: int) -> float:
    """Until the result is final or, if only a sweep follows the slider, until it starts to show."""
    started, shown = time.perf_counter(), []
    slider.track.setValue(stop)
    if any(lane.busy for lane in foreground(user)):
        user.settle(foreground(user))
    else:
        lanes = user.window.page.lanes
        links = [lane.result.connect(lambda _: shown.append(True)) for lane in lanes]
        wait_until(lambda: shown or not any(lane.busy for lane in lanes))
        for link in links:
            QObject.disconnect(link)
    return time.perf_counter() - started
