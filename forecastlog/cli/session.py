"""What the commands of one run share: the journal, and whether there is someone to ask."""

import sys
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import typer

from forecastlog.errors import ForecastlogError
from forecastlog.journal import Journal
from forecastlog.views.terminal import remark, safe

Answer = TypeVar("Answer")


class Session(NamedTuple):
    journal: Journal
    no_input: bool


def journal_of(ctx: typer.Context) -> Journal:
    session: Session = ctx.obj
    return session.journal


def can_ask(ctx: typer.Context) -> bool:
    return not ctx.obj.no_input and sys.stdin is not None and sys.stdin.isatty()


def ask(prompt: str, read: Callable[[str], Answer]) -> Answer:
    """Ask on stderr, and again for as long as `read` refuses the answer."""
    while True:
        remark(f"{prompt} ", newline=False)
        line = sys.stdin.readline()
        if not line:
            raise KeyboardInterrupt  # Ctrl-D stops, as Ctrl-C does.
        try:
            return read(line.strip())
        except ForecastlogError as error:
            remark(safe(str(error)))


def confirm(question: str, *, default: bool = False) -> bool:
    def read(answer: str) -> bool:
        if answer.lower() not in ("", "y", "yes", "n", "no"):
            raise ForecastlogError("Type y or n.")
        return answer.lower().startswith("y") if answer else default

    return ask(f"{question} [{'Y/n' if default else 'y/N'}]", read)
