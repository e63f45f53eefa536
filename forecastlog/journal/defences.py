"""Checking what was asked of `defend` against the record, and handing both to a defender."""

from difflib import get_close_matches
from functools import lru_cache
from typing import cast

from forecastlog.beliefs import Belief, Binary, Choice, NumericBelief, find_label, parse_belief
from forecastlog.defensive.class_defence import YES_NO, defend_classes
from forecastlog.defensive.defence import Defence, Request
from forecastlog.defensive.kernels import check_gaussian_rounds
from forecastlog.defensive.numeric_defence import defend_numbers
from forecastlog.defensive.numeric_defender import NumericProtocol, check_within
from forecastlog.defensive.protocols import check_range
from forecastlog.defensive.replay import Progress, Turn
from forecastlog.errors import ForecastlogError, UsageError, quoted
from forecastlog.journal.sequences import Sequence

_EXAMPLES = {"binary": "70%", "choice": "home=60% away=40%", "numeric": "54 ± 3"}


def defend(
    sequence: Sequence,
    request: Request,
    protocol: NumericProtocol | None,
    bounds: tuple[float, float] | None,
    progress: Progress | None,
) -> Defence:
    _check_next_round(sequence, request)
    if request.method.kernel == "gaussian":
        check_gaussian_rounds(len(sequence.turns))
    if sequence.kind == "numeric":
        turns = _numeric_turns(sequence, request, bounds)
        return defend_numbers(request, protocol or "mean-variance", bounds, turns, progress)
    if protocol or bounds:
        raise UsageError("--protocol and --range are for numbers. Leave them out.")
    return _defend_classes(sequence, request, progress)


def _check_next_round(sequence: Sequence, request: Request) -> None:
    stated = request.stated
    if stated and stated.kind != sequence.kind:
        raise ForecastlogError(
            f"{quoted(str(stated))} is a {stated.kind} belief, and the outcomes are "
            f"{sequence.kind}. Write one such as --forecast '{_EXAMPLES[sequence.kind]}'."
        )
    if not request.method.context and (stated or request.covariates):
        raise UsageError("--no-context ignores --forecast and --with. Leave out one or the other.")
    known = {name for turn in sequence.turns for name in turn.covariates}
    for name in sorted(request.covariates.keys() - known):
        near = get_close_matches(name, known, n=1, cutoff=0)
        hint = f"The nearest is {quoted(near[0])}." if near else "Leave out --with."
        raise ForecastlogError(f"No round has the covariate {quoted(name)}. {hint}")


def _numeric_turns(
    sequence: Sequence, request: Request, bounds: tuple[float, float] | None
) -> list[Turn[NumericBelief, float]]:
    if sequence.name is None and not request.method.context:
        raise UsageError(
            "Numeric predictions can be compared only through their beliefs. "
            "Leave out --no-context, or name a stream."
        )
    turns = [
        Turn(
            number,
            cast(NumericBelief, parse_belief(stated)) if stated else None,
            known,
            outcome,
            seen,
        )
        for number, stated, known, outcome, seen in sequence.turns
    ]
    last = next((turn.stated for turn in reversed(turns) if turn.stated), None)
    if sequence.name and last and request.stated:
        last.check_comparable(request.stated)
    if bounds:
        check_range(*bounds)
        for turn in turns:
            check_within(
                turn.outcome, bounds, "round" if sequence.name else "prediction", turn.number
            )
    return turns


def _defend_classes(sequence: Sequence, request: Request, progress: Progress | None) -> Defence:
    classes = sequence.classes

    @lru_cache(maxsize=256)
    def place_of(label: str) -> int:
        return classes.index(find_label(label, classes))

    def in_order(belief: Belief) -> list[float]:
        if isinstance(belief, Binary):
            return [1 - belief.probability, belief.probability]
        assert isinstance(belief, Choice)
        chances = [0.0] * len(classes)
        for label, chance in zip(belief.labels, belief.probabilities, strict=True):
            chances[place_of(label)] = chance
        return chances

    read = lru_cache(maxsize=16_384)(lambda text: in_order(parse_belief(text)))
    turns = [
        Turn(
            number,
            read(stated) if stated else None,
            covariates,
            classes[place_of(outcome)] if classes else YES_NO[outcome == 1],
            seen,
        )
        for number, stated, covariates, outcome, seen in sequence.turns
    ]
    stated_next = in_order(request.stated) if request.stated else None
    return defend_classes(request, classes or None, turns, stated_next, progress)
