"""All settings and seeds, to and from a versioned file."""

import io
import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from core.adapt.formats import READABLE, read_network
from core.adapt.settings import AdaptSettings
from core.adapt.simulation.faults import FAULTS, dials
from core.data.settings import DataSettings
from core.detect.settings import DetectSettings
from core.documents import Fields, Format, opening, read_bytes
from core.errors import InputError
from core.figure_choices import Chosen
from core.files import write_atomically
from core.links import Trust, folder_of, linked, located, may_read, portable, trust_nothing
from core.settings import Choice, Settings, Switch

VERSION_1_EVENTS = 30
"""The default number of events on Adapt in version 1 scenarios and lessons."""


def _from_version_1(fields: Fields) -> Fields:
    data = fields.get("data")
    view = data.get("view") if isinstance(data, dict) else None
    if isinstance(view, dict) and view.get("main") == "disputed":
        view["disputed"] = True
    adapt = fields.get("adapt", {})
    if not isinstance(adapt, dict):
        return fields
    if adapt.get("recording") and isinstance(assumed := adapt.get("assumptions", {}), dict):
        adapt["assumptions"] = {"face_value": True} | assumed
    return fields | {"adapt": {"events": VERSION_1_EVENTS} | adapt}


FORMAT = Format("scenario", (_from_version_1,))
PAGES = {"detect": "Detect", "adapt": "Adapt", "data": "Your data"}
PNG_KEY = "Description"
"""The metadata field in which an exported figure carries its scenario."""
_SHIFT = re.compile(rf"adapt\..+\.({'|'.join(FAULTS)})(\[.*\])?$")
_OTHER_EXPORTS = (".svg", ".pdf", ".csv", ".gif", ".html")
_VIEW_STATE = ("page", *(f"{page}.view.tab" for page in PAGES), "data.view.main", "data.withheld")


class Scenario(Settings):
    page: Annotated[str, Choice("Page", PAGES, help="The page on show.")] = "detect"
    reveal_truth: Annotated[
        bool,
        Switch(
            "Reveal truth",
            help="Show what no monitor can see: true labels, boundary, error and shifts.",
        ),
    ] = True
    detect: DetectSettings = DetectSettings()
    adapt: AdaptSettings = AdaptSettings.parse({})
    data: DataSettings = DataSettings()
    figures: Chosen = ()
    """What was changed about plots for export."""

    def has_control(self, path: str) -> bool:
        try:
            self.reading(path)
        except AttributeError:
            return False
        return True

    def reading(self, path: str) -> Any:
        """The value of a setting or, on Adapt, of a shift such as "adapt.A.offset"."""
        return self.adapt.dial(shift) if (shift := self._shift_at(path)) else self.get(path)

    def label(self, path: str) -> str:
        """The name that the window gives to the slider at a path that `reading` takes."""
        if not (shift := self._shift_at(path)):
            return self.control(path).label
        dial = dials(self.adapt.network)[shift]
        return FAULTS[dial.fault].slider(self.adapt.network, dial).label

    def turned(self, changes: Mapping[str, Any]) -> "Scenario":
        """As `changed`, but shifts can be set too, as their sliders do while paused."""
        shifts = {path: value for path, value in changes.items() if _SHIFT.match(path)}
        scenario = self.changed({path: changes[path] for path in changes if path not in shifts})
        if not shifts:
            return scenario
        moves = {path.removeprefix("adapt."): value for path, value in shifts.items()}
        return scenario.changed({"adapt": scenario.adapt.moved(moves)})

    def _shift_at(self, path: str) -> str:
        name = path.removeprefix("adapt.")
        return name if _SHIFT.match(path) and name in dials(self.adapt.network) else ""

    def defaults(self) -> "Scenario":
        """The default scenario with this one's choice of kinds, such as world and classifier."""
        return _defaults(tuple(self.chosen_kinds().items()))

    def for_figure(self, plots: Collection[str] = ()) -> "Scenario":
        """A copy to embed in a figure: the open page's settings, without paths or user events.

        It keeps the choices for the named plots only.
        """
        safe = self.changed(
            {"data": self.data.without_paths(), "adapt": self.adapt.without_events()}
        )
        return Scenario.parse(
            {name: safe.get(name) for name in ("page", "reveal_truth", self.page)}
            | {"figures": [each for each in self.figures if each.plot in plots]}
        )

    def linked(self, document: Path, trusted: Trust) -> "Scenario":
        """A copy with its data paths resolved against the folder of `document`."""
        return self.model_copy(update={"data": linked(self.data, folder_of(document), trusted)})

    def portable(self, document: Path) -> "Scenario":
        """A copy with its data paths relative to the folder of `document`."""
        return self.model_copy(update={"data": portable(self.data, folder_of(document))})

    def differs_from(self, other: "Scenario") -> bool:
        """Whether the two differ in more than view state, such as the open page or tab."""
        return _differ(self, other, "")

    def to_bytes(self, *, indent: int | None = 2) -> bytes:
        fields = self.model_dump(mode="json", exclude={"figures"})
        if self.figures:  # Without the field, an older Shift Lab can still open the file.
            fields["figures"] = [each.model_dump(exclude_defaults=True) for each in self.figures]
        return FORMAT.dump(fields, indent=indent)


