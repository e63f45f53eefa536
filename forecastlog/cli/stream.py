"""`fl observe` and `fl stream`."""

from typing import Annotated

import typer

from forecastlog.cli.command import group
from forecastlog.cli.options import At, Json, With, covariates_from
from forecastlog.cli.session import journal_of
from forecastlog.records import Round, Stream
from forecastlog.views import streams
from forecastlog.views.documents import round_document, stream_document
from forecastlog.views.terminal import print_json, remark, say

Name = Annotated[str, typer.Argument(metavar="STREAM", help="The stream's name.")]
Outcome = Annotated[
    list[str], typer.Argument(metavar="OUTCOME", help="Yes or no, a class or a number.")
]


def observe(
    ctx: typer.Context,
    stream: Name,
    outcome: Outcome,
    forecast: Annotated[
        str | None, typer.Option(metavar="BELIEF", help="What was forecast for it.")
    ] = None,
    with_: With = None,
    classes: Annotated[str, typer.Option(metavar="A,B,C", help="Start or extend a choice.")] = "",
    numeric: Annotated[bool, typer.Option("--numeric", help="Start a numeric stream.")] = False,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Add an outcome to a stream, for 'fl defend' to learn from.

    Example:
      fl observe rain yes --forecast 70% --with pressure=1002
      fl observe sky cloud --classes sun,cloud,rain
    """
    added = journal_of(ctx).observe(
        stream,
        " ".join(outcome),
        forecast=forecast,
        covariates=covariates_from(with_),
        classes=classes,
        numeric=numeric,
        at=at,
    )
    _echo_round(ctx, stream, added, as_json)


def list_(ctx: typer.Context, as_json: Json = False) -> None:
    """List the streams.

    Example:
      fl stream list
    """
    found = journal_of(ctx).streams()
    if as_json:
        print_json([stream_document(each) for each in found])
    elif found:
        say(streams.listing(found))
    else:
        remark("No streams yet. Start one with: fl observe rain yes")


def show(ctx: typer.Context, stream: Name, as_json: Json = False) -> None:
    """Show a stream's rounds.

    Example:
      fl stream show rain
    """
    journal = journal_of(ctx)
    found, rounds = journal.stream(stream), journal.rounds(stream)
    if as_json:
        print_json(stream_document(found) | {"rounds": [each._asdict() for each in rounds]})
    else:
        say(f"{streams.described(found)}\n{streams.rounds_table(found, rounds)}")


def fix(
    ctx: typer.Context,
    stream: Name,
    number: Annotated[int, typer.Argument(metavar="ROUND", help="Its number in 'stream show'.")],
    outcome: Outcome,
    as_json: Json = False,
) -> None:
    """Mend the outcome of one round.

    Example:
      fl stream fix rain 12 no
    """
    fixed = journal_of(ctx).fix_round(stream, number, " ".join(outcome))
    _echo_round(ctx, stream, fixed, as_json)


def rename(
    ctx: typer.Context,
    stream: Name,
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new name.")],
    as_json: Json = False,
) -> None:
    """Rename a stream.

    Example:
      fl stream rename rain rain-at-home
    """
    _echo_stream("Renamed to", journal_of(ctx).rename_stream(stream, new), as_json)


def delete(ctx: typer.Context, stream: Name, as_json: Json = False) -> None:
    """Delete a stream; 'fl undo' brings it back.

    Example:
      fl stream delete rain
    """
    _echo_stream("Deleted", journal_of(ctx).delete_stream(stream), as_json)


def _echo_round(ctx: typer.Context, name: str, round_: Round, as_json: bool) -> None:
    if as_json:
        print_json(round_document(name, round_))
    else:
        say(streams.observed(journal_of(ctx).stream(name), round_))


def _echo_stream(verb: str, found: Stream, as_json: bool) -> None:
    if as_json:
        print_json(stream_document(found))
    else:
        say(f"{verb} {streams.described(found)}")


stream = group(
    "List, show, mend, rename or delete streams.\n\nExample: fl stream show rain",
    {"list": list_, "show": show, "fix": fix, "rename": rename, "delete": delete},
)
