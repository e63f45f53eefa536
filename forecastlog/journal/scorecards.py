"""From a journal's resolved predictions to a scorecard."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from operator import itemgetter
from typing import Any, Self, get_args

from forecastlog.beliefs import Belief, parse_belief
from forecastlog.errors import UsageError, quoted
from forecastlog.records import Filters, Kind
from forecastlog.scoring.cases import Case
from forecastlog.scoring.chance_scores import ChanceScores
from forecastlog.scoring.evidence import check_level
from forecastlog.scoring.grouping import UNDATED, UNTAGGED, horizon
from forecastlog.scoring.over_time import time_weighted
from forecastlog.scoring.scorecard import By, Cases, Groups, Kinds, Scorecard, Updating, Use
from forecastlog.store import predictions
from forecastlog.store.cells import read_list, read_outcome, read_time
from forecastlog.store.database import Database

_COLUMNS = "resolved, number, kind, question, belief, outcome, unit"

Forecasts = list[tuple[Belief, datetime | None]]


@dataclass(frozen=True)
class Record:
    """The resolved predictions by kind, in order of resolution, each with its last forecast.

    `forecasts` has every forecast of those that were updated, and `groups` the names that each
    prediction goes `by`.
    """

    cases: Cases
    forecasts: dict[int, Forecasts]
    by: By | None
    groups: dict[int, Sequence[str]]

    @classmethod
    def read(cls, db: Database, filters: Filters, by: By | None, only: Kind | None = None) -> Self:
        _check_choice("by", by, (None, *get_args(By)))
        rows = list(predictions.columns(db, _COLUMNS, filters, "resolved"))
        # The sort is stable, so undated and simultaneous outcomes stay in order of number.
        undated, dated = [row for row in rows if not row[0]], filter(itemgetter(0), rows)
        parse = cache(parse_belief)
        cases: dict[Kind, list[Case[Any, Any]]] = defaultdict(list)
        for resolved, number, kind, question, belief, cell, unit in undated + sorted(
            dated, key=itemgetter(0)
        ):
            if only in (None, kind):
                outcome = read_outcome(kind, cell)
                case = Case(number, question, parse(belief), outcome, unit, read_time(resolved))
                cases[kind].append(case)
        forecasts = _forecasts(db, parse)
        return cls(dict(cases), forecasts, by, _group_names(db, filters, by) if by else {})

    def score(self, level: float, use: Use) -> Scorecard:
        check_level(level)
        _check_choice("use", use, get_args(Use))
        cases = self._on(use)
        scores = Kinds.of(cases, level)
        groups = Groups.of(self.by, cases, self.groups, level) if self.by else None
        updating = self._updating(scores, use, level)
        return Scorecard(scores.numeric, scores.binary, scores.choice, level, use, updating, groups)

    def _on(self, use: Use) -> Cases:
        if use == "last":
            return self.cases
        first = {number: made[0][0] for number, made in self.forecasts.items()}
        return {
            kind: [c._replace(belief=first[c.id]) if c.id in first else c for c in cases]
            for kind, cases in self.cases.items()
        }

    def _updating(self, in_use: Kinds, use: Use, level: float) -> Updating | None:
        updated = Counter(
            kind for kind, cases in self.cases.items() for c in cases if c.id in self.forecasts
        )
        if not updated:
            return None
        other: Use = "first" if use == "last" else "last"
        scores = Kinds.of({k: cases for k, cases in self._on(other).items() if k in updated}, level)
        weighted: dict[Kind, float] = {
            each.kind: self._time_weighted(each) for each in in_use.chances if each.kind in updated
        }
        return Updating(dict(updated), other, scores, weighted)

    def _time_weighted(self, scores: ChanceScores) -> float:
        """The mean Brier, with that of each updated question weighted by time."""
        updated = {at: case for at, case in enumerate(scores.cases) if case.id in self.forecasts}
        versions = [
            Case(case.id, case.question, belief, case.outcome)
            for case in updated.values()
            for belief, _ in self.forecasts[case.id]
        ]
        of_versions = iter(Kinds.of({scores.kind: versions}, scores.level).chances[0].briers)
        briers = scores.briers.copy()
        for at, case in updated.items():
            made = [time for _, time in self.forecasts[case.id]]
            briers[at] = time_weighted([next(of_versions) for _ in made], made, case.resolved)
        return float(briers.mean())


def _check_choice(name: str, value: object, allowed: Sequence[str | None]) -> None:
    if value not in allowed:
        options = ", ".join(filter(None, allowed))
        raise UsageError(f"'{name}' cannot be {quoted(str(value))}. It is one of {options}.")


def _forecasts(db: Database, parse: Callable[[str], Belief]) -> dict[int, Forecasts]:
    updates = predictions.scored_updates(db)
    rows = db.rows(
        "SELECT number, first_belief, created FROM predictions "
        "WHERE status = 'resolved' AND number IN (SELECT number FROM prediction_update)"
    )
    return {
        number: [
            (parse(first), read_time(created)),
            *((parse(update.belief), update.made) for update in updates[number]),
        ]
        for number, first, created in rows
        if number in updates
    }


def _group_names(db: Database, filters: Filters, by: By) -> dict[int, Sequence[str]]:
    if by == "tag":
        tagged = predictions.columns(db, "number, tags", filters, "resolved")
        return {number: read_list(tags) or [UNTAGGED] for number, tags in tagged}
    rows = predictions.columns(db, "number, created, due, resolved", filters, "resolved")
    return {number: [_period(by, *cells)] for number, *cells in rows}


def _period(by: By, created: str | None, due: str | None, resolved: str | None) -> str:
    made = _local_date(created)
    if made is None:
        return UNDATED
    if by != "horizon":
        return made.isoformat()[: 4 if by == "year" else 7]
    # The due date was known beforehand. The day of the outcome often depends on what it was.
    end = date.fromisoformat(due) if due else _local_date(resolved)
    return horizon(made, end) if end else UNDATED


def _local_date(cell: str | None) -> date | None:
    moment = read_time(cell)
    return moment.astimezone().date() if moment else None
