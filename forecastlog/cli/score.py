"""`fl score`."""

from typing import Annotated, Literal

import typer

from forecastlog.cli.options import Json, NotTags, Since, Tags, Until, filters_from
from forecastlog.cli.session import journal_of
from forecastlog.records import EVERYTHING
from forecastlog.text.numbers import parse_probability
from forecastlog.views.terminal import print_json, remark

Level = Annotated[str, typer.Option(metavar="P", help="The level of every interval and verdict.")]
Use = Annotated[
    Literal["last", "first"], typer.Option(help="Which forecast of an updated prediction to score.")
]


def score(
    ctx: typer.Context,
    level: Level = "90%",
    use: Use = "last",
    by: Annotated[
        Literal["tag", "month", "year", "horizon"] | None,
        typer.Option(help="Score each group too."),
    ] = None,
    each: Annotated[
        bool, typer.Option("--each", help="List each prediction's scores, CRPS too.")
    ] = False,
    tag: Tags = None,
    not_tag: NotTags = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Say how well calibrated you are, and what to change.

    Example:
      fl score
      fl score --by tag --since 2020-01-01
    """
    from forecastlog.views.score import show_score
    from forecastlog.views.score.document import score_document

    filters = filters_from(tag, not_tag, since, until)
    card = journal_of(ctx).score(filters, level=parse_probability(level), use=use, by=by)
    if as_json:
        print_json(score_document(card))
    elif card.n:
        show_score(card, each=each)
    elif filters == EVERYTHING:
        remark("Nothing is resolved yet, so there is nothing to score. See 'fl resolve --help'.")
    else:
        remark("No resolved predictions match. 'fl list --resolved' shows those that there are.")
