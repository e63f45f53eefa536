"""Covariates on any scale, standardised by what came before."""

import math
from collections.abc import Mapping

from forecastlog.beliefs import gaussian
from forecastlog.beliefs.floats import finite
from forecastlog.errors import ForecastlogError, quoted
from forecastlog.limits import COVARIATES, check_limit

# In standard deviations. One wild value moves neither a forecast nor the scale by more.
FURTHEST = 5.0


class RunningScale:
    """The mean and spread of the values so far."""

    def __init__(self) -> None:
        self.count, self.mean, self.spread = 0, 0.0, 0.0

    def score(self, value: float) -> float:
        """How many standard deviations `value` is above the mean, or 0 while there is no spread."""
        if not self.spread:
            return 0.0
        # Halved, so that the difference of two finite numbers is finite.
        score = (value / 2 - self.mean / 2) / self.spread * 2
        return min(max(score, -FURTHEST), FURTHEST)

    def cautious_score(self, value: float) -> float:
        """The score within ±√n, since a spread from a few values may be far too small."""
        furthest = math.sqrt(self.count)
        return min(max(self.score(value), -furthest), furthest)

    def add(self, value: float) -> None:
        """Welford's update, through `hypot` so that no square overflows."""
        self.count += 1
        share = 1 / self.count
        if abs(score := self.score(value)) == FURTHEST:
            value = (self.mean / 2 + score / 2 * self.spread) * 2
        jump = (value / 2 - self.mean / 2) * math.sqrt(share)
        self.spread = finite(math.hypot(self.spread / 2, jump) * math.sqrt(1 - share) * 2)
        self.mean = finite(self.mean + (value / 2 - self.mean / 2) * share * 2)


class Covariates:
    """Named covariates, in the order in which they first appeared. Any may be missing."""

    def __init__(self) -> None:
        self.scales: dict[str, RunningScale] = {}

    def scores(self, values: Mapping[str, float]) -> list[float]:
        """A score for each covariate seen before, 0 where it is missing."""
        for name, value in values.items():
            if not math.isfinite(value):
                raise ForecastlogError(
                    f"The covariate {quoted(name)} is {value}. Give a number, or leave it out."
                )
        return [
            scale.cautious_score(values[name]) if name in values else 0.0
            for name, scale in self.scales.items()
        ]

    def context(self, values: Mapping[str, float], scores: list[float]) -> list[float]:
        """The `scores` as coordinates in [0, 1], then ½ for each covariate that is new."""
        new = len(values.keys() - self.scales.keys())
        check_limit(len(scores) + new, COVARIATES, "covariates")
        return [*map(gaussian.cdf, scores)] + [0.5] * new

    def add(self, values: Mapping[str, float]) -> None:
        """Learn from the values of a round that is over."""
        for name in sorted(values):
            if name not in self.scales:
                self.scales[name] = RunningScale()
            self.scales[name].add(values[name])
