"""A file's bytes in, its rows out. The format is told by the content, never by the name."""

import re

from forecastlog import limits
from forecastlog.errors import ForecastlogError, UsageError
from forecastlog.exchange import (
    archive,
    delimited,
    fatebook,
    metaculus,
    prediction_table,
    predictionbook,
    stream_table,
)
from forecastlog.exchange.reading import NO_HINTS, Hints, Reading
from forecastlog.exchange.sheet import Sheet
from forecastlog.exchange.stream_table import Shape
from forecastlog.records import PredictionRow, RoundRow

_NOT_TABLES = {
    b"SQLite format 3\x00": "This is a database. To merge a journal, import its `fl export`.",
    b"\xd0\xcf\x11\xe0": "This is an old or locked workbook. Save it as xlsx or CSV.",
    b"\x1f\x8b": "This file is compressed. Unpack it, as in: gunzip -c FILE | fl import -",
    b"BEGIN:VCALENDAR": "A calendar holds no forecasts. Import a CSV or JSON Lines export.",
}


def read_predictions(data: bytes, hints: Hints = NO_HINTS) -> Reading[PredictionRow]:
    """The predictions in a table, or in a download from Fatebook, PredictionBook or Metaculus."""
    match _opened(data):
        case dict(files):
            return metaculus.read(files, hints)
        case str(text):
            return predictionbook.read(text)
        case sheets if fatebook.recognises(sheets):
            return fatebook.read(sheets, hints)
        case sheets:
            predictionbook.refuse_csv(sheets)
            metaculus.refuse_csv(sheets)
            if hints.user is not None:
                raise UsageError("--user is for Fatebook and Metaculus files, and this is a table.")
            return prediction_table.read(sheets, hints)


def read_rounds(
    data: bytes, hints: Hints = NO_HINTS, shape: Shape | None = None
) -> tuple[Shape, Reading[RoundRow]]:
    """The rounds in a table, for a stream of that `shape` or else of the one that they show."""
    sheets = _opened(data)
    if not isinstance(sheets, list) or fatebook.recognises(sheets):
        raise UsageError("--stream is for a table of outcomes. Import this file without it.")
    return stream_table.read(sheets, hints, shape)


def _opened(data: bytes) -> list[Sheet] | dict[str, bytes] | str:
    """The sheets of a table, the files of a Metaculus ZIP, or the text of a JSON document."""
    limits.check_limit(len(data), limits.FILE_BYTES, "bytes in the file")
    for signature, refusal in _NOT_TABLES.items():
        if data.startswith(signature):
            raise ForecastlogError(refusal)
    if archive.is_archive(data):
        members = archive.unpack(data)
        files = dict(members)
        if metaculus.QUESTIONS in files:
            return files
        if "workbook.xml" not in files:
            raise ForecastlogError(
                "This ZIP is neither an xlsx workbook nor a Metaculus download. "
                "Unpack it, or save it as xlsx or CSV."
            )
        from forecastlog.exchange import workbook

        return workbook.sheets(data, (content for _, content in members))
    text = delimited.decode(data)
    if not re.search(r"\S", text):
        raise ForecastlogError("The file is empty.")
    return text if re.match(r"\s*(?:\{|\[\s*[{\]])", text) else delimited.sheets(text)
