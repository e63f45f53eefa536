"""What a stored belief measures, for those who have too many beliefs to parse them all."""

import re

from forecastlog.beliefs.grammar import parse_belief
from forecastlog.beliefs.numeric import NumericBelief
from forecastlog.records import Measure

# What follows a digit in every percentage, duration and date. The rare character is sought first.
_SIGNS = re.compile(r"[%smhdwy-](?<=\d.)")


def measure_in(stored: str) -> Measure:
    """
    >>> [measure_in(text) for text in ("20 to 45 @80%", "54% ± 3%", "3h x2", "2027-03-15 ± 5d")]
    ['number', 'percent', 'duration', 'date']
    """
    belief = parse_belief(stored) if _SIGNS.search(stored.partition(" @")[0]) else None
    return belief.measure if isinstance(belief, NumericBelief) else "number"
