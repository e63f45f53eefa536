"""The four protocols. Each is an observation space, and its forecasts fill that space's hull."""

import math
from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from forecastlog.errors import ForecastlogError

Array = NDArray[np.floating[Any]]

# A forecast, an observation or a Skeptic's move: a float if there is one free coordinate.
Point = TypeVar("Point", float, Array)


class LinearProtocol(ABC, Generic[Point]):
    """An observation space. A Skeptic who moves s against a forecast f gains ⟨s, y − f⟩."""

    centre: Point

    @abstractmethod
    def observation(self, outcome: float) -> Point:
        """The point y that stands for an outcome."""

    @abstractmethod
    def project(self, point: Point) -> Point:
        """The nearest forecast."""

    @abstractmethod
    def inner(self, left: Point, right: Point) -> float:
        """The inner product."""

    @abstractmethod
    def gap(self, move: Point, forecast: Point) -> float:
        """The most that a move can gain against a forecast, over all observations."""

    @abstractmethod
    def scaled(self, forecast: Point) -> Point:
        """The forecast with each coordinate in [0, 1], as kernels take it."""


def check_range(low: float, high: float) -> None:
    """Refuse bounds that are not finite and in order."""
    if not (low < high and math.isfinite(high - low)):
        raise ForecastlogError(
            f"A range runs from a lower number to a higher one, as in 0 100, not {low:g} {high:g}."
        )


class RegressionProtocol(LinearProtocol[float]):
    """Bounded regression: the outcome and its forecast are numbers from `low` to `high`."""

    weight = 1.0

    def __init__(self, low: float, high: float) -> None:
        check_range(low, high)
        self.low, self.high = float(low), float(high)
        self.centre = low + (high - low) / 2

    def observation(self, outcome: float) -> float:
        return outcome

    def project(self, point: float) -> float:
        return self.low if point < self.low else self.high if point > self.high else point

    def inner(self, left: float, right: float) -> float:
        return self.weight * left * right

    def gap(self, move: float, forecast: float) -> float:
        return self.weight * move * ((self.high if move > 0 else self.low) - forecast)

    def scaled(self, forecast: float) -> float:
        return (forecast - self.low) / (self.high - self.low)


class BinaryProtocol(RegressionProtocol):
    """Yes or no: the outcome is 1 or 0, and a forecast is the probability p of 1.

    p stands for the vector (1 − p, p) and a move s for (−s, s), so the inner product is doubled
    and every figure agrees with `MulticlassProtocol(2)`.
    """

    weight = 2.0

    def __init__(self) -> None:
        super().__init__(0.0, 1.0)


class VectorProtocol(LinearProtocol[Array]):
    """A protocol whose points are vectors, with the usual inner product."""

    def inner(self, left: Array, right: Array) -> float:
        return float(left.dot(right))


class MulticlassProtocol(VectorProtocol):
    """One of several classes: the outcomes are the vertices of the simplex, numbered from 0."""

    def __init__(self, classes: int) -> None:
        if classes < 2:
            raise ForecastlogError(f"A forecast needs at least two classes, not {classes}.")
        self._vertices: list[Array] = list(np.eye(classes))
        self.centre = np.full(classes, 1 / classes)

    def observation(self, outcome: float) -> Array:
        return self._vertices[int(outcome)]

    def project(self, point: Array) -> Array:
        kept: list[float] = point.tolist()
        shift = (sum(kept) - 1) / len(kept)
        if min(kept) >= shift:
            return point - shift
        # Measured from the largest, so that the sum is still 1 for a point far outside.
        point = point - max(kept)
        kept = sorted(point.tolist(), reverse=True)
        total = -1.0
        for count, value in enumerate(kept, 1):
            total += value
            if value * count <= total:
                break
            shift = total / count
        return np.maximum(point - shift, 0.0)

    def gap(self, move: Array, forecast: Array) -> float:
        gains: list[float] = move.tolist()
        return max(gains) - float(move.dot(forecast))

    def scaled(self, forecast: Array) -> Array:
        return forecast


class MeanVarianceProtocol(VectorProtocol):
    """Bounded mean and variance: an outcome t from `low` to `high` is the point (t, t²).

    A forecast is (mean, mean² + variance). The forecasts lie between that arc and its chord.
    """

    def __init__(self, low: float, high: float) -> None:
        check_range(low, high)
        self.low, self.high = float(low), float(high)
        middle = low + (high - low) / 2
        self.centre = np.array([middle, middle**2 + (high - low) ** 2 / 8])
        self._origin = np.array([low, 0.0])
        self._extent = np.array([high - low, max(low**2, high**2)])

    def observation(self, outcome: float) -> Array:
        return np.array([outcome, outcome * outcome])

    def project(self, point: Array) -> Array:
        mean, square = point.tolist()
        low, high = self.low, self.high
        slope = low + high
        above_chord = square - (slope * mean - low * high)
        if above_chord > 0:
            t = min(max(mean + slope * above_chord / (1 + slope**2), low), high)
            if low < t < high:
                return np.array([t, slope * t - low * high])
        elif square >= mean * mean:
            return point
        # The distance to the arc is stationary where 2t³ + (1 − 2·square)·t = mean.
        stationary = np.roots([2, 0, 1 - 2 * square, -mean]).real.clip(low, high).tolist()
        t = min(stationary, key=lambda t: math.hypot(t - mean, t * t - square))
        return self.observation(t)

    def gap(self, move: Array, forecast: Array) -> float:
        on_mean, on_square = move.tolist()
        worst = [self.low, self.high]
        if on_square < 0:
            worst.append(min(max(-on_mean / (2 * on_square), self.low), self.high))
        best: float = max(on_mean * t + on_square * t * t for t in worst)
        return best - float(move.dot(forecast))

    def scaled(self, forecast: Array) -> Array:
        scaled: Array = (forecast - self._origin) / self._extent
        return scaled
