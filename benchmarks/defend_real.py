"""The Brier score of `fl defend` on real streams, beside online Platt scaling.

    python benchmarks/defend_real.py FOLDER

FOLDER holds the files named below. docs/defensive-forecasting.md says where each is from.
"""

import sys
from pathlib import Path

import numpy as np
from harness import scratch

from forecastlog import Journal

NFL_COLUMNS = {"time": "date", "probability": "prob1", "outcome": "prob1_outcome"}

# Each file, how to import it, and the score that a change must not rise above.
STREAMS = [
    ("nba.csv", {}, 0.2130),
    ("tampere-rain.csv", {}, 0.1269),
    ("tampere-amount.csv", {}, 0.2919),
    ("soccer.csv", {}, 0.5949),
    ("seattle-weather.csv", {"columns": {"outcome": "weather"}}, 0.4576),
    ("nfl.csv", {"columns": NFL_COLUMNS, "skip_invalid": True}, 0.2213),
]


def online_platt(stated, outcomes, slope):
    """The Brier score of Platt scaling fitted by Online Newton Step, as Gupta and Ramdas do
    (ICML 2023), with a step of 10 and a first curvature of 100. It starts from this `slope`."""
    stated = np.clip(stated, 0.01, 0.99)
    inputs = np.column_stack([np.log(stated / (1 - stated)), np.ones(len(stated))])
    weights, curvature = np.array([slope, 0.0]), 100 * np.eye(2)
    errors = []
    for row, outcome in zip(inputs, outcomes, strict=True):
        errors.append(1 / (1 + np.exp(-weights @ row)) - outcome)
        gradient = errors[-1] * row
        curvature += np.outer(gradient, gradient)
        weights -= 10 * np.linalg.solve(curvature, gradient)
    return float(np.mean(np.square(errors)))


def main(data):
    print(
        "| Stream | Rounds | Stated | Base rate | Platt from 0 | Platt from 1 | Plain | Defended |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    missed = []
    with scratch() as folder:
        journal = Journal(folder / "journal.db")
        for name, options, ceiling in STREAMS:
            journal.import_file(Path(data) / name, stream=name, **options)
            defence, plain = journal.defend(name), journal.defend(name, plain=True)
            brier, platt = defence.scores["brier"], [None, None]
            if defence.protocol == "binary":
                stated = [each.stated[1] for each in defence.rounds]
                outcomes = [each.outcome == "yes" for each in defence.rounds]
                platt = [online_platt(stated, outcomes, slope) for slope in (0.0, 1.0)]
            scores = brier.stated, brier.base_rate, *platt, plain.scores["brier"].defended
            cells = ["" if each is None else f"{each:.4f}" for each in (*scores, brier.defended)]
            print(f"| {name} | {defence.n:,} | {' | '.join(cells)} |", flush=True)
            certified = defence.certificate.holds and plain.certificate.holds
            if not (certified and brier.defended <= min([ceiling, *filter(None, platt)])):
                missed.append(name)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
