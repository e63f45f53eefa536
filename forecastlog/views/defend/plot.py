"""The running gain, in characters."""

import numpy as np

from forecastlog.defensive.protocols import Array
from forecastlog.text.numbers import format_number

_HEIGHT = 7
_WIDTH = 60


def running_gain(totals: Array, room: int) -> list[str]:
    """The total after each round, with zero on a row of its own."""
    low, high = min(totals.min(), 0.0), max(totals.max(), 0.0)
    step = (high - low) / (_HEIGHT - 1) or 1.0
    zero = round(-low / step)
    labels = [
        format_number(float((row - zero) * step), 2) if row in (0, zero, _HEIGHT - 1) else ""
        for row in range(_HEIGHT)
    ]
    margin = max(map(len, labels))
    width = max(min(_WIDTH, room - margin - 1), 10)
    sampled = totals[np.linspace(0, len(totals) - 1, width).round().astype(int)]
    marks = ((sampled / step).round() + zero).clip(0, _HEIGHT - 1).tolist()
    lines = [
        f"{labels[row]:>{margin}} "
        + "".join("●" if mark == row else "·" if row == zero else " " for mark in marks).rstrip()
        for row in reversed(range(_HEIGHT))
    ]
    return [*map(str.rstrip, lines), f"{'':>{margin}} 1{len(totals):>{width - 1},}"]
