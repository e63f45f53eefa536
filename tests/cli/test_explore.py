import pytest
from pytest import approx

from forecastlog import parse_belief
from forecastlog.beliefs.exploration import explore
from forecastlog.views import exploration, table


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_chance_above_and_the_table_of_widths(fl, tmp_path):
    lines = rows(fl("explore", "54", "±", "3", "--above", "50").out)
    assert lines[:3] == ["54 ± 3", "Above 50: 90.9%", "50% 52 to 56"]
    assert lines[-4:] == [
        "54 ± 2 52 to 56 50 to 58 48 to 60 97.7%",
        "> 54 ± 3 51 to 57 48 to 60 45 to 63 90.9%",
        "54 ± 4 50 to 58 46 to 62 42 to 66 84.1%",
        "54 ± 5 49 to 59 44 to 64 39 to 69 78.8%",
    ]
    assert not list(tmp_path.iterdir())


def test_json(fl):
    found = fl("explore", "-2", "+-", "3", "--above", "-5", "--below", "1", "--json").json
    assert (found["chance_above"], found["chance_between"]) == approx((0.8413447, 0.6826895))
    assert found["intervals"][2] == {
        "name": "95%",
        "level": approx(0.9544997),
        "low": -8,
        "high": 4,
    }
    assert (found["below_zero"], found["corrected"]) == (None, None)


def test_a_discrete_threshold_counts_on_neither_side(fl):
    found = fl("explore", "binom 2 0.5", "--above", "1", "--below", "1", "--json").json
    assert (found["chance_above"], found["chance_below"]) == approx((0.25, 0.25))


def test_thresholds_take_the_belief_s_units(fl):
    assert "Above 6h: 15.9%" in fl("explore", "3h x2", "--above", "360min").out
    dated = fl("explore", "2027-03-15", "+3w", "-4d", "--below", "2027-03-11")
    assert "Before 2027-03-11: 15.9%" in dated.out


def test_a_near_certainty_is_not_rounded_to_one(fl):
    assert "Above 45: 99.87%" in fl("explore", "54 ± 3", "--above", "45").out
    assert "Above 36: >99.9999%" in fl("explore", "54 ± 3", "--above", "36").out


@pytest.mark.parametrize(
    ("belief", "hint"),
    [
        ("3000 ± 1500", "It puts 2.3% below zero. If that cannot happen, try 3000 x1.5."),
        ("2 to 45", "It puts 3.6% below zero. If that cannot happen, try 2 to 45 log."),
        *((belief, None) for belief in ("54 ± 3", "0 ± 3", "poisson 1", "1970-01-05 ± 5d")),
    ],
)
def test_mass_below_zero(fl, belief, hint):
    found = [line for line in rows(fl("explore", belief).out) if "below zero" in line]
    assert found == ([hint] if hint else [])


def test_the_record_corrects_the_belief_once_it_shows_a_fault(fl, journal):
    for count, miss in enumerate([2, -2] * 5):
        if count == 1:
            assert journal.advice("54 ± 3") is None
        journal.resolve(journal.predict(f"Question {count}", "0 ± 1").id, miss)
    assert (str(journal.advice("54 ± 3")), journal.advice("70%")) == ("54 ± 6", None)
    lines = rows(fl("explore", "54 ± 3", "--above", "48").out)
    assert lines[-6:-4] == ["Going by your record: 54 ± 6", "Above 48: 84.1%"]


@pytest.mark.parametrize(
    ("belief", "shown"),
    [
        ("70%", ["yes 70% 7 times in 10", "no 30% 3 times in 10"]),
        ("99.5%", ["yes 99.5% 199 times in 200", "no 0.5% 1 time in 200"]),
        ("33.3%", ["yes 33.3% about 33 times in 100", "no 66.7% about 67 times in 100"]),
        ("0%", ["yes 0% never", "no 100% always"]),
        ("1e-10%", ["yes <0.0001% almost never", "no >99.9999% almost always"]),
    ],
)
def test_chances_are_shown_as_whole_frequencies(fl, belief, shown):
    assert rows(fl("explore", belief).out) == shown


def test_chances_have_json_but_no_thresholds(fl):
    assert fl("explore", "a=25% b=75%", "--json").json["chances"] == {"a": 0.25, "b": 0.75}
    refused = fl("explore", "80%", "--above", "3")
    assert refused.status == 1 and "numeric belief" in refused.err


def test_a_narrow_terminal_drops_columns_rather_than_cut_dates(monkeypatch):
    for module in (exploration, table):
        monkeypatch.setattr(module, "width", lambda: 80)
    lines = exploration.widths_table(explore(parse_belief("2027-03-15 +3w -4d"))).splitlines()
    assert max(map(len, lines[1:])) <= 80
    assert lines[2].endswith("2027-03-07 to 2027-04-26")
