"""The Adapt page's settings."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Base64Bytes, BeforeValidator, Field, model_validator

from core.adapt.network import Network, shipped
from core.adapt.network.shifts import all_shifts
from core.adapt.simulation.faults import check_value, dials
from core.adapt.simulation.faults.fault import Value
from core.adapt.tabs import INCIDENTS, OF_A_LOG, TABS
from core.errors import InputError
from core.phrases import listed
from core.settings import Choice, Group, Number, Seed, Settings, Switch, labels

MAX_EVENTS = 200_000
FEW_EVENTS = 30
"""The largest N in the paper's tables. A newly opened network starts here, to be quick."""
MOST_NODES_WITH_SHIFTS = 10
"""A network with more nodes draws its Δ nodes as badges."""
MOST_FULL_BOXES = 16
"""A network with more nodes opens with compact boxes."""

PRIORS = {"sparse": "Few things shift", "paper": "All shift (the paper)", "none": "Nothing shifts"}
TEMPLATES = {
    "naive": "Each sensor follows the class",
    "joint": "All sensors are linked",
    "structure": "Learn the arrows",
}
PACES = {"abrupt": "At once", "gradual": "Gradually", "recurring": "On and off"}
PHASES = {"prior": "1  Before", "evidence": "2  Evidence", "posterior": "3  After"}

Event = Annotated[int, Field(ge=0, le=MAX_EVENTS, strict=True)]


class Assumptions(Settings):
    prior: Annotated[
        str, Choice("Prior", PRIORS, help="What the model believes about shifts before any event")
    ] = "sparse"
    hazard: Annotated[
        float,
        Number(
            "Change hazard",
            0,
            0.5,
            symbol="h",
            step=0.001,
            help="The chance, at each event, that the shifts have just changed",
        ),
    ] = 0.01
    particles: Annotated[
        int,
        Number(
            "Particles",
            8,
            4096,
            symbol="K",
            log=True,
            help="More particles give a more exact posterior, more slowly",
        ),
    ] = 256
    face_value: Annotated[
        bool,
        Switch(
            "Take my events at face value",
            help="Runs the particle filter on them, as if they were independent and exactly as "
            "modelled. On a real log it then blames healthy sensors.",
        ),
    ] = False


class Pace(Settings):
    shape: Annotated[
        str, Choice("A shift arrives", PACES, help="How the world follows a slider's move")
    ] = "abrupt"
    span: Annotated[
        int,
        Number(
            "Events it takes",
            2,
            500,
            log=True,
            help="How long a gradual shift grows, or a recurring one stays on and then off",
        ),
    ] = 40


class Move(Settings):
    """After `at` events, these dials take new values."""

    kind: Literal["move"] = "move"
    at: Event = 0
    shifts: tuple[tuple[str, Value], ...] = ()
    pace: Pace = Pace()


class Intervention(Settings):
    """After `at` events, one node of the model is repaired or switched off."""

    kind: Literal["repair", "switch-off"]
    at: Event
    node: str


@dataclass(frozen=True)
class LogFile:
    path: Path
    encoding: str = ""
    time: str = ""
    """The column of times. By default it is the first."""
    ignore: tuple[str, ...] = ()


class Recording(Settings):
    """A user's events, stored in the scenario so that it opens without their file."""

    source: str
    nodes: Annotated[tuple[str, ...], Field(min_length=1)]
    unused: tuple[str, ...] = ()
    """The columns that name no node."""
    cells: Annotated[Base64Bytes, Field(repr=False)]
    """(events, nodes) little-endian doubles: a reading, a state's position, or NaN if empty."""
    times: Annotated[Base64Bytes, Field(repr=False)] = b""
    """(events,) doubles, if the log has them: seconds since 1970 if `dated`, else its numbers."""
    dated: bool = False
    healthy: Annotated[Base64Bytes, Field(repr=False)] = b""
    """As `cells`, the events of another log that is known to be free of faults."""
    healthy_span: tuple[Event, Event] | None = None
    """Or else the first and last of this log's own events that are."""

    @property
    def left_out(self) -> bool:
        """Whether the events were removed, as they are from an exported figure's scenario."""
        return not self.cells

    @property
    def length(self) -> int:
        return len(self.cells) // (8 * len(self.nodes))


