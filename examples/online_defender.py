"""Correct a model's probabilities as they come, with no journal.

The simulated model is too bold: when it says 90%, the event happens 75% of the time.
"""

import random

from forecastlog import Defender

chance, defender = random.Random(1), Defender(["no", "yes"])
for _ in range(2000):
    stated, truth = chance.choice([(0.9, 0.75), (0.5, 0.5), (0.1, 0.25)])
    defender.forecast(stated={"no": 1 - stated, "yes": stated})
    defender.observe("yes" if chance.random() < truth else "no")

print(
    f"When the model says 90%, say {defender.forecast(stated={'no': 0.1, 'yes': 0.9})['yes']:.0%}"
)
print(f"The certificate holds: {defender.certificate().holds}")
