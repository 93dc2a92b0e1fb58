"""The only threading code. Jobs run in workers and hand plain data back to the UI thread."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event
from typing import Any, ClassVar, Generic

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from core.deferred import Call, call
from core.errors import InputError, explain
from core.progress import Job, P, Progress, T, finish

GRACE_SECONDS = 0.6
"""Seconds that an outdated job may go on for, so that a drag keeps showing results."""
PAINT_SECONDS = 0.03
"""During a drag, a worker releases the GIL this long so that a partial result can be painted."""
SETTLE_MS = 150
STALE_MS = 200
SLOW_MS = 500


class _Cancelled(Exception):
    pass


@dataclass
class _Run:
    request: Call[Any]
    owner: int
    background: bool
    started: float = field(default_factory=time.monotonic)
    outdated: Event = field(default_factory=Event)
    has_shown: bool = False
    stop: Event = field(default_factory=Event)

    def should_stop(self) -> bool:
        had_its_turn = self.has_shown or time.monotonic() - self.started > GRACE_SECONDS
        return self.stop.is_set() or (self.outdated.is_set() and had_its_turn)


class Lane(QObject, Generic[T]):
    """Runs one job at a time in a worker thread. A new request supersedes the last.

    A background lane cancels an outdated job at once and debounces requests. It pauses during a
    drag, and while a foreground lane with the same parent is running.
    """

    result = Signal(object)
    """Each partial result, and the final one."""
    finished = Signal(object)
    """The final result of the newest request."""
    warned = Signal(str)
    status_changed = Signal()
    stale_changed = Signal(bool)
    """Whether what was last shown has been out of date for long enough to notice."""
    _stepped = Signal(object, object)
    _ended = Signal(object, object)

    _executor: ClassVar = ThreadPoolExecutor(max_workers=16, thread_name_prefix="job")
    _active: ClassVar[dict[Future[Any], _Run]] = {}
    _paused_until: ClassVar = 0.0

    def __init__(self, parent: QObject, *, background: bool = False) -> None:
        super().__init__(parent)
        self.progress: Progress | None = None
        """Set once the work has lasted long enough to show."""
        self.error = ""
        self.stopped = False
        self.stale = False
        self.background, self._owner = background, id(parent)
        self._request: Call[Any] | None = None
        self._waiting = False
        self._run: _Run | None = None
        self._last_step = Progress("Computing", 0.0)
        self._settle = self._timer(SETTLE_MS, self._start_next)
        self._staleness = self._timer(STALE_MS, lambda: self._set_stale(True))
        self._slowness = self._timer(SLOW_MS, self._show_progress)
        self._stepped.connect(self._on_step, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._on_end, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._waiting or self._run is not None

    def submit(self, function: Callable[P, Job[T] | T], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run a job or a plain function, unless that was the last request."""
        self.request(call(function, *args, **kwargs))

    def run(self, function: Callable[P, Job[T] | T], *args: P.args, **kwargs: P.kwargs) -> None:
        """As `submit`, but also when it repeats the last request: for saving and the like."""
        self.request(call(function, *args, **kwargs), again=True)

    def request(self, request: Call[Job[T] | T], *, again: bool = False) -> None:
        if not again and request == self._request:
            return
        self._request, self._waiting = request, True
        if QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:
            Lane.pause_background()
        if self.stopped or self.error:
            self.stopped, self.error = False, ""
            self.status_changed.emit()
        self._await_answer()
        if self._run:
            self._run.outdated.set()
        if self.background:
            self._stop_run()
            self._settle.start()
        self._start_next()

    def cancel(self) -> None:
        """Stop at the user's wish. `resume` starts the same request again."""
        if self.busy:
            self._waiting, self.stopped = False, True
            self._stop_run()
            self._rest()

    def resume(self) -> None:
        if self.stopped and self._request:
            self.request(self._request, again=True)

    def clear(self) -> None:
        """Stop and forget the request, because nobody needs its result."""
        if self._request:
            self._request, self._waiting, self.stopped, self.error = None, False, False, ""
            self._stop_run()
            self._staleness.stop()
            self._set_stale(False)
            self._rest()

    @staticmethod
    def pause_background() -> None:
        """Pause background jobs for `SETTLE_MS`, because they slow the window's painting."""
        Lane._paused_until = time.monotonic() + SETTLE_MS / 1000

    @classmethod
    def join_all(cls, seconds: float | None) -> bool:
        """Cancel every running job, and say whether all of them ended in time."""
        active = cls._active.copy()
        for run in active.values():
            run.stop.set()
        return not wait(active, seconds).not_done

    def _start_next(self) -> None:
        if self._waiting and self._request and not self._run and not self._settle.isActive():
            self._waiting, self._run = False, _Run(self._request, self._owner, self.background)
            future = self._executor.submit(self._work, self._run)
            Lane._active[future] = self._run
            future.add_done_callback(self._hand_back)

    def _work(self, run: _Run) -> Any:
        def watch(step: Progress) -> None:
            while self.background and self._should_pause():
                if run.stop.wait(0.02):
                    break
            run.has_shown |= step.partial is not None
            self._stepped.emit(run, step)
            if step.partial is not None and time.monotonic() < Lane._paused_until:
                run.outdated.wait(PAINT_SECONDS)
            if run.should_stop():
                raise _Cancelled

        outcome = run.request()
        return finish(outcome, watch) if isinstance(outcome, Generator) else outcome

    def _should_pause(self) -> bool:
        awaited = (run.owner for run in Lane._active.copy().values() if not run.background)
        return time.monotonic() < Lane._paused_until or self._owner in awaited

    def _hand_back(self, future: Future[Any]) -> None:
        run = Lane._active.pop(future)
        with suppress(RuntimeError):  # The lane was deleted, with the dialog that owned it.
            self._ended.emit(run, future)

    def _on_step(self, run: _Run, step: Progress) -> None:
        if not run.stop.is_set():
            self._last_step = Progress(step.label, step.fraction)
            if self.progress:
                self._show_progress()
            if step.warning:
                self.warned.emit(step.warning)
            if step.partial is not None:
                self._deliver(step.partial)

    def _on_end(self, run: _Run, future: Future[Any]) -> None:
        error = future.exception()
        self._run = None
        wanted = not run.stop.is_set()
        if wanted and error is None:
            self._deliver(future.result())
        if self.busy:
            self._start_next()
            return
        if wanted and isinstance(error, InputError | OSError):
            self.error = explain(error)
        self._rest()
        if wanted and error is None:
            self.finished.emit(future.result())
        elif error and not isinstance(error, _Cancelled | InputError | OSError):
            raise error

    def _deliver(self, result: object) -> None:
        self._staleness.stop()
        self._set_stale(False)
        if self._waiting:
            self._staleness.start()
            self._slowness.start()
        self.result.emit(result)

    def _await_answer(self) -> None:
        for timer in (self._staleness, self._slowness):
            if not timer.isActive():
                timer.start()

    def _stop_run(self) -> None:
        if self._run:
            self._run.stop.set()

    def _rest(self) -> None:
        self._slowness.stop()
        self.progress, self._last_step = None, Progress("Computing", 0.0)
        self.status_changed.emit()

    def _show_progress(self) -> None:
        self.progress = self._last_step
        self.status_changed.emit()

    def _set_stale(self, stale: bool) -> None:
        if stale != self.stale:
            self.stale = stale
            self.stale_changed.emit(stale)

    def _timer(self, milliseconds: int, action: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(action)
        return timer
