"""Collects garbage on the UI thread only: a worker that frees a Qt object crashes the process."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

from gui.jobs import Lane

_YOUNG_OBJECTS = 5000
_SWEEPS_PER_TRIM, _SWEEPS_PER_FULL = 10, 30
_MANY_MODULES = 40

# glibc keeps each worker's freed memory for that worker, so over a lecture the heap would grow to
# the sum of their largest jobs.
_trim_heap = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._modules = self._sweeps = 0
        self._trimming: Lane[object] = Lane(self, background=True)
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._sweep)
        timer.start()

    def _sweep(self) -> None:
        if len(sys.modules) > self._modules + _MANY_MODULES:
            # Imported objects are never freed, and scanning torch's would stall a drag.
            self._modules = len(sys.modules)
            gc.freeze()
        elif gc.get_count()[0] > _YOUNG_OBJECTS:
            self._sweeps += 1
            gc.collect(1 if self._sweeps % _SWEEPS_PER_FULL else 2)
            if _trim_heap and self._sweeps % _SWEEPS_PER_TRIM == 0:
                self._trimming.run(_trim_heap, 0)
