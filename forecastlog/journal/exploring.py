"""Trying a belief out before recording it. Every command imports this file, so it stays thin."""

from __future__ import annotations

from typing import TYPE_CHECKING

from forecastlog.errors import ForecastlogError, quoted
from forecastlog.journal.scores import Scores

if TYPE_CHECKING:
    from forecastlog.beliefs import Belief, NumericBelief
    from forecastlog.beliefs.exploration import Exploration


class Exploring(Scores):
    def explore(
        self,
        belief: Belief | str,
        *,
        above: float | str | None = None,
        below: float | str | None = None,
    ) -> Exploration:
        """What a numeric belief implies, and how the record would correct it. Saves nothing."""
        from forecastlog.beliefs.exploration import explore
        from forecastlog.journal.given import as_belief

        stated = as_belief(belief)
        if stated.kind != "numeric":
            raise ForecastlogError(
                f"{quoted(str(stated))} has no intervals or thresholds. "
                "Give a numeric belief, as in 54 ± 3 --above 50."
            )
        low, high = (None if x is None else stated.parse_threshold(x) for x in (above, below))
        return explore(stated, low, high, self.advice(stated))

    def advice(self, belief: Belief | str) -> NumericBelief | None:
        """A numeric belief as the record would correct it, or None while that shows no fault."""
        from forecastlog.journal.given import as_belief

        stated = as_belief(belief)
        if stated.kind != "numeric" or (scores := self._numeric_scores()) is None:
            return None
        return scores.instead_of(stated)
