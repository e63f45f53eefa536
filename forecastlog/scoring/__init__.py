"""Beliefs and outcomes in, calibration and scores out.

The public names load on first use, so that `defensive` can share `losses` without loading scipy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forecastlog.scoring.numeric import Calibration, calibration

__all__ = ["Calibration", "calibration"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.numeric"), name)
