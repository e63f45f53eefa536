"""The names of the groups that `--by` makes, and their order."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

UNDATED = "(undated)"
UNTAGGED = "(no tag)"

_HORIZON_DAYS = (1, 7, 31, 92, 366)
_HORIZONS = (
    "up to a day",
    "up to a week",
    "up to a month",
    "up to 3 months",
    "up to a year",
    "over a year",
)


def horizon(made: date, end: date) -> str:
    """How far ahead a prediction looked.

    >>> horizon(date(2027, 1, 1), date(2027, 1, 8))
    'up to a week'
    """
    return _HORIZONS[bisect_left(_HORIZON_DAYS, (end - made).days)]


def by_tag(tags: Mapping[int, Iterable[str]]) -> dict[int, Sequence[str]]:
    """Each prediction's groups. As in a filter, case is ignored. The first spelling is kept.

    >>> by_tag({1: ["work"], 2: ["Work", "WORK"], 3: []})
    {1: ['work'], 2: ['work'], 3: ['(no tag)']}
    """
    spellings: dict[str, str] = {}
    return {
        number: list(dict.fromkeys(spellings.setdefault(tag.casefold(), tag) for tag in its))
        or [UNTAGGED]
        for number, its in tags.items()
    }


def in_order(names: Iterable[str]) -> list[str]:
    """Horizons by length, other names with their numbers read as numbers, and leftovers last.

    >>> in_order(["(no tag)", "ahead-10", "ahead-2"])
    ['ahead-2', 'ahead-10', '(no tag)']
    """
    return sorted(names, key=_place)


def _place(name: str) -> tuple[bool, int, str]:
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
    return name in (UNDATED, UNTAGGED), _HORIZONS.index(name) if name in _HORIZONS else -1, padded
