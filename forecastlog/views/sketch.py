"""What pictures made of characters share: columns of marks, and an axis through zero."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from forecastlog.scoring.arrays import Floats, Indices

BAND, MARK, GUIDE = "░", "●", "·"


class Axis(NamedTuple):
    """`height` rows, counted from the bottom, a `step` apart, with zero on a row of its own."""

    height: int
    step: float
    zero: int

    @classmethod
    def spanning(cls, low: float, high: float, height: int) -> Self:
        low, high = min(float(low), 0.0), max(float(high), 0.0)
        step = (high - low) / (height - 1) or 1.0
        return cls(height, step, round(-low / step))

    def rows(self, values: Floats) -> Indices:
        return ((values / self.step).round() + self.zero).clip(0, self.height - 1).astype(np.intp)

    def labels(self, write: Callable[[float], str]) -> list[str]:
        """The margin of each line, from the top down. Only zero and the ends are named."""
        named = [
            write((row - self.zero) * self.step) if row in (0, self.zero, self.height - 1) else ""
            for row in reversed(range(self.height))
        ]
        return [label.rjust(max(map(len, named))) + " " for label in named]


def evenly(count: int, wanted: int) -> Indices:
    """`wanted` positions among `count`, from the first to the last."""
    return np.linspace(0, count - 1, wanted).round().astype(np.intp)


def column(height: int, band: range, guide: int | None, mark: int | None) -> list[str]:
    return [
        MARK if row == mark else GUIDE if row == guide else BAND if row in band else " "
        for row in range(height)
    ]


def lines(columns: list[list[str]]) -> list[str]:
    """Columns run from the bottom up, and lines from the top down."""
    return ["".join(row) for row in zip(*columns, strict=True)][::-1]
