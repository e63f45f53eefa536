"""Short, seeded runs of the fuzzer's checks, and what its long runs found."""

import random
import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecastlog import ForecastlogError, parse_belief

FUZZER = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "fuzz.py"))
TARGETS, accepts, mutated = FUZZER["TARGETS"], FUZZER["accepts"], FUZZER["mutated"]


@pytest.mark.parametrize("name", TARGETS)
def test_generated_input_is_taken_or_refused(name):
    target, rng = TARGETS[name], random.Random(1)
    texts = [target.generate(rng) for _ in range(100)]
    texts += [mutated(text, rng.choice(texts), rng) for text in texts]
    assert {accepts(target, text) for text in texts} == {True, False}


@pytest.mark.parametrize("name", TARGETS)
@given(text=st.text())
def test_any_text_is_taken_or_refused(name, text):
    accepts(TARGETS[name], text)  # it asserts what must hold of either answer


@pytest.mark.parametrize(
    "text",
    [
        "jf_skew_t 2 1e-4",
        "wald loc=5e20 scale=8 raise 1e300 widen 15_000",
        "zipf 1.0000001",
        "nct 1 6.516104122179122",
    ],
)
def test_beliefs_whose_quantiles_scipy_cannot_find(text):
    assert accepts(TARGETS["belief"], text)


@pytest.mark.parametrize(
    "text",
    [
        "nct 0.001 5000",
        "gausshyper 200 1e-9 1 200",
        "betabinom 1e9 1 1",
        "studentized_range 1.0000001 9",
    ],
)
def test_shapes_that_would_stall_scipy_are_refused(text):
    with pytest.raises(ForecastlogError, match="in size"):
        parse_belief(text)
