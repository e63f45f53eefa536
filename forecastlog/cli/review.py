"""`fl review`."""

from datetime import date
from functools import partial

import typer

from forecastlog.beliefs import Choice, parse_belief
from forecastlog.cli.resolve import is_meant
from forecastlog.cli.session import ask, can_ask, journal_of
from forecastlog.errors import ForecastlogError
from forecastlog.journal import Journal
from forecastlog.records import Prediction
from forecastlog.text.dates import parse_date
from forecastlog.text.numbers import counted
from forecastlog.views import predictions
from forecastlog.views.terminal import dim, remark, safe, say
from forecastlog.views.times import day_text

_KEYS = "Type the outcome, or: p postpone, v void, s or Enter skip, q quit."


def review(ctx: typer.Context) -> None:
    """Walk through what is due: resolve, postpone, void or skip.

    It also brings up what has no due date and is a month old. Each answer is
    saved at once.

    Example:
      fl review
    """
    journal = journal_of(ctx)
    waiting = journal.to_review()
    if not waiting:
        remark("Nothing to review.")
        return
    if not can_ask(ctx):
        raise ForecastlogError(
            "Reviewing asks questions, so it needs a terminal. "
            "In a script, use 'fl due --json' and 'fl resolve'."
        )
    remark(f"{counted(len(waiting), 'prediction')} to review.\n{_KEYS}")
    for place, prediction in enumerate(waiting, start=1):
        remark(f"\n{predictions.stated(prediction)}")
        prompt = f"{dim(f'[{place}/{len(waiting)}]')} {_question(prediction)}"
        if not ask(prompt, partial(_act, journal, prediction)):
            break
    left = len(journal.to_review())
    remark(f"\n{left:,} left to review." if left else "\nAll done. 'fl score' shows how you did.")


def _question(prediction: Prediction) -> str:
    belief = parse_belief(prediction.belief)
    if isinstance(belief, Choice):
        return f"Which ({safe(', '.join(belief.labels))})?"
    return "Did it happen (y/n)?" if belief.kind == "binary" else "Outcome?"


def _act(journal: Journal, prediction: Prediction, answer: str) -> bool:
    """Carry out one answer. False to stop."""
    belief = parse_belief(prediction.belief)
    # A label that is also a key, such as 'v', is the outcome; the key's long form still works.
    labels = map(str.casefold, belief.labels if isinstance(belief, Choice) else ())
    key = None if answer.casefold() in labels else answer.casefold()
    if key in ("q", "quit"):
        return False
    if key in ("v", "void"):
        say(predictions.settled(journal.void(prediction.id)))
    elif key in ("p", "postpone"):
        day = ask("Until when? [in 1 week]", _later_day)
        say(predictions.stated(journal.edit(prediction.id, due=day)))
    elif key == "?":
        raise ForecastlogError(_KEYS)
    elif key not in ("", "s", "skip"):
        if not is_meant(prediction, answer):
            raise ForecastlogError("Nothing was saved.")
        say(predictions.settled(journal.resolve(prediction.id, answer)))
    return True


def _later_day(answer: str) -> date:
    day = parse_date(answer or "in 1 week", forward=True)
    if day <= date.today():
        raise ForecastlogError(f"{day_text(day)} is not in the future. Try 'friday' or '2w'.")
    return day
