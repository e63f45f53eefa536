"""Defensive forecasting. Every command imports this file, so the work is imported on use."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from forecastlog.journal.file import JournalFile
from forecastlog.records import EVERYTHING, Filters, Kind

if TYPE_CHECKING:
    from forecastlog.beliefs import Belief
    from forecastlog.defensive.defence import Defence
    from forecastlog.defensive.numeric_defender import NumericProtocol


class Defending(JournalFile):
    def defend(
        self,
        stream: str | None = None,
        *,
        filters: Filters = EVERYTHING,
        kind: Kind | None = None,
        forecast: Belief | str | None = None,
        covariates: Mapping[str, float] | None = None,
        plain: bool = False,
        kernel: str = "sobolev",
        bandwidth: float | None = None,
        context: bool = True,
        protocol: NumericProtocol | None = None,
        bounds: tuple[float, float] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Defence:
        """Replay a stream through a defender, and forecast its next round. Nothing is written.

        With no `stream`, the rounds are the resolved predictions of that `kind`, yes/no by
        default. `forecast` and `covariates` are what is known of the next round. `protocol` and
        `bounds` are for numbers. `progress` is called now and then with (done, total).
        """
        from forecastlog.defensive.defence import Request
        from forecastlog.defensive.method import Method
        from forecastlog.journal import defences, sequences
        from forecastlog.journal.given import as_belief
        from forecastlog.journal.rounds import clean_covariates

        stated = None if forecast is None else as_belief(forecast)
        with self.read() as db:
            if stream is None:
                implied = "numeric" if protocol or bounds else stated.kind if stated else "binary"
                sequence = sequences.of_predictions(db, filters, kind or implied)
            else:
                sequence = sequences.of_stream(db, stream, filters, kind)
        method = Method(plain, kernel, bandwidth, context, lags=stream is not None)
        request = Request(sequence.name, method, stated, dict(clean_covariates(covariates)))
        return defences.defend(sequence, request, protocol, bounds, progress)
