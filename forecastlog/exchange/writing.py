"""Times and outcomes as cells that both a spreadsheet and `import` can read."""

from datetime import datetime

from forecastlog.beliefs import Binary, parse_belief
from forecastlog.beliefs.glance import measure_in
from forecastlog.exchange.cells import guarded
from forecastlog.records import Outcome

_YES_NO = Binary(0.5)


def time_cell(moment: datetime | None) -> str | None:
    """Local time, for a spreadsheet to show the right day, and the offset that makes it exact."""
    return moment.astimezone().isoformat() if moment else None


def outcome_cell(outcome: Outcome | None, belief: str | None) -> str | None:
    """
    >>> outcome_cell(3200.0, "3,000 x2"), outcome_cell(7200.0, "3h x2"), outcome_cell(True, "70%")
    ('3200', '2h', 'yes')
    """
    if outcome is None:
        return None
    if isinstance(outcome, bool):
        return _YES_NO.format_outcome(outcome)
    if isinstance(outcome, str):
        return guarded(outcome)
    if belief and measure_in(belief) in ("duration", "date"):
        return guarded(parse_belief(belief).format_outcome(outcome).replace(",", ""))
    return repr(outcome).removesuffix(".0")
