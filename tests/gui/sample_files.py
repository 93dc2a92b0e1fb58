"""Files of every kind that the window opens, sound and damaged."""

import numpy as np
import pandas as pd

from core.adapt.formats import write_network
from core.adapt.network import Network, shipped
from core.files import ASSETS
from core.scenario import Scenario, save_scenario
from tests.core.adapt.engine import discrete


def write_samples(folder):
    _write_tables(folder)
    write_network(_tree(), folder / "tree.bif")
    write_network(shipped("road"), folder / "road.json")
    save_scenario(Scenario(page="adapt").changed({"adapt.events": 12}), folder / "scenario.json")
    (folder / "lesson.toml").write_bytes((ASSETS / "lessons" / "16-one-sensor.toml").read_bytes())
    for path in list(folder.iterdir()):
        content = path.read_bytes()
        path.with_stem(f"cut {path.stem}").write_bytes(content[: len(content) // 2])


def _tree():
    """Large enough to open with compact boxes, and with a zero in each table."""
    table = [[0.8, 0.2, 0], [0.1, 0.6, 0.3], [0.2, 0.2, 0.6]]
    nodes = [discrete("n1", table[1:2])]
    nodes += [discrete(f"n{i}", table, [f"n{i // 2}"], observed=i > 9) for i in range(2, 20)]
    return Network.parse({"name": "tree", "target": "n1", "nodes": nodes})


def _write_tables(folder):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3, 400))
    table = pd.DataFrame(
        {
            "day": pd.date_range("2024-01-01", periods=400).strftime("%Y-%m-%d"),
            "size": x[0] + np.linspace(0, 2, 400),
            "<b>größe</b>": np.where(x[2] > 1, np.nan, x[1]),
            "site": rng.choice(["north", "south", "=east"], 400),
            "same": 1,
            "label": np.where(x[0] + x[1] > 0, "yes", "no"),
        }
    )
    table.to_csv(folder / "table.csv", index=False)
    table.to_parquet(folder / "table.parquet")
    table[300:].drop(columns="label").to_excel(folder / "later.xlsx", index=False)
    table[:6].to_csv(folder / "tiny.csv", index=False, sep=";", decimal=",")
    readings = rng.normal((14, 0, 0), 3, (60, 3))
    pd.DataFrame(readings, columns=list("ABC")).to_csv(folder / "events.csv", index=False)
