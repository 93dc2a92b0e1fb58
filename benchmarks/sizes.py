"""Each page at ten times its default size."""

from pathlib import Path

from core.data.hospital import hospital
from core.files import csv_bytes
from core.scenario import Scenario


def ten_times(page: str, folder: Path) -> Scenario:
    """Training points stop at five times their default, which is the end of their slider."""
    changes = {
        "detect": {"test.batch_size": 500, "data.size": 10_000, "data.dims": 20},
        "adapt": {"events": 1500, "experiments.trials": 30_000},
        "data": {"reference.path": str(folder / "hospital.csv")},
    }[page]
    if page == "data" and not (file := folder / "hospital.csv").exists():
        table = hospital(10 * len(hospital()))
        file.write_bytes(csv_bytes(table.names, zip(*map(table.texts, table.columns), strict=True)))
    return Scenario(page=page).changed({f"{page}.{path}": v for path, v in changes.items()})
