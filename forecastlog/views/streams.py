"""Streams and their rounds."""

from collections.abc import Sequence

from forecastlog.beliefs.shape import Shape
from forecastlog.records import Round, Stream
from forecastlog.text.numbers import counted
from forecastlog.views.table import table
from forecastlog.views.terminal import bold, safe
from forecastlog.views.times import time_text


def listing(streams: Sequence[Stream]) -> str:
    rows = [(stream.name, f"{stream.rounds:,}", _kind(stream)) for stream in streams]
    return table(("Stream", "Rounds", "Outcomes"), rows, right={1})


def described(stream: Stream) -> str:
    return f"{bold(safe(stream.name))}: {counted(stream.rounds, 'round')}, {safe(_kind(stream))}"


def rounds_table(stream: Stream, rounds: Sequence[Round]) -> str:
    write = _shape(stream).reader().format_outcome
    columns = {
        "Round": [str(each.number) for each in rounds],
        "Time": [time_text(each.time) if each.time else "" for each in rounds],
        "Outcome": [write(each.outcome) for each in rounds],
        "Known": [_covariates(each) for each in rounds],
        "Forecast": [each.stated or "" for each in rounds],
    }
    shown = {header: cells for header, cells in columns.items() if any(cells)}
    return table(list(shown), list(zip(*shown.values(), strict=True)), right={0})


def observed(stream: Stream, round_: Round) -> str:
    parts = [_shape(stream).reader().format_outcome(round_.outcome)]
    parts += [f"forecast {round_.stated}"] if round_.stated else []
    parts += [f"with {_covariates(round_)}"] if round_.covariates else []
    text = f"round {round_.number} ({time_text(round_.time)}): {', '.join(parts)}"
    return f"{bold(safe(stream.name))}  {safe(text)}"


def _kind(stream: Stream) -> str:
    return ", ".join(stream.classes) or _shape(stream).subject


def _shape(stream: Stream) -> Shape:
    return Shape(stream.kind, stream.classes, stream.measure)


def _covariates(round_: Round) -> str:
    return " ".join(f"{name}={value:.15g}" for name, value in round_.covariates.items())
