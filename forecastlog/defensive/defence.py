"""What comes of defending a record."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from forecastlog.beliefs import Belief
from forecastlog.defensive.comparison import Comparison, Gain
from forecastlog.defensive.k29 import Certificate
from forecastlog.defensive.method import Method
from forecastlog.defensive.numeric_defender import NumericForecast
from forecastlog.defensive.replay import Played


class Advice(NamedTuple):
    """When you give `label` the chance `said`, say `instead`. You said about that `times` times."""

    label: str
    said: float
    instead: float
    times: int


class Correction(NamedTuple):
    """The shift and scale in z that the next stated belief would get, as `corrected` takes them."""

    shift: float
    scale: float | None


class Defence(NamedTuple):
    """The forecast for the `next` round, and how such forecasts did in the `rounds` so far.

    `stream` is None for the journal's own predictions. `stated` is what was stated for the next
    round. Numeric predictions have no `next` without it, since each is about something else.
    In `rounds`, the chances of classes are lists in the order of `classes`.
    """

    stream: str | None
    protocol: Literal["binary", "multiclass", "regression", "mean-variance"]
    method: Method
    classes: tuple[str, ...]
    stated: Belief | None
    next: dict[str, float] | NumericForecast | None
    advice: Sequence[Advice]
    correction: Correction | None
    scores: dict[str, Comparison]
    gain: Gain
    certificate: Certificate
    rounds: Sequence[Played[Any, Any, Any]]

    @property
    def n(self) -> int:
        return len(self.rounds)


class Request(NamedTuple):
    """What to defend and how, and what is known of the next round."""

    stream: str | None
    method: Method
    stated: Belief | None
    covariates: dict[str, float]
