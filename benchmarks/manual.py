"""Runs every `shiftlab` command in the manual as written: `python -m benchmarks.manual`."""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from core.scenario import Scenario, save_scenario

ROOT = Path(__file__).parents[1]
COMMAND = re.compile(r"^shiftlab (.+)$|`shiftlab ([^A-Z`][^`]*)`", re.MULTILINE)


def write_the_readers_tables(folder: Path) -> None:
    rng = np.random.default_rng(0)
    for name in ("old.csv", "new.csv"):
        dose = rng.normal(2, 1, 366)
        columns = {
            "day": pd.date_range("2024-01-01", periods=366),
            "site": rng.choice(list("abc"), 366),
            "dose": dose,
            "outcome": dose > rng.normal(2, 1, 366),
        }
        pd.DataFrame(columns).to_csv(folder / name, index=False)


def main() -> int:
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    lines = ["".join(found) for page in pages for found in COMMAND.findall(page.read_text("utf-8"))]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        write_the_readers_tables(Path(folder))
        scenario = (ROOT / "docs/data.md").read_text("utf-8").split("```json")[1].split("```")[0]
        Path(folder, "mine.json").write_text(scenario)
        Path(folder, "class.txt").write_text("1001\n1002\n")
        Path(folder, "hand-ins").mkdir()
        for name, zeta in (("before.json", 0.0), ("after.json", 3.0)):
            save_scenario(Scenario().changed({"detect.shift.zeta": zeta}), Path(folder, name))
        for line in lines:
            words = [sys.executable, ROOT / "main.py", *shlex.split(line)]
            status = subprocess.run(words, cwd=folder, stdout=subprocess.DEVNULL).returncode
            print("FAILS" if status else "runs ", "shiftlab", line, flush=True)
            failures += status != 0
    return int(failures > 0 or not lines)


if __name__ == "__main__":
    sys.exit(main())
