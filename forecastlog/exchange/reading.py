"""What a reader is told about a file, and what it makes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from forecastlog.records import LeftOut

Row = TypeVar("Row")
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy"]
Scale = Literal["percent", "fraction"]


@dataclass(frozen=True)
class Hints:
    """What the user says about a file, where the file does not say it itself."""

    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    user: str | None = None
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    probabilities: Scale | None = None
    level: float | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Reading(Generic[Row]):
    """A file's rows, and all that it holds besides.

    `invalid` rows could not be read, and stop an import. `left_out` rows were understood and hold
    nothing to take.
    """

    format: str
    rows: list[Row]
    invalid: Sequence[LeftOut] = ()
    left_out: Sequence[LeftOut] = ()
    unused: Sequence[str] = ()
    remarks: Sequence[str] = ()
