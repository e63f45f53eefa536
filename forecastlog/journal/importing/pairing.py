"""Pairing a file's rows with the journal's by what they say, where their order is no guide."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence

# All that a row says, and the part that is least likely to have changed. None where unknown.
Traits = tuple[Hashable, Hashable]
_UNKNOWN: Traits = (None, None)


def pair_alike(theirs: Sequence[Traits], ours: Sequence[Traits]) -> list[int]:
    """For each of `theirs`, its place among `ours`, or a place past their end if it is new.

    Those that are alike in every way go first, then those alike in part, then the rest in order.

    >>> pair_alike([("c1", "c"), ("a2", "a"), ("b1", "b")], [("a1", "a"), ("b1", "b")])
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
