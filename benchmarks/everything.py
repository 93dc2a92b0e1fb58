"""Times every slider, command and export, at the default size and at ten times that.

`python -m benchmarks.everything [sliders] [commands] [exports]`. The sliders need a display, and
are dragged while the page's sweeps are still running.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.driving import Pulse, drag_latencies, launch, scrolled_to
from core.commandline import table
from core.figures.options import FORMATS
from core.scenario import Scenario, save_scenario
from gui.widgets.slider import NumberSlider
from tests.gui.user import User, pause

TEN_TIMES = {
    "detect": {"test.batch_size": 500, "data.size": 10_000, "data.dims": 20},
    "adapt": {"events": 300},
    "data": {},
}
"""Training points stop at five times their default. Tables are scaled by `data_speed`."""
TABS = {
    "detect": ("alarms", "rounds", "tally", "sweep", "remedy"),
    "adapt": ("network", "tables"),
    "data": ("columns",),
}


def time_sliders(user: User, page: str, changes: dict[str, object]) -> Iterator[list[object]]:
    timed = set()
    for tab in TABS[page]:
        paths = {f"{page}.{path}": value for path, value in (changes | {"view.tab": tab}).items()}
        user.window.session.change({"page": page, **paths})
        shown = user.window.page
        user.settle([lane for lane in shown.lanes if not lane.background])
        pause(100)
        base = user.window.session.scenario
        names = {s.objectName() for s in shown.findChildren(NumberSlider)} - timed - {""}
        for name in sorted(names):
            with suppress(AssertionError):  # It belongs to another tab.
                slider = scrolled_to(user, name)
                timed.add(name)
                yield [name, *_time_slider(user, slider)]
                user.window.session.show(base)
                user.settle([lane for lane in shown.lanes if not lane.background])
    user.window.session.show(Scenario())


def _time_slider(user: User, slider: NumberSlider) -> list[str]:
    """Six moves of the mouse over a fifth of the slider's length."""
    stops, here = slider.stops, slider.track.value()
    reach = max(1, len(stops) // 5) * (1 if here < len(stops) * 0.7 else -1)
    values = stops[np.linspace(here, here + reach, 7).round().astype(int)[1:]].tolist()
    pulse = Pulse()
    latencies = 1000 * np.array(drag_latencies(user, slider, values) or [0])
    pause(200)
    return [f"{ms:.0f}" for ms in (np.median(latencies), latencies.max(), 1000 * pulse.longest)]


def sliders() -> None:
    user = launch()
    user.start()
    for size in ("default", "ten times"):
        for page, larger in TEN_TIMES.items():
            if size == "default" or larger:
                rows = list(time_sliders(user, page, larger if size == "ten times" else {}))
                print(f"\n{page}, {size} size")
                print(
                    table(("slider", "median ms to paint", "slowest", "longest stall"), rows),
                    flush=True,
                )
    print(f"\nThe window ended at {psutil.Process().memory_info().rss / 1e6:.0f} MB.")


def run(words: str, folder: Path) -> list[str]:
    """Seconds and peak memory of one command."""
    arguments = [word.replace("DIR", str(folder)) for word in words.split()]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "main.py", *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    assert process.returncode == 0, words
    return [f"{time.perf_counter() - started:.2f}", f"{peak / 1e6:.0f}"]


def compare(pairs: list[tuple[str, str]], folder: Path) -> None:
    rows = [
        [
            small,
            *run(small, folder),
            *(
                run(f"{small} {more}" if more.startswith("-") else more, folder)
                if more
                else ["", ""]
            ),
        ]
        for small, more in pairs
    ]
    print(table(("command", "s", "MB", "ten times: s", "MB"), rows), end="\n\n", flush=True)


def commands(folder: Path) -> None:
    rng = np.random.default_rng(0)
    for name, rows in (("small", 1000), ("large", 10_000)):
        x = rng.normal(size=(rows, 10))
        cells = np.column_stack([x, x.sum(1) > 0, np.arange(rows) % 2])
        header = ",".join([*"abcdefghij", "y", "part"])
        np.savetxt(folder / f"{name}.csv", cells, "%.5g", ",", header=header, comments="")
    check = "--label y --split-by part --reference-values 0"
    pairs = [
        ("--help", ""),
        ("lessons", ""),
        ("detect", "--batch-size 500"),
        ("adapt", "--count 300"),
        ("reproduce tables --trials 300", "--trials 3000"),
        ("reproduce figure-8 --out DIR", ""),
        (f"check DIR/small.csv {check}", f"check DIR/large.csv {check}"),
        ("lessons --answer-key 1-3", "--answer-key 1-30"),
    ]
    compare(pairs, folder)


def exports(folder: Path) -> None:
    pairs = []
    for page, larger in TEN_TIMES.items():
        scenario = Scenario(page=page).changed({f"{page}.{path}": v for path, v in larger.items()})
        save_scenario(scenario, folder / f"{page}.json")
        for kind in FORMATS:
            small, large = (
                f"export {source} --out DIR --format {kind}"
                for source in (page, f"DIR/{page}.json")
            )
            pairs.append((small, large if larger else ""))
    pairs += [
        ("export rivals --out DIR --format pdf", ""),
        ("export detect --out DIR --animate shift.zeta=0:5 --frames 10", "--frames 100"),
        ("lessons --handout rivals --answers --out DIR/handout.html", ""),
    ]
    compare(pairs, folder)


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for part in (commands, exports):
            if not parts or part.__name__ in parts:
                part(Path(folder))
    if not parts or "sliders" in parts:
        sliders()


if __name__ == "__main__":
    main(sys.argv[1:])
