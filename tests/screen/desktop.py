"""A private X screen with a window manager, and the app on it, seen through the screen's pixels."""

import json
import os
import select
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

PROGRAMS = ("Xvfb", "openbox", "xdotool")
PATIENCE = 60
"""Seconds. A window that has stopped painting stays so, so no test needs to be quick to see it."""
_VISIBLY = 24
"""The least difference, of 255 in any colour, that counts as another pixel."""
_LEAST_CHANGE = 200
_PAINTED_SHARE = 0.95
"""Not all: a progress bar or a sweep may move between the two pictures."""


def missing_programs():
    return [name for name in PROGRAMS if not shutil.which(name)]


def wait_for(condition, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.01)
    return found


@contextmanager
def _running(words, **options):
    with subprocess.Popen(words, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def desktop(width, height, folder):
    """Yields the environment of a program on that screen."""
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    screen = ["-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp", "-noreset"]
    with _running(["Xvfb", "-displayfd", "1", *screen], **quiet) as server:
        display = f":{int(server.stdout.readline())}"
        environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        own = environment | {"XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
        announce = shlex.join(["touch", str(started := folder / "started")])
        with _running(["openbox", "--startup", announce], env=own, **quiet):
            wait_for(started.exists, "the window manager")
            yield environment


def differs(one, other):
    """(height, width): the pixels that a person would see differ."""
    gap = np.maximum(one, other) - np.minimum(one, other)
    return (gap[..., 0] > _VISIBLY) | (gap[..., 1] > _VISIBLY) | (gap[..., 2] > _VISIBLY)


class App:
    def __init__(self, environment, home):
        self._environment, self._home = environment, Path(home)
        self.log = self._home / "stderr.txt"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "tests.screen.app"],
                env=environment | {"SHIFTLAB_HOME": str(home)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def ask(self, *question):
        """Call a method of `tests.screen.app.Probe`."""
        print(json.dumps(question), file=self.process.stdin, flush=True)
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], self.log.read_text()
        return json.loads(self.process.stdout.readline())

    def ready(self):
        """Wait for the first result on the screen."""
        wait_for(lambda: self.state()["active"] and self.state()["plots"], "the first result")
        self.settle()
        return self

    def state(self):
        return self.ask("state")

    def settle(self):
        wait_for(lambda: not self.state()["busy"], "the page's work")
        wait_for(self.is_painted, "the screen to show the result")

    def send(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)

    def click(self, *question):
        self.send("mousemove", *wait_for(lambda: self.ask(*question), question), "click", 1)

    def pixels(self):
        """(height, width, 3) of the whole screen."""
        return np.asarray(ImageGrab.grab(xdisplay=self._environment["DISPLAY"]))

    def is_painted(self, before=None):
        """Whether the screen shows what the window holds: all over, or where it has changed."""
        shown, (left, top, width, height) = self.pixels(), self.state()["area"]
        self.ask("draw", str(file := self._home / "due.ppm"))
        due, area = np.asarray(Image.open(file)), np.s_[top : top + height, left : left + width]
        if shown[area].shape != due.shape:
            return False
        wrong = differs(shown[area], due)
        if before is None:
            return wrong.mean() < 0.002
        changed = differs(before[area], due)
        return changed.sum() > _LEAST_CHANGE and wrong[changed].mean() < 1 - _PAINTED_SHARE

    def see(self, act, happened, seconds=PATIENCE):
        """Seconds from `act` until the state has `happened` and the screen shows it."""
        before, started = self.pixels(), time.monotonic()
        act()
        # Nothing is asked until the screen moves, since a question might wake the window.
        wait_for(lambda: differs(before, self.pixels()).any(), "the screen to change", seconds)
        wait_for(lambda: happened(self.state()), "the window to follow", seconds)
        wait_for(lambda: self.is_painted(before), "the screen to follow", seconds)
        return time.monotonic() - started
