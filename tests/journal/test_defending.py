"""Streams and predictions as the rounds that a defender plays."""

from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

from forecastlog import Defender, Filters, ForecastlogError, limits


def day(number):
    return datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=number)


def load(journal, tmp_path, lines, **options):
    (tmp_path / "table.csv").write_text("\n".join(lines))
    journal.import_file(tmp_path / "table.csv", **options)


def after(history, stated):
    """What a defender says of `stated` once it has seen that history of (chance, outcome)."""
    defender = Defender(["no", "yes"], lags=False)
    for chance, outcome in history:
        defender.forecast({"no": 1 - chance, "yes": chance})
        defender.observe(outcome)
    return defender.forecast({"no": 1 - stated, "yes": stated})["yes"]


def test_at_the_time_sees_only_what_had_resolved(journal, tmp_path):
    rng = np.random.default_rng(0)
    made = rng.permutation(40)
    rows = [
        (
            2 * start + 1 + 2 * int(rng.integers(15)),
            n,
            2 * start,
            n % 9 / 10 + 0.1,
            rng.choice(["no", "yes"]),
        )
        for n, start in enumerate(made.tolist(), start=1)
    ]
    lines = [f"q{n},{p},{y},{day(start)},{day(end)}" for end, n, start, p, y in rows]
    load(journal, tmp_path, ["question,probability,outcome,created,resolved", *lines])
    number_of = {each.question: each.id for each in journal.list(status=None)}
    rows = sorted((end, number_of[f"q{n}"], *rest) for end, n, *rest in rows)

    defence = journal.defend()
    assert [each.number for each in defence.rounds] == [row[1] for row in rows]
    replayed, then = [], []
    for place, (_, _, start, chance, outcome) in enumerate(rows):
        known = [row[3:] for row in rows if row[0] < start]
        then.append((after(known, chance) - (outcome == "yes")) ** 2)
        replayed.append(
            (after([row[3:] for row in rows[:place]], chance) - (outcome == "yes")) ** 2
        )
    brier = defence.scores["brier"]
    assert (brier.at_the_time, brier.defended) == pytest.approx((np.mean(then), np.mean(replayed)))
    assert brier.at_the_time != pytest.approx(brier.defended)
    assert defence.gain.mean == pytest.approx(brier.stated - brier.at_the_time)


@pytest.mark.parametrize("times", [",", "2020-01-01,2020-01-01", "2020-01-01,"])
def test_with_equal_or_unknown_times_each_resolves_before_the_next(journal, tmp_path, times):
    lines = [f"q{n},0.9,no,{times}" for n in range(5)]
    load(journal, tmp_path, ["question,probability,outcome,created,resolved", *lines])
    rounds = journal.defend().rounds
    assert [each.number for each in rounds] == [1, 2, 3, 4, 5]
    assert all(each.at_the_time == each.forecast for each in rounds)
    assert rounds[-1].forecast[1] < rounds[0].forecast[1]


def test_an_updated_prediction_counts_once_from_its_last_forecast(journal):
    journal.predict("Slow", "10%", at=day(0))
    journal.predict("Quick", "90%", at=day(1))
    journal.predict("Void", "50%", at=day(1))
    journal.predict("Open", "50%", at=day(1))
    journal.resolve(2, False, at=day(2))
    journal.void(3)
    journal.update(1, "80%", at=day(3))
    journal.resolve(1, True, at=day(4))
    quick, slow = journal.defend().rounds
    assert (quick.number, slow.stated[1]) == (2, 0.8)
    assert slow.at_the_time[1] == pytest.approx(after([(0.9, "no")], 0.8))


def test_predictions_have_no_lagged_outcome_as_context(journal):
    for number in (1, 2):
        journal.predict("Rain", "75%")
        journal.resolve(number, True)
    assert [each.context for each in journal.defend().rounds] == [[0.25, 0.75]] * 2


def test_choices_must_share_their_labels_in_any_order_or_case(journal):
    for number, (belief, tag) in enumerate(
        [("home=60% away=40%", "match"), ("Away=30% Home=70%", "match"), ("away=50% b=50%", "x")], 1
    ):
        journal.predict("Who", belief, tags=[tag])
        journal.resolve(number, "away")
    with pytest.raises(ForecastlogError, match=r"1 and 3 have different labels.*--tag"):
        journal.defend(kind="choice")
    defence = journal.defend(kind="choice", filters=Filters(["match"]))
    assert (defence.protocol, defence.classes) == ("multiclass", ("home", "away"))
    assert [each.stated for each in defence.rounds] == [[0.6, 0.4], [0.7, 0.3]]
    assert defence.scores["brier"].stated == pytest.approx(0.6**2 + 0.7**2)


