"""Pairing a file's rows with the journal's, where several share a key or a time."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

# All that a row says, and the part that is least likely to have changed. None where unknown.
Traits = tuple[Hashable, Hashable]
_UNKNOWN: Traits = (None, None)

Row = TypeVar("Row")
Held = TypeVar("Held")


def pair(
    theirs: Sequence[Row],
    ours: Sequence[Held],
    is_at_odds: Callable[[Row, Held], bool],
    their_traits: Callable[[Row], Traits],
    our_traits: Callable[[Held], Traits],
) -> Sequence[int]:
    """For each of `theirs`, its place among `ours`, or a place past their end if it is new.

    They go in order, unless pairing them by what they say leaves fewer at odds, as when a file
    grew at its top.
    """

    def at_odds(places: Sequence[int]) -> int:
        paired = zip(theirs, places, strict=True)
        return sum(at < len(ours) and is_at_odds(row, ours[at]) for row, at in paired)

    in_order = range(len(theirs))
    if not (misfits := at_odds(in_order)):
        return in_order
    alike = _alike(list(map(their_traits, theirs)), list(map(our_traits, ours)))
    return alike if at_odds(alike) < misfits else in_order


def _alike(theirs: Sequence[Traits], ours: Sequence[Traits]) -> list[int]:
    """Those alike in every way go first, then those alike in part, then the rest in order.

    >>> _alike([("c1", "c"), ("a2", "a"), ("b1", "b")], [("a1", "a"), ("b1", "b")])
    [2, 0, 1]
    """
    free = dict(enumerate([*ours, *[_UNKNOWN] * (len(theirs) - len(ours))]))
    found: dict[int, int] = {}
    for trait in range(2):
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for place, traits in free.items():
            waiting[traits[trait]].append(place)
        for row, traits in enumerate(theirs):
            if row not in found and (alike := waiting[traits[trait]]):
                found[row] = alike.popleft()
                del free[found[row]]
    rest = iter(free)
    return [found[row] if row in found else next(rest) for row in range(len(theirs))]
