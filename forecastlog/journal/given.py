"""Arguments that the API takes either as text, as on the command line, or as objects."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from forecastlog.beliefs import Belief, Choice, NumericBelief, parse_belief
from forecastlog.errors import ForecastlogError, quoted
from forecastlog.records import Outcome, Prediction
from forecastlog.store.cells import time_cell
from forecastlog.text.dates import NEAR_DAYS, parse_date, parse_moment

Day = date | timedelta | str
Moment = datetime | date | str
Stated = Belief | Mapping[str, float] | str
Happened = Outcome | date | timedelta


def as_belief(belief: Stated) -> Belief:
    """The belief as it will be read back from the file. A mapping is the chances of a choice."""
    if isinstance(belief, Mapping):
        belief = Choice(list(belief), list(map(float, belief.values())))
    return parse_belief(str(belief))


def plain_outcome(outcome: Happened) -> Outcome:
    """A date or a length of time as its text, and one of numpy's values as Python's own."""
    if isinstance(outcome, timedelta):
        return f"{outcome.total_seconds()}s"
    if isinstance(outcome, date):
        return f"{outcome:%Y-%m-%d}"
    plain: Outcome = outcome.item() if hasattr(outcome, "item") else outcome
    return plain


def outcome_of(prediction: Prediction, outcome: Happened) -> Outcome:
    """An outcome as this prediction understands it. Its own unit may come with the number."""
    belief = parse_belief(prediction.belief)
    if not (isinstance(belief, NumericBelief) and isinstance(outcome, str)):
        return as_outcome(belief, outcome)
    if prediction.unit and belief.measure == "number" and not prediction.unit[0].isdigit():
        bare = outcome.strip().removeprefix(prediction.unit).removesuffix(prediction.unit)
        readings = [belief.parse_outcome(bare)]
        # A unit such as M is also a multiplier. The belief shows which of the two it was given in.
        with suppress(ForecastlogError):
            readings.append(belief.parse_outcome(outcome))
        return min(readings, key=lambda value: abs(belief.z(value)))
    value = belief.parse_outcome(outcome)
    if belief.measure == "date" and prediction.created:
        later = belief.parse_threshold(outcome)
        made = belief.parse_outcome(f"{prediction.created.astimezone():%Y-%m-%d}")
        if value < made and later - value >= 365:
            raise ForecastlogError(
                f"{quoted(outcome)} could be {belief.format_outcome(value)}, before the prediction "
                f"was made, or {belief.format_outcome(later)}. Write one of those."
            )
    return value


def as_outcome(belief: Belief, outcome: Happened) -> Outcome:
    """A number or a boolean goes through the same checks as one that was typed."""
    outcome = plain_outcome(outcome)
    if isinstance(outcome, str):
        return belief.parse_outcome(outcome)
    if isinstance(outcome, bool):
        return belief.parse_outcome("yes" if outcome else "no")
    if belief.kind == "numeric" and abs(outcome) < float("inf"):
        return float(outcome)
    return belief.parse_outcome(str(outcome))


def as_due(day: Day | None, made: datetime | None = None) -> date | None:
    """A due date looks forward from when the prediction was `made`, but 'tomorrow' is tomorrow."""
    start = made.astimezone().date() if made else date.today()
    if isinstance(day, timedelta):
        return start + day
    if isinstance(day, str):
        phrase = day.strip().lower()
        if phrase in NEAR_DAYS or phrase.endswith(" ago"):
            start = date.today()
        return parse_date(day, forward=True, today=start) if phrase else None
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


def moment_after(at: Moment, created: datetime | None, updated: Sequence[datetime]) -> datetime:
    """When something happened to a prediction that was `created` and `updated` at those times.

    A bare date means 'some time that day', so on the day of a forecast it follows the forecast.
    """
    moment = as_moment(at).astimezone()
    for earlier in filter(None, (*reversed(updated), created)):
        if moment.time() == time.min and earlier.astimezone().date() == moment.date():
            moment = max(moment, earlier.astimezone())
            break
    if created and moment < created:
        raise ForecastlogError(
            f"{moment:%Y-%m-%d %H:%M} is before the prediction was made, on "
            f"{created.astimezone():%Y-%m-%d %H:%M}. Give --at a later time."
        )
    return moment
