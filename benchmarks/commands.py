"""Seconds and peak memory of every command and export, from a cold start."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.sizes import ten_times
from core.commands.common import table
from core.figures.options import FORMATS
from core.scenario import PAGES, save_scenario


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
    """The second of a pair is the larger command, or the flags that make it so."""
    rows = []
    for small, more in pairs:
        large = f"{small} {more}" if more.startswith("-") else more
        rows.append([small, *run(small, folder), *(run(large, folder) if large else ["", ""])])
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
        *(
            (f"check DIR/small.csv {check} {output}", f"check DIR/large.csv {check} {output}")
            for output in ("--report DIR/report.html", "--save-monitor DIR/saved.monitor")
        ),
        ("lessons --check accuracy", "--seeds 9"),
        ("lessons --answer-key 1-3", "--answer-key 1-30"),
    ]
    compare(pairs, folder)


def exports(folder: Path) -> None:
    pairs = []
    for page in PAGES:
        save_scenario(ten_times(page, folder), folder / f"{page}.json")
        for kind in FORMATS:
            export = f"export {{}} --out DIR --format {kind}"
            pairs.append((export.format(page), export.format(f"DIR/{page}.json")))
    pairs += [
        ("export rivals --out DIR --format pdf", ""),
        ("export detect --out DIR --animate shift.zeta=0:5 --frames 10", "--frames 100"),
        ("lessons --handout rivals --answers --out DIR/handout.html", ""),
    ]
    compare(pairs, folder)
