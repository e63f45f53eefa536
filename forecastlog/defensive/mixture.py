"""Bayesian weights on a few experts, with a share held back so that a loser can recover."""

from collections.abc import Sequence

import numpy as np

from forecastlog.scoring.arrays import Floats

SHARE_DELAY = 10
# A mixture for rounds with nothing stated idles while others come. It then catches up on so many.
CATCH_UP = 1000


class FixedShare:
    """After round n, a share 1/(n + 10) of the weight is dealt out again as at the start.

    A `steady` mixture deals none, and so judges the experts by the whole record.
    """

    def __init__(self, prior: Sequence[float], *, steady: bool = False) -> None:
        self._steady = steady
        self._totals: Floats = np.zeros(len(prior))
        self._prior = self.weights = np.array(prior) / sum(prior)
        self._rounds = 0

    def update(self, log_likelihoods: Floats, rounds: int = 1) -> None:
        """Learn from each expert's log likelihood over some rounds."""
        if self._steady:
            # Kept in logs, since a weight that underflowed to zero could never come back.
            self._totals += log_likelihoods
            weights = self._prior * np.exp(self._totals - self._totals.max())
            self.weights = weights / weights.sum()
            return
        self._rounds += rounds
        share = rounds / (self._rounds + SHARE_DELAY)
        weights = self.weights * np.exp(log_likelihoods - max(log_likelihoods.tolist()))
        self.weights = weights * ((1 - share) / sum(weights.tolist())) + self._prior * share
