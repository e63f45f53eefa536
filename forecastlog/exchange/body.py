"""The rows under a header, turned into columns."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

from forecastlog.exchange.cells import Cell
from forecastlog.exchange.headers import plain
from forecastlog.exchange.sheet import Sheet
from forecastlog.records import LeftOut

_TOTALS = {"total", "totals", "grand total", "sum", "average"}
# Turning rows while they are still in the processor's cache halves the cost of a large file.
_BATCH = 256


class Body:
    """The trimmed `columns` at the `wanted` places, for the rows that hold anything.

    `filled` has the places that hold a value, `broken` the lines that are no rows, and `totals`
    the line of a last row that only sums up the others.
    """

    def __init__(
        self, sheet: Sheet, start: int, headers: Sequence[str], wanted: Collection[int]
    ) -> None:
        self.lines: list[int] = []
        self.columns: dict[int, list[Cell]] = {place: [] for place in wanted}
        self.filled: set[int] = set()
        self.broken: list[LeftOut] = []
        self.totals: int | None = None
        self._width = len(headers)
        self._widths: list[int] = []
        self._spilled: set[int] = set()
        batch: list[Sequence[Cell]] = []
        for line, row in sheet.rows():
            if line <= start:
                continue
            if isinstance(row, str):
                self.broken.append(LeftOut(line, row))
            elif _has_value(row) and row[0] != "```":
                if len(batch) == _BATCH:
                    self._turn(batch)
                    batch = []
                self.lines.append(line)
                batch.append(row)
        first = next((place for place, header in enumerate(headers) if header), 0)
        if len(self.lines) > 1 and {plain(str(c)) for c in batch[-1][first : first + 1]} & _TOTALS:
            self.totals = self.lines.pop()
            batch.pop()
        self._turn(batch)

    def shifted(self) -> list[tuple[int, int]]:
        """The rows with more cells than they should have, and how many.

        An unquoted separator shifts the cells after it, even when only empty ones spill over.
        """
        usual = Counter(self._widths).most_common(1)[0][0] if len(self._widths) > 1 else 0
        most = max(usual, self._width)
        return [(row, n) for row, n in enumerate(self._widths) if n > most or row in self._spilled]

    def _turn(self, batch: Sequence[Sequence[Cell]]) -> None:
        for row, cells in enumerate(batch, len(self._widths)):
            if len(cells) > self._width and _has_value(cells[self._width :]):
                self._spilled.add(row)
        self._widths += map(len, batch)
        turned = zip_longest(*batch, fillvalue="")
        for place, cells in zip(range(self._width), turned, strict=False):
            if place in self.columns:
                self.columns[place] += [c.strip() if type(c) is str else c for c in cells]
            if place not in self.filled and _has_value(cells):
                self.filled.add(place)
        for column in self.columns.values():
            column += [""] * (len(self._widths) - len(column))


def _has_value(cells: Iterable[Cell]) -> bool:
    for cell in cells:  # noqa: SIM110 (a generator would triple the cost of each row)
        if isinstance(cell, float) or cell.strip():
            return True
    return False
