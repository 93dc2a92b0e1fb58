"""Time, memory and the longest step of `check`, from a cold start, on CSV files of three sizes.

python -m benchmarks.data_speed [ROWSxCOLUMNS ...]
"""

import json
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from core.commands.common import table

SIZES = ("1000x20", "200000x100", "20000x900")


def write_table(path: Path, rows: int, columns: int) -> None:
    """Every tenth column is a category, and every tenth has gaps. The second half drifts."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    rng = np.random.default_rng(0)
    x = rng.normal(size=(columns, rows))
    x[:5, rows // 2 :] += 0.5
    cells = {"label": np.sin(2 * x[0]) + x[1] * x[2] + x[3] > rng.logistic(size=rows) / 3}
    for place, values in enumerate(x):
        if place % 10 == 9:
            cells[f"c{place}"] = np.array(["low", "usual", "high"])[np.digitize(values, (-1, 1))]
        else:
            gaps = rng.random(rows) < (0.1 if place % 10 == 8 else 0)
            cells[f"x{place}"] = pa.array(values.round(6), mask=gaps)
    csv.write_csv(pa.table(cells), path)


def measure(path: str) -> None:
    """Runs in a process of its own, so that imports count."""
    import argparse

    from core.commands import check
    from core.progress import finish

    parser = argparse.ArgumentParser()
    check.add_arguments(parser)
    steps = [(time.process_time(), "")]
    job = check.run(parser.parse_args([path, "--label", "label", "--share", "0.5"]))
    finish(job, lambda step: steps.append((time.process_time(), step.label)))
    gaps = [(b[0] - a[0], b[1]) for a, b in pairwise(steps)]
    status = Path("/proc/self/status")
    peak = int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e6 if status.exists() else None
    print(json.dumps([time.process_time(), peak, sorted(gaps)[:-4:-1]]))


def main() -> None:
    rows = []
    for size in sys.argv[1:] or SIZES:
        with TemporaryDirectory() as folder:
            write_table(path := Path(folder, "table.csv"), *map(int, size.split("x")))
            start = time.perf_counter()
            command = [sys.executable, "-m", __spec__.name, "--measure", str(path)]
            cpu, peak, gaps = json.loads(subprocess.check_output(command))
            wall, megabytes = time.perf_counter() - start, path.stat().st_size / 1e6
        longest = ", ".join(f"{seconds:.2f} {label}" for seconds, label in gaps)
        memory = f"{peak:.2f}" if peak else "unknown"
        rows.append((size, f"{megabytes:.1f}", f"{wall:.1f}", f"{cpu:.1f}", memory, longest))
    print(table(("table", "MB", "wall s", "CPU s", "peak GB", "longest steps, s"), rows))


if __name__ == "__main__":
    measure(sys.argv[2]) if sys.argv[1:2] == ["--measure"] else main()
