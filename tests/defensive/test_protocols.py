"""One contract for the four protocols, checked against a fine grid of their observations."""

import numpy as np
import pytest

from forecastlog import ForecastlogError
from forecastlog.defensive import (
    BinaryProtocol,
    MeanVarianceProtocol,
    MulticlassProtocol,
    RegressionProtocol,
)

PROTOCOLS = {
    "binary": (BinaryProtocol(), [0, 1]),
    "multiclass": (MulticlassProtocol(5), range(5)),
    "regression": (RegressionProtocol(-3, 7), np.linspace(-3, 7, 11)),
    "mean-variance": (MeanVarianceProtocol(10, 30), np.linspace(10, 30, 401)),
}


@pytest.fixture(params=PROTOCOLS)
def space(request):
    protocol, outcomes = PROTOCOLS[request.param]
    return protocol, [protocol.observation(outcome) for outcome in outcomes]


def points(protocol):
    rng = np.random.default_rng(0)
    for size in (0.1, 1, 10):
        for _ in range(15):
            yield protocol.centre + size * rng.normal(size=np.shape(protocol.centre))


def test_the_gap_is_the_best_gain_over_all_observations(space):
    protocol, observations = space
    for move in points(protocol):
        forecast = protocol.project(-move)
        best = max(protocol.inner(move, y - forecast) for y in observations)
        assert protocol.gap(move, forecast) == pytest.approx(best, abs=3e-4)


def test_no_observation_lies_beyond_a_projection(space):
    protocol, observations = space
    for point in points(protocol):
        nearest = protocol.project(point)
        assert max(protocol.inner(point - nearest, y - nearest) for y in observations) < 1e-9
        assert protocol.project(nearest) == pytest.approx(nearest, abs=1e-9)
        assert np.all(np.abs(protocol.scaled(nearest) - 0.5) <= 0.5 + 1e-12)


def test_a_point_far_outside_the_simplex_projects_to_a_forecast():
    assert MulticlassProtocol(3).project(np.array([1e20, 0, -1e20])).tolist() == [1, 0, 0]


def test_a_mean_variance_forecast_has_the_moments_of_the_outcomes_that_it_averages():
    protocol, outcomes = MeanVarianceProtocol(10, 30), [12, 15, 29]
    forecast = np.mean([protocol.observation(outcome) for outcome in outcomes], axis=0)
    assert protocol.moments(forecast) == pytest.approx((np.mean(outcomes), np.std(outcomes)))


@pytest.mark.parametrize("bounds", [(1, 1), (2, 1), (0, np.inf), (np.nan, 1)])
@pytest.mark.parametrize("protocol", [RegressionProtocol, MeanVarianceProtocol])
def test_a_range_must_be_finite_and_in_order(protocol, bounds):
    with pytest.raises(ForecastlogError, match="lower number to a higher"):
        protocol(*bounds)
