"""CSV: text with commas, semicolons or tabs between its cells."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from forecastlog.errors import ForecastlogError
from forecastlog.exchange.sheet import HEAD_ROWS, Rows, Sheet

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_HEAD_CHARACTERS = 100_000


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeError:
        raise ForecastlogError(
            "The file is not text in UTF-8, UTF-16 or cp1252. Save it as CSV or xlsx."
        ) from None


def sheets(text: str) -> list[Sheet]:
    """The text as each separator splits it. The right one is that which shows a header."""
    start = text[:_HEAD_CHARACTERS]
    return [
        Sheet(partial(_rows, text, separator), _head(start, separator), separator=separator)
        for separator in ",;\t"
    ]


def write(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Comma-separated UTF-8, in pieces."""
    rows = iter(rows)
    while batch := list(islice(rows, 2_000)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(batch)
        yield buffer.getvalue().encode()


def _head(text: str, separator: str) -> list[tuple[int, Sequence[str]]]:
    rows = islice(_rows(text, separator), HEAD_ROWS)
    return [(line, [str(c) for c in row]) for line, row in rows if not isinstance(row, str)]


def _rows(text: str, separator: str) -> Rows:
    # Without `strict`, one stray quotation mark would swallow the lines after it in silence.
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    while True:
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
            return
        except csv.Error as error:
            reach = f", which runs to line {reader.line_num}" if reader.line_num > line else ""
            yield (
                line,
                f"A cell is too long{reach}."
                if "field limit" in str(error)
                else f'A quotation mark is unpaired in this row{reach}. Inside quotes, write "".',
            )
            line = reader.line_num + 1
