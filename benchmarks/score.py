"""`fl score` on 1,000 and 100,000 simulated predictions: python benchmarks/score.py"""

import csv
import random
from datetime import date, timedelta

from harness import Targets, measure, scratch
from records import simulated_journal

from forecastlog import Journal

TARGETS = {1_000: 3.5, 100_000: 12}
MEGABYTES = 400


def normal(rng):
    mu, sigma = round(rng.uniform(100, 900), 1), round(rng.uniform(1, 30), 1)
    return f"{mu} ± {sigma}", round(rng.gauss(mu, 1.4 * sigma), 2)


def skewed(rng):
    mu = rng.randint(100, 90_000)
    low, high = round(mu * rng.uniform(0.5, 0.9)), round(mu * rng.uniform(1.2, 2))
    forms = [f"{mu} x1.4", f"{low} to {high}", f"p10={low} p50={mu} p90={high}"]
    return rng.choice(forms), round(mu * rng.lognormvariate(0, 0.4))


def yes_no(rng):
    percent = round(rng.uniform(1, 99), 2)
    return f"{percent}%", "yes" if rng.uniform(0, 100) < 10 + 0.8 * percent else "no"


def imported(maker):
    return lambda path, n: simulated(path, maker, n)


RECORDS = {
    "normal": imported(normal),
    "skewed": imported(skewed),
    "yes/no": imported(yes_no),
    "mixed and updated": simulated_journal,
}


def simulated(path, maker, n):
    rng, table = random.Random(n), path.with_suffix(".csv")
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["question", "belief", "outcome", "created", "resolved", "tags", "unit"])
        for at in range(n):
            made = date(2015, 1, 1) + timedelta(at * 3000 // n)
            ended = made + timedelta(rng.randint(1, 200))
            tag = f"topic-{rng.randrange(12)}"
            writer.writerow([f"Simulated question {at}", *maker(rng), made, ended, tag, "kg"])
    Journal(path).import_file(table)


def main():
    targets = Targets()
    for name, fill in RECORDS.items():
        for n, limit in TARGETS.items():
            with scratch() as folder:
                fill(folder / "journal.db", n)
                cost = measure(folder / "journal.db", "score", runs=5)
            targets.at_most(f"score, {n:,} {name}", cost.ratio, limit)
        targets.at_most(f"score, {n:,} {name}: memory", cost.megabytes, MEGABYTES, "MB")
    targets.finish()


if __name__ == "__main__":
    main()
