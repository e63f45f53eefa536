"""`fl review`."""

from datetime import date
from functools import partial
from typing import Literal

import typer

from forecastlog.beliefs import Choice, parse_belief
from forecastlog.cli.resolve import is_meant
from forecastlog.cli.session import ask, can_ask, journal_of
from forecastlog.errors import ForecastlogError
from forecastlog.journal import Journal
from forecastlog.records import Prediction
from forecastlog.text.dates import parse_date
from forecastlog.text.numbers import counted
from forecastlog.views import history, predictions
from forecastlog.views.terminal import remark, safe, say
from forecastlog.views.times import day_text

_KEYS = "Type the outcome, or: p postpone, v void, s or Enter skip, u undo, q quit."

Step = Literal["saved", "skipped", "back", "stop"]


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
    # For each prediction passed, the change that its answer made.
    changes: list[int | None] = []
    while len(changes) < len(waiting):
        prediction = waiting[len(changes)]
        remark(f"\n{predictions.stated(prediction)}")
        prompt = f"[{len(changes) + 1}/{len(waiting)}] {_question(prediction)}"
        match ask(prompt, partial(_act, journal, prediction)):
            case "stop":
                break
            case "back" if not changes:
                remark("This is the first.")
            case "back":
                if change := changes.pop():
                    say(history.undone(journal.undo(change)))
            case step:
                changes.append(
                    journal.show(prediction.id)[1][-1].change if step == "saved" else None
                )
    left = len(journal.to_review())
    remark(f"\n{left:,} left to review." if left else "\nAll done. 'fl score' shows how you did.")


def _question(prediction: Prediction) -> str:
    belief = parse_belief(prediction.belief)
    if isinstance(belief, Choice):
        return f"Which ({safe(', '.join(belief.labels))})?"
    return "Did it happen (y/n)?" if belief.kind == "binary" else "Outcome?"


def _act(journal: Journal, prediction: Prediction, answer: str) -> Step:
    """Carry out one answer."""
    belief = parse_belief(prediction.belief)
    # A label that is also a key, such as 'v', is the outcome; the key's long form still works.
    labels = map(str.casefold, belief.labels if isinstance(belief, Choice) else ())
    key = None if answer.casefold() in labels else answer.casefold()
    if key in ("q", "quit"):
        return "stop"
    if key in ("u", "undo"):
        return "back"
    if key in ("", "s", "skip"):
        return "skipped"
    if key in ("v", "void"):
        say(predictions.settled(journal.void(prediction.id)))
    elif key in ("p", "postpone"):
        day = ask("Until when? [in 1 week]", _later_day)
        say(predictions.stated(journal.edit(prediction.id, due=day)))
    elif key == "?":
        raise ForecastlogError(_KEYS)
    else:
        if not is_meant(prediction, answer):
            raise ForecastlogError("Nothing was saved.")
        say(predictions.settled(journal.resolve(prediction.id, answer)))
    return "saved"


def _later_day(answer: str) -> date:
    day = parse_date(answer or "in 1 week", forward=True)
    if day <= date.today():
        raise ForecastlogError(f"{day_text(day)} is not in the future. Try 'friday' or '2w'.")
    return day
