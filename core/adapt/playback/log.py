"""What is kept of each event of a replay, for the plots over time."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

_BLOCK = 512


class Score(IntEnum):
    FIXED = 0
    ADAPTING = 1
    KNOWING = 2
    REMEDIED = 3
    """These four are losses. The last is the fixed model's after repairs and switch-offs."""
    DISAGREEMENT = 4
    """Between the fixed and the adapting model's guesses. It needs no labels."""
    SURPRISE = 5
    """How much better, in nats, the event was predicted with shifts than without."""


class Track(IntEnum):
    SHIFTED = 0
    MEAN = 1
    LOW = 2
    HIGH = 3
    TRUTH = 4


@dataclass(frozen=True, eq=False)
class Log:
    """Blocks of rows, one row an event. Longer logs share the full blocks of shorter ones."""

    blocks: tuple[np.ndarray, ...] = ()

    def extended(self, scores: np.ndarray, tracks: np.ndarray) -> "Log":
        """With more events' scores (n, Score) and tracks (n, all shifts, Track)."""
        rows = np.hstack([scores, tracks.reshape(len(scores), -1)], dtype=np.float32)
        if self.blocks and len(self.blocks[-1]) < _BLOCK:
            return Log((*self.blocks[:-1], np.vstack([self.blocks[-1], rows])))
        return Log((*self.blocks, rows))

    def score(self, score: Score) -> np.ndarray:
        return self._column(score)

    def track(self, shift: int, track: Track) -> np.ndarray:
        """`shift` counts among all the network's, including those held at zero."""
        return self._column(len(Score) + shift * len(Track) + track)

    def _column(self, index: int) -> np.ndarray:
        return np.concatenate([np.zeros(0), *(block[:, index] for block in self.blocks)])
