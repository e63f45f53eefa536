"""What a merge had to settle, in sentences for its report."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from forecastlog.beliefs import parse_belief
from forecastlog.errors import quoted
from forecastlog.journal.imported import Imported
from forecastlog.store.cells import read_outcome
from forecastlog.store.database import Database
from forecastlog.store.views import STANDS

_ARRIVED = "change_id IN (SELECT id FROM change WHERE merge_id = ?1)"
_WAS_HERE = "change_id NOT IN (SELECT id FROM change WHERE merge_id = ?1)"

# By table: the column of the thing spoken of, what of it a fact sets, and to what.
_FIELDS = {
    "prediction_entry": ("number", "'first belief'", "belief"),
    "prediction_update": ("number", "'forecast of ' || made", "belief"),
    "prediction_resolution": ("number", "'outcome'", "coalesce(value, label, status)"),
    "prediction_edit": ("number", "field", "value"),
    "stream_edit": ("stream_id", "iif(field = 'class', field || value, field)", "value"),
    "stream_round": ("stream_id", "slot", "coalesce(value, label)"),
}


def review_merge(exported: set[str], db: Database, report: Imported) -> Imported:
    """Add the conflicts to `report`. `exported` holds the ids of the export's facts."""
    if report.change is not None:
        report.conflicts += [
            *_disagreements(db, report.change, exported),
            *_late_forecasts(db, report.change),
            *_shared_names(db),
        ]
    return report


def _disagreements(db: Database, merge: int, exported: set[str]) -> Iterator[str]:
    """Where each journal set a field without having seen what the other set."""
    for table, (owner, field, value) in _FIELDS.items():
        rows = db.rows(
            f"""SELECT {owner}, {field}, uuid, {_ARRIVED}, {value} FROM {table}
            WHERE {STANDS} AND {owner} IN (
                SELECT {owner} FROM {table} WHERE {_WAS_HERE}
                INTERSECT SELECT {owner} FROM {table} WHERE {_ARRIVED}
            ) ORDER BY 1, 2, uuid DESC""",
            merge,
        )
        for (key, what), group in groupby(rows, itemgetter(0, 1)):
            facts = list(group)
            ours = next((each for each in facts if each[2] not in exported), None)
            theirs = next((each for each in facts if each[3]), None)
            if ours and theirs and ours[4] != theirs[4] and facts[0] in (ours, theirs):
                describe = _prediction_conflict if owner == "number" else _stream_conflict
                subject, here, there = describe(db, key, what, ours[4], theirs[4])
                if subject:
                    winner = "this journal's" if facts[0] is ours else "the file's"
                    yield (
                        f"{subject} is {quoted(here)} here and {quoted(there)} in the file; "
                        f"{winner} is later, and holds"
                    )


def _prediction_conflict(db: Database, number: int, field: str, *values: float | str) -> list[str]:
    stated = db.value("SELECT belief FROM predictions WHERE number = ?", number)
    if stated is None:
        return ["", "", ""]
    belief = parse_belief(stated)
    shown = [
        each if isinstance(each, str) else belief.format_outcome(read_outcome(belief.kind, each))
        for each in values
    ]
    return [f"prediction {number}: the {field}", *shown]


def _stream_conflict(db: Database, key: int, field: str, *values: float | str) -> list[str]:
    name, kind = next(db.rows("SELECT name, kind FROM streams WHERE id = ?", key), (None, None))
    if name is None:
        return ["", "", ""]
    if "#" in field:
        field = f"round at {field.partition('#')[0][:16] or int(field[1:]) + 1}"
    words: dict[object, str] = {0: "no", 1: "yes"} if kind == "binary" else {}
    return [f"stream {quoted(name)}: the {field}", *(words.get(each, str(each)) for each in values)]


def _late_forecasts(db: Database, merge: int) -> Iterator[str]:
    rows = db.rows(
        f"""SELECT number, belief FROM updates WHERE NOT scored AND number IN (
            SELECT number FROM prediction_update WHERE {_ARRIVED}
            UNION SELECT number FROM prediction_resolution WHERE {_ARRIVED}
        )""",
        merge,
    )
    for number, belief in rows:
        yield f"prediction {number}: {belief} was forecast after the outcome; kept, not scored"


def _shared_names(db: Database) -> Iterator[str]:
    holders = defaultdict(list)
    for number, name in db.rows(
        """SELECT number, name FROM predictions WHERE status = 'open' AND number IN (
            SELECT number FROM prediction_entry WHERE name IS NOT NULL
            UNION SELECT number FROM prediction_edit WHERE field = 'name'
        )"""
    ):
        holders[name].append(str(number))
    for name, numbers in holders.items():
        if name and len(numbers) > 1:
            yield (
                f"the open predictions {' and '.join(numbers)} share the name {quoted(name)}; "
                "use their numbers, or rename one with 'fl edit'"
            )
    for (name,) in db.rows("SELECT name FROM streams WHERE name GLOB '*-' || substr(uuid, 1, 6)"):
        yield f"two streams had one name, so one of them is now {quoted(name)}"
