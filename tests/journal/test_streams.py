import pytest

from forecastlog import ForecastlogError, limits


@pytest.mark.parametrize(
    ("first", "options", "kind", "kept"),
    [
        ("Yes", {}, "binary", True),
        ("0", {"forecast": "70%"}, "binary", False),
        ("-2.5", {}, "numeric", -2.5),
        ("1", {"numeric": True}, "numeric", 1.0),
        ("2h", {"forecast": "3h x2"}, "numeric", 7200.0),
        ("SUN", {"classes": ["sun", "rain"]}, "choice", "sun"),
        ("b", {"forecast": "a=50% b=50%"}, "choice", "b"),
    ],
)
def test_the_first_round_settles_the_kind(journal, first, options, kind, kept):
    assert journal.observe("s", first, **options).outcome == kept
    assert journal.observe("s", first).outcome == kept
    assert journal.stream("s")[1::2] == (kind, 2)


@pytest.mark.parametrize(
    ("first", "hint"), [("1", "--numeric"), ("0", "--numeric"), ("sun", "--classes")]
)
def test_a_first_outcome_that_settles_nothing_is_refused(journal, first, hint):
    with pytest.raises(ForecastlogError, match=hint):
        journal.observe("s", first)


def test_a_new_class_must_be_declared(journal):
    journal.observe("sky", "sun", classes=["sun", "rain"])
    with pytest.raises(ForecastlogError, match="rain"):
        journal.observe("sky", "rian")
    with pytest.raises(ForecastlogError, match="rian"):
        journal.observe("sky", "sun", forecast="sun=50% rian=50%")
    with pytest.raises(ForecastlogError, match="is a choice"):
        journal.observe("sky", "yes", forecast="70%")
    journal.observe("sky", "fog", classes=["Sun", "rain", "fog"])
    assert journal.stream("sky").classes == ("sun", "rain", "fog")


def test_many_classes_keep_their_order(journal):
    classes = [f"c{n}" for n in range(30, 0, -1)]
    journal.observe("s", "c30", classes=classes[:15])
    journal.observe("s", "c1", classes=classes)
    assert list(journal.stream("s").classes) == classes


def test_later_rounds_outlive_the_undo_of_those_that_began_the_stream_and_their_class(journal):
    journal.observe("sky", "sun", classes=["sun", "rain"])
    journal.observe("sky", "fog", classes=["fog"])
    journal.observe("sky", "fog")
    journal.undo(1)
    journal.undo(2)
    assert journal.stream("sky") == ("sky", "choice", ("sun", "rain", "fog"), 1)


def test_a_backdated_round_takes_its_place_in_time(journal):
    journal.observe("s", 3, numeric=True)
    assert journal.observe("s", 1, at="2020-01-01").number == 1
    assert journal.observe("s", 2, at="2020-01-01", covariates={"t": -4}).number == 2
    journal.fix_round("s", 2, "20")
    assert [(each.outcome, each.covariates) for each in journal.rounds("s")] == [
        (1, {}),
        (20, {"t": -4}),
        (3, {}),
    ]
    with pytest.raises(ForecastlogError, match="from 1 to 3"):
        journal.fix_round("s", 0, "5")


@pytest.mark.parametrize(
    "leave", [lambda j: j.delete_stream("s"), lambda j: j.rename_stream("s", "t")]
)
def test_a_freed_name_starts_a_new_stream_and_an_undo_loses_neither(journal, leave):
    journal.observe("s", "yes")
    leave(journal)
    assert journal.observe("s", "no").number == 1
    journal.undo(2)
    assert sorted(journal.rounds(each.name)[0].outcome for each in journal.streams()) == [
        False,
        True,
    ]


def test_limits_on_classes_and_covariates(journal):
    with pytest.raises(ForecastlogError, match="Too many classes"):
        journal.observe("s", "0", classes=[str(n) for n in range(limits.CLASSES + 1)])
    journal.observe("s", "yes", covariates={f"x{n}": n for n in range(limits.COVARIATES)})
    with pytest.raises(ForecastlogError, match="Too many covariates"):
        journal.observe("s", "yes", covariates={"one more": 1})
    with pytest.raises(ForecastlogError, match="must be a number"):
        journal.observe("s", "yes", covariates={"x0": float("inf")})