class Experiments(Settings):
    trials: Annotated[
        int, Number("Trials", 10, 100_000, log=True, help="Random shifts behind each error rate")
    ] = 3000
    particles: Annotated[
        int, Number("Particles", 8, 1024, symbol="K", log=True, help="Particles in each trial")
    ] = 32
    sparse: Annotated[
        bool, Switch("Also the sparse prior", help="Run the sparse prior beside the paper's")
    ] = False


class AdaptView(Settings):
    tab: Annotated[str, Choice("View", labels(TABS), help="What the main picture shows")] = (
        "network"
    )
    phase: Annotated[
        str,
        Choice("Slow motion", PHASES, help="How far the last event has passed through the network"),
    ] = "posterior"
    compact: Annotated[
        bool,
        Switch("Compact boxes", help="Large names, and a cell for each state. Scroll to zoom."),
    ] = False
    chosen: str = ""
    """The node or shift to look at. By default, the likeliest shift."""
    pair: tuple[str, str] = ("", "")
    """The shifts of the joint view. By default, `pair_of` chooses them."""
    places: tuple[tuple[str, float, float], ...] = ()
    """Where boxes of the graph were dragged to."""

    @property
    def main_plot(self) -> str:
        return TABS[self.tab].plot


@dataclass(frozen=True)
class Stream:
    """The settings that determine the events and interventions, without the filter's own."""

    network: Network
    recording: Recording | None
    timeline: tuple[Move | Intervention, ...]
    seed: int

    def until(self, event: int) -> "Stream":
        """The stream with only the changes that have taken effect after `event` events."""
        past = (c for c in self.timeline if c.at < event + isinstance(c, Intervention))
        return replace(self, timeline=tuple(past))


