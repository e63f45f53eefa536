"""The distributions of `scipy.stats`, their parameters, and how large those may be."""

from functools import cache
from typing import Any

from scipy import stats

from forecastlog.errors import ForecastlogError
from forecastlog.text.numbers import format_number

FAMILIES: dict[str, Any] = {
    name: family
    for name, family in vars(stats).items()
    if isinstance(family, stats.rv_continuous | stats.rv_discrete)
}
# An outcome lies on a line, and the CDF of the circular form passes 1.
FAMILIES["vonmises"] = stats.vonmises_line
# Its one parameter is a list.
del FAMILIES["poisson_binom"]

LARGEST_SHAPE = 1e9

# scipy works these out by long sums or integrals, in a time that grows with their shapes.
_LARGEST_SHAPES = {
    **dict.fromkeys(("betabinom", "betanbinom", "hypergeom", "nhypergeom", "zipfian"), 1e4),
    **dict.fromkeys(("nchypergeom_fisher", "nchypergeom_wallenius", "irwinhall"), 200.0),
    **dict.fromkeys(("studentized_range", "gausshyper"), 200.0),
    **dict.fromkeys(("ksone", "kstwo"), 1e3),
    **dict.fromkeys(("genhyperbolic", "geninvgauss", "norminvgauss"), 200.0),
    **dict.fromkeys(("ncf", "nct", "ncx2", "rice", "skellam"), 1e4),
}

# Each value of their density is itself an integral, too slow to integrate again.
SLOW_DENSITIES = frozenset({"levy_stable", "studentized_range", "kstwo", "ksone"})


@cache
def parameter_names(name: str) -> tuple[str, ...]:
    """A family's shapes, then `loc`, then `scale` unless it is discrete."""
    family = FAMILIES[name]
    shapes = (family.shapes or "").replace(",", " ").split()
    return (*shapes, "loc") if isinstance(family, stats.rv_discrete) else (*shapes, "loc", "scale")


def check_size(name: str, shapes: tuple[float, ...]) -> None:
    """Refuse shapes at which scipy would take minutes, or return noise."""
    largest = _LARGEST_SHAPES.get(name, LARGEST_SHAPE)
    for key, shape in zip(parameter_names(name), shapes, strict=False):
        if shape and not 1 / LARGEST_SHAPE <= abs(shape) <= largest:
            raise ForecastlogError(
                f"{name} takes {key} from 1e-9 to {format_number(largest)} in size. "
                "Past that, use a form such as 54 ± 3 or 3000 x2."
            )


def relies_on_generic(name: str, method: str) -> bool:
    """Whether a family leaves one of the methods that subclasses may define to scipy's fallback."""
    family = type(FAMILIES[name])
    base = stats.rv_discrete if issubclass(family, stats.rv_discrete) else stats.rv_continuous
    return getattr(family, method) is getattr(base, method)
