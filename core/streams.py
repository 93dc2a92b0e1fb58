"""Independent random streams, all derived from one seed."""

from zlib import crc32

import numpy as np


def stream(seed: int, purpose: str, *keys: int) -> np.random.Generator:
    return np.random.default_rng([seed, crc32(purpose.encode()), *keys])


def subsample(rows: np.ndarray, limit: int, rng: np.random.Generator) -> np.ndarray:
    """At most `limit` of the rows, without repeats."""
    return rows if len(rows) <= limit else rows[rng.choice(len(rows), limit, replace=False)]
