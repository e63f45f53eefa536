"""A file's rows against what the journal already holds."""

from io import BytesIO

import pytest

from forecastlog import ForecastlogError, Journal


def take(journal, *lines, **options):
    """What was added, by noun, and the conflicts."""
    report = journal.import_file(BytesIO("\n".join(lines).encode()), **options)
    return dict(report.added), report.conflicts


HEADER = "question,belief,outcome,created"


def test_repeats_within_a_file_are_kept_and_a_second_import_adds_nothing(journal, zone):
    lines = (HEADER, "Q,70%,yes,2020-01-01", "Q,70%,yes,2020-01-01")
    zone("Pacific/Auckland")
    assert take(journal, *lines) == ({"predictions": 2, "outcomes": 2}, [])
    zone("America/Los_Angeles")
    assert take(journal, *lines) == ({}, [])
    assert len(journal.log()) == 1


def test_a_later_version_adds_only_what_is_new(journal):
    take(journal, HEADER, "A,70%,,", "B,70%,no,", "C,70%,,")
    added, conflicts = take(journal, HEADER, "New,5%,,", "A,70%,yes,", "B,70%,yes,", "C,99%,yes,")
    assert added == {"predictions": 1, "outcomes": 1}
    assert [text.split(",")[0] for text in conflicts] == [
        "line 4: the outcome is yes",
        "line 5: the belief is 99%",
    ]
    assert [each.outcome for each in journal.list(status=None)] == [True, False, None, None]


def test_what_the_user_changed_since_is_left_alone(journal):
    lines = (HEADER, "A,70%,yes,", "B,70%,yes,", "C,70%,,")
    take(journal, *lines)
    journal.edit(1, reopen=True)
    journal.delete(2)
    journal.edit(3, question="Reworded", tags=["t"])
    journal.update(3, "80%")
    added, conflicts = take(journal, *lines)
    assert (added, len(conflicts), len(journal.list())) == ({}, 2, 2)


def test_a_row_finds_the_prediction_that_was_typed_in(journal):
    journal.predict("Q", "70%", at="2020-01-01 15:00")
    assert take(journal, HEADER, "Q,70%,yes,2020-01-01") == ({"outcomes": 1}, [])


def test_an_undone_import_can_be_made_again_from_a_mended_file(journal):
    take(journal, HEADER, "A,70%,yes,", "B,70%,,")
    journal.resolve(2, "no")
    journal.undo(1)
    assert take(journal, HEADER, "A,7%,,", "B,70%,,") == ({"predictions": 2}, [])
    assert [each.belief for each in journal.list()] == ["7%", "70%"]


def test_one_open_name_twice_is_refused_by_line(journal):
    with pytest.raises(ForecastlogError) as refusal:
        take(journal, "question,belief,name", "A,70%,n", "B,70%,n")
    assert refusal.value.details == ("line 3: Another open prediction is named 'n'.",)
    assert not journal.path.exists()


def outcomes(journal):
    return [each.outcome for each in journal.rounds("s")]


def test_timed_rounds_are_known_by_time_and_place_in_any_zone(journal, zone):
    lines = ["time,outcome", "2020-01-03,30", "2020-01-01,10", "2020-01-01,11"]
    zone("Asia/Tokyo")
    take(journal, *lines, stream="s")
    assert take(journal, *lines, "2020-01-01,12", "2020-01-02,20", stream="s") == (
        {"rounds": 2},
        [],
    )
    zone("America/New_York")
    assert take(journal, *lines, stream="s") == ({}, [])
    assert outcomes(journal) == [10, 11, 12, 20, 30]
    assert "round 5" in take(journal, "time,outcome", "2020-01-03,31", stream="s")[1][0]


def test_an_hourly_stream_knows_its_own_export_and_its_next_rows_in_another_zone(journal, zone):
    lines = ["time,outcome", *(f"2020-01-01 {hour:02}:00,{hour + 2}" for hour in range(6))]
    zone("Europe/Berlin")
    take(journal, *lines[:-1], stream="s")
    exported = b"".join(journal.exported("csv", stream="s")).decode()
    assert take(journal, exported, stream="s") == ({}, [])
    zone("Europe/Helsinki")
    assert take(journal, *lines, stream="s") == ({"rounds": 1}, [])


def test_untimed_rounds_are_known_by_position(journal):
    take(journal, "outcome", "5", "6", stream="s")
    assert take(journal, "outcome", "5", "6", "7", stream="s") == ({"rounds": 1}, [])
    journal.observe("s", 8)
    assert take(journal, "outcome", "5", "6", "7", stream="s") == ({}, [])
    with pytest.raises(ForecastlogError, match="--append"):
        take(journal, "outcome", "9", "5", stream="s")
    take(journal, "outcome", "9", "5", stream="s", append=True)
    journal.observe("s", 4)
    assert outcomes(journal) == [5, 6, 7, 8, 9, 5, 4]
    exported = b"".join(journal.exported("csv", stream="s")).decode()
    assert take(journal, exported, stream="s") == ({}, [])
    take(journal, exported, stream="copy")
    assert [each.outcome for each in journal.rounds("copy")] == outcomes(journal)


