"""A change in the making: the rows that a command means to add."""

from collections import defaultdict
from datetime import UTC, datetime

from forecastlog.store.cells import time_cell
from forecastlog.store.database import Database
from forecastlog.store.ids import ordered_ids


def last_change(db: Database) -> int:
    return db.value("SELECT max(id) FROM change") or 0


class Draft:
    """Reads the journal through `db`, and collects rows without writing any.

    `change` is the row of the change itself, and `rows` holds the rest by table and columns.
    """

    def __init__(self, db: Database, command: str) -> None:
        self.db = db
        self.now = datetime.now(UTC)
        self.follows = last_change(db)
        self.ids = ordered_ids(self.now, db.value("SELECT max(uuid) FROM change"))
        self.id = self.follows + 1
        self.change: dict[str, object] = {
            "uuid": next(self.ids),
            "entered": time_cell(self.now),
            "command": command,
        }
        self.rows: defaultdict[tuple[str, tuple[str, ...]], list[tuple[object, ...]]]
        self.rows = defaultdict(list)
        self.purged: list[int] = []
        self._last_number: int = db.value("SELECT max(number) FROM prediction_key") or 0
        self._last_stream: int = db.value("SELECT max(id) FROM stream_key") or 0

    @property
    def is_empty(self) -> bool:
        return not self.rows and "target" not in self.change

    def add_row(self, table: str, **cells: object) -> None:
        self.rows[table, tuple(cells)].append(tuple(cells.values()))

    def add_fact(self, table: str, **cells: object) -> None:
        """Add a row that this change says, and that its undo would take back."""
        self.rows[table, ("uuid", "change_id", *cells)].append(
            (next(self.ids), self.id, *cells.values())
        )

    def add_prediction(self, uuid: str, wanted: int = 0) -> int:
        """Give a prediction the next number, or the `wanted` one if that is further on."""
        self._last_number = max(self._last_number + 1, wanted)
        self.add_row("prediction_key", number=self._last_number, uuid=uuid)
        return self._last_number

    def add_stream(self, **cells: object) -> int:
        self._last_stream += 1
        self.add_row("stream_key", id=self._last_stream, **cells)
        return self._last_stream
