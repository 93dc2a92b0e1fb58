"""What a replay logs of each event: the models' losses, and each shift's posterior."""

import numpy as np

from core.adapt.inference import sizes
from core.adapt.inference.known import ShiftValues, forecast_knowing, guesses, losses, unfixed
from core.adapt.inference.update import Forecast
from core.adapt.network import Network
from core.adapt.playback.log import Score, Track
from core.adapt.playback.run import Run
from core.adapt.settings import Intervention
from core.adapt.simulation.sampling import column, conceal


def fixed_forecast(run: Run, network: Network, events: np.ndarray) -> Forecast:
    return forecast_knowing(
        network, ShiftValues.at_rest(network, len(events)), events, run.model.observability
    )


def scores_of(
    run: Run, true_shifts: ShiftValues | None, complete: np.ndarray, adapting: Forecast
) -> np.ndarray:
    given, observability, count = run.stream.network, run.model.observability, len(complete)
    events, truth = conceal(given, complete), complete[:, column(given, given.target)]
    fixed = remedied = fixed_forecast(run, given, events)
    if run.network != given:
        remedied = fixed_forecast(run, run.network, events)
    scores = np.full((count, len(Score)), np.nan)
    scores[:, Score.FIXED] = losses(given, fixed, truth)
    scores[:, Score.ADAPTING] = losses(given, adapting, truth)
    scores[:, Score.REMEDIED] = losses(given, remedied, truth)
    if true_shifts:
        scores[:, Score.KNOWING] = losses(
            given, forecast_knowing(given, true_shifts, events, observability), truth
        )
    scores[:, Score.DISAGREEMENT] = losses(given, fixed, guesses(given, adapting))
    scores[:, Score.SURPRISE] = np.minimum(adapting.log_evidence - remedied.log_evidence, 1e6)
    return scores


def tracks_of(
    run: Run, true_shifts: ShiftValues | None, flags: np.ndarray, draws: np.ndarray
) -> np.ndarray:
    """Log entries (n, all shifts, Track), from flags (n, free, K) and sizes (n, free, draws)."""
    given, parts = run.stream.network, run.model.parts
    place = {shift: i for i, shift in enumerate(unfixed(given).shifts)}
    free = [place[shift] for shift in parts.shifts]
    tracks = np.zeros((len(draws), len(place), len(Track)))
    tracks[:, free, Track.SHIFTED] = sizes.shifted(run.model, flags, draws)
    tracks[:, free, Track.MEAN] = draws.mean(axis=-1)
    ordered, tail = np.sort(draws, axis=-1), round(0.05 * sizes.TRACED)
    tracks[:, free, Track.LOW] = ordered[..., tail]
    tracks[:, free, Track.HIGH] = ordered[..., -1 - tail]
    tracks[..., Track.TRUTH] = (
        sizes.true_sizes(given, true_shifts, unfixed(run.network)).T if true_shifts else np.nan
    )
    off = {
        c.node
        for c in run.stream.timeline
        if isinstance(c, Intervention) and c.kind == "switch-off"
    }
    tracks[:, [shift.node in off for shift in place], Track.TRUTH] = np.nan
    return tracks
