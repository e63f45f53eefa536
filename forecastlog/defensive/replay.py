"""Playing a record through a defender, in the order in which its outcomes came."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

Stated = TypeVar("Stated")
Forecast = TypeVar("Forecast")
Happened = TypeVar("Happened")

Progress = Callable[[int, int], None]
PROGRESS_EVERY = 64


class Turn(NamedTuple, Generic[Stated, Happened]):
    """A round to play. `seen` is how many outcomes were known when its forecast was stated."""

    number: int
    stated: Stated | None
    covariates: Mapping[str, float]
    outcome: Happened
    seen: int


class Played(NamedTuple, Generic[Stated, Forecast, Happened]):
    """A round as played. `at_the_time` is the forecast given only the outcomes then seen."""

    number: int
    forecast: Forecast
    at_the_time: Forecast
    stated: Stated | None
    base_rate: Any
    context: list[float]
    outcome: Happened


class Learner(Protocol):
    """What the two defenders have in common, apart from how they are asked."""

    context: list[float]

    def observe(self, outcome: Any) -> None: ...

    def base_rate(self) -> Any: ...


def replay(
    defender: Learner,
    ask: Callable[[Stated | None, Mapping[str, float]], Forecast],
    turns: Sequence[Turn[Stated, Happened]],
    progress: Progress | None,
) -> list[Played[Stated, Forecast, Happened]]:
    """Play every turn. `ask` is the defender's way of giving a forecast.

    A turn that was stated before earlier ones were resolved is also asked about at that point.
    """
    waiting = defaultdict(list)
    for place, turn in enumerate(turns):
        if turn.seen < place:
            waiting[turn.seen].append(place)
    early: dict[int, Forecast] = {}
    played = []
    for place, (number, stated, covariates, outcome, _) in enumerate(turns):
        for later in waiting.get(place, ()):
            early[later] = ask(turns[later].stated, turns[later].covariates)
        forecast = ask(stated, covariates)
        then, base_rate = early.pop(place, forecast), defender.base_rate()
        played.append(Played(number, forecast, then, stated, base_rate, defender.context, outcome))
        defender.observe(outcome)
        if progress and place % PROGRESS_EVERY == 0:
            progress(place, len(turns))
    return played