@pytest.mark.parametrize("protocol", ["regression", "mean-variance"])
def test_numeric_predictions_in_any_units_are_corrected_together(journal, tmp_path, protocol):
    errors = np.random.default_rng(0).normal(2, 1, 120)
    lines = [
        f"q{n},{10 ** (n % 7)},{10 ** (n % 7)},{10 ** (n % 7) * (1 + e)}"
        for n, e in enumerate(errors)
    ]
    load(journal, tmp_path, ["question,mu,sigma,outcome", *lines])
    assert journal.defend(kind="numeric", protocol=protocol).next is None
    defence = journal.defend(forecast="10h ± 1h", protocol=protocol)
    assert defence.next.mu / 3600 == pytest.approx(12, abs=0.4)
    assert defence.correction.shift == pytest.approx(-2, abs=0.4)
    assert defence.gain.verdict == "better"


def test_a_stream_may_state_some_classes_or_none(journal):
    journal.observe("sky", "sun", classes=["sun", "cloud", "rain"])
    journal.observe("sky", "rain", forecast="RAIN=70% sun=30%", covariates={"wind": 3})
    defence = journal.defend("sky")
    assert [each.stated for each in defence.rounds] == [None, [0.3, 0, 0.7]]
    brier = defence.scores["brier"]
    assert brier.stated == pytest.approx(0.18)
    assert brier.where_stated == pytest.approx(
        sum((np.eye(3)[2] - defence.rounds[1].forecast) ** 2)
    )
    # The base rate is (⅓, ⅓, ⅓) and then (0.6, 0.2, 0.2).
    assert brier.base_rate == pytest.approx((2 / 3 + 1.04) / 2)


def test_dates_narrow_a_stream(journal):
    for number in range(4):
        journal.observe("rain", True, at=day(number))
    filters = Filters(since=date(2020, 1, 2), until=date(2020, 1, 3))
    assert [each.number for each in journal.defend("rain", filters=filters).rounds] == [2, 3]


def test_progress_is_reported(journal, tmp_path):
    load(journal, tmp_path, ["outcome", *["yes"] * 200], stream="rain")
    reports = []
    journal.defend("rain", progress=lambda *report: reports.append(report))
    assert len(reports) > 1
    assert reports == sorted(reports)
    assert {total for _, total in reports} == {200}


def test_too_many_rounds_for_the_gaussian_kernel_are_refused_at_once(journal, tmp_path):
    load(journal, tmp_path, ["outcome", *["yes"] * (limits.GAUSSIAN_ROUNDS + 1)], stream="rain")
    with pytest.raises(ForecastlogError, match="Too many rounds for the Gaussian kernel"):
        journal.defend("rain", kernel="gaussian", progress=lambda *_: pytest.fail("It began"))


def test_a_first_forecast_is_defended_from_what_was_known_when_it_was_made(journal):
    journal.predict("Slow", "10%", at=day(0))
    journal.resolve(journal.predict("Quick", "90%", at=day(1)).id, False, at=day(2))
    journal.update(1, "80%", at=day(3))
    journal.resolve(1, True, at=day(4))
    _, slow = journal.defend(use="first").rounds
    assert (slow.stated[1], slow.at_the_time[1]) == pytest.approx((0.1, after([], 0.1)))


@pytest.mark.parametrize("wrong", [{"kind": "yesno"}, {"use": "best"}, {"level": 90}])
def test_an_unknown_setting_is_refused(journal, wrong):
    with pytest.raises(ForecastlogError):
        journal.defend(**wrong)


def test_a_range_for_predictions_needs_one_measure(journal):
    journal.resolve(journal.predict("Job", "20min ± 5min").id, "40min")
    with pytest.raises(ForecastlogError, match="prediction 1, 40min, is not within 0s to 30min"):
        journal.defend(bounds=(0, "30min"))
    journal.resolve(journal.predict("Votes", "54 ± 3").id, 52)
    with pytest.raises(ForecastlogError, match="No one --range fits a duration and a number"):
        journal.defend(bounds=(0, 5000))
