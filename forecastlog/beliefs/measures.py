"""What a numeric belief measures, and how its values are read, rounded and written.

A duration is held in seconds, and a date in days since 1970-01-01. A *length* is a distance between
two values, such as σ: for a date, that is a duration.
"""

import re
from collections.abc import Sequence
from datetime import date

from forecastlog.beliefs.floats import finite, round_beside
from forecastlog.errors import ForecastlogError, quoted
from forecastlog.records import Measure
from forecastlog.text.dates import parse_date
from forecastlog.text.durations import SECONDS, format_duration, is_duration, parse_duration
from forecastlog.text.numbers import format_number, parse_number, round_to_digits

_EPOCH = date(1970, 1, 1).toordinal()
_DATE_LIKE = (
    r"(?i)\d[-/]\d+[-/]\d|^(?!nan|inf)[a-z]{3}|^in | ago$"
    r"|\d ?(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)|\d(st|nd|rd|th) "
)


class Numbers:
    """Plain numbers, and the base of the other measures."""

    subject = "a number"

    def read(self, text: str, *, forward: bool = False) -> float:
        """Read a value. A date with no year looks `forward`, or back."""
        if text.rstrip()[-1:] == "%":
            number = parse_number(text.rstrip()[:-1])
            raise ForecastlogError(
                f"{quoted(text)} could mean {format_number(number)} or "
                f"{format_number(number / 100, 15)}, as the belief is not in percent. "
                "Write one of those."
            )
        return parse_number(text)

    def read_length(self, text: str) -> float:
        return self.read(text)

    def write(self, x: float, beside: float = 0.0) -> str:
        """Write a value exactly. Four digits, often a year, are grouped only `beside` more."""
        text = format_number(x)
        return text.replace(",", "") if -1e4 < x < 1e4 and -1e4 < beside < 1e4 else text

    def write_length(self, length: float, beside: float = 0.0) -> str:
        return self.write(length, beside)

    def round(self, x: float, spread: float) -> float:
        """Keep the digits that matter to someone who is unsure by `spread`."""
        return round_beside(x, spread)

    def round_length(self, length: float, digits: int = 2) -> float:
        return round_to_digits(length, digits)


class Percents(Numbers):
    subject = "a percentage"

    def read(self, text: str, *, forward: bool = False) -> float:
        return parse_number(text.rstrip().removesuffix("%"))

    def write(self, x: float, beside: float = 0.0) -> str:
        return super().write(x, beside) + "%"


class Durations(Numbers):
    subject = "a duration"

    def read(self, text: str, *, forward: bool = False) -> float:
        return 0.0 if text == "0" else parse_duration(text)

    def write(self, x: float, beside: float = 0.0) -> str:
        return format_duration(x)

    def round(self, x: float, spread: float) -> float:
        unit = _everyday_unit(x)
        return _whole_again(round_beside(x / unit, spread / unit) * unit)

    def round_length(self, length: float, digits: int = 2) -> float:
        unit = _everyday_unit(length)
        return _whole_again(round_to_digits(length / unit, digits) * unit)


def _everyday_unit(seconds: float) -> float:
    units = (SECONDS[name] for name in ("y", "d", "h", "min"))
    return next((unit for unit in units if abs(seconds) >= 1.5 * unit), 1.0)


def _whole_again(product: float) -> float:
    """Drop the error of a product, as reading a duration does."""
    return round_to_digits(finite(product), 15)


class Dates(Numbers):
    subject = "a date"

    def read(self, text: str, *, forward: bool = False) -> float:
        if is_duration(text) or not re.search(_DATE_LIKE, text.strip()):
            raise ForecastlogError(
                f"{quoted(text)} is not a date. Write one such as 2027-03-15 or today."
            )
        day = re.sub(r"(?<=\d)[T ]\d\d:\d\d\S{0,20}$", "", text)
        return float(parse_date(day, forward=forward).toordinal() - _EPOCH)

    def read_length(self, text: str) -> float:
        return parse_duration(text, "d")

    def write(self, x: float, beside: float = 0.0) -> str:
        return date.fromordinal(int(self.round(x, 1)) + _EPOCH).isoformat()

    def write_length(self, length: float, beside: float = 0.0) -> str:
        return format_duration(length, "d")

    def round(self, x: float, spread: float) -> float:
        first, last = date(1000, 1, 1).toordinal(), date.max.toordinal()
        return float(min(max(round(x), first - _EPOCH), last - _EPOCH))


MEASURES: dict[Measure, Numbers] = {
    "number": Numbers(),
    "percent": Percents(),
    "duration": Durations(),
    "date": Dates(),
}


def measure_of(text: str) -> Measure:
    """The measure that a value's text is written in."""
    if text.rstrip()[-1:] == "%":
        return "percent"
    if is_duration(text):
        return "duration"
    return "date" if re.search(_DATE_LIKE, text) else "number"


def read_values(texts: Sequence[str]) -> tuple[list[float], Measure]:
    """Read the values of one belief, in the measure of the first that has one."""
    try:
        return list(map(parse_number, texts)), "number"
    except ForecastlogError:
        measure = next((found for found in map(measure_of, texts) if found != "number"), None)
        if measure is None:
            raise
    return [MEASURES[measure].read(text, forward=True) for text in texts], measure


def read_spread(centre: str, spread: str) -> tuple[float, float, Measure]:
    """Read a best guess, and a length in its measure."""
    try:
        return parse_number(centre), parse_number(spread), "number"
    except ForecastlogError:
        (value,), measure = read_values([centre])
    if measure == "number" and measure_of(spread) == "percent":
        share = parse_number(spread.rstrip()[:-1])
        raise ForecastlogError(
            f"{quoted(spread)} could be a unit or a share of {format_number(value)}. "
            f"Put % on both numbers, or write {format_number(abs(value) * share / 100, 12)}."
        )
    return value, MEASURES[measure].read_length(spread), measure
