"""The page's jobs. Each imports its engine in the worker, so that the window never waits for it."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.adapt.formats import reading_network, write_network
from core.adapt.network import Network
from core.adapt.settings import AdaptSettings, Experiments, Recording
from core.figures.plot import Plot
from core.progress import Job, stage

if TYPE_CHECKING:
    from core.figures.adapt.page import Picture
    from core.figures.adapt.tables import Tables

TRAINING_EVENTS = 2000


def picture(settings: AdaptSettings, reveal: bool, dragging: bool) -> "Job[Picture]":
    from core.figures.adapt.page import picture

    return picture(settings, reveal, dragging)


def both_papers(settings: AdaptSettings, reveal: bool) -> Job[Plot]:
    from core.figures.adapt.page import both_papers

    return both_papers(settings, reveal)


def tables(size: Experiments, seed: int) -> "Job[Tables]":
    from core.figures.adapt.tables import tables

    return tables(size, seed)


def open_network(path: Path, settings: AdaptSettings) -> Job[Network]:
    """A network that the engine cannot run is refused here, before it replaces the current one."""
    from core.adapt.model import Sight, extend

    network = yield from reading_network(path)
    extend(network, settings.assumptions, Sight.of(network))
    return network


def open_events(path: Path, network: Network) -> Job[Recording]:
    from core.adapt.recording import read_events

    return read_events(path, network)


def save_network(path: Path, settings: AdaptSettings) -> Job[str]:
    from core.adapt.result import infer

    network = (yield from infer(settings)).run.network if settings.remedies() else settings.network
    write_network(network, path)
    return f"Saved {path.name}{', with its remedies' * bool(settings.remedies())}."


def learn(settings: AdaptSettings) -> Job[tuple[Network, str]]:
    """From the user's table, or from scratch on unshifted events that show every state."""
    from core.adapt.learning import learn
    from core.adapt.simulation import conceal, sample
    from core.adapt.timeline import recorded

    network, recording = settings.network, settings.recording
    if recording:
        events = recorded(network, recording)
    else:
        shown = [node.name for node in network.nodes if node.observed or node.kind == "discrete"]
        events = conceal(network.observing(shown), sample(network, TRAINING_EVENTS, settings.seed))
    learned = yield from stage(learn(network, events, settings.seed, afresh=not recording))
    source = f"events of {recording.source}" if recording else "simulated events"
    ending = "" if learned.converged else " EM had not converged."
    return (learned.network, f"Learned from {len(events):,} {source}.{ending}")
