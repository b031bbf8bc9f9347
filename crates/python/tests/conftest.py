import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

# scikit-learn skips one of its checks without this.
os.environ["SCIPY_ARRAY_API"] = "1"
os.environ["MPLBACKEND"] = "agg"

RATE = 12_000
RPM = 1800
ORDERS = {"outer": 3.585, "inner": 5.415}
LABELS = ["inner", "normal", "outer"]
REPOSITORY = Path(__file__).parents[3]


def bearing(label, seed, samples=RATE, rate=RATE):
    """Noise and a shaft tone and, for a fault, impacts at its order that ring at 3 kHz."""
    rng = np.random.default_rng(seed)
    t = np.arange(samples) / rate
    x = 0.1 * rng.normal(size=samples) + 0.05 * np.sin(2 * np.pi * RPM / 60 * t)
    if label in ORDERS:
        since = (t + rng.random()) % (60 / RPM / ORDERS[label])
        load = 1 + (0.6 * np.cos(2 * np.pi * RPM / 60 * t) if label == "inner" else 0)
        ring = 3000 if label == "outer" else 2000
        x += load * np.exp(-900 * since) * np.sin(2 * np.pi * ring * since)
    return x


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    """A folder for each label, with two recordings that state no rate."""
    folder = tmp_path_factory.mktemp("dataset")
    for place, label in enumerate(LABELS):
        (folder / label).mkdir()
        for take in range(2):
            np.save(folder / label / f"{take}.npy", bearing(label, 10 * place + take))
    return folder


@pytest.fixture(scope="session")
def files(dataset):
    return sorted(dataset.glob("*/*.npy"))


@pytest.fixture(scope="session")
def cli():
    """Runs the `vibdx` binary, and parses each line that it prints under --json."""
    binary = Path(os.environ.get("VIBDX_BINARY", REPOSITORY / "target/debug/vibdx"))
    assert binary.exists(), "run `cargo build`, or set VIBDX_BINARY"

    def run(*arguments):
        done = subprocess.run(
            [binary, *map(str, arguments)], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        lines = done.stdout.splitlines() if "--json" in arguments else []
        return [json.loads(line) for line in lines]

    return run
