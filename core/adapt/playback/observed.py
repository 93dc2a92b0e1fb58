"""Which nodes a stream observes, and its faults as values of the filter's shift variables."""

from functools import lru_cache

import numpy as np

from core.adapt.inference.extended import Observability, compiled
from core.adapt.inference.known import ShiftValues
from core.adapt.logs.tables import Discretes
from core.adapt.network import Network
from core.adapt.settings import Recording, Stream
from core.adapt.simulation.sampling import conceal
from core.adapt.simulation.timeline import events_of, recorded


def events_with_truth(
    stream: Stream, first: int, stop: int
) -> tuple[ShiftValues | None, np.ndarray]:
    """As `events_of`, with the faults given as values of the filter's shift variables."""
    if stream.recording:
        return None, usable(stream.network, stream.recording)[0][first:stop]
    courses, events = events_of(stream, first, stop)
    assert courses is not None
    return ShiftValues.describing(stream.network, courses, len(events)), events


@lru_cache(maxsize=4)
def observability_of(network: Network, recording: Recording | None) -> Observability:
    return Observability.of(
        network, conceal(network, usable(network, recording)[0]) if recording else None
    )


@lru_cache(maxsize=2)
def usable(network: Network, recording: Recording) -> tuple[np.ndarray, np.ndarray]:
    """The events with the impossible ones blank, and (n,) which are possible."""
    events = recorded(network, recording)
    seen = conceal(network, events)
    discretes = Discretes(compiled(network), Observability.of(network, seen))
    _, possible = discretes.switch_prior(seen)
    return np.where(possible[:, None], events, np.nan), possible
