"""Times and outcomes as cells that both a spreadsheet and `import` can read."""

import re
from datetime import datetime

from forecastlog.beliefs import parse_belief
from forecastlog.exchange.cells import guarded
from forecastlog.records import Outcome

# What every belief about a duration or a date holds. Looking for it spares parsing the others.
_TIMELY = re.compile(r"\d(?:[smhdwy]|-\d)")


def time_cell(moment: datetime | None) -> str | None:
    return moment.isoformat().replace("+00:00", "Z") if moment else None


def outcome_cell(outcome: Outcome | None, belief: str | None) -> str | None:
    """
    >>> outcome_cell(3200.0, "3,000 x2"), outcome_cell(7200.0, "3h x2"), outcome_cell(True, "70%")
    ('3200', '2h', 'yes')
    """
    if outcome is None:
        return None
    if isinstance(outcome, bool):
        return "yes" if outcome else "no"
    if isinstance(outcome, str):
        return guarded(outcome)
    if belief and _TIMELY.search(belief):
        return guarded(parse_belief(belief).format_outcome(outcome).replace(",", ""))
    return repr(outcome).removesuffix(".0")
