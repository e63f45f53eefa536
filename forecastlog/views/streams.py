"""Streams and their rounds."""

from collections.abc import Sequence

from forecastlog.beliefs import parse_belief
from forecastlog.records import Round, Stream
from forecastlog.text.numbers import counted, format_number
from forecastlog.views.table import table
from forecastlog.views.terminal import bold, safe
from forecastlog.views.times import time_text


def listing(streams: Sequence[Stream]) -> str:
    rows = [(stream.name, f"{stream.rounds:,}", _kind(stream)) for stream in streams]
    return table(("Stream", "Rounds", "Outcomes"), rows, right={1})


def described(stream: Stream) -> str:
    return f"{bold(safe(stream.name))}: {counted(stream.rounds, 'round')}, {safe(_kind(stream))}"


def rounds_table(rounds: Sequence[Round]) -> str:
    columns = {
        "Round": [str(each.number) for each in rounds],
        "Time": [time_text(each.time) if each.time else "" for each in rounds],
        "Outcome": [_outcome(each) for each in rounds],
        "Known": [_covariates(each) for each in rounds],
        "Forecast": [each.stated or "" for each in rounds],
    }
    shown = {header: cells for header, cells in columns.items() if any(cells)}
    return table(list(shown), list(zip(*shown.values(), strict=True)), right={0})


def observed(name: str, round_: Round) -> str:
    parts = [_outcome(round_)]
    parts += [f"forecast {round_.stated}"] if round_.stated else []
    parts += [f"with {_covariates(round_)}"] if round_.covariates else []
    text = f"round {round_.number} ({time_text(round_.time)}): {', '.join(parts)}"
    return f"{bold(safe(name))}  {safe(text)}"


def _kind(stream: Stream) -> str:
    return {"binary": "yes/no", "numeric": "numeric"}.get(stream.kind) or ", ".join(stream.classes)


def _outcome(round_: Round) -> str:
    if isinstance(round_.outcome, str):
        return round_.outcome
    if isinstance(round_.outcome, bool):
        return "yes" if round_.outcome else "no"
    if round_.stated:
        return parse_belief(round_.stated).format_outcome(round_.outcome)
    return format_number(round_.outcome)


def _covariates(round_: Round) -> str:
    return " ".join(f"{name}={value:.15g}" for name, value in round_.covariates.items())
