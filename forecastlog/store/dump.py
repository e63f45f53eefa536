"""The journal's rows as they travel between journals: which columns, and which rows."""

from collections.abc import Iterator
from types import NoneType
from typing import Any

from forecastlog.store.database import Database

Cells = tuple[Any, ...]

_TEXT, _WHOLE = (str,), (int,)
_MAYBE_TEXT, _MAYBE_NUMBER = (str, NoneType), (float, int, NoneType)
_FLAG = (bool, int)
_FACT = {"uuid": _TEXT, "change_id": _WHOLE}
_OF_PREDICTION = _FACT | {"number": _WHOLE}
_OF_STREAM = _FACT | {"stream_id": _WHOLE}
_OUTCOME = {"value": _MAYBE_NUMBER, "label": _MAYBE_TEXT}
_EDIT = {"field": _TEXT, "value": _TEXT}

# Each table's columns and the types that they take. A table follows those that it refers to,
# and every row starts with its id.
LAYOUT: dict[str, dict[str, tuple[type, ...]]] = {
    "change": {
        "uuid": _TEXT,
        "id": _WHOLE,
        "entered": _TEXT,
        "command": _TEXT,
        "source": _MAYBE_TEXT,
        "target": _MAYBE_TEXT,
        "restores": (*_FLAG, NoneType),
    },
    "prediction_key": {"uuid": _TEXT, "number": _WHOLE},
    "prediction_entry": {
        **_OF_PREDICTION,
        **dict.fromkeys(("question", "kind", "belief", "tags"), _TEXT),
        **dict.fromkeys(("name", "unit", "note", "created", "due"), _MAYBE_TEXT),
    },
    "prediction_update": {**_OF_PREDICTION, "made": _TEXT, "belief": _TEXT, "note": _MAYBE_TEXT},
    "prediction_resolution": {
        **_OF_PREDICTION,
        "status": _TEXT,
        **_OUTCOME,
        "resolved": _MAYBE_TEXT,
    },
    "prediction_edit": {**_OF_PREDICTION, **_EDIT},
    "stream_key": {
        "uuid": _TEXT,
        "id": _WHOLE,
        **dict.fromkeys(("name", "kind", "classes", "measure"), _TEXT),
    },
    "stream_edit": {**_OF_STREAM, **_EDIT},
    "stream_round": {
        **_OF_STREAM,
        "slot": _TEXT,
        "time": _TEXT,
        "dated": _FLAG,
        **_OUTCOME,
        "stated": _MAYBE_TEXT,
        "covariates": _MAYBE_TEXT,
    },
}
FACT_TABLES = [table for table, columns in LAYOUT.items() if "change_id" in columns]

# What an undone merge brought is no longer part of this journal.
_WITHDRAWN = "(SELECT id FROM change WHERE merge_id IN undone_merges)"


def all_rows(db: Database, table: str) -> Iterator[Cells]:
    return db.rows(f"SELECT {', '.join(LAYOUT[table])} FROM {table}")


def kept_ids(db: Database, table: str) -> Iterator[str]:
    """The ids of the changes, or of one table's facts, but for those of an undone merge."""
    change = "id" if table == "change" else "change_id"
    rows = db.rows(f"SELECT uuid FROM {table} WHERE {change} NOT IN {_WITHDRAWN}")
    return (uuid for (uuid,) in rows)


def purged_numbers(db: Database) -> set[int]:
    rows = db.rows(
        "SELECT number FROM prediction_edit WHERE field = 'deleted' AND value = 'purged' "
        "AND number NOT IN (SELECT number FROM prediction_entry) "
        f"AND change_id NOT IN {_WITHDRAWN}"
    )
    return {number for (number,) in rows}


def travelling_rows(
    db: Database, chosen: tuple[list[int], list[int]] | None
) -> Iterator[tuple[str, Iterator[Cells]]]:
    """Each table's rows, for everything or for the `chosen` prediction numbers and stream ids.

    Merges and their undos stay at home. Sent back, an undone merge would take away the other
    journal's own record.
    """
    owned = {
        table: _is_chosen(table, *chosen) if chosen else "1"
        for table in LAYOUT
        if table != "change"
    }
    changes = (
        f"id NOT IN {_WITHDRAWN} "
        "AND coalesce(target, uuid) NOT IN (SELECT uuid FROM change WHERE command = 'merge')"
    )
    if chosen:
        used = " UNION ".join(f"SELECT change_id FROM {t} WHERE {owned[t]}" for t in FACT_TABLES)
        changes += f" AND coalesce(target, uuid) IN (SELECT uuid FROM change WHERE id IN ({used}))"
    for table, columns in LAYOUT.items():
        condition = owned.get(table, changes)
        if table in FACT_TABLES:
            condition += f" AND change_id NOT IN {_WITHDRAWN}"
        query = f"SELECT {', '.join(columns)} FROM {table} WHERE {condition} ORDER BY rowid"
        yield table, db.rows(query)


def _is_chosen(table: str, numbers: list[int], streams: list[int]) -> str:
    if "number" in LAYOUT[table]:
        return f"number IN ({', '.join(map(str, numbers))})"
    return f"{'id' if table == 'stream_key' else 'stream_id'} IN ({', '.join(map(str, streams))})"
