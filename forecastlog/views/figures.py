"""Scores as people read them: no more digits than matter, and never rounded up to a bound."""

import math

from forecastlog.text.numbers import format_number


def size(value: float) -> str:
    """A positive figure near 1, such as σ_z, that can also be huge or tiny.

    >>> size(1.7341), size(15296.8), size(0.00012), size(3e200)
    ('1.73', '15,297', '0.00012', '3e200')
    """
    if 0 < value < 0.1 or value >= 1e9:
        mantissa, _, power = f"{value:.2g}".partition("e")
        return f"{mantissa}e{int(power)}" if power else mantissa
    return f"{value:.2f}" if value < 100 else f"{value:,.0f}"


def signed(z: float) -> str:
    """
    >>> signed(0.667), signed(-2.36), signed(-0.001)
    ('+0.67', '-2.36', '0.00')
    """
    if abs(z) < 0.005:
        return "0.00"
    return f"{z:+.2f}" if abs(z) < 1 else "+-"[z < 0] + size(abs(z))


def span(interval: tuple[float, float]) -> str:
    return f"{size(interval[0])} to {size(interval[1])}"


def loss(value: float) -> str:
    return f"{round(value, 3) + 0.0:.3f}"


def loss_span(interval: tuple[float, float] | None) -> str:
    return f"{loss(interval[0])} to {loss(interval[1])}" if interval else "-"


def amount(value: float | None) -> str:
    """A CRPS or a log score."""
    return "-" if value is None else size(value) if value >= 1e9 else format_number(value, 3)


def percent(share: float) -> str:
    """Only a certainty is shown as 0% or 100%.

    >>> percent(0.746), percent(0.997), percent(0.99999), percent(1)
    ('75%', '99.7%', '>99.9%', '100%')
    """
    if share in (0, 1) or 0.01 <= share <= 0.99:
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def likelihood(share: float) -> str:
    """A posterior probability, which reaches 0 or 1 only by rounding."""
    return percent(min(max(share, 1e-9), 1 - 1e-9))


def level(share: float) -> str:
    return f"{share * 100:.10g}%"


def evidence(value: float) -> str:
    """Rounded down, so that it never seems to suffice when it does not.

    >>> evidence(9.97), evidence(1234.5), evidence(1e12), evidence(0.003)
    ('9.9', '1,234', 'over a million', 'under 0.1')
    """
    if value > 1e6:
        return "over a million"
    if value < 0.1:
        return "under 0.1"
    return f"{math.floor(value * 10) / 10:g}" if value < 100 else f"{math.floor(value):,}"


def width_change(factor: float) -> str:
    """
    >>> [width_change(factor) for factor in (1.734, 2.578, 0.8, 0.25)]
    ['73% wider', 'about 2.6 times as wide', '20% narrower', 'about 0.25 times as wide']
    """
    if not 0.5 <= factor < 1.995:
        return f"about {size(factor) if factor >= 1e9 else format_number(factor, 2)} times as wide"
    if abs(factor - 1) <= 0.005:
        return "about as wide as they are"
    return f"{abs(factor - 1):.0%} {'wider' if factor > 1 else 'narrower'}"
