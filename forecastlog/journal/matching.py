"""Which of the journal's predictions a file's row is, if any."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from datetime import date, datetime
from functools import cached_property
from itertools import count

from forecastlog.beliefs import Choice, parse_belief
from forecastlog.records import Prediction, PredictionRow, Update
from forecastlog.store import predictions
from forecastlog.store.cells import time_cell
from forecastlog.store.database import Database
from forecastlog.store.ids import derived_id
from forecastlog.store.views import STANDS

Key = tuple[str, str | None, date | None, tuple[str, ...]]


class Matcher:
    """What the journal holds: `held`, `deleted` and `numbers` are by id, the rest by number."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.held = {each.uuid: each for each in predictions.matching(db)}
        self.numbers: dict[str, int] = dict(db.rows("SELECT uuid, number FROM prediction_key"))
        self.edited = set(db.rows(f"SELECT number, field FROM prediction_edit WHERE {STANDS}"))
        self.deleted = {
            uuid for uuid, number in self.numbers.items() if (number, "deleted") in self.edited
        }
        self.reopened = {
            number
            for (number,) in db.rows(
                f"SELECT number FROM prediction_resolution WHERE status = 'open' AND {STANDS}"
            )
        }
        self._updates = set(db.rows(f"SELECT number, made FROM prediction_update WHERE {STANDS}"))

    @cached_property
    def beliefs(self) -> set[tuple[int, str]]:
        """Every belief that each prediction has had."""
        return set(
            self._db.rows(
                f"""SELECT number, belief FROM prediction_entry WHERE {STANDS}
                UNION SELECT number, belief FROM prediction_update WHERE {STANDS}
                UNION SELECT number, value FROM prediction_edit WHERE field = 'belief' AND {STANDS}
                """
            )
        )

    def has_update(self, number: int, update: Update) -> bool:
        return (number, time_cell(update.made)) in self._updates

    def identify(self, rows: Sequence[PredictionRow]) -> list[str]:
        """Each row's id: the exported one, else one derived from its key and its place."""
        places: Counter[Key] = Counter()
        exported: set[str] = set()
        ids = []
        for row in rows:
            # A line copied in a spreadsheet carries its original's id, but is a new prediction.
            if row.uuid and row.uuid not in exported:
                exported.add(row.uuid)
                ids.append(row.uuid)
            else:
                key = _key(row, row.created)
                places[key] = place = places.get(key, 0) + 1
                ids.append(self._derived(row, key, place))
        return self._with_lookalikes(rows, ids) if self.held else ids

    def _derived(self, row: PredictionRow, key: Key, place: int) -> str:
        # With the shape in the id, one id can never collect outcomes of two kinds.
        belief = parse_belief(row.belief) if row.kind == "choice" else None
        shape = sorted(belief.labels) if isinstance(belief, Choice) else row.kind
        question, name, day, tags = key
        uuid = ""
        for generation in count():
            uuid = derived_id(question, name or "", day, ",".join(tags), place, shape, generation)
            if uuid not in self.numbers or uuid in self.held or uuid in self.deleted:
                break
            # Its import was undone. The id is free unless later changes still speak of it.
            if self.numbers[uuid] not in self._spoken_of:
                break
        return uuid

    @cached_property
    def _spoken_of(self) -> set[int]:
        rows = self._db.rows(f"SELECT number FROM prediction_resolution WHERE {STANDS}")
        return {fact[0] for fact in (*rows, *self.edited, *self._updates)}

    def _with_lookalikes(self, rows: Sequence[PredictionRow], ids: list[str]) -> list[str]:
        """A row that no id finds may still be a prediction that was typed in, or edited."""
        claimed = set(ids)
        unclaimed: defaultdict[Key, deque[str]] = defaultdict(deque)
        for uuid, held in self.held.items():
            if uuid not in claimed:
                unclaimed[_key(held, held.created and held.created.astimezone())].append(uuid)
        for place, (row, uuid) in enumerate(zip(rows, ids, strict=True)):
            if row.uuid is None and uuid not in self.held and uuid not in self.deleted:
                lookalikes = unclaimed.get(_key(row, row.created))
                ids[place] = lookalikes.popleft() if lookalikes else uuid
        return ids


def _key(row: PredictionRow | Prediction, created: datetime | None) -> Key:
    return row.question, row.name, created.date() if created else None, row.tags