def restored(journal, tmp_path):
    """The predictions of a new journal that is given this one's export."""
    other = Journal(tmp_path / "restored.db")
    other.import_file(BytesIO(b"".join(journal.exported())))
    return other.list(status=None)


ID = "01234567-89ab-7def-8123-456789abcdef"


@pytest.mark.parametrize("uuid", ["", ID])
@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ("3 ± 1,4", "3h ± 1h,4h", 14_400),
        ("3 ± 1,4", "3% ± 1%,4%", 4),
        ("a=50% b=50%,a", "a=50% c=50%,c", "c"),
        ("70%,yes", "3 ± 1,4", 4),
    ],
)
def test_an_undone_row_can_come_back_as_a_belief_about_something_else(
    journal, tmp_path, uuid, first, second, outcome
):
    header = "id,question,belief,outcome"
    take(journal, header, f"{uuid},Repaint,{first}")
    journal.undo()
    assert take(journal, header, f"{uuid},Repaint,{second}")[0]["predictions"] == 1
    assert take(journal, header, f"{uuid},Repaint,{second}") == ({}, [])
    assert [each.outcome for each in restored(journal, tmp_path)] == [outcome]
    assert journal.check() == []


def test_an_exported_id_does_not_inherit_the_outcome_of_its_undone_import(journal):
    take(journal, "id,question,belief", f"{ID},Q,70%")
    journal.resolve(1, "yes")
    journal.undo(1)
    lines = "id,question,belief", f"{ID},Q,a=50% b=50%"
    take(journal, *lines)
    journal.undo(2)
    assert take(journal, *lines) == ({}, [])
    assert [(each.kind, each.outcome) for each in journal.list(status=None)] == [("choice", None)]
    assert journal.check() == []


def test_an_undone_import_made_again_keeps_its_numbers_and_ids(journal):
    take(journal, "id,question,belief", f"{ID},Q,3 ± 1")
    journal.undo()
    take(journal, "id,question,belief", f"{ID},Q,4 x2")
    assert [(each.id, each.uuid) for each in journal.list()] == [(1, ID)]
    assert journal.check() == []


def test_two_journals_that_read_one_row_in_different_measures_can_be_merged(journal, tmp_path):
    other = Journal(tmp_path / "other.db")
    take(journal, HEADER, "Repaint,3 ± 1,4,")
    take(other, HEADER, "Repaint,3h ± 1h,4h,")
    journal.import_file(BytesIO(b"".join(other.exported())))
    assert [each.outcome for each in journal.list(status=None)] == [4, 14_400]
    assert journal.check() == []


TIMED = "question,belief,outcome,created,resolved"


@pytest.mark.parametrize("name", ["UTC", "Pacific/Auckland", "America/Los_Angeles"])
def test_a_bare_date_of_resolution_follows_the_forecasts_of_that_day(journal, zone, name):
    zone(name)
    journal.predict("Q", "20%", at="2020-01-01 09:00")
    journal.update(1, "90%", at="2020-01-01 15:00")
    take(journal, TIMED, "Q,20%,yes,2020-01-01,2020-01-01", "R,5%,no,2020-01-01 18:00,2020-01-01")
    found = [(each.belief, each.resolved.astimezone().hour) for each in journal.list(status=None)]
    assert found == [("90%", 15), ("5%", 18)]
    assert journal.check() == []


@pytest.mark.parametrize("resolved", ["2020-01-02 12:00", "2020-01-02T00:00Z"])
def test_an_exact_time_of_resolution_stays_before_a_later_update(journal, resolved):
    journal.predict("Q", "20%", at="2020-01-01 09:00")
    journal.update(1, "90%", at="2020-01-02 15:00")
    take(journal, TIMED, f"Q,20%,yes,2020-01-01,{resolved}")
    assert journal.get(1).belief == "20%"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("New,70%,yes,2020-02-01,2020-01-31", "on 2020-01-31, before it was made on 2020-02-01."),
        ("Held,70%,yes,2020-01-01,2020-01-01 08:00", "before it was made on 2020-01-01 09:00"),
        ("New,70%,yes,,2999-01-01", "resolved on 2999-01-01, which is in the future"),
        ("New,70%,,2999-01-01,", "--column due=HEADER"),
    ],
)
def test_times_that_cannot_be_true_make_a_bad_row(journal, row, cause):
    journal.predict("Held", "70%", at="2020-01-01 09:00")
    with pytest.raises(ForecastlogError) as refusal:
        take(journal, TIMED, row)
    assert cause in refusal.value.details[0]
    assert take(journal, TIMED, row, skip_invalid=True) == ({}, [])


def test_the_planned_date_of_an_open_row_is_no_fault(journal):
    assert take(journal, TIMED, "Q,70%,,2020-01-01,2999-01-01") == ({"predictions": 1}, [])
