"""The figures behind the pictures of numeric calibration."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from forecastlog.scoring.misses import WILD, Misses
from forecastlog.scoring.spread import Spread

_POINTS = 60
_SHORTEST_WINDOW = 20


class Histogram(NamedTuple):
    """How many z fell between `edges`, and how many a calibrated forecaster would expect there.

    The outermost bins also hold everything beyond them, so that each miss is counted once.
    """

    edges: list[float]
    counts: list[float]
    expected: list[float]


class TrendPoint(NamedTuple):
    """σ_z over the window that ends with outcome number `end`, and its interval."""

    end: int
    estimate: float
    low: float
    high: float


class Trend(NamedTuple):
    window: int
    points: list[TrendPoint]


class Curve(NamedTuple):
    x: list[float]
    y: list[float]


def histogram(misses: Misses) -> Histogram:
    """Bins of half a σ, with one centred on zero."""
    n = len(misses.z)
    edges = np.arange(-WILD - 0.25, WILD + 0.5, 0.5)
    inner = edges[1:-1]
    counts = np.diff([0, *(misses.count_below(edge) for edge in inner), n])
    expected = n * np.diff([0, *special.ndtr(inner), 1])
    return Histogram(edges.tolist(), counts.tolist(), expected.tolist())


def trend(misses: Misses, level: float) -> Trend:
    """σ_z in a moving window, since a running total would hide a recent change."""
    z = misses.limited(misses.z)
    n = len(z)
    window = min(n, max(_SHORTEST_WINDOW, n // 5))
    # The first few give intervals so wide that they would flatten the rest of the picture.
    first = max(1, min(window // 2, n - 1))
    points = []
    for end in sorted(set(np.linspace(first, n, _POINTS).round().astype(int).tolist())):
        spread = Spread.of(z[max(0, end - window) : end])
        points.append(TrendPoint(end, spread.estimate, *spread.interval(level)))
    return Trend(window, points)


def posterior(spread: Spread) -> Curve:
    """The posterior of σ_z on a log axis that takes in nearly all of it, and 1."""
    low, high = spread.interval(0.998)
    around = np.linspace(math.log(min(low, 0.8)), math.log(max(high, 1.25)), 120)
    within = np.linspace(math.log(low), math.log(high), 120)
    sigma = np.exp(np.sort(np.concatenate([around, within])))
    return Curve(sigma.tolist(), spread.density(sigma).tolist())
