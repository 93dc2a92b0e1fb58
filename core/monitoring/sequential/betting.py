"""Two ways to add up bets against "nothing has changed". Both take log payoffs, batches first."""

import numpy as np

_HALF_STAKED = 100
"""The number of batches by which half of the capital is in play."""


class Wealth:
    """A test martingale that starts at 1, so by Ville's inequality P(it ever reaches 1/α) ≤ α.

    One that stakes everything at once loses steadily while nothing changes, and is then slow to
    recover. This one puts a share π_k = c / ((k + c)(k + c + 1)) into play at each batch k:

        M_t = Σ_{k ≤ t} π_k Π_{s = k..t} payoff_s  +  c / (t + 1 + c)
    """

    def __init__(self) -> None:
        self._batches, self._in_play = 0, np.array(-np.inf)

    def __call__(self, log_payoffs: np.ndarray) -> np.ndarray:
        """(T, K, bets) -> (T, K): log M_t of each of K gamblers, who split it among the bets."""
        waited = (_HALF_STAKED + self._batches + np.arange(len(log_payoffs)))[:, None]
        saved, grown = np.log(_HALF_STAKED / (waited + 1)), log_payoffs.cumsum(0)
        staked = (saved - np.log(waited))[..., None] - (grown - log_payoffs)
        staked[0] = np.logaddexp(staked[0], self._in_play)
        in_play = grown + np.logaddexp.accumulate(staked)
        self._batches, self._in_play = self._batches + len(log_payoffs), in_play[-1]
        top = in_play.max(-1)
        return np.logaddexp(top + np.log(np.exp(in_play - top[..., None]).mean(-1)), saved)


class Cusum:
    """Page's S_t = max(0, S_{t−1} + log payoff_t): a bet that restarts whenever it is behind."""

    def __init__(self) -> None:
        self._last = np.array(0.0)

    def __call__(self, log_payoffs: np.ndarray) -> np.ndarray:
        total = self._last + log_payoffs.cumsum(0)
        sums = total - np.minimum(np.minimum.accumulate(total), 0)
        self._last = sums[-1]
        return sums
