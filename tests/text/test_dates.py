from datetime import UTC, date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecastlog import ForecastlogError
from forecastlog.text.dates import parse_date, parse_moment, parse_span

WEDNESDAY = date(2027, 3, 31)


@pytest.mark.parametrize(
    ("texts", "day"),
    [
        (("2027-03-03", "2027/3/3", "3 March 2027", "March 3rd, 2027", "03/03/2027"), "2027-03-03"),
        (("Wed 3 Mar 2027", "3-Mar-2027", "3rd of march 2027"), "2027-03-03"),
        (("25/12/2027", "12/25/2027"), "2027-12-25"),
        (("today", "mar 31", "end of month", "eom", "eoq", "end of march"), "2027-03-31"),
        (("Tomorrow", "in a day", "next thursday"), "2027-04-01"),
        (("yesterday", "1 day ago", "last tue"), "2027-03-30"),
        (("in 2 weeks", "+2w", "in 14d"), "2027-04-14"),
        (("next month", "in 1mo"), "2027-04-30"),
        (("eow", "end of the week"), "2027-04-04"),
        (("eoy", "end of year", "end of 2027"), "2027-12-31"),
        (("end of feb 2028",), "2028-02-29"),
    ],
)
@pytest.mark.parametrize("forward", [True, False])
def test_phrases_that_name_one_day(texts, day, forward):
    assert {str(parse_date(text, forward=forward, today=WEDNESDAY)) for text in texts} == {day}


@pytest.mark.parametrize(
    ("text", "ahead", "back"),
    [
        ("friday", "2027-04-02", "2027-03-26"),
        ("wed", "2027-04-07", "2027-03-24"),
        ("mar3", "2028-03-03", "2027-03-03"),
        ("24 dec", "2027-12-24", "2026-12-24"),
        ("feb 29", "2028-02-29", "2024-02-29"),
        ("2w", "2027-04-14", "2027-03-17"),
        ("1mo", "2027-04-30", "2027-02-28"),
    ],
)
def test_a_due_date_looks_forward_and_a_backdate_looks_back(text, ahead, back):
    assert str(parse_date(text, forward=True, today=WEDNESDAY)) == ahead
    assert str(parse_date(text, forward=False, today=WEDNESDAY)) == back


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("03/04/2027", "3 April or 4 March. Write 2027-04-03 or 2027-03-04"),
        ("mar", "in quotes, as in 'mar 3'"),
        ("3", "in quotes, as in '3 March'"),
        ("in", "in quotes"),
        ("end", "in quotes"),
        ("3m", "3mo"),
        ("2027", "end of 2027"),
        ("march 2027", "end of march 2027"),
        ("mon 3 march 2027", "is a Wednesday"),
        *((text, "not a day") for text in ("30 February", "2027-02-30", "in 99999999999 days")),
        *((text, "not a date") for text in ("", "70%", "someday", "1/2/27", "5h", "in 2d ago")),
    ],
)
def test_a_date_is_never_guessed(text, hint):
    with pytest.raises(ForecastlogError, match=hint):
        parse_date(text, forward=True, today=WEDNESDAY)


@given(st.dates(date(1000, 1, 1)), st.sampled_from(["%Y-%m-%d", "%a %d %b %Y", "%B %d, %Y"]))
def test_dates_printed_by_strftime_read_back(day, layout):
    assert parse_date(day.strftime(layout), forward=True) == day


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2020-10-01", "2020-10-01T00:00:00"),
        ("1 oct 2020 at 9:30", "2020-10-01T09:30:00"),
        ("2020-10-01T09:00:00Z", "2020-10-01T09:00:00+00:00"),
        ("2020-10-01 09:00 UTC", "2020-10-01T09:00:00+00:00"),
        ("2020-10-01T09:00:01.5-05:30", "2020-10-01T09:00:01.500000-05:30"),
    ],
)
def test_a_moment_has_a_zone_only_if_one_was_written(text, iso):
    assert parse_moment(text).isoformat() == iso


def test_moments_look_back():
    before = datetime.now(UTC)
    now, earlier, days = map(parse_moment, ("now", "3 hours ago", "3 days ago"))
    after = datetime.now(UTC)
    assert before <= now <= earlier + timedelta(hours=3) <= after
    assert days.time() == time.min
    assert days.date() + timedelta(3) in (before.date(), after.date())


@pytest.mark.parametrize("text", ["2020-10-01 25:00", "9999-12-31", "99999999999h ago", "noonish"])
def test_an_unreadable_moment_is_refused(text):
    with pytest.raises(ForecastlogError, match="such as"):
        parse_moment(text)


def test_spans():
    assert (parse_span("7d"), parse_span("2 weeks")) == (timedelta(7), timedelta(14))
    for text in ("7", "-1d", "1e30y"):
        with pytest.raises(ForecastlogError, match="such as"):
            parse_span(text)
