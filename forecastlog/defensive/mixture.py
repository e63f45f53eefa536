"""Bayesian weights on a few experts, with a share held back so that a loser can recover."""

from collections.abc import Sequence

import numpy as np

from forecastlog.scoring.arrays import Floats

SHARE_DELAY = 10


class FixedShare:
    """After round n, a share 1/(n + 10) of the weight is dealt out again as at the start."""

    def __init__(self, prior: Sequence[float]) -> None:
        self._prior = self.weights = np.array(prior) / sum(prior)
        self._rounds = 0

    def update(self, log_likelihoods: Floats, rounds: int = 1) -> None:
        """Learn from each expert's log likelihood over some rounds."""
        self._rounds += rounds
        share = rounds / (self._rounds + SHARE_DELAY)
        weights = self.weights * np.exp(log_likelihoods - max(log_likelihoods.tolist()))
        self.weights = weights * ((1 - share) / sum(weights.tolist())) + self._prior * share
