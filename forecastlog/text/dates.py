"""Read dates and times by a short, strict grammar.

General date parsers guess: they read '03/04/2027' one way and '70%' as 2070. Here a phrase either
has one reading or is refused.
"""

import re
from datetime import UTC, date, datetime, time, timedelta

from forecastlog.errors import ForecastlogError, quoted
from forecastlog.text.durations import SECONDS, UNITS, is_duration, parse_duration

_LONGEST = 100
_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
NEAR_DAYS = {"today": 0, "now": 0, "tomorrow": 1, "yesterday": -1}
_ENDS = {"eow": "week", "eom": "month", "eoq": "quarter", "eoy": "year"}
_EXAMPLES = "Write one such as 2027-03-15, friday, 'mar 3' or 2w."


def parse_date(text: str, *, forward: bool, today: date | None = None) -> date:
    """Read a calendar date. A weekday, a span or a date with no year looks `forward`, or back.

    >>> parse_date("mar 3", forward=True, today=date(2027, 6, 1))
    datetime.date(2028, 3, 3)
    >>> parse_date("mar 3", forward=False, today=date(2027, 6, 1))
    datetime.date(2027, 3, 3)
    """
    phrase = " ".join(text.lower().replace(",", " ").split())
    today = today or date.today()
    try:
        if len(phrase) <= _LONGEST:
            for read in (_in_figures, _by_name, _by_span, _with_month, _end_of_period):
                if found := read(phrase, today, 1 if forward else -1):
                    return found
    except (ValueError, OverflowError):
        raise ForecastlogError(
            f"{quoted(text)} is not a day on the calendar. {_EXAMPLES}"
        ) from None
    raise ForecastlogError(_why_not_a_date(text, phrase))


def parse_moment(text: str) -> datetime:
    """Read a time in the past. It is naive, for the local clock, unless it fixes an instant.

    >>> parse_moment("2020-10-01 09:30")
    datetime.datetime(2020, 10, 1, 9, 30)
    """
    try:
        moment = _moment(" ".join(text.lower().split()))
        # The first and last years cannot be moved to every zone, and are typing errors anyway.
        if 1000 <= moment.year < 9999:
            return moment
    except (ValueError, OverflowError):
        pass
    raise ForecastlogError(
        f"{quoted(text)} is not a time. Write one such as yesterday or '2027-03-15 14:30'."
    )


def _moment(phrase: str) -> datetime:
    if phrase == "now":
        return datetime.now(UTC)
    span = phrase.removesuffix(" ago")
    if is_duration(span) and re.search(r"\d ?(h|min|s)", span):
        return datetime.now(UTC) - parse_span(span)
    clock = re.search(
        r"(?:^|t| at | )(\d\d?)(:\d\d[\d:.]*) ?(z|utc|[-+][\d:]+)?$", phrase[-_LONGEST:]
    )
    if clock is None:
        return datetime.combine(parse_date(phrase, forward=False), time())
    hour, rest, zone = clock.groups("")
    day = parse_date(phrase.removesuffix(clock[0]) or "today", forward=False)
    offset = "Z" if zone.isalpha() else zone
    return datetime.combine(day, time.fromisoformat(f"{hour:0>2}{rest}{offset}"))


def parse_span(text: str) -> timedelta:
    """Read a length of time from zero to a thousand years, such as '7d'."""
    seconds = parse_duration(text)
    if not 0 <= seconds <= 1000 * SECONDS["y"]:
        raise ForecastlogError(f"{quoted(text)} is out of range. Write a span such as 7d or 2w.")
    return timedelta(seconds=seconds)


def _in_figures(phrase: str, today: date, step: int) -> date | None:
    if match := re.fullmatch(r"([1-9]\d{3})([-/.])(\d\d?)\2(\d\d?)", phrase):
        return date(int(match[1]), int(match[3]), int(match[4]))
    if match := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2([1-9]\d{3})", phrase):
        month, day = sorted((int(match[1]), int(match[3])))
        found = date(int(match[4]), month, day)
        if month < day <= 12:
            other = found.replace(month=day, day=month)
            raise ForecastlogError(
                f"{quoted(phrase)} could be {month} {other:%B} or {day} {found:%B}. "
                f"Write {other} or {found}."
            )
        return found
    return None


def _by_name(phrase: str, today: date, step: int) -> date | None:
    if phrase in NEAR_DAYS:
        return today + timedelta(NEAR_DAYS[phrase])
    side, _, name = phrase.rpartition(" ")
    direction = {"": step, "next": 1, "last": -1}.get(side)
    if direction is None:
        return None
    if weekday := _place(name, _DAY_NAMES):
        days = (weekday - today.isoweekday()) * direction % 7 or 7
        return today + timedelta(days * direction)
    return _moved(today, direction, name) if side else None


