"""A seeded random user drives the real window: `python -m benchmarks.monkey [ACTIONS] [SEED]`.

It stops at an exception, hang, NaN, or stale plot shown as current, and fails if memory grows.
"""

import faulthandler
import os
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtWidgets import QApplication

from benchmarks.driving import launch
from tests.gui.monkey import Monkey

CHECK_EVERY, HANG_SECONDS = 25, 120
MOST_GROWTH = 1.1


def _megabytes() -> float:
    return psutil.Process().memory_info().rss / 1e6


def _refuse_the_network(event: str, arguments: tuple[object, ...]) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("The app reached for the network:", event, arguments, flush=True)
        os._exit(1)


def main(actions: int = 20_000, seed: int = 0) -> None:
    # The first logistic classifier loads scikit-learn, which would pass for growth.
    import_module("sklearn.linear_model")
    user = launch()
    monkey = Monkey(user, seed, Path(tempfile.mkdtemp()))

    def fail(*error: object) -> None:
        traceback.print_exception(*error)
        print("after", len(monkey.log), monkey.log[-12:], flush=True)
        os._exit(1)

    sys.excepthook = fail
    sys.addaudithook(_refuse_the_network)
    faulthandler.enable()
    user.start()
    memory = []
    for done in range(1, actions + 1):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        monkey.act()
        if done % CHECK_EVERY == 0:
            monkey.check_nothing_is_stale(patience=1)
            memory.append(_megabytes())
        if done % max(actions // 20, 1) == 0:
            counts = sys.getallocatedblocks(), len(QApplication.allWidgets())
            print(
                f"{done:>6} actions  {monkey.compared:>4} plots compared  {_megabytes():>5.0f} MB  "
                "{:>9,} Python blocks  {:>5,} widgets".format(*counts),
                flush=True,
            )
    # The caches fill during the first quarter.
    quarters = [np.median(part) for part in np.array_split(memory, 4)]
    files = [sum(entry.startswith(verb) for entry in monkey.log) for verb in ("open ", "save ")]
    print("Files opened: {}. Saved or exported: {}.".format(*files))
    print(f"Median MB by quarter: {np.round(quarters)}. Most: {max(memory):.0f}.", flush=True)
    compared_enough = monkey.compared >= actions // CHECK_EVERY // 2
    print(f"Plots compared: {monkey.compared}{'' if compared_enough else ', too few'}.", flush=True)
    os._exit(int(quarters[3] > MOST_GROWTH * quarters[1] or not compared_enough))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
