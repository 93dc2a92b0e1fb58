"""Collects garbage on the UI thread only: a worker that frees a Qt object crashes the process."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

_YOUNG_OBJECTS = 5000
_SWEEPS_PER_FULL = 30


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._modules = self._sweeps = 0
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._sweep)
        timer.start()

    def _sweep(self) -> None:
        if len(sys.modules) != self._modules:
            # What imports create lives for ever. With torch, walking it would stall a drag.
            self._modules = len(sys.modules)
            gc.freeze()
        elif gc.get_count()[0] > _YOUNG_OBJECTS:
            self._sweeps += 1
            gc.collect(1 if self._sweeps % _SWEEPS_PER_FULL else 2)