def _differ(one: object, other: object, path: str) -> bool:
    if one is other or path in _VIEW_STATE:
        return False
    if isinstance(one, Settings) and any(state.startswith(path) for state in _VIEW_STATE):
        inner = ((f"{path}.{name}".lstrip("."), value, getattr(other, name)) for name, value in one)
        return any(_differ(ours, theirs, name) for name, ours, theirs in inner)
    return one != other


@cache
def _defaults(kinds: tuple[tuple[str, str], ...]) -> Scenario:
    return Scenario().changed(dict(kinds))


def save_scenario(scenario: Scenario, path: Path) -> None:
    write_atomically(path, scenario.portable(path).to_bytes())


class NetworkOutOfReach(InputError):
    """A scenario names a network file that is missing, or that it may not read."""


def open_scenario(path: Path, trusted: Trust = trust_nothing) -> Scenario:
    return open_with_network(path, trusted)[0]


def open_with_network(
    path: Path, trusted: Trust, network: Path | None = None
) -> tuple[Scenario, Path | None]:
    """The scenario in a file or an exported PNG, and any network file that it was read with.

    `network` replaces the file that it names.
    """
    with opening(path):
        if path.suffix.lower() in _OTHER_EXPORTS:
            raise InputError("It carries no scenario. Of the exported files, only a PNG does.")
        content, used = read_bytes(path), None
        fields = FORMAT.load(_carried_by_png(content) if path.suffix.lower() == ".png" else content)
        adapt = fields.get("adapt")
        named = adapt.get("network") if isinstance(adapt, dict) else None
        if isinstance(named, str) and named.isprintable() and named.lower().endswith(READABLE):
            own = read_network(used := network or _network_file(named, folder_of(path), trusted))
            fields["adapt"] = {"timeline": (), **fields["adapt"], "network": own}
        return Scenario.parse(fields).linked(path, trusted), used


def _network_file(stored: str, folder: Path, trusted: Trust) -> Path:
    file = located(stored, folder)
    if not may_read(file, folder, trusted):
        raise NetworkOutOfReach(f"Its network is outside its folder: {file}.")
    if not Path(file).is_file():
        raise NetworkOutOfReach(f"Its network is not at {file}.")
    return Path(file)


def _carried_by_png(content: bytes) -> str:
    from PIL import PngImagePlugin

    try:
        text = PngImagePlugin.PngImageFile(io.BytesIO(content)).info.get(PNG_KEY)
    except (OSError, SyntaxError, ValueError):
        raise InputError("It is not a PNG picture, or it is damaged.") from None
    if not text:
        raise InputError("It carries no scenario. Only figures exported by Shift Lab do.")
    return str(text)
