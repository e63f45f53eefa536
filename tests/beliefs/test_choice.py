import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecastlog import ForecastlogError, parse_belief
from forecastlog.beliefs import Binary, Choice

AWKWARD = [
    ("New York", "Don't know"),
    ("a=5% b", '"c" & $d; `e`'),
    ("p10", "p90"),
    ("t loc", "scale"),
    ("gamma a", "b"),
    (" padded ", "two  spaces"),
    ("-5", "x --tag"),
    ("%3D", "back\\slash"),
    ("São Paulo", "東京\u3000都"),
    ("line\nbreak", "*"),
    ("1 to 2", "3 ± 4"),
    ("a lower 1", "b widen 2"),
    ("#1 (R)", ">50% {x,y} ~"),
]


def test_labels_survive_the_text_and_a_shell():
    beliefs = [Choice(labels, (0.25, 0.75)) for labels in AWKWARD]
    script = "\n".join(f"printf '%s ' {belief}; echo" for belief in beliefs)
    lines = subprocess.check_output(["sh", "-c", script], encoding="utf-8").splitlines()
    for labels, belief, line in zip(AWKWARD, beliefs, lines, strict=True):
        assert parse_belief(str(belief)).labels == parse_belief(line).labels == labels
        assert " -" not in f" {line}"


LABELS = st.text(st.sampled_from(" =%3Dup1\\'-,") | st.characters(), max_size=8).filter(str.strip)


@given(st.lists(LABELS, min_size=3, max_size=3, unique_by=str.casefold), st.floats(0, 0.5))
def test_any_labels_and_chances_survive_the_text(labels, chance):
    belief = Choice(labels, (chance, 0.5 - chance, 0.49))
    back = parse_belief(str(belief))
    assert (list(back.labels), back.probabilities) == (labels, belief.probabilities)
    assert Choice(labels, belief.probabilities).probabilities == belief.probabilities
    assert [belief.parse_outcome(belief.format_outcome(each)) for each in labels] == labels


def test_an_imported_probability_keeps_every_digit():
    assert parse_belief(str(Binary(0.31506042899461806))).probability == 0.31506042899461806


@pytest.mark.parametrize("text", ["a=49% b=49%", "a=51% b=51%"])
def test_a_sum_within_two_points_is_rescaled(text):
    belief = parse_belief(text)
    assert (belief.probabilities, str(belief)) == ((0.5, 0.5), text)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("a=50% b=47.9%", "sum to 97.9%"),
        ("a=60% b=60%", "sum to 120%"),
        ("a=100%", "two labels"),
        ("a=50% A=50%", "twice"),
        ("=50% b=50%", "empty"),
        ("a=50 b=50", "Write 50%"),
        ("a=-10% b=110%", "0% to 100%"),
        (f"{'a' * 201}=50% b=50%", "limit is 200"),
        (" ".join(f"c{k}=1%" for k in range(101)), "limit is 100"),
    ],
)
def test_bad_choices_are_refused(text, hint):
    with pytest.raises(ForecastlogError, match=hint):
        parse_belief(text)
