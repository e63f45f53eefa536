"""What kind of stream a first outcome starts, and how a stream reads an outcome."""

from collections.abc import Sequence
from contextlib import suppress

from forecastlog.beliefs import Belief, Binary, Choice, Normal, parse_belief, parse_yes_no
from forecastlog.errors import ForecastlogError, UsageError, quoted
from forecastlog.journal.given import as_outcome
from forecastlog.records import Kind, Outcome
from forecastlog.store.database import Database
from forecastlog.store.streams import StoredStream, last_stated
from forecastlog.text.numbers import parse_number


def declared_kind(stated: Belief | None, classes: Sequence[str], numeric: bool) -> Kind | None:
    kinds: set[Kind] = {stated.kind} if stated else set()
    if classes:
        kinds.add("choice")
    if numeric:
        kinds.add("numeric")
    if len(kinds) > 1:
        raise UsageError("--forecast, --classes and --numeric must agree on one kind of stream.")
    return kinds.pop() if kinds else None


def kind_of_first(outcome: Outcome) -> Kind:
    if not isinstance(outcome, str):
        return "binary" if isinstance(outcome, bool) else "numeric"
    if outcome.strip() in ("0", "1"):
        raise ForecastlogError(
            f"A first {outcome.strip()} could start a yes/no stream or a numeric one. "
            "Write yes or no, or add --numeric."
        )
    with suppress(ForecastlogError):
        parse_yes_no(outcome)
        return "binary"
    if not any(character.isdigit() for character in outcome):
        raise ForecastlogError(
            f"{quoted(outcome)} is not yes, no or a number. "
            "To start a choice, name its classes, as in --classes dry,wet."
        )
    parse_number(outcome)
    return "numeric"


def read_round(
    db: Database, stream: StoredStream, outcome: Outcome, stated: Belief | None
) -> Outcome:
    """The outcome as the stream understands it: in its classes, or in its forecasts' units."""
    if stream.kind == "binary":
        return as_outcome(Binary(0.5), outcome)
    if stream.kind == "choice":
        even = Choice(stream.classes, (1 / len(stream.classes),) * len(stream.classes))
        for label in stated.labels if isinstance(stated, Choice) else ():
            even.parse_outcome(label)
        return as_outcome(even, outcome)
    earlier = last_stated(db, stream)
    if earlier and stated:
        parse_belief(earlier).check_comparable(stated)
    return as_outcome(stated or (parse_belief(earlier) if earlier else Normal(0, 1)), outcome)
