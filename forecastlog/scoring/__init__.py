"""Beliefs and outcomes in, calibration and scores out.

It imports nothing itself, so that `defensive` can share `losses` without loading scipy.
"""
