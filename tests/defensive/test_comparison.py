"""When a gain counts as real."""

import numpy as np
import pytest
from scipy import stats

from forecastlog.defensive.comparison import Losses

NOISE = np.tile([-1.0, 1.0], 50)


def gain_of(gains, base_rate=None):
    ours = np.zeros(len(gains))
    return Losses(ours, gains, ours if base_rate is None else base_rate, None).gain("brier", 0.9)


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        (NOISE + 0.2, "better"),
        (NOISE + 0.1, "even"),
        (NOISE - 0.2, "worse"),
        (NOISE[:29] + 5, "too_short"),
        (NOISE[:0], "too_short"),
    ],
)
def test_the_verdict(gains, verdict):
    assert gain_of(gains).verdict == verdict


def test_the_interval_is_the_normal_one_for_the_mean():
    expected = stats.norm.interval(0.9, 0.2, stats.sem(NOISE))
    assert gain_of(NOISE + 0.2).interval == pytest.approx(expected, abs=1e-4)


def test_a_few_stated_forecasts_do_not_displace_the_base_rate():
    stated = np.where(np.arange(100) < 5, 1.0, np.nan)
    assert gain_of(stated, NOISE)[1:3] == ("base_rate", 100)
