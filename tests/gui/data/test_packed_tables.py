"""Gzip files and Parquet folders in the window."""

import pandas as pd

from core.scenario import save_scenario
from tests.clinic import clinic, on_tables
from tests.gui.user import wait_until


def test_a_scenario_and_a_drop_open_gzip_and_a_folder(user, tmp_path):
    folder = clinic(tmp_path / "clinic")
    old, new = folder / "old.CSV.GZ", folder / "new"
    pd.read_csv(folder / "old.csv").to_csv(old, index=False, compression="gzip")
    new.mkdir()
    rows = pd.read_csv(folder / "new.csv")
    rows[:40].to_parquet(new / "part.0.parquet")
    rows[40:].to_parquet(new / "part.1.parquet")
    paths = {"data.reference.path": str(old), "data.current.path": str(new)}
    save_scenario(on_tables(folder).changed(paths), folder / "s.json")
    with user.replying("Discard"):
        user.window.open_files([folder / "s.json"])
    page = user.start("data")
    assert "60 current rows (new)" in page.picture.plot.caption

    rows[:5].to_parquet(new / "part.1.parquet")
    wait_until(lambda: "new changed on disk" in user.reads())

    for dropped in (new, old):
        user.drop(dropped)
        user.settle()
        assert page.settings.reference.path == str(dropped)
        assert len(page.preview.grid.cells.header) == rows.shape[1]
