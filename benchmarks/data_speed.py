"""Time, memory and the longest step of `check` on CSV files: after imports, and from cold.

python -m benchmarks.data_speed [ROWSxCOLUMNS ...]
"""

import json
import subprocess
import sys
import time
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from core.commands.common import table

LATE_IMPORTS = ("core.classifiers.mlp.training", "sklearn.ensemble", "sklearn.neural_network")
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
    from core.commands.check_flags import settings_of
    from core.data.findings import answer
    from core.progress import finish

    parser = argparse.ArgumentParser()
    check.add_arguments(parser)
    arguments = parser.parse_args([path, "--label", "label", "--share", "0.5"])
    for name in LATE_IMPORTS:
        import_module(name)
    steps, ends = [(time.process_time(), "")], [time.perf_counter()]
    for job in answer(settings_of(arguments)), check.run(arguments):
        finish(job, lambda step: steps.append((time.process_time(), step.label)))
        ends.append(time.perf_counter())
    gaps = [(b[0] - a[0], b[1]) for a, b in pairwise(steps)]
    status = Path("/proc/self/status")
    peak = int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e6 if status.exists() else None
    print(json.dumps([[end - ends[0] for end in ends[1:]], peak, sorted(gaps)[:-4:-1]]))


def main() -> None:
    rows = []
    for size in sys.argv[1:] or SIZES:
        with TemporaryDirectory() as folder:
            write_table(path := Path(folder, "table.csv"), *map(int, size.split("x")))
            start = time.perf_counter()
            command = [sys.executable, "-m", __spec__.name, "--measure", str(path)]
            times, peak, gaps = json.loads(subprocess.check_output(command))
            wall, megabytes = time.perf_counter() - start, path.stat().st_size / 1e6
        longest = ", ".join(f"{seconds:.2f} {label}" for seconds, label in gaps)
        memory = f"{peak:.2f}" if peak else "unknown"
        rows.append(
            (size, f"{megabytes:.1f}", *(f"{s:.2f}" for s in (*times, wall)), memory, longest)
        )
    print(
        table(
            ("table", "MB", "answer s", "all tests s", "cold s", "peak GB", "longest steps, s"),
            rows,
        )
    )


if __name__ == "__main__":
    measure(sys.argv[2]) if sys.argv[1:2] == ["--measure"] else main()
