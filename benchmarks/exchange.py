"""Import and export at scale: python benchmarks/exchange.py [--million]

The table mixes yes/no, normal and quantile beliefs. Its questions, numbers and times are nearly
all distinct, so no cache of repeated cells flatters the result.
"""

import csv
import random
import sys
from datetime import datetime, timedelta

from harness import Targets, measure, scratch

HEADER = "question,probability,mu,sigma,p5,p50,p95,outcome,created,due,resolved,tags"


def prediction(number, draw):
    made = datetime(2015, 1, 1) + timedelta(minutes=5 * number)
    due = made + timedelta(days=draw.randrange(1, 365))
    mu, sigma = round(draw.uniform(-1000, 1000), 2), round(draw.uniform(1, 50), 2)
    cells, outcome = [None] * 6, round(draw.gauss(mu, sigma), 2)
    if number % 3 == 0:
        cells[0], outcome = round(draw.random(), 4), draw.choice(["yes", "no"])
    elif number % 3 == 1:
        cells[1:3] = mu, sigma
    else:
        cells[3:] = round(mu - sigma, 2), mu, round(mu + 2 * sigma, 2)
    known = draw.random() < 0.9
    question, tag = f"What will measurement {number} show?", f"topic-{number % 20}"
    return (
        question,
        *cells,
        outcome if known else None,
        made,
        due.date(),
        due if known else None,
        tag,
    )


def round_(number, draw):
    chance = round(draw.random(), 4)
    outcome = "yes" if draw.random() < chance else "no"
    return datetime(2015, 1, 1) + timedelta(minutes=number), chance, outcome, round(draw.gauss(), 4)


def table(path, header, row, count):
    draw = random.Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header.split(","))
        writer.writerows(row(number, draw) for number in range(count))
    return path


def import_cost(journal, file, *options, runs=3):
    def empty():
        journal.unlink(missing_ok=True)

    return measure(journal, "import", file, *options, runs=runs, before=empty)


def costs(folder, count, runs):
    journal, rows = folder / "journal.db", table(folder / "rows.csv", HEADER, prediction, count)
    found = {"import CSV": import_cost(journal, rows, runs=runs)}
    for ending, name in ("jsonl", "JSON Lines"), ("csv", "CSV"):
        target = folder / f"export.{ending}"
        found[f"export {name}"] = measure(journal, "export", target, "--force", runs=runs)
    return found


def main():
    targets = Targets()
    with scratch() as folder:
        usual = costs(folder, 100_000, runs=3)
        journal = folder / "journal.db"
        rounds = table(folder / "rounds.csv", "time,probability,outcome,x_noise", round_, 100_000)
        others = {
            "import the same CSV again": measure(journal, "import", folder / "rows.csv", runs=3),
            "import JSON Lines": import_cost(journal, folder / "export.jsonl"),
            "import CSV into a stream": import_cost(journal, rounds, "--stream", "rounds"),
        }
        for name, cost in (usual | others).items():
            targets.at_most(f"{name}, 100,000 rows", cost.ratio, 15 if "export" in name else 40)
            targets.at_most(f"{name}, memory", cost.megabytes, 500, "MB")
        if "--million" in sys.argv:
            for name, cost in costs(folder, 1_000_000, runs=1).items():
                growth = cost.seconds / usual[name].seconds
                targets.at_most(f"{name}, a million against 100,000", growth, 12, "times")
    targets.finish()


if __name__ == "__main__":
    main()
