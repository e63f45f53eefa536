"""Reading the history: the changes, and the facts about one prediction."""

from datetime import datetime
from typing import Any

from forecastlog.records import Change, Event, Kind
from forecastlog.store.cells import read_outcome, read_time
from forecastlog.store.database import Database

# Each fact about a prediction as: whose it is, what it does, its value, note and stated time.
# The plus signs keep SQLite from turning the numbers in that column into text.
_FACTS = """
    SELECT number, change_id, uuid, 'predicted' AS action, +belief AS value, note, created AS time
    FROM prediction_entry
    UNION ALL
    SELECT number, change_id, uuid, 'updated', +belief, note, made FROM prediction_update
    UNION ALL
    SELECT number, change_id, uuid, status, coalesce(value, label), NULL, resolved
    FROM prediction_resolution
    UNION ALL
    SELECT number, change_id, uuid, field, +value, NULL, NULL FROM prediction_edit
"""
_CHANGES = """
    SELECT id, entered, command, source, merge_id IS NOT NULL, id IN undone_changes, target,
    restores FROM change
"""
# A merge's facts belong to the changes that it brought.
_OF_CHANGE = "change_id IN (SELECT ?1 UNION ALL SELECT id FROM change WHERE merge_id = ?1)"


def events(db: Database, number: int, kind: Kind) -> list[Event]:
    """Everything ever written about a prediction, undone or not, in the order of writing."""
    rows = db.rows(
        f"""SELECT c.id, c.command, action, value, note, time, c.entered, c.id IN undone_changes
        FROM ({_FACTS}) AS fact JOIN change AS c ON c.id = change_id
        WHERE number = ? ORDER BY fact.uuid, c.id""",
        number,
    )
    return [
        Event(
            change,
            command,
            action,
            read_outcome(kind, value) if action == "resolved" else value,
            note,
            read_time(time),
            datetime.fromisoformat(entered),
            bool(undone),
        )
        for change, command, action, value, note, time, entered, undone in rows
    ]


def latest_changes(db: Database, limit: int | None) -> list[Change]:
    rows = db.rows(f"{_CHANGES} ORDER BY id DESC LIMIT ?", -1 if limit is None else limit)
    return [_record(db, *row) for row in list(rows)]


def change_numbered(db: Database, number: int) -> Change | None:
    row = next(db.rows(f"{_CHANGES} WHERE id = ?", number), None)
    return None if row is None else _record(db, *row)


def last_undoable(db: Database) -> int | None:
    """This journal's latest change that is no undo, and has not been undone."""
    number: int | None = db.value(
        "SELECT id FROM change WHERE target IS NULL AND merge_id IS NULL "
        "AND id NOT IN undone_changes ORDER BY id DESC LIMIT 1"
    )
    return number


def _record(db: Database, *row: Any) -> Change:
    number, entered, command, source, merged, undone, target, restores = row
    predictions, last = next(
        db.rows(
            f"SELECT count(DISTINCT number), max(number) FROM ({_FACTS}) WHERE {_OF_CHANGE}", number
        )
    )
    rounds = db.value(f"SELECT count(*) FROM stream_round WHERE {_OF_CHANGE}", number)
    bulk = command in ("import", "merge")
    prediction = None if bulk else last
    reversed_number = target and db.value(
        "SELECT max(id) FROM change WHERE uuid = ? AND target IS NULL", target
    )
    return Change(
        number,
        datetime.fromisoformat(entered),
        command,
        source,
        bool(merged),
        bool(undone),
        predictions,
        rounds,
        prediction,
        prediction and _question(db, prediction),
        None if command == "merge" else _stream_name(db, number),
        None if bulk else _detail(db, number),
        change_numbered(db, reversed_number) if reversed_number else None,
        bool(restores),
    )


def _question(db: Database, number: int) -> Any:
    """As it stands or, for a prediction that is deleted or undone, as it was entered."""
    return db.value("SELECT question FROM predictions WHERE number = ?", number) or db.value(
        "SELECT question FROM prediction_entry WHERE number = ? ORDER BY uuid DESC", number
    )


def _stream_name(db: Database, change: int) -> Any:
    return db.value(
        """SELECT coalesce((SELECT name FROM streams WHERE id = k.id), k.name)
        FROM stream_key AS k WHERE k.id = coalesce(
            (SELECT stream_id FROM stream_round WHERE change_id = ?1),
            (SELECT stream_id FROM stream_edit WHERE change_id = ?1)
        )""",
        change,
    )


def _detail(db: Database, change: int) -> Any:
    """The belief that a change stated, or the fields that it edited."""
    return db.value(
        """SELECT belief FROM prediction_entry WHERE change_id = ?1
        UNION ALL SELECT belief FROM prediction_update WHERE change_id = ?1
        UNION ALL SELECT group_concat(field, ', ') FROM prediction_edit
        WHERE change_id = ?1 AND field != 'deleted'""",
        change,
    )
