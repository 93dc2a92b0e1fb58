"""Which nodes a stream observes, and its faults as values of the filter's shift variables."""

from functools import lru_cache

import numpy as np

from core.adapt.inference.extended import Observability
from core.adapt.inference.known import ShiftValues
from core.adapt.network import Network
from core.adapt.settings import Recording, Stream
from core.adapt.simulation.sampling import conceal
from core.adapt.simulation.timeline import events_of, recorded


def events_with_truth(
    stream: Stream, first: int, stop: int
) -> tuple[ShiftValues | None, np.ndarray]:
    """As `events_of`, with the faults given as values of the filter's shift variables."""
    courses, events = events_of(stream, first, stop)
    if courses is None:
        return None, events
    return ShiftValues.describing(stream.network, courses, len(events)), events


@lru_cache(maxsize=4)
def observability_of(network: Network, recording: Recording | None) -> Observability:
    return Observability.of(
        network, conceal(network, recorded(network, recording)) if recording else None
    )
