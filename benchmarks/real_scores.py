"""Known scores of three public records: python benchmarks/real_scores.py DATA_FOLDER

The folder holds `inflation.csv` (Bank of England and ONS), `covid-crowd.csv` (N. Bosse and the
volunteers of epiforecasts/covid-german-forecasts) and `self-experiments.csv` (niplav).
"""

import json
import math
import subprocess
import sys
from pathlib import Path

from harness import FL, scratch

KNOWN = {
    "inflation.csv": {
        "sigma_z": 1.5313417,
        "widen_by": 1.5313417,
        "mean_z": -0.9728526,
        "90% coverage": 0.7458432,
    },
    "covid-crowd.csv": {
        "sigma_z": 15_296.841,
        "widen_by": 2.5780249,
        "wild misses": 49,
        "typos": 4,
        "90% coverage": 0.6005874,
    },
    "self-experiments.csv": {"brier": 0.2502439},
}


def figures(table):
    with scratch() as folder:
        fl = [FL, "--journal", folder / "journal.db"]
        subprocess.run([*fl, "import", table], check=True, capture_output=True)
        scores = json.loads(subprocess.check_output([*fl, "score", "--json"]))
    if numeric := scores["numeric"]:
        counts = {"wild misses": len(numeric["wild"]), "typos": len(numeric["typos"])}
        return numeric | counts | {"90% coverage": numeric["coverage"]["0.9"]}
    return scores["binary"]


def main(data):
    wrong = 0
    for file, known in KNOWN.items():
        found = figures(data / file)
        for name, value in known.items():
            right = math.isclose(found[name], value, rel_tol=2e-7)
            wrong += not right
            print(f"{file:22} {name:14} {found[name]:14.8g} {'ok' if right else f'NOT {value}'}")
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
