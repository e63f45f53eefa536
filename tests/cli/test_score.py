import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from forecastlog import parse_belief
from forecastlog.views.score import one_line


@pytest.fixture
def record(fl):
    """Imports (belief, outcome) pairs."""

    def add(pairs):
        rows = "".join(f'Q,"{belief}",{outcome}\n' for belief, outcome in pairs)
        assert fl("import", "-", stdin="question,belief,outcome\n" + rows).status == 0

    return add


def normals(mean, spread, n=60, belief="100 ± 10"):
    z = np.random.default_rng(0).normal(size=n)
    return [(belief, 100 + 10 * x) for x in mean + spread * (z - z.mean()) / z.std()]


def test_the_example_of_the_post(fl, record):
    record([("54 ± 3", 52), ("15k ± 5k", 3200)])
    assert fl("score").out.splitlines()[:2] == [
        "σ_z 1.73 from 2 predictions (90% interval 1.00 to 7.66)",
        "So far your intervals should be 73% wider. It is too early to be sure.",
    ]
    scores = fl("score", "--json", "--level", "95%").json
    numeric = scores["numeric"]
    assert (scores["binary"], scores["choice"], numeric["bias"], numeric["wild"]) == (
        None,
        None,
        None,
        [],
    )
    assert numeric["interval_normal"] == approx([0.9028614, 10.8982124])
    assert numeric["coverage"] == {"0.5": 0.5, "0.68": 0.5, "0.9": 0.5, "0.95": 0.5}
    assert [(one["id"], one["z"]) for one in numeric["predictions"]] == [
        (1, approx(2 / 3)),
        (2, 2.36),
    ]


def test_a_missing_journal_is_named_on_stderr(fl, journal):
    assert fl("score")[:2] == (0, "")
    for options in ([], ["--json"], ["--tag", "work"]):
        assert fl("score", *options).err.startswith(f"There is no journal at {journal.path}")


def test_with_nothing_resolved_it_says_so_on_stderr(fl, journal):
    journal.predict("Q", "70%")
    assert fl("score")[:2] == (0, "")
    assert "Nothing is resolved" in fl("score").err
    assert fl("score", "--json").json["numeric"] is None


@pytest.mark.parametrize(
    "pairs",
    [
        [("5 ± 1", 6)],
        [("5 ± 1", 7)] * 12,
        [("5 ± 1", 5)] * 12,
        [("5 x2", -1)] * 12,
        [("1e300 ± 1e-300", -1e300), ("1e-300 ± 1e300", 0)] * 6,
        [("1e300 ± 1e-300", -1e300)] * 12,
        [("0 ± 1e300", 1e-20)] * 12,
        [("100%", "no")],
        [("100%", "no")] * 12,
        [("0%", "no")] * 12,
        [("a=100% b=0%", "b")] * 12,
    ],
)
def test_no_degenerate_record_prints_nan_or_inf(fl, record, pairs):
    record(pairs)
    for options in ([], ["--each"], ["--by", "tag"], ["--level", "99.9999%"]):
        result = fl("score", *options)
        assert (result.status, result.err) == (0, "")
        assert not re.search(r"\b(nan|inf)\b", result.out)
    # The encoder writes null for a number that is not finite.
    (scores,) = filter(None, map(fl("score", "--json").json.get, ["numeric", "binary", "choice"]))
    nulls = {name for name, value in scores.items() if value is None}
    assert all(re.search("bias$|correction|fault|standing|_interval", name) for name in nulls)
    assert None not in scores.get("interval", []) + scores.get("interval_normal", [])


def test_the_first_five_lines_give_the_factor_and_name_the_typos(fl, record):
    record([("100 ± 10", 10_000), *normals(0, 2.6, 1000), ("100 ± 10", -9_000)])
    top = "\n".join(fl("score").out.splitlines()[:5])
    assert "overconfident: your intervals should be about 2.6 times as wide" in top
    assert "Predictions 1, 1002 look like typos" in top
    assert fl("score", "--json").json["numeric"]["typos"] == [1, 1002]


def test_someone_always_late_is_told_to_shift_before_anything_else(fl, record):
    record((belief, f"{hours}h") for belief, hours in normals(2, 1, belief="100h ± 10h"))
    assert "shift them later by 2.00σ" in fl("score").out.splitlines()[1]


def test_where_z_is_not_linear_the_new_interval_is_printed(fl, record):
    record([("100 x2", 400), ("100 x2", 25)])
    # 100·2^±1.645 becomes 100·4^±1.645.
    assert re.search(
        r"interval of 32 to 31\d becomes 10(\.\d)? to (9[78]\d|1000)\.", fl("score").out
    )


def test_piped_output_has_all_three_pictures_in_80_plain_columns(fl, record):
    record(normals(0, 1) + [("80%", "yes"), ("30%", "no"), ("a=60% b=40%", "b")] * 20)
    out = fl("score").out
    assert all(
        title in out for title in ("Your z", "σ_z of the latest 20", "How often it happened")
    )
    assert max(map(len, out.splitlines())) <= 80
    assert "\x1b" not in out


