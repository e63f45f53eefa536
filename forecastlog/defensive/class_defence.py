"""Defending a record of yes/no or choice outcomes: the replay, its scores and the advice."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from forecastlog.defensive.comparison import Losses
from forecastlog.defensive.defence import Advice, Defence, Request
from forecastlog.defensive.defender import Defender
from forecastlog.defensive.protocols import Array
from forecastlog.defensive.replay import Progress, Turn, replay

YES_NO = ("no", "yes")
LEAST_CHANCE = 0.001  # as in `fl score`, so that a wrong 0% has a finite log loss
USUAL_CHANCES = np.array([5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95]) / 100


def defend_classes(
    request: Request,
    classes: tuple[str, ...] | None,
    turns: Sequence[Turn[list[float], str]],
    stated_next: list[float] | None,
    progress: Progress | None,
) -> Defence:
    """`classes` is None for yes/no, whose Brier score is half of the sum over both classes."""
    labels = classes or YES_NO
    defender = Defender(labels, **request.method._asdict())
    rounds = replay(defender, defender.chances, turns, progress)

    def table(rows: Sequence[Sequence[float]]) -> Array:
        return np.array(rows, dtype=float).reshape(-1, len(labels))

    unstated = [math.nan] * len(labels)
    stated = table([each.stated or unstated for each in rounds])
    chances = (
        table([each.forecast for each in rounds]),
        stated,
        table([each.base_rate for each in rounds]),
        None if request.stream else table([each.at_the_time for each in rounds]),
    )
    places = {label: place for place, label in enumerate(labels)}
    happened = np.eye(len(labels))[[places[each.outcome] for each in rounds]]
    scale = 1.0 if classes else 0.5
    brier = Losses.of(lambda p: scale * ((p - happened) ** 2).sum(axis=1), *chances)
    log_loss = Losses.of(
        lambda p: 0.0 - np.log(np.maximum((p * happened).sum(axis=1), LEAST_CHANCE)), *chances
    )
    advised = (range(len(labels)) if classes else [1]) if request.method.context else []
    stated = stated[~np.isnan(stated[:, 0])]
    return Defence(
        request.stream,
        "multiclass" if classes else "binary",
        request.method,
        labels,
        request.stated,
        dict(zip(labels, defender.chances(stated_next, request.covariates), strict=True)),
        [row for place in advised for row in _advice(defender, place, stated, request.covariates)],
        None,
        {"brier": brier.compare(), "log_loss": log_loss.compare()},
        brier.gain("brier"),
        defender.certificate(),
        rounds,
    )


def _advice(
    defender: Defender, place: int, stated: Array, covariates: Mapping[str, float]
) -> list[Advice]:
    """What the defender would now make of each usual chance that has been stated for a class.

    The other classes share the rest as they did, on average, when about that chance was stated.
    """
    nearest = np.abs(stated[:, place, None] - USUAL_CHANCES).argmin(axis=1)
    advice = []
    for usual in sorted(set(nearest.tolist())):
        said, alike = float(USUAL_CHANCES[usual]), stated[nearest == usual]
        chances = alike.mean(axis=0) + 1e-9
        chances[place] = 0
        chances *= (1 - said) / chances.sum()
        chances[place] = said
        instead = defender.chances(chances.tolist(), covariates)[place]
        advice.append(Advice(defender.classes[place], said, instead, len(alike)))
    return advice
