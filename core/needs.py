"""The files that a scenario's page lacks, or may not read yet, and how to supply them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path, PureWindowsPath

from core.adapt.settings import LogFile
from core.data.reading.versions import is_in_memory
from core.data.settings import FILE_NOUNS, LEFT_OUT
from core.files import legible
from core.progress import Job
from core.scenario import Scenario

EVENTS = "recording"
NOUNS = FILE_NOUNS | {EVENTS: "table of events"}


class Reason(Enum):
    LEFT_OUT = auto()
    OUTSIDE = auto()
    MISSING = auto()


@dataclass(frozen=True)
class Need:
    setting: str
    """The name of the page's setting that holds the file."""
    reason: Reason
    path: str = ""

    @property
    def sentence(self) -> str:
        noun, path = NOUNS[self.setting], legible(self.path)
        if self.reason is Reason.LEFT_OUT:
            return f"An exported figure holds no data, so this one needs its {noun}."
        if self.reason is Reason.OUTSIDE:
            return f"The {noun} is outside this scenario's folder: {path}."
        return f"The {noun}, {PureWindowsPath(path).name}, is not at {path}."


def files_of(scenario: Scenario) -> list[str]:
    """The names of the open page's settings that hold a user's data, in the order asked for."""
    if scenario.page == "data":
        return list(scenario.data.files_in_use())
    return [EVENTS] if scenario.page == "adapt" and scenario.adapt.recording else []


def needs_of(scenario: Scenario) -> list[Need]:
    if scenario.page != "data":
        recording = scenario.page == "adapt" and scenario.adapt.recording
        return [Need(EVENTS, Reason.LEFT_OUT)] if recording and recording.left_out else []
    found = []
    for setting, path in scenario.data.files_in_use().items():
        if path == LEFT_OUT:
            found.append(Need(setting, Reason.LEFT_OUT))
        elif path in scenario.data.withheld:
            found.append(Need(setting, Reason.OUTSIDE, path))
        elif not (is_in_memory(path) or os.path.exists(path)):  # noqa: PTH110 (it never raises)
            found.append(Need(setting, Reason.MISSING, path))
    return found


def supplied(scenario: Scenario, files: Mapping[str, Path]) -> Job[Scenario]:
    """The scenario with the user's choice of file for each of these settings."""
    if EVENTS in files:
        from core.adapt.formats.events import read_events

        recording = yield from read_events(LogFile(files[EVENTS]), scenario.adapt.network)
        return scenario.changed({"adapt": scenario.adapt.resumed(recording)})
    paths = {setting: str(path.absolute()) for setting, path in files.items()}
    return scenario.changed({"data": scenario.data.changed(paths).allowing(paths.values())})
