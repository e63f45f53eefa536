"""A stream, or the journal's predictions of one kind, as the turns that a defender plays."""

from bisect import bisect_right
from datetime import date, datetime
from typing import Any, NamedTuple

from forecastlog.beliefs import Choice, parse_belief
from forecastlog.defensive.replay import Turn
from forecastlog.errors import ForecastlogError, UsageError, quoted
from forecastlog.journal.finding import find_stream
from forecastlog.records import Filters, Kind
from forecastlog.store import predictions, streams
from forecastlog.store.cells import read_covariates, time_cell
from forecastlog.store.database import Database


class Sequence(NamedTuple):
    """Each turn has its stated belief as text, and its outcome as the file holds it."""

    name: str | None
    kind: Kind
    classes: tuple[str, ...]
    turns: list[Turn[str, Any]]


def of_stream(db: Database, name: str, filters: Filters, kind: Kind | None) -> Sequence:
    """A stream's rounds. `since` and `until` go by a round's date, and leave out the undated."""
    stream = find_stream(db, name)
    if filters.tags or filters.not_tags:
        raise UsageError("A stream has no tags. Leave out the stream's name, or the tags.")
    if kind not in (None, stream.kind):
        raise UsageError(f"{quoted(name)} is a {stream.kind} stream. Leave out --kind.")
    rounds = list(enumerate(streams.stored_rounds(db, stream), start=1))
    if filters.since or filters.until:
        first, last = filters.since or date.min, filters.until or date.max
        rounds = [
            (number, cells)
            for number, cells in rounds
            if cells.dated
            and first <= datetime.fromisoformat(cells.time).astimezone().date() <= last
        ]
    turns = [
        Turn(number, cells.stated, read_covariates(cells.covariates), cells.outcome, place)
        for place, (number, cells) in enumerate(rounds)
    ]
    return Sequence(stream.name, stream.kind, stream.classes, turns)


def of_predictions(db: Database, filters: Filters, kind: Kind) -> Sequence:
    """The resolved predictions in order of resolution, each with its last forecast.

    Where times are equal or unknown, each prediction resolves before the next is made.
    """
    names = "number, kind, belief, outcome, created, resolved"
    updates = predictions.scored_updates(db)
    timed = []
    for number, its_kind, belief, outcome, created, resolved in predictions.columns(
        db, names, filters, "resolved"
    ):
        if its_kind == kind:
            made = time_cell(updates[number][-1].made) if number in updates else created
            timed.append((resolved or made or "", number, made, belief, outcome))
    timed.sort()
    times = [row[0] for row in timed]
    turns = [
        Turn(number, belief, {}, outcome, bisect_right(times, made, hi=place) if made else place)
        for place, (_, number, made, belief, outcome) in enumerate(timed)
    ]
    return Sequence(None, kind, _shared_labels(turns) if kind == "choice" else (), turns)


def _shared_labels(turns: list[Turn[str, Any]]) -> tuple[str, ...]:
    firsts: dict[frozenset[str], tuple[int, tuple[str, ...]]] = {}
    for turn in turns:
        belief = parse_belief(turn.stated or "")
        assert isinstance(belief, Choice)
        firsts.setdefault(frozenset(map(str.casefold, belief.labels)), (turn.number, belief.labels))
    if not firsts:
        raise ForecastlogError(
            "No choice prediction is resolved, so there are no classes to forecast. "
            "Make one with: fl predict 'Who wins' home=50% draw=30% away=20%"
        )
    (number, labels), *others = firsts.values()
    if others:
        raise ForecastlogError(
            f"Predictions {number} and {others[0][0]} have different labels, "
            f"{quoted(', '.join(labels))} and {quoted(', '.join(others[0][1]))}. "
            "Pick those that share them, as with --tag football."
        )
    return labels
