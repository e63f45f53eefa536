"""Dates and times as people read them."""

from datetime import date, datetime, time

from forecastlog.text.numbers import counted


def day_text(day: date) -> str:
    """With the weekday, which shows a misread date at a glance.

    >>> day_text(date(2020, 11, 30))
    'Mon 30 Nov 2020'
    """
    return f"{day:%a} {day.day} {day:%b} {day.year}"


def time_text(moment: datetime | None) -> str:
    """In local time. Midnight is how a bare date is kept, so it shows as the date alone."""
    if moment is None:
        return "undated"
    local = moment.astimezone().replace(tzinfo=None)
    return str(local.date()) if local.time() == time.min else local.isoformat(" ", "minutes")


def due_text(due: date | None, today: date) -> str:
    """How far off a due date is.

    >>> [due_text(date(2027, 1, day), date(2027, 1, 3)) for day in (1, 3, 4, 9)]
    ['2 days overdue', 'today', 'tomorrow', 'in 6 days']
    """
    if due is None:
        return "no due date"
    days = (due - today).days
    if days < 0:
        return f"{counted(-days, 'day')} overdue"
    return {0: "today", 1: "tomorrow"}.get(days, f"in {days:,} days")
