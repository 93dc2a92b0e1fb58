"""A folder with two small tables, events, and scenarios that use them."""

import shutil
from pathlib import Path

from core.adapt.formats.events import read_events
from core.adapt.settings import LogFile
from core.data.settings import DataSettings, own_tables
from core.progress import finish
from core.scenario import Scenario

QUICK = {
    "classifier.steps": 100,
    "classifier.hidden": 8,
    "classifier.tune": False,
    "rivals.count": 100,
    "detectors.running": (),
    "trials.count": 20,
}


def clinic(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("old.csv", "new.csv", "events.csv"):
        shutil.copy(Path(__file__).parent / "released" / name, folder)
    return folder


def on_tables(folder):
    inputs = own_tables(str(folder / "old.csv"), str(folder / "new.csv"))
    return Scenario(page="data", data=DataSettings().with_inputs(inputs).changed(QUICK))


def on_events(folder):
    adapt = Scenario().adapt
    recording = finish(read_events(LogFile(folder / "events.csv"), adapt.network))
    return Scenario(page="adapt", adapt=adapt.recorded(recording))
