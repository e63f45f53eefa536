"""Finding the table in a file: its sheet, its separator and its header row."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from forecastlog.errors import ForecastlogError, quoted
from forecastlog.exchange import headers
from forecastlog.exchange.headers import Vocabulary
from forecastlog.exchange.reading import Hints
from forecastlog.exchange.sheet import Sheet
from forecastlog.exchange.table import Table

_MOST_COLUMNS = 16_384  # as in Excel


class _Candidate(NamedTuple):
    sheet: Sheet
    line: int
    names: Sequence[str]
    fields: dict[str, int]


def has_header(sheets: Sequence[Sheet], *names: str) -> bool:
    """Whether some row near the top holds all of `names`, which are in lower case."""
    return any(
        set(names) <= {cell.strip().lower() for cell in row}
        for sheet in sheets
        for _, row in sheet.head
    )


def find_table(
    sheets: Sequence[Sheet], vocabulary: Vocabulary, required: Sequence[str], hints: Hints
) -> Table:
    """The table under the row that holds the most known headers, the `required` among them."""
    columns = headers.mapping(hints.columns, vocabulary)
    candidates = [
        _Candidate(sheet, line, row, headers.match(row, vocabulary, columns))
        for sheet in _chosen(sheets, hints.sheet)
        for line, row in sheet.head
        if len(row) <= _MOST_COLUMNS and any(cell.strip() for cell in row)
    ]
    if not candidates:
        raise ForecastlogError("The file holds no table. It needs a row of headers.")
    best = max(
        candidates,
        key=lambda c: (c.fields.keys() >= set(required), len(c.fields), sum(map(bool, c.names))),
    )
    _check(best, required, columns, vocabulary)
    table = Table(best.sheet, best.line, best.fields, hints)
    others = {c.sheet.name: c for c in candidates if c.fields.keys() >= set(required)}
    table.remarks += [
        f"Sheet {quoted(name)} was not read. --sheet takes it."
        for name in others
        if name and name != best.sheet.name
    ]
    return table


def _chosen(sheets: Sequence[Sheet], name: str | None) -> Sequence[Sheet]:
    if name is None:
        return sheets
    names = [sheet.name for sheet in sheets if sheet.name]
    if found := [sheet for sheet in sheets if (sheet.name or "").casefold() == name.casefold()]:
        return found
    raise ForecastlogError(
        f"The file has no sheet {quoted(name)}. "
        + (f"It has {_listed(names)}." if names else "--sheet is for xlsx workbooks.")
    )


def _check(
    found: _Candidate, required: Sequence[str], columns: Mapping[str, str], vocabulary: Vocabulary
) -> None:
    present = [f"Its columns: {_listed(found.names)}"]
    for field, header in columns.items():
        if header and headers.position(header, found.names) is None:
            raise ForecastlogError(
                f"The table has no column {quoted(header)} to read as {field}.", present
            )
    for field in required:
        if field not in found.fields:
            other = ", or add --stream NAME for a run of outcomes"
            raise ForecastlogError(
                f"The table has no '{field}' column. Name one with --column {field}=HEADER"
                f"{other if vocabulary is headers.PREDICTIONS else ''}.",
                present,
            )
    names = [name.strip().casefold() for name in found.names]
    counts = Counter(names)
    for place in found.fields.values():
        if counts[names[place]] > 1:
            raise ForecastlogError(
                f"Two columns are headed {quoted(found.names[place].strip())}. Rename one."
            )


def _listed(names: Sequence[str]) -> str:
    shown = [quoted(name.strip()) for name in names if name.strip()]
    return ", ".join(shown[:30]) + (", ..." if len(shown) > 30 else "")
