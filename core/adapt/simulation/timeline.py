"""The events of a stream: simulated under its timeline of moves, or recorded by the user."""

from functools import lru_cache

import numpy as np

from core.adapt.network import Discrete, Network
from core.adapt.settings import Move, Recording, Stream
from core.adapt.simulation.faults import FAULTS, dials
from core.adapt.simulation.sampling import Courses, column, simulate
from core.errors import InputError

LARGEST_READING = 1e15


def events_of(stream: Stream, first: int, stop: int) -> tuple[Courses | None, np.ndarray]:
    """The dials' values (None for a recording) and events first to stop − 1, hidden nodes too."""
    if stream.recording:
        return None, recorded(stream.network, stream.recording)[first:stop]
    courses = courses_of(stream, first, stop)
    return courses, simulate(stream.network, courses, stop - first, stream.seed, first)


def courses_of(stream: Stream, first: int, stop: int) -> Courses:
    """The values, in events first to stop − 1, of each dial that the timeline moves."""
    moves: dict[str, list[tuple[Move, np.ndarray]]] = {}
    for move in (change for change in stream.timeline if isinstance(change, Move)):
        for name, value in move.shifts:
            moves.setdefault(name, []).append((move, np.atleast_1d(value)))
    known, events = dials(stream.network), np.arange(first, stop)
    courses = {n: _course(np.atleast_1d(known[n].rest), past, events) for n, past in moves.items()}
    for name, past in moves.items():
        if FAULTS[known[name].fault].is_a_rate:
            courses[name] = courses[name] * _elapsed(past, events)[:, None]
    return courses


def _elapsed(history: list[tuple[Move, np.ndarray]], at: np.ndarray) -> np.ndarray:
    """For how many events, up to each of these, a dial has been away from zero."""
    elapsed, was = np.zeros(len(at)), False
    for move, goal in history:
        if goal.any() and not was:
            elapsed = np.where(at >= move.at, at - move.at + 1, elapsed)
        was = bool(goal.any())
    return elapsed


def _course(rest: np.ndarray, history: list[tuple[Move, np.ndarray]], at: np.ndarray) -> np.ndarray:
    """One dial's values at the events `at`. Each move starts from the value reached before it."""
    values, origin = np.tile(rest, (len(at), 1)), rest
    ends = [move.at for move, _ in history[1:]] + [at[-1] + 1]
    for (move, goal), end in zip(history, ends, strict=True):
        if end > at[0] and move.at <= at[-1]:
            during = (at >= move.at) & (at < end)
            values[during] = _towards(move, rest, origin, goal, at[during, None] - move.at)
        if move.pace.shape == "abrupt":
            origin = goal
        else:
            origin = _towards(move, rest, origin, goal, np.array(end - 1 - move.at))
    return values


def _towards(
    move: Move, rest: np.ndarray, origin: np.ndarray, goal: np.ndarray, since: np.ndarray
) -> np.ndarray:
    if move.pace.shape == "gradual":
        return origin + (goal - origin) * np.minimum((since + 1) / move.pace.span, 1)
    if move.pace.shape == "recurring":
        return np.where(since // move.pace.span % 2, rest, goal)
    return goal


@lru_cache(maxsize=2)
def recorded(network: Network, recording: Recording) -> np.ndarray:
    """The recording as an array (events, nodes) in the network's order, NaN where missing."""
    if recording.left_out:
        raise InputError("The table of events has not been chosen yet.")
    return _unpacked(network, recording, recording.cells)


def healthy_events(network: Network, recording: Recording) -> np.ndarray | None:
    """The healthy stretch as `recorded` gives events, if there is one."""
    if span := recording.healthy_span:
        return recorded(network, recording)[span[0] : span[1] + 1]
    return _unpacked(network, recording, recording.healthy) if recording.healthy else None


def times_of(recording: Recording | None) -> np.ndarray | None:
    return np.frombuffer(recording.times, "<f8") if recording and recording.times else None


def _unpacked(network: Network, recording: Recording, packed: bytes) -> np.ndarray:
    cells = np.frombuffer(packed, "<f8").reshape(-1, len(recording.nodes))
    events = np.full((len(cells), len(network.nodes)), np.nan)
    for name, values in zip(recording.nodes, cells.T, strict=True):
        node = network[name]
        if isinstance(node, Discrete):
            sound = np.isin(values, range(len(node.states)))
        else:
            sound = np.abs(values) <= LARGEST_READING
        if len(wrong := np.flatnonzero(~sound & ~np.isnan(values))):
            raise InputError(
                f"Event {wrong[0] + 1} of {recording.source} has {values[wrong[0]]:g} for {name}, "
                "which is out of range."
            )
        events[:, column(network, name)] = values
    return events
