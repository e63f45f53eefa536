"""SQLite's own checks of a journal's file."""

from collections.abc import Iterator

from forecastlog.store.database import Database
from forecastlog.store.dump import LAYOUT
from forecastlog.store.views import VIEWS


def damaged_pages(db: Database) -> list[str]:
    rows = db.rows("PRAGMA integrity_check")
    return [" ".join(text.split()) for (text,) in rows if text != "ok"]


def missing_parts(db: Database) -> Iterator[str]:
    present = {name for (name,) in db.rows("SELECT name FROM sqlite_master")}
    yield from (f"the table {name} is missing" for name in LAYOUT if name not in present)
    yield from (f"the view {name} is missing" for name in VIEWS if name not in present)
    for table, row, parent, _ in db.rows("PRAGMA foreign_key_check"):
        yield f"{table} row {row} refers to a missing row of {parent}"
