"""Checking a journal's file: SQLite's own checks first, since ours trust its pages."""

from functools import partial
from itertools import islice

from forecastlog.journal.invariants import broken_rows
from forecastlog.store.database import Database
from forecastlog.store.dump import LAYOUT, all_rows
from forecastlog.store.views import VIEWS

_MOST_PROBLEMS = 100


def problems(db: Database) -> list[str]:
    found = [
        " ".join(text.split()) for (text,) in db.rows("PRAGMA integrity_check") if text != "ok"
    ]
    if found:
        return found
    present = {name for (name,) in db.rows("SELECT name FROM sqlite_master")}
    found += [f"the table {name} is missing" for name in LAYOUT if name not in present]
    found += [f"the view {name} is missing" for name in VIEWS if name not in present]
    found += [
        f"{table} row {row} refers to a missing row of {parent}"
        for table, row, parent, _ in islice(db.rows("PRAGMA foreign_key_check"), _MOST_PROBLEMS)
    ]
    return found or list(islice(broken_rows(partial(all_rows, db)), _MOST_PROBLEMS))
