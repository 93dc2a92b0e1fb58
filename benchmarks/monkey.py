"""A seeded random user drives the real window: `python -m benchmarks.monkey [ACTIONS] [SEED]`.

It stops at the first exception, NaN, or stale plot shown as current, and reports memory as it goes.
"""

import faulthandler
import os
import sys
import tempfile
import traceback
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from benchmarks.driving import launch
from tests.gui.monkey import Monkey

CHECK_EVERY, HANG_SECONDS = 25, 120


def _memory() -> str:
    """Bytes include what the allocator keeps after a large job. A leak also shows in the counts."""
    megabytes, widgets = psutil.Process().memory_info().rss / 1e6, len(QApplication.allWidgets())
    return (
        f"{megabytes:>5.0f} MB  {sys.getallocatedblocks():>9,} Python blocks  {widgets:>5,} widgets"
    )


def main(actions: int = 20_000, seed: int = 0) -> None:
    user = launch()
    monkey = Monkey(user, seed, Path(tempfile.mkdtemp()))

    def fail(*error: object) -> None:
        traceback.print_exception(*error)
        print("after", len(monkey.log), monkey.log[-12:], flush=True)
        os._exit(1)

    sys.excepthook = fail
    faulthandler.enable()
    user.start()
    for done in range(1, actions + 1):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        monkey.act()
        if done % CHECK_EVERY == 0:
            monkey.check_nothing_is_stale(patience=1)
        if done % max(actions // 20, 1) == 0:
            print(
                f"{done:>6} actions  {monkey.compared:>4} plots compared  {_memory()}", flush=True
            )
    os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
