"""Beliefs and outcomes in, calibration and scores out."""

from forecastlog.scoring.numeric import Calibration, calibration

__all__ = ["Calibration", "calibration"]
