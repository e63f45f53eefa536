"""The one write path: plan a change, then save it in one transaction."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from forecastlog.store.database import Database
from forecastlog.store.draft import Draft, last_change
from forecastlog.store.opening import reading, rehearsing, writing

Planned = TypeVar("Planned")
Result = TypeVar("Result")


def commit(
    path: Path,
    command: str,
    plan: Callable[[Draft], Planned],
    result: Callable[[Database, Planned], Result],
    *,
    make_folder: bool,
    rehearse: bool,
) -> Result:
    """Save what `plan` adds to its draft, and return `result` of the journal just after.

    The plan runs before the file is locked or created, so a refusal leaves no trace. If
    another process writes in between, it runs again under the lock. To `rehearse` is to do it
    all on a copy in memory.
    """
    with reading(path) as db:
        draft = Draft(db, command)
        planned = plan(draft)
        if draft.is_empty:
            return result(db, planned)

    from forecastlog.store.inserting import apply

    if make_folder and not rehearse:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with rehearsing(path) if rehearse else writing(path) as connection:
        connection.execute("BEGIN IMMEDIATE")
        db = Database(connection)
        if last_change(db) != draft.follows:
            draft = Draft(db, command)
            planned = plan(draft)
        if not draft.is_empty:
            apply(draft, connection)
        outcome = result(db, planned)
        connection.execute("COMMIT")
    return outcome
