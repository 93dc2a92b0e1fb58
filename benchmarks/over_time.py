"""Detect's Over time mode in the real window: editing the curve, and playing. Needs a display."""

import os
import time

import numpy as np

from benchmarks.driving import drag_latencies, launch, scrolled_to
from core.commands.common import table
from tests.gui.user import pause, wait_until

VIEWS = [("sine", "mlp"), ("gaussians", "logistic"), ("moons", "forest"), ("digits", "mlp")]


def measure(user, world, classifier):
    page = user.window.page
    there = page.settings.in_world(world)
    page.adopt(there.changed({"classifier.kind": classifier, "time.speed": 60, "time.batch": 199}))
    user.settle()
    slider = scrolled_to(user, "detect.time.start")
    edits = 1000 * np.array(
        drag_latencies(user, slider, [*range(84, 150, 3)], lanes=[page.time.run])
    )
    user.settle()
    frames = []
    page.scene.plot_changed.connect(note := lambda _: frames.append(time.perf_counter()))
    user.click("detect.play")
    wait_until(lambda: not page.time.transport.playing)
    page.scene.plot_changed.disconnect(note)
    pause(50)
    gaps = 1000 * np.diff(frames)
    figures = np.median(edits), np.quantile(edits, 0.95), 1000 / gaps.mean()
    return [f"{world}, {classifier}", *(f"{each:.0f}" for each in figures)]


if __name__ == "__main__":
    user = launch()
    user.start("detect", {"view.tab": "run"})
    header = ["", "edit to timeline, median ms", "95th percentile", "frames a second in play"]
    print(table(header, [measure(user, *view) for view in VIEWS]), flush=True)
    os._exit(0)
