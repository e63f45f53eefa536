"""The errors that the product raises on purpose."""

import re
from collections.abc import Iterable


class ForecastlogError(Exception):
    """A refusal. Its message names the cause and, where there is one, a form that works.

    The message is one line, and `details` holds any list that belongs under it, such as the bad
    rows of a file.
    """

    def __init__(self, message: str, details: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.details = tuple(details)


class UsageError(ForecastlogError):
    """Arguments are missing or do not go together."""


def quoted(text: str) -> str:
    """Quote what the user typed for a message, cut to a length that fits on a line."""
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def check_decoded(text: str, what: str) -> None:
    """Refuse the surrogates that stand for bytes which the terminal's encoding could not read."""
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise ForecastlogError(f"{what} is not valid text. Set the terminal to UTF-8.")
