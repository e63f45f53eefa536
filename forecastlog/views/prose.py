"""Sentences on the terminal."""

from textwrap import fill

from forecastlog.views.terminal import safe, width


def room() -> int:
    """The columns that sentences and pictures may take."""
    return max(width() or 80, 20)


def sentences(*texts: str | None) -> str:
    """Each on a line of its own, made safe and wrapped. None and '' are left out."""
    return "\n".join(fill(safe(text), room()) for text in texts if text)