def _by_span(phrase: str, today: date, step: int) -> date | None:
    match = re.fullmatch(r"(in |\+)?(\d+|an? ) ?([a-z]+)( ago)?", phrase)
    if match is None or (match[1] and match[4]):
        return None
    count = int(match[2]) if match[2].isdecimal() else 1
    return _moved(today, count * (1 if match[1] else -1 if match[4] else step), match[3])


def _moved(day: date, count: int, unit: str) -> date | None:
    match UNITS.get(unit):
        case "d":
            return day + timedelta(days=count)
        case "w":
            return day + timedelta(weeks=count)
        case "mo":
            return _months_later(day, count)
        case "y":
            return _months_later(day, 12 * count)
    return None


def _months_later(start: date, months: int, *, day: int | None = None) -> date:
    """Move by calendar months. A day that the month lacks becomes its last."""
    from dateutil.relativedelta import relativedelta

    return start + relativedelta(months=months, day=day)


def _with_month(phrase: str, today: date, step: int) -> date | None:
    first, _, rest = phrase.partition(" ")
    weekday = _place(first, _DAY_NAMES)
    day, month = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]+)\.?"
    for order in (f"{day}(?: of |[- ])?{month}[- ]?", f"{month}[- ]?{day}(?:[- ]|$)"):
        match = re.fullmatch(order + r"(?P<year>[1-9]\d{3})?", rest if weekday else phrase)
        if match and (number := _place(match["month"], _MONTH_NAMES)):
            found = _in_year(match["year"], number, int(match["day"]), today, step)
            if weekday and weekday != found.isoweekday():
                raise ForecastlogError(f"{found} is a {found:%A}. Write the date alone: {found}.")
            return found
    return None


def _in_year(year: str | None, month: int, day: int, today: date, step: int) -> date:
    """The date in the year given, or else the nearest one on the side of today that `step` says."""
    if year:
        return date(int(year), month, day)
    for near in range(today.year, today.year + 9 * step, step):  # leap days can be 8 years apart
        try:
            found = date(near, month, day)
        except ValueError:
            continue
        if (found - today).days * step >= 0:
            return found
    raise ValueError("no year has this day")


def _end_of_period(phrase: str, today: date, step: int) -> date | None:
    match = re.fullmatch(r"end of (?:the |this )?(\w+)(?: ([1-9]\d{3}))?", phrase)
    period, year = match.groups() if match else (_ENDS.get(phrase, ""), None)
    if month := _place(period, _MONTH_NAMES):
        return _months_later(_in_year(year, month, 1, today.replace(day=1), step), 0, day=31)
    if year:
        return None
    if period == "week":
        return today + timedelta(7 - today.isoweekday())
    if months := {"month": 1, "quarter": 3, "year": 12}.get(period):
        return _months_later(today, -today.month % months, day=31)
    return date(int(period), 12, 31) if re.fullmatch(r"[1-9]\d{3}", period) else None


def _place(word: str, names: tuple[str, ...]) -> int | None:
    """The place, from 1, of the name that a word of three letters or more begins."""
    places = (place for place, name in enumerate(names, 1) if name.startswith(word))
    return next(places, None) if len(word) >= 3 else None


def _why_not_a_date(text: str, phrase: str) -> str:
    shown = quoted(text)
    if _place(phrase, _MONTH_NAMES):
        whole = f"{phrase} 3"
    elif re.fullmatch(r"\d\d?(st|nd|rd|th)?", phrase):
        whole = f"{phrase} March"
    else:
        halves = {"in": "in 2 weeks", "end": "end of month", "next": "next week"}
        whole = {**halves, "last": "last week", "a": "a week ago"}.get(phrase, "")
    if whole:
        return f"{shown} is only part of a date. Put the whole phrase in quotes, as in '{whole}'."
    if match := re.fullmatch(r"(?:in )?(\d{1,9}) ?m", phrase):
        return f"{shown} could be minutes or months. For months, write {match[1]}mo."
    match = re.fullmatch(r"(?:([a-z]{3,9}) )?[1-9]\d{3}", phrase)
    if match and (match[1] is None or _place(match[1], _MONTH_NAMES)):
        return f"{shown} names no day. Give one, or write 'end of {phrase}'."
    return f"{shown} is not a date. {_EXAMPLES}"
