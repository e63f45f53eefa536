"""Writing to the terminal: data on stdout, messages on stderr, and users' text kept as text."""

import os
import re
import shutil
import sys

import typer

# Control characters, line separators, and the marks that reverse the direction of text.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def safe(text: str) -> str:
    r"""The text on one line, with anything that a terminal would obey spelt out instead.

    >>> print(safe("a\x1b[2J\nb"))
    a\x1b[2J\nb
    """
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str = "") -> None:
    """Print data. Its styles are dropped unless it is going to a terminal that wants them."""
    typer.echo(text, color=_colour())


def remark(text: str = "", *, newline: bool = True) -> None:
    """Print a message, a hint or a prompt."""
    typer.echo(text, err=True, nl=newline, color=_colour())


def print_json(document: object) -> None:
    """Print strict JSON, in which NaN is null. Dataclasses, dates and numpy's values are taken."""
    import orjson

    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z | orjson.OPT_OMIT_MICROSECONDS
    typer.echo(orjson.dumps(document, option=options))


def bold(text: str) -> str:
    return typer.style(text, bold=True)


def dim(text: str) -> str:
    return typer.style(text, dim=True)


def coloured(text: str, colour: str) -> str:
    return typer.style(text, fg=colour)


def width() -> int | None:
    """The terminal's columns, or None when the output is piped and nothing may be cut."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _colour() -> bool | None:
    return False if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else None
