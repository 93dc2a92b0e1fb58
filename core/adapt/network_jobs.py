"""Opens, saves and relearns the network of a scenario."""

from pathlib import Path

from core.adapt.formats import reading_network, write_network
from core.adapt.inference.extended import Observability, extend
from core.adapt.learning import learn
from core.adapt.network import Network
from core.adapt.playback.incidents import audit
from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings
from core.adapt.simulation.sampling import conceal, sample
from core.adapt.simulation.timeline import healthy_events, recorded
from core.progress import Job, stage

TRAINING_EVENTS = 2000


def open_network(path: Path, settings: AdaptSettings) -> Job[Network]:
    """The network in a file. Raises `InputError` if it is too large for the filter."""
    network = yield from reading_network(path)
    extend(network, settings.assumptions, Observability.of(network))
    return network


def save_network(settings: AdaptSettings, path: Path) -> Job[Path]:
    """With its remedies or, on a user's log, with the lasting faults that were found."""
    network = settings.network
    if settings.cautious:
        network = (yield from audit(settings)).repaired()
    elif settings.remedies():
        network = (yield from infer(settings)).run.network
    write_network(network, path)
    return path


def relearn(settings: AdaptSettings) -> Job[tuple[Network, str]]:
    """The network refitted by EM, and a message for the user.

    Without a recording, EM starts at random on simulated events with every discrete node observed.
    """
    network, recording = settings.network, settings.recording
    if recording:
        healthy = healthy_events(network, recording)
        events = recorded(network, recording) if healthy is None else healthy
    else:
        shown = [node.name for node in network.nodes if node.observed or node.kind == "discrete"]
        events = conceal(network.observing(shown), sample(network, TRAINING_EVENTS, settings.seed))
    learned = yield from stage(learn(network, events, settings.seed, afresh=not recording))
    source = f"events of {recording.source}" if recording else "simulated events"
    if recording and (recording.healthy or recording.healthy_span):
        source = "healthy events"
    ending = "" if learned.converged else " EM had not converged."
    return learned.network, f"Learned from {len(events):,} {source}.{ending}"
