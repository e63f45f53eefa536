"""The one place that calls `scipy.stats`. A law is a family with its shapes, at loc 0, scale 1.

No distribution is frozen, as that alone takes about a millisecond.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from math import inf, isnan
from typing import Any

import numpy as np
from scipy import special, stats

from forecastlog.errors import ForecastlogError

FAMILIES: dict[str, Any] = {
    name: family
    for name, family in vars(stats).items()
    if isinstance(family, stats.rv_continuous | stats.rv_discrete)
}


@cache
def parameter_names(name: str) -> tuple[str, ...]:
    family = FAMILIES[name]
    shapes = (family.shapes or "").replace(",", " ").split()
    return (*shapes, "loc") if isinstance(family, stats.rv_discrete) else (*shapes, "loc", "scale")


@contextmanager
def _quietly() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


class Law:
    def __init__(self, name: str, shapes: tuple[float, ...]) -> None:
        self._family = FAMILIES[name]
        self._shapes = shapes
        self.discrete = isinstance(self._family, stats.rv_discrete)
        with _quietly():
            self.low, self.high = map(float, self._family.support(*shapes))
        if isnan(self.low):
            raise ForecastlogError(f"{name} does not allow those values.")

    def _call(self, method: str, at: Any) -> Any:
        with _quietly():
            return getattr(self._family, method)(at, *self._shapes)

    def impossible(self, x: float) -> bool:
        return self.log_density(x) == -inf

    def log_density(self, x: float) -> float:
        return float(self._call("logpmf" if self.discrete else "logpdf", x))

    def z(self, x: float) -> float:
        return self.zs([x])[0]

    def zs(self, xs: Sequence[float]) -> list[float]:
        below, above = self._call("logcdf", xs), self._call("logsf", xs)
        zs = np.where(below < above, -special.ndtri_exp(below), special.ndtri_exp(above))
        return list(map(float, zs))

    def at_zs(self, zs: Sequence[float]) -> list[float]:
        tails = special.ndtr(-np.abs(zs))
        xs = np.where(np.array(zs) >= 0, self._call("ppf", tails), self._call("isf", tails))
        return list(map(float, xs))


law = lru_cache(maxsize=256)(Law)
