"""A scorecard as people and scripts read it."""

from forecastlog.views.score.advice import one_line
from forecastlog.views.score.text import show_score

__all__ = ["one_line", "show_score"]
