"""A table whose header has been found: its columns by field, and the rows that went wrong."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from forecastlog.errors import ForecastlogError
from forecastlog.exchange import headers
from forecastlog.exchange.cells import MISSING, Cell, cell_text
from forecastlog.exchange.reading import Hints, Reading, Row
from forecastlog.exchange.sheet import Sheet
from forecastlog.records import LeftOut

Key = TypeVar("Key")
Value = TypeVar("Value")
Column = Sequence[Cell | None]

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TOTALS = {"total", "totals", "grand total", "sum", "average"}


class Table:
    """Rows are counted from 0, and `lines` gives the line of the file on which each starts."""

    def __init__(self, sheet: Sheet, start: int, fields: dict[str, int], hints: Hints) -> None:
        self.fields, self.hints, self.separator = fields, hints, sheet.separator
        self.lines: list[int] = []
        self.faults: dict[int, str] = {}
        self.left_out: list[LeftOut] = []
        self.remarks: list[str] = []
        self._headers = [header.strip() for header in dict(sheet.head)[start]]
        self._broken: list[LeftOut] = []
        self._used: set[int] = set()
        self._columns: dict[int, Column] = {}
        self._rows = self._body(sheet, start)
        self._drop_totals()
        self._check_widths()

    def header(self, field: str) -> str:
        return self._headers[self.fields[field]]

    def column(self, field: str) -> Column:
        """The field's cells, trimmed, with None for the empty ones and for an absent column."""
        if field in self.fields:
            self._used.add(self.fields[field])
        return self.peek(field)

    def peek(self, field: str) -> Column:
        """The same, without counting the column as used."""
        if field not in self.fields:
            return [None] * len(self.lines)
        place = self.fields[field]
        if place not in self._columns:
            cells = self._cells(place)
            trimmed = (cell.strip() if isinstance(cell, str) else cell for cell in cells)
            self._columns[place] = [None if cell in MISSING else cell for cell in trimmed]
        return self._columns[place]

    def texts(self, field: str) -> list[str | None]:
        return [None if cell is None else cell_text(cell) for cell in self.column(field)]

    def verbatim(self, field: str) -> list[str]:
        """The same, in a column where 'NA' may be meant."""
        if field not in self.fields:
            return [""] * len(self.lines)
        place = self.fields[field]
        self._used.add(place)
        return [cell_text(cell).strip() for cell in self._cells(place)]

    def exported_ids(self) -> list[str | None]:
        """Only ids of our form count: another file's row numbers would match unrelated rows."""
        ids = [c if isinstance(c, str) and _UUID.fullmatch(c) else None for c in self.peek("id")]
        if any(ids):
            self._used.add(self.fields["id"])
        return ids

    def read(
        self, field: str, parse: Callable[[Key], Value], cells: Sequence[Key | None]
    ) -> list[Value | None]:
        """Parse each distinct cell once. A cell that is refused makes its row a bad one."""
        values: dict[Key | None, Value] = {}
        causes: dict[Key | None, str] = {}
        for cell in dict.fromkeys(cells):
            if cell is not None:
                try:
                    values[cell] = parse(cell)
                except ForecastlogError as error:
                    causes[cell] = str(error)
        if causes:
            for row, cell in enumerate(cells):
                if cell in causes:
                    self.refuse(row, causes[cell], field)
        return list(map(values.get, cells))

    def refuse(self, row: int, cause: object, field: str | None = None) -> None:
        """Mark a row as bad. Its first fault is the one that is shown."""
        where = f"{self.header(field)}: " if field and field in self.fields else ""
        self.faults.setdefault(row, f"{where}{cause}")

    def reading(self, format: str, rows: list[Row]) -> Reading[Row]:
        return Reading(
            format, rows, self.invalid(), sorted(self.left_out), self.unused(), self.remarks
        )

    def invalid(self) -> list[LeftOut]:
        faults = (LeftOut(self.lines[row], cause) for row, cause in self.faults.items())
        return sorted([*self._broken, *faults])

    def unused(self) -> list[str]:
        """The columns that nothing has read, but for those with neither a header nor a value."""
        present = {place for place, header in enumerate(self._headers) if header}
        if len(present) < len(self._headers):
            present.update(at for row in self._rows for at, cell in enumerate(row) if cell != "")
        return [
            header or f"column {place + 1}"
            for place, header in enumerate(self._headers)
            if place in present and place not in self._used
        ]

    def _cells(self, place: int) -> list[Cell]:
        return [row[place] if place < len(row) else "" for row in self._rows]

    def _body(self, sheet: Sheet, start: int) -> list[Sequence[Cell]]:
        rows = []
        for line, row in sheet.rows():
            if line <= start:
                continue
            if isinstance(row, str):
                self._broken.append(LeftOut(line, row))
            elif _filled(row) and row[0] != "```":
                self.lines.append(line)
                rows.append(row)
        return rows

    def _drop_totals(self) -> None:
        first = next((place for place, header in enumerate(self._headers) if header), 0)
        if len(self._rows) > 1 and headers.plain(str(self._cells(first)[-1])) in _TOTALS:
            self._rows.pop()
            self.left_out.append(LeftOut(self.lines.pop(), "A row of totals."))

    def _check_widths(self) -> None:
        """An unquoted separator shifts the cells after it, even when only empty ones spill."""
        width, widths = len(self._headers), Counter(map(len, self._rows))
        if max(widths, default=0) > width:
            usual = widths.most_common(1)[0][0] if len(self._rows) > 1 else width
            for row, cells in enumerate(self._rows):
                if len(cells) > max(usual, width) or _filled(cells[width:]):
                    self.refuse(
                        row,
                        f"{len(cells)} cells under {width} headers. "
                        f"Put double quotes around a cell that holds {self.separator!r}.",
                    )


def _filled(cells: Iterable[Cell]) -> bool:
    for cell in cells:  # noqa: SIM110 (a generator would triple the cost of each row)
        if isinstance(cell, float) or cell.strip():
            return True
    return False
