"""How long the window stalls while a large table is checked, and how soon Cancel takes effect.

python -m benchmarks.data_window [ROWSxCOLUMNS]
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.data_speed import write_table
from core.commands.common import table
from gui.app import prepare
from gui.window import MainWindow


def stalls(going: Callable[[], bool]) -> np.ndarray:
    """The seconds between ticks of a 5 ms timer, for as long as `going` holds."""
    ticks, loop = [time.perf_counter()], QEventLoop()
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()) or going() or loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    return np.diff(ticks)


def measure(path: Path) -> list[tuple[str, ...]]:
    window = MainWindow()
    window.show_page("data")
    window.show()
    page, rows = window.page, []

    def wait(name: str, most: float = np.inf) -> None:
        end = time.perf_counter() + most
        gaps = stalls(lambda: any(lane.busy for lane in page.lanes) and time.perf_counter() < end)
        slow, worst = 1000 * np.quantile(gaps, (0.99, 1))
        rows.append((name, f"{gaps.sum():.2f}", f"{slow:.0f}", f"{worst:.0f}"))

    QApplication.processEvents()
    page.follow()
    wait("the example, from a cold start")
    window.open_files([path])
    wait("the table, with all detectors")
    for seed, delay in enumerate((0.7, 2.0), 1):
        page.change({"seed": seed})
        wait(f"a new seed, for {delay} s", delay)
        window.activity.cancel.click()
        wait("until Cancel has stopped it")
    window.hide()  # Closing would wait for an answer about saving the settings.
    return rows


def main() -> None:
    with TemporaryDirectory() as folder:
        os.environ["SHIFTLAB_HOME"] = folder
        size = sys.argv[1] if sys.argv[1:] else "200000x100"
        write_table(path := Path(folder, "table.csv"), *map(int, size.split("x")))
        prepare(QApplication([]))
        print(table((size, "seconds", "stall, 99th percentile, ms", "longest, ms"), measure(path)))


if __name__ == "__main__":
    main()
