"""What a forecast says: the grammar of beliefs, one class for each family, and z.

Importing this package loads neither numpy nor scipy. Only a belief that names a `scipy.stats`
distribution or PERT does.
"""

from forecastlog.beliefs.binary import Binary, parse_yes_no
from forecastlog.beliefs.choice import Choice, find_label
from forecastlog.beliefs.corrected import Corrected
from forecastlog.beliefs.flags import belief_from_parts
from forecastlog.beliefs.grammar import Belief, parse_belief
from forecastlog.beliefs.interval import Interval
from forecastlog.beliefs.lognormal import LogNormal
from forecastlog.beliefs.normal import Normal
from forecastlog.beliefs.numeric import NumericBelief
from forecastlog.beliefs.piecewise import HalfNormals, Quantiles

__all__ = [
    "Belief",
    "Binary",
    "Choice",
    "Corrected",
    "HalfNormals",
    "Interval",
    "LogNormal",
    "Normal",
    "NumericBelief",
    "Quantiles",
    "belief_from_parts",
    "find_label",
    "parse_belief",
    "parse_yes_no",
]
