"""Journey times: fit a table with text and gaps, then ask more than the mean."""

import pathlib
import tempfile

import numpy as np

import mdn


def journeys(n_rows: int, seed: int) -> dict[str, np.ndarray]:
    """A third of ferry journeys miss a crossing, and take an hour longer."""
    random = np.random.default_rng(seed)
    km = random.uniform(20, 120, n_rows)
    route = random.choice(["bridge", "ferry"], n_rows)
    missed = (route == "ferry") & (random.random(n_rows) < 1 / 3)
    minutes = km * random.normal(1, 0.05, n_rows) + 60 * missed
    km[random.random(n_rows) < 0.02] = np.nan
    return {"km": km, "route": route, "minutes": minutes}


model = mdn.fit(journeys(3000, seed=1), "minutes")
model.calibrate(journeys(1000, seed=2))
scores = model.score(journeys(2000, seed=3))
print(f"NLL {scores['nll']:.2f}; 90% intervals cover {scores['coverage_90']:.0%}")

with tempfile.TemporaryDirectory() as folder:
    path = pathlib.Path(folder, "journeys.safetensors")
    model.save(path)
    answer = mdn.load(path).predict({"km": [50], "route": ["ferry"]})

print(f"50 km by ferry: {answer.mean()[0]:.0f} minutes on average, which never happens")
for start, end in answer.region(0.9).ends[0]:
    print(f"Expect {start:.0f} to {end:.0f} minutes")
print(f"Chance of more than 90 minutes: {answer.upper_tail(90)[0]:.0%}")
