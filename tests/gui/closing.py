"""Starts the real app, and closes it in the middle of one kind of job."""

import os
import subprocess
import sys
import time
from pathlib import Path

JOBS = {
    "importing": {},
    "training": {"detect.data.size": 10_000, "detect.data.dims": 100},
    "sweeping": {"detect.view.tab": "map"},
    "replaying": {"page": "adapt", "adapt.events": 100_000},
    "reproducing": {"page": "adapt", "adapt.view.tab": "tables"},
    "checking": {"page": "data"},
    "exporting": {"page": "adapt"},
}


def close_during(job, home):
    """The finished process, and the seconds from the close to its end."""
    run = subprocess.run(
        [sys.executable, "-m", __name__, job],
        env=os.environ | {"SHIFTLAB_HOME": str(home)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    return run, time.time() - float(run.stdout or "nan")


def _run(job):
    import main

    main.limit_threads()
    from PySide6.QtCore import QTimer

    from core.deferred import later
    from core.figures.options import Animation
    from gui.window import MainWindow
    from tests.gui.user import User

    def close_if_busy(window):
        lanes = window.exporter.lanes if job == "exporting" else window.page.lanes
        steps = [lane.progress for lane in lanes if lane.progress]
        if any(job == "importing" or step.fraction > 0 for step in steps):
            print(time.time(), flush=True)
            with User(window).replying("Quit now", "Discard"):
                window.close()

    def show(window, show=MainWindow.show):
        window.session.change(JOBS[job])
        show(window)
        if job == "exporting":
            gif = Path(os.environ["SHIFTLAB_HOME"], "never.gif")
            window.exporter.write(
                later.figures.animation.write_animation,
                window.session.scenario,
                Animation("adapt.events", 1, 200, 200),
                gif,
            )
        timer = QTimer(window)
        timer.timeout.connect(lambda: window.isVisible() and close_if_busy(window))
        timer.start(20)

    MainWindow.show = show
    main.main()


if __name__ == "__main__":
    _run(sys.argv.pop())
