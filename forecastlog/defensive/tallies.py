"""What the past outcomes of a stream of classes say about the next."""

from collections import defaultdict

# The share of each tally that outlasts a round, and the count that every class starts with.
MEMORIES = ((0.0, 0.5), (0.7, 0.5), (0.95, 0.5))


class Tallies:
    """Counts of each class: over all rounds, over recent ones, and after the same last outcomes.

    Every count starts above zero, so that it has a logarithm.
    """

    def __init__(self, classes: int) -> None:
        self.overall = [0.5] * classes
        self.previous = [0.0] * classes
        self._classes = classes
        self._recent = [start for _, start in MEMORIES for _ in range(classes)]
        self._fading = [
            (kept, start * (1 - kept)) for kept, start in MEMORIES for _ in range(classes)
        ]
        self._followers: dict[object, list[float]] = defaultdict(self.overall.copy().copy)
        self._last: int | None = None
        self._after_one, self._after_two = self._followers[None], self._followers[None, None]

    def base_rate(self) -> list[float]:
        """The share of each class so far, with half an outcome added to each."""
        total = sum(self.overall)
        return [count / total for count in self.overall]

    def lagged(self) -> list[float]:
        """The counts that depend on the order of the outcomes, a class at a time in each."""
        return self._recent + self._after_one + self._after_two

    def add(self, outcome: int) -> None:
        """Count an outcome."""
        self.overall[outcome] += 1
        self._after_one[outcome] += 1
        self._after_two[outcome] += 1
        self._after_one = self._followers[outcome]
        self._after_two = self._followers[self._last, outcome]
        self._last = outcome
        self.previous = [0.0] * self._classes
        self.previous[outcome] = 1.0
        self._recent = recent = [
            count * kept + refill
            for count, (kept, refill) in zip(self._recent, self._fading)  # noqa: B905
        ]
        for place in range(outcome, len(recent), self._classes):
            recent[place] += 1
