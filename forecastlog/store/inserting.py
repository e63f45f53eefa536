"""A draft's rows, put into the SQLModel tables."""

import sqlite3
from collections.abc import Callable
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy.dialects import sqlite

from forecastlog.store.draft import Draft
from forecastlog.store.tables import METADATA

_DIALECT = sqlite.dialect()


def apply(draft: Draft, connection: sqlite3.Connection) -> None:
    """Run each table's statements on the driver, at several times the speed of an engine."""
    if draft.purged:
        _purge(draft.purged, connection)
    change = {"id": draft.id, **draft.change}
    batches = [(("change", tuple(change)), [tuple(change.values())]), *draft.rows.items()]
    for table in METADATA.sorted_tables:
        for (name, columns), rows in batches:
            if name == table.name:
                statement, in_order = _insert(name, columns)
                connection.executemany(statement, map(in_order, rows))


@cache
def _insert(table: str, columns: tuple[str, ...]) -> tuple[str, Callable[[Any], Any]]:
    """The statement, and what puts a row of these columns in its order."""
    insert = METADATA.tables[table].insert().compile(dialect=_DIALECT, column_keys=list(columns))
    return str(insert), itemgetter(*map(columns.index, insert.positiontup or ()))


def _purge(numbers: list[int], connection: sqlite3.Connection) -> None:
    for table in METADATA.sorted_tables:
        if "number" in table.columns and "change_id" in table.columns:
            delete = table.delete().where(table.columns["number"] == 0).compile(dialect=_DIALECT)
            connection.executemany(str(delete), [(number,) for number in numbers])
