"""What is kept of each event of a replay, for the plots over time."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

_BLOCK = 512


class Score(IntEnum):
    FIXED = 0
    """The loss of the network without shift variables."""
    ADAPTING = 1
    """The filter's loss."""
    KNOWING = 2
    """The loss of the oracle: the network with the true shifts."""
    REMEDIED = 3
    """The fixed model's loss after repairs and switch-offs."""
    DISAGREEMENT = 4
    """The fixed model's loss, with the filter's prediction as the label."""
    SURPRISE = 5
    """log P(event | earlier events) under the filter − log P(event) under the remedied model."""


class Track(IntEnum):
    """What is logged of a shift: P(shifted), and its size's mean, 90% interval and true value."""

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
        """The log followed by more events' scores (n, Score) and tracks (n, all shifts, Track)."""
        rows = np.hstack([scores, tracks.reshape(len(scores), -1)], dtype=np.float32)
        if self.blocks and len(self.blocks[-1]) < _BLOCK:
            return Log((*self.blocks[:-1], np.vstack([self.blocks[-1], rows])))
        return Log((*self.blocks, rows))

    def score(self, score: Score) -> np.ndarray:
        return self._column(score)

    def track(self, shift: int, track: Track) -> np.ndarray:
        """One value an event. `shift` indexes `unfixed(network).shifts`."""
        return self._column(len(Score) + shift * len(Track) + track)

    def _column(self, index: int) -> np.ndarray:
        return np.concatenate([np.zeros(0), *(block[:, index] for block in self.blocks)])
