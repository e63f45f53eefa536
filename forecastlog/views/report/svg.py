"""A matplotlib chart as inline SVG that takes its colours and its font from the page."""

import io
import re
from collections.abc import Callable

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Each stands for the page's CSS variable of that name, which light, dark and print each set.
INK, MUTED, RULE, ACCENT, WASH = "#000001", "#000002", "#000003", "#000004", "#000005"
_VARIABLES = {INK: "ink", MUTED: "muted", RULE: "rule", ACCENT: "accent", WASH: "wash"}

# In points. About as wide as a phone, so that the lettering keeps its size there.
_WIDTH, _HEIGHT = 330, 230
_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "lines.linewidth": 2,
}


def inline(title: str, draw: Callable[[Axes], None]) -> Markup:
    """Draw a chart. It must hold none of the user's text, since the result is not escaped."""
    drawn = io.StringIO()
    # A fixed salt makes the page reproducible, and one for each chart keeps their ids apart.
    with matplotlib.style.context(["default", {**_STYLE, "svg.hashsalt": title}]):
        figure = Figure(figsize=(_WIDTH / 72, _HEIGHT / 72))
        draw(figure.add_axes((0.17, 0.19, 0.77, 0.77)))
        figure.savefig(drawn, format="svg", transparent=True)
    body = drawn.getvalue().partition("</metadata>")[2]
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    body = re.sub(r"\s+", " ", body)
    for colour, name in _VARIABLES.items():
        body = body.replace(colour, f"var(--{name})")
    opening = Markup('<svg viewBox="0 0 {} {}" role="img" aria-label="{}">')
    return opening.format(_WIDTH, _HEIGHT, title) + Markup(body)
