"""K29, the core that all four protocols share, and the certificate of what it played."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple

from forecastlog.defensive.guards import Guard
from forecastlog.defensive.kernels import Kernel
from forecastlog.defensive.protocols import LinearProtocol, Point
from forecastlog.defensive.solver import MAX_STEPS, defensive_forecast
from forecastlog.scoring.arrays import Floats

MAX_GAP = 1e-6
# Without a guard the error can equal its bound, and the two are sums in different orders.
ROUNDING = 1e-12
# A bound above this would still allow yes/no forecasts that are 14 points off on average.
LOOSEST_USEFUL = 0.2


class Certificate(NamedTuple):
    """The calibration `error` ‖M‖/n of the forecasts played, and the `bound` that K29 promises.

    The bound makes room for the solver's gaps, so any forecasts at all stay under it. It says
    something only if the gaps are nil, and `holds` asks for both.
    """

    error: float
    bound: float
    max_gap: float
    holds: bool

    @property
    def is_loose(self) -> bool:
        """Whether the bound is still so wide that plainly bad forecasts would be under it."""
        return self.bound > LOOSEST_USEFUL


class K29(Generic[Point]):
    """Plays, each round, a forecast that neither the kernel's Skeptic nor the guard can beat."""

    def __init__(
        self,
        protocol: LinearProtocol[Point],
        kernel: Kernel[Point],
        guard: Guard[Point] | None,
        max_steps: int = MAX_STEPS,
    ) -> None:
        self.protocol: LinearProtocol[Point] = protocol
        self._kernel: Kernel[Point] = kernel
        self._guard: Guard[Point] | None = guard
        self._max_steps = max_steps
        self._round: tuple[Point, float, Floats]
        self.rounds = 0
        self._allowance = guard.wealth if guard else 0.0
        self._max_gap = 0.0

    def forecast(self, context: Sequence[float], reference: Point) -> Point:
        """Open a round, in place of any that is open. The search starts at `reference`."""
        encoded = self._kernel.encode(context)
        skeptic = calibration = self._kernel.skeptic(encoded)
        stride = None
        if guard := self._guard:
            guard.reference = reference
            bet, stride = guard.move, guard.stride
            skeptic = lambda forecast: calibration(forecast) + bet(forecast)  # noqa: E731
        forecast, gap, _ = defensive_forecast(
            self.protocol, skeptic, start=reference, stride=stride, max_steps=self._max_steps
        )
        self._round = forecast, max(gap, 0.0), encoded  # only rounding takes a gap below zero
        return forecast

    def observe(self, outcome: float) -> None:
        """Close the open round."""
        forecast, gap, encoded = self._round
        residual = self.protocol.observation(outcome) - forecast
        diagonal = self._kernel.add(forecast, encoded, residual)
        self._allowance += diagonal * self.protocol.inner(residual, residual) + 2 * gap
        if guard := self._guard:
            guard.wealth += 2 * self.protocol.inner(guard.move(forecast), residual) + guard.income
            self._allowance += guard.income
        if gap > self._max_gap:
            self._max_gap = gap
        self.rounds += 1

    def certificate(self) -> Certificate:
        """‖M‖/n against √(W₀ + δn + Σ k‖y − f‖² + 2Σ gap)/n, for income δ and first wealth W₀."""
        rounds = max(self.rounds, 1)
        error = math.sqrt(self._kernel.squared_norm()) / rounds
        bound = math.sqrt(self._allowance) / rounds + ROUNDING
        return Certificate(error, bound, self._max_gap, error <= bound and self._max_gap <= MAX_GAP)
