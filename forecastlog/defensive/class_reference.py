"""The reference forecast for classes: what the guard bets on. It sees only the past."""

from collections.abc import Sequence
from math import log

from forecastlog.defensive.logistic import Expert, LogisticMixture
from forecastlog.defensive.protocols import Array
from forecastlog.defensive.tallies import Tallies

STATED_FLOOR = 0.001
STATED_BLEND = 0.02

OFF, ON = (0.0, 0.0), (1.0, 0.0)
LAGS = 5


def _lags(spread: float) -> list[tuple[float, float]]:
    return [(0.0, spread)] * LAGS


# The signals are the logs of the stated forecast, of the same blended with the uniform forecast,
# and of the lagged tallies.
WITH_STATED = (
    Expert(0.45, [ON, OFF, *_lags(0)]),
    Expert(0.3, [OFF, (1.0, 0.5), *_lags(0)], intercept=0.35),
    Expert(0.1, [OFF, (1.0, 0.5), *_lags(0.2)], intercept=0.35, covariate=0.3),
    Expert(0.1, [OFF, (1.0, 0.5), *_lags(0)], intercept=0.35, forgetting=0.01),
    Expert(0.05, [OFF, (0.5, 1), *_lags(0.3)], intercept=1, covariate=0.7, forgetting=0.002),
)

# The signals are the logs of the overall tally and of the lagged ones.
WITHOUT_STATED = (
    Expert(0.4, [ON, *_lags(0)]),
    Expert(0.2, [(1.0, 0.3), *_lags(0.3)], covariate=0.3),
    Expert(0.2, [OFF, *_lags(0.5)], intercept=1, covariate=1),
    Expert(0.1, [OFF, OFF, (0, 0.3), (1.0, 0.3), OFF, OFF], intercept=0.3, forgetting=0.01),
    Expert(
        0.1,
        [OFF, (0, 0.5), (0, 0.5), (0.5, 0.5), (0.5, 0.5), (0, 0.5)],
        intercept=0.5,
        covariate=0.7,
        forgetting=0.003,
    ),
)


class ClassReference:
    """One mixture corrects stated forecasts, and another forecasts the rounds that have none."""

    def __init__(self, tallies: Tallies, *, lags: bool) -> None:
        self._tallies, self._lags = tallies, lags
        classes = len(tallies.overall)
        self._blend = STATED_BLEND / classes
        self._no_lags = [1.0] * (LAGS * classes)
        self._with_stated = LogisticMixture(classes, WITH_STATED)
        self._without_stated = self._in_use = LogisticMixture(classes, WITHOUT_STATED)

    def forecast(self, stated: Sequence[float] | None, covariates: list[float]) -> Array:
        """The chance of each class, none of them zero."""
        if stated is None:
            self._in_use, counts = self._without_stated, self._tallies.overall
        else:
            self._in_use = self._with_stated
            counts = [chance + extra for extra in (STATED_FLOOR, self._blend) for chance in stated]
        lagged = self._tallies.lagged() if self._lags else self._no_lags
        return self._in_use.forecast([*map(log, counts + lagged)], covariates)

    def observe(self, outcome: int) -> None:
        """Learn the outcome of the last forecast."""
        self._in_use.observe(outcome)
