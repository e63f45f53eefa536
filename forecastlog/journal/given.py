"""Arguments that the API takes either as text, as on the command line, or as objects."""

from datetime import UTC, date, datetime, time

from forecastlog.beliefs import Belief, parse_belief
from forecastlog.errors import ForecastlogError
from forecastlog.records import Outcome
from forecastlog.store.cells import time_cell
from forecastlog.text.dates import parse_date, parse_moment

Day = date | str
Moment = datetime | date | str


def as_belief(belief: Belief | str) -> Belief:
    """The belief as it will be read back from the file."""
    return parse_belief(str(belief))


def as_outcome(belief: Belief, outcome: Outcome) -> Outcome:
    """A number or a boolean goes through the same checks as one that was typed."""
    if isinstance(outcome, str):
        return belief.parse_outcome(outcome)
    if isinstance(outcome, bool):
        return belief.parse_outcome("yes" if outcome else "no")
    if belief.kind == "numeric" and abs(outcome) < float("inf"):
        return float(outcome)
    return belief.parse_outcome(str(outcome))


def as_due(day: Day | None) -> date | None:
    if isinstance(day, str):
        return parse_date(day, forward=True) if day.strip() else None
    return day.date() if isinstance(day, datetime) else day


def as_moment(at: Moment) -> datetime:
    """A time that has come. One without a zone is local, and a date is its midnight."""
    if isinstance(at, str):
        at = parse_moment(at)
    moment = at if isinstance(at, datetime) else datetime.combine(at, time.min)
    if time_cell(moment) > time_cell(datetime.now(UTC)):
        raise ForecastlogError(
            f"{moment:%Y-%m-%d %H:%M} is in the future. --at backdates, as in --at yesterday."
        )
    return moment


def moment_after(at: Moment, created: datetime | None, latest: datetime | None) -> datetime:
    """When something happened to a prediction that was `created` then and last forecast then.

    A bare date means 'some time that day', so on the day of a forecast it follows the forecast.
    """
    moment = as_moment(at).astimezone()
    for earlier in filter(None, (latest, created)):
        if moment.time() == time.min and earlier.astimezone().date() == moment.date():
            moment = max(moment, earlier.astimezone())
            break
    if created and moment < created:
        raise ForecastlogError(
            f"{moment:%Y-%m-%d %H:%M} is before the prediction was made, on "
            f"{created.astimezone():%Y-%m-%d %H:%M}. Give --at a later time."
        )
    return moment
