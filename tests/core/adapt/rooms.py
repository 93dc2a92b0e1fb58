"""A made-up log with a real one's vices: slow wander, a coarse scale, and a lamp that rests."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter


def room(events, seed):
    rng = np.random.default_rng(seed)

    def wander(sd):
        return (
            sd
            * lfilter([np.sqrt(1 - 0.998**2)], [1, -0.998], rng.normal(size=events + 2000))[2000:]
        )

    busy = np.arange(events) % 480 >= 300
    warmth = 20 + wander(0.6) + lfilter([0.02], [1, -0.98], 1.5 * busy)
    log = {"When": pd.date_range("2024-03-04", periods=events, freq="3min")}
    for name in ("North", "South", "Door"):
        log[name] = np.round((warmth + wander(0.1) + rng.normal(0, 0.02, events)) * 20) / 20
    lamp = np.round(busy * (450 + wander(30) + rng.normal(0, 4, events)))
    return pd.DataFrame(log | {"Lamp": lamp, "Busy": np.where(busy, "yes", "no")})
