"""The running gain, in characters."""

from forecastlog.scoring.arrays import Floats
from forecastlog.text.numbers import format_number
from forecastlog.views.sketch import Axis, column, evenly, lines

_HEIGHT = 7
_WIDTH = 60


def running_gain(totals: Floats, room: int) -> list[str]:
    """The total after each round, with zero on a row of its own."""
    axis = Axis.spanning(totals.min(), totals.max(), _HEIGHT)
    labels = axis.labels(lambda total: format_number(total, 2))
    margin = len(labels[0])
    width = max(min(_WIDTH, room - margin), 10)
    marks = axis.rows(totals[evenly(len(totals), width)])
    columns = [column(_HEIGHT, range(0), axis.zero, mark) for mark in marks]
    rows = [(label + line).rstrip() for label, line in zip(labels, lines(columns), strict=True)]
    return [*rows, f"{' ' * margin}1{len(totals):>{width - 1},}"]