class AdaptSettings(Settings):
    network: Annotated[
        Network, BeforeValidator(lambda value: shipped(value) if isinstance(value, str) else value)
    ] = Field(default_factory=shipped)
    """The whole network, or on input the name of a shipped one."""
    recording: Recording | None = None
    """Without one, events are simulated."""
    timeline: tuple[Annotated[Move | Intervention, Field(discriminator="kind")], ...] = (
        Move(shifts=(("A.offset", 14.0),)),
    )
    events: Annotated[
        int,
        Number("Events seen", 0, MAX_EVENTS, symbol="N", help="How many events the model has seen"),
    ] = 150
    """With a lower default, sampling noise often blames the wrong node or hides the added error."""
    evidence: tuple[tuple[str, str | None], ...] = ()
    """(node, state) pairs that override the last event. A state of None hides the node."""
    assumptions: Annotated[Assumptions, Group("What the model assumes")] = Assumptions()
    pace: Annotated[Pace, Group("How shifts arrive")] = Pace()
    speed: Annotated[
        int, Number("Events a second", 1, 200, log=True, help="How fast events play")
    ] = 10
    experiments: Annotated[Experiments, Group("The paper's tables", folded=False)] = Experiments()
    view: AdaptView = AdaptView()
    seed: Seed = 3

    def dial(self, name: str) -> Value:
        """Where a shift's slider stands at the current event."""
        moves = [c for c in self.timeline if isinstance(c, Move) and c.at <= self.events]
        values = {key: value for move in moves for key, value in move.shifts}
        return values.get(name, dials(self.network)[name].rest)

    def moved(self, shifts: dict[str, Value], *, playing: bool = False) -> Self:
        """A copy with these dials set: in a new `Move` if playing, or else in the latest one."""
        past = [c for c in self.timeline if isinstance(c, Move) and c.at <= self.events]
        latest = past[-1] if past else Move()
        if playing and latest.at < self.events:
            latest = Move(at=self.events)
        merged = tuple((dict(latest.shifts) | shifts).items())
        move = Move.parse({"at": latest.at, "shifts": merged, "pace": self.pace})
        return self._with([*(c for c in self.timeline if c is not latest), move])

    def remedied(self, kind: str, node: str) -> Self:
        """A copy in which the node is repaired or switched off at the current event."""
        remedy = Intervention.parse({"kind": kind, "at": self.events, "node": node})
        return self._with([*(change for change in self.timeline if change != remedy), remedy])

    def without(self, remedy: Intervention) -> Self:
        return self._with([change for change in self.timeline if change != remedy])

    def remedies(self) -> list[Intervention]:
        """The interventions made up to the current event."""
        return [c for c in self.timeline if isinstance(c, Intervention) and c.at <= self.events]

    @property
    def stream(self) -> Stream:
        return Stream(self.network, self.recording, self.timeline, self.seed)

    @property
    def cautious(self) -> bool:
        """Whether the log search stands in for the particle filter, as on a user's events."""
        assumed = self.assumptions
        return bool(self.recording) and assumed.prior == "sparse" and not assumed.face_value

    @property
    def tab(self) -> str:
        """The open tab, unless that needs the particle filter and it does not run."""
        return INCIDENTS if self.cautious and self.view.tab not in OF_A_LOG else self.view.tab

    def opened(self, network: Network) -> Self:
        """A copy with another network, and the recording, timeline, evidence and view reset."""
        fresh = {"recording": None, "timeline": (), "evidence": (), "view": AdaptView()}
        clean = self.changed({"network": network, "events": FEW_EVENTS, **fresh})
        return clean.changed({"view.compact": len(clean.network.nodes) > MOST_FULL_BOXES})

    def recorded(self, recording: Recording) -> Self:
        """A copy that uses the recording in place of the simulator, at its last event.

        A hidden target's column is used only as labels.
        """
        target = self.network[self.network.target]
        observed = [name for name in recording.nodes if name != target.name or target.observed]
        fresh = {"timeline": (), "evidence": (), "events": recording.length}
        network = self.network.observing(observed)
        return self.changed({"network": network, "recording": recording, **fresh})

    def without_events(self) -> Self:
        if self.recording is None:
            return self
        kept = {"nodes": self.recording.nodes, "healthy_span": self.recording.healthy_span}
        return self.changed({"recording": {"source": "", "cells": "", **kept}})

    def resumed(self, recording: Recording) -> Self:
        """A copy with only the recording replaced. Raises if it lacks needed nodes or events."""
        nodes = self.recording.nodes if self.recording else ()
        if absent := [name for name in nodes if name not in recording.nodes]:
            raise InputError(f"{recording.source} has no column for {listed(absent)}.")
        if recording.length < self.events:
            raise InputError(
                f"{recording.source} has {recording.length:,} events, and this view needs "
                f"{self.events:,}."
            )
        span = self.recording.healthy_span if self.recording else None
        return self.changed({"recording": recording.model_copy(update={"healthy_span": span})})

    def _with(self, timeline: list[Move | Intervention]) -> Self:
        return self.changed({"timeline": sorted(timeline, key=lambda change: change.at)})

    @model_validator(mode="after")
    def _fits_the_network(self) -> Self:
        for name in self.network.fixed:
            if name not in all_shifts(self.network):
                raise InputError(f"network.fixed: there is no shift {name}.")
        self._check_timeline()
        for name, state in self.evidence:
            node = self.network.by_name.get(name)
            if node is None or state not in (None, *getattr(node, "states", ())):
                raise InputError(f"evidence: there is no node {name} with the state {state}.")
        if self.recording:
            self._check_recording(self.recording)
        return self

    def _check_timeline(self) -> None:
        times = [change.at for change in self.timeline]
        if times != sorted(times):
            raise InputError("timeline: the changes must be in the order of their events.")
        for change in self.timeline:
            if isinstance(change, Move):
                for name, value in change.shifts:
                    check_value(self.network, name, value)
            elif change.node not in self.network.by_name:
                raise InputError(f"timeline: there is no node {change.node}.")

    def _check_recording(self, recording: Recording) -> None:
        if not set(recording.nodes) <= set(self.network.by_name):
            raise InputError("recording.nodes: these are not all nodes of the network.")
        for field in ("cells", "healthy"):
            if len(recording.get(field)) % (8 * len(recording.nodes)):
                raise InputError(f"recording.{field}: the last event is cut short.")
        if len(recording.times) not in (0, 8 * recording.length):
            raise InputError("recording.times: there must be one for each event.")
        first, last = recording.healthy_span or (0, 0)
        if first > last or (last >= recording.length and not recording.left_out):
            raise InputError("recording.healthy_span: it must lie within the events.")
        if self.events > recording.length and not recording.left_out:
            raise InputError(f"events: the table has only {recording.length} events.")