def test_the_other_forecasts_are_scored_beside_those_in_use(fl, journal):
    journal.predict("Q", "10 ± 1")
    journal.update(1, "12 ± 1")
    journal.resolve(1, 13)
    assert "On first forecasts σ_z is 3.00" in fl("score").out
    scores = fl("score", "--use", "first", "--json").json
    assert (scores["numeric"]["sigma_z"], scores["other"]["numeric"]["sigma_z"]) == (3, 1)


def test_each_gives_the_mean_accuracy_of_a_unit(fl, journal):
    journal.resolve(journal.predict("Q", "0 ± 10", unit="kg").id, 0)
    # CRPS is 10(√2 − 1)/√π, and the log score ln(10√(2π)).
    assert fl("score", "--each").out.splitlines()[-1].split() == ["kg", "1", "2.34", "3.22"]


def test_a_question_stays_text_in_the_table(fl, journal):
    journal.resolve(journal.predict("[bold]x\x1b[2J", "70%").id, True)
    assert "[bold]x\\x1b[2J" in fl("score", "--each").out


@pytest.mark.parametrize("options", [["--level", "90"], ["--level", "100%"], ["--by", "day"]])
def test_a_bad_option_gets_one_line(fl, options):
    result = fl("score", *options)
    assert (result.status > 0, result.out, result.err.count("\n")) == (True, "", 1)


def test_a_new_belief_gets_advice_only_once_a_fault_is_proven(journal, record):
    assert one_line(journal.score(), parse_belief("90%")) is None
    record(
        normals(0, 2) + [("90%", "yes"), ("10%", "no")] * 70 + [("90%", "no"), ("10%", "yes")] * 30
    )
    assert "50 ± 10 " in one_line(journal.score(), parse_belief("50 ± 5"))
    assert re.search("69%|70%|71%", one_line(journal.score(), parse_belief("90%")))
    assert one_line(journal.score(), parse_belief("50%")) is None


def test_scoring_loads_none_of_the_slow_libraries(record, script):
    record(normals(0, 1) + [("80%", "yes"), ("a=60% b=40%", "b")] * 20)
    command = [sys.executable, "-X", "importtime", script, "score"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in loaded
    assert not re.findall(r"scipy\.stats|scipy\.optimize|matplotlib|sqlalchemy|jinja2", loaded)


@pytest.mark.parametrize(
    ("kind", "sound", "slip"),
    [
        ("numeric", [("0 ± 1", 1), ("0 ± 1", -1)] * 2, ("0 ± 1", 50)),
        ("binary", [("80%", "yes"), ("80%", "no")], ("100%", "no")),
    ],
)
def test_evidence_that_rests_on_one_miss_says_why_it_is_no_verdict(fl, record, kind, sound, slip):
    record([*sound, slip])
    found = fl("score", "--json").json[kind]
    assert (found["evidence"] > 10, found["verdict"]) == (True, "undecided")
    why = "but that rests on your worst miss; a verdict needs 10 without it"
    assert why in " ".join(fl("score").out.split())
    assert why in fl("report", "-").out
    for _ in range(5):
        fl("resolve", fl("predict", "Again", slip[0], "--quiet").out.strip(), slip[1])
    assert fl("score", "--json").json[kind]["verdict"] == "overconfident"
    assert "worst miss" not in fl("score").out


def test_a_crps_of_time_is_in_seconds_for_scripts_and_everyday_units_for_people(fl, record):
    record([("1h ± 10min", "1h"), ("2020-03-15 ± 10d", "2020-03-15")])
    # Each CRPS is σ(√2 − 1)/√π = 0.233695σ.
    accuracy = fl("score", "--json").json["numeric"]["accuracy"]
    assert {each["unit"]: each["crps"] for each in accuracy} == approx(
        {"seconds": 140.217, "days": 2.33695}, rel=1e-5
    )
    means = [line.split()[:3] for line in fl("score", "--each").out.splitlines()[-2:]]
    assert sorted(means) == [["dates", "1", "2.34d"], ["durations", "1", "2.34min"]]


def test_the_two_base_rates_say_which_they_are(fl, record):
    record([("70%", "yes")] * 9)
    assert "Base rate  an even chance" in fl("score").out
    record([("60%", "yes")] * 10)
    assert "known only in hindsight" in fl("score").out
    assert "base rate, no hindsight" in fl("defend").out


def test_a_timid_forecaster_is_never_advised_a_certainty(journal, record):
    record([(f"{n}%", "yes" if n > 50 else "no") for n in (10, 20, 30, 70, 80, 90)] * 10)
    assert "record, 99.9% is" in one_line(journal.score(), parse_belief("99%"))
    assert one_line(journal.score(), parse_belief("100%")) is None
