"""Regression and mean-variance."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import poisson

from forecastlog import ForecastlogError, parse_belief
from forecastlog.beliefs import Normal
from forecastlog.defensive import NumericDefender

PROTOCOLS = ["regression", "mean-variance"]


def play(outcomes, stated=None, covariates=None, **options):
    defender, forecasts = NumericDefender(**options), []
    for n, outcome in enumerate(outcomes):
        forecasts.append(defender.forecast(stated and stated[n], covariates and covariates[n]))
        defender.observe(float(outcome))
    assert defender.certificate().holds
    return forecasts


def z_of(forecasts, outcomes):
    return np.array([(f.mu - x) / f.sigma for f, x in zip(forecasts, outcomes, strict=True)])


def rms(values):
    return math.sqrt(np.mean(np.square(values)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("sigma_z", [0.5, 2, 10])
def test_sigma_z_is_brought_to_one(sigma_z, seed):
    rng = np.random.default_rng(seed)
    mus, sigmas = rng.normal(50, 20, 500), rng.uniform(1, 5, 500)
    outcomes = rng.normal(mus, sigma_z * sigmas)
    forecasts = play(outcomes, list(map(Normal, mus.tolist(), sigmas.tolist())))
    assert 0.9 <= rms(z_of(forecasts, outcomes)[100:]) <= 1.1


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_forecaster_who_is_always_low_is_shifted_not_widened(protocol):
    outcomes = np.random.default_rng(0).normal(56, 3, 300)
    last = play(outcomes, [Normal(50, 3)] * 300, protocol=protocol)[-1]
    assert last.mu == pytest.approx(56, abs=0.7)
    assert last.sigma == (None if protocol == "regression" else pytest.approx(3, rel=0.2))


def test_a_skewed_belief_keeps_its_family():
    outcomes = 3000 * 4 ** np.random.default_rng(0).normal(size=300)
    belief = play(outcomes, [parse_belief("3000 x2")] * 300)[-1].belief
    assert (belief.median, belief.factor) == pytest.approx((3000, 4), rel=0.25)


def test_a_sound_discrete_belief_is_not_found_biased():
    outcomes = np.random.default_rng(0).permutation(poisson.ppf(np.arange(0.5, 200) / 200, 0.3))
    last = play(outcomes, [parse_belief("poisson 0.3")] * 200)[-1]
    assert (last.shift, last.scale) == pytest.approx((0, 1), abs=0.15)


@pytest.mark.parametrize(
    "series",
    [lambda e: 1e9 + e, np.cumsum, lambda e: e + 1000 * (np.arange(400) > 100)],
    ids=["far from zero", "random walk", "jump"],
)
def test_with_nothing_stated_the_noise_is_found(series):
    outcomes = series(np.random.default_rng(0).normal(size=400))
    forecasts = play(outcomes)[250:]
    assert rms([f.mu for f in forecasts] - outcomes[250:]) < 1.15
    assert 0.85 < rms(z_of(forecasts, outcomes[250:])) < 1.15


def test_a_covariate_is_used():
    known, noise = np.random.default_rng(0).normal(size=(2, 300))
    forecasts = play(5 * known + noise, covariates=[{"x": 1e-6 * x} for x in known])
    assert rms(([f.mu for f in forecasts] - 5 * known)[100:]) < 0.6


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("bounds", [None, (0, 10)])
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_certificate_holds_against_an_adversary(protocol, bounds, plain):
    defender = NumericDefender(protocol, bounds=bounds, plain=plain)
    for n in range(100):
        mu = defender.forecast().mu
        assert not bounds or -1e-9 <= mu <= 10 + 1e-9
        defender.observe(min(max(mu, 0), 10) if n % 3 == 2 else 10 * (mu < 5))
        assert defender.certificate().holds


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_an_outcome_changes_no_forecast_up_to_its_own(protocol):
    outcomes = np.random.default_rng(0).normal(size=40)
    stated = [Normal(0, 2) if n % 2 else None for n in range(40)]
    before = play(outcomes, stated, protocol=protocol)
    outcomes[20] = 1e6
    after = play(outcomes, stated, protocol=protocol)
    assert after[:21] == before[:21]
    assert after[21:] != before[21:]


def test_a_forecast_keeps_the_measure_of_the_stream():
    forecasts = play([3600, 4000, 5000], [parse_belief("1h x2"), None, None])
    assert forecasts[-1].belief.measure == "duration"


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.sampled_from([None, "0 ± 1", "1e-300 ± 1e-300", "1e300 x10", "1 to 2 log"]),
        ),
        max_size=12,
    ),
    st.sampled_from(PROTOCOLS),
)
def test_any_outcomes_give_finite_forecasts(rounds, protocol):
    stated = [text and parse_belief(text) for _, text in rounds]
    for forecast in play([outcome for outcome, _ in rounds], stated, protocol=protocol):
        assert math.isfinite(forecast.mu)
        assert math.isfinite(forecast.sigma or 0)
        assert parse_belief(str(forecast.belief.rounded())).kind == "numeric"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: NumericDefender("median"), "regression or mean-variance"),
        (lambda: NumericDefender(bounds=(1, 0)), "lower number to a higher"),
        (lambda: NumericDefender(bounds=(0, 1)).observe(2), "round 1, 2, is not within 0 to 1"),
        (lambda: NumericDefender().observe(math.nan), "not within"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ForecastlogError, match=cause):
        call()


def test_a_missing_covariate_leaves_all_the_spread_that_it_would_explain():
    rng, defender = np.random.default_rng(0), NumericDefender()
    for heat in rng.normal(size=300):
        defender.forecast(covariates={"heat": heat})
        defender.observe(50 + 10 * heat + rng.normal())
    assert defender.forecast(covariates={"heat": 0.5}).sigma == pytest.approx(1, rel=0.25)
    assert defender.forecast().sigma == pytest.approx(101**0.5, rel=0.25)


def test_overlapping_predictions_are_corrected_by_their_whole_record():
    z = np.random.default_rng(0).normal(size=500) * np.repeat([3, 1], [440, 60])
    defender = NumericDefender(lags=False)
    for outcome in z:
        defender.forecast(Normal(0, 1))
        defender.observe(outcome)
    spread = np.sqrt(np.mean(z**2))
    assert defender.forecast(Normal(0, 1)).sigma == pytest.approx(spread, rel=0.2)
