"""Start-up and drags beside bare pyqtgraph; then idling and closing. Needs a display."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from benchmarks.driving import drag_latencies, launch, scrolled_to
from benchmarks.stock_plots import repaint_times
from core.commands.common import table
from tests.gui.closing import JOBS, close_during
from tests.gui.user import User, pause

STARTS = 7

_WATCH = """
import os, time
from PySide6.QtCore import QEvent, QObject, QTimer
class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, painted)
        return False
"""
_BARE = f"""{_WATCH}
import pyqtgraph as pg
def painted():
    print(time.time(), flush=True); os._exit(0)
application, window, watch = pg.mkQApp(), pg.PlotWidget(), Watch()
window.plot([0, 1])
window.viewport().installEventFilter(watch)
window.resize(1440, 900); window.show(); application.exec()
"""
_OURS = f"""
import gc, main
main.limit_threads()
gc.disable()  # As main does before it imports the window.
{_WATCH}
from gui.window import MainWindow
def painted():
    print(time.time(), flush=True)
def verdict():
    print(time.time(), flush=True); os._exit(0)
def show(window, show=MainWindow.show):
    window.installEventFilter(Watch(window))
    window.page.lanes[0].finished.connect(lambda: QTimer.singleShot(0, verdict))
    show(window)
MainWindow.show = show
main.main()
"""


def _start_times(script: str) -> list[float]:
    started = time.time()
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    return [float(line) - started for line in printed.split()]


def start_up() -> str:
    runs = [_start_times(_BARE) + _start_times(_OURS) for _ in range(STARTS)]
    bare, painted, verdict = np.median(runs, axis=0)
    return (
        f"Painted in {painted:.2f} s, {painted / bare:.2f} times a bare window's {bare:.2f} s. "
        f"First verdict at {verdict:.2f} s. Medians of {STARTS}."
    )


def drag(user: User, page: str, name: str, low: float, high: float) -> list[str]:
    shown = user.start(page)
    slider = scrolled_to(user, f"{page}.{name}")
    there = np.linspace(low, high, 101).tolist()
    ours = 1000 * np.array(drag_latencies(user, slider, there + there[::-1]))
    user.settle()
    area = shown.stage.geometry().size()
    bare = 1000 * np.array(repaint_times(shown.plots(), area.toTuple()))
    user.click(f"{page}.reset")
    figures = np.median(ours), np.percentile(ours, 95), np.percentile(bare, 95)
    return [page, name, *(f"{ms:.1f}" for ms in figures), f"{figures[1] / figures[2]:.2f}"]


def closing() -> list[list[str]]:
    with tempfile.TemporaryDirectory() as home:
        ended = {job: close_during(job, home) for job in JOBS}
    return [[job, str(run.returncode), f"{seconds:.2f}"] for job, (run, seconds) in ended.items()]


def idle_share(user: User) -> float:
    user.settle()
    pause(3000)
    started = time.process_time()
    pause(5000)
    return (time.process_time() - started) / 5


def main() -> None:
    user = launch()
    print(start_up())
    drags = [
        ("detect", "shift.zeta", -5, 5),
        ("detect", "shift.gap", 0, 4),
        ("adapt", "A.offset", -20, 20),
    ]
    header = ("page", "slider", "median ms", "95% ms", "bare repaint, 95% ms", "ratio")
    print(table(header, [drag(user, *each) for each in drags]))
    print(f"Idle, the window uses {idle_share(user):.2%} of a core.", flush=True)
    print(table(("closed while", "status", "seconds to exit"), closing()), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
