"""How a stated chance is scored, and how sure a mean score is, for `score` and `defend` alike."""

import math

import numpy as np

from forecastlog.scoring.arrays import Floats

FLOOR = 0.001  # the least chance that an outcome is taken to have had, so that logs stay finite
# A yes/no Brier is (p − y)², which is half of the sum over both options.
BRIER_SCALE = {"binary": 0.5, "choice": 1.0}
WORST_BRIER = {kind: 2 * scale for kind, scale in BRIER_SCALE.items()}
WORST_LOG_LOSS = -math.log(FLOOR)


def log_losses(given: Floats) -> Floats:
    """−ln of each chance that was `given` to what happened."""
    return 0.0 - np.log(np.maximum(given, FLOOR))


def mean_interval(values: Floats, standard_errors: float) -> tuple[float, float]:
    """The mean of two or more values, give or take so many standard errors.

    >>> mean_interval(np.array([1.0, 3.0]), 2)
    (0.0, 4.0)
    """
    margin = standard_errors * float(values.std(ddof=1)) / math.sqrt(len(values))
    return float(values.mean()) - margin, float(values.mean()) + margin
