"""A resolved prediction, as scoring needs it."""

from datetime import datetime
from typing import Generic, Literal, NamedTuple, TypeVar

# Which forecast of an updated prediction is scored.
Use = Literal["last", "first"]

BeliefT = TypeVar("BeliefT", covariant=True)
OutcomeT = TypeVar("OutcomeT", covariant=True)


class Case(NamedTuple, Generic[BeliefT, OutcomeT]):
    """A prediction with the one forecast that it is scored on."""

    id: int
    question: str
    belief: BeliefT
    outcome: OutcomeT
    unit: str | None = None
    resolved: datetime | None = None
