"""Writes one simulated input: `inputs.py KIND SIZE PATH`."""

import sys
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import polars
from baselines import RATE
from nptdms import ChannelObject, TdmsWriter
from numpy.typing import NDArray
from scipy.io import savemat, wavfile
from scipy.signal import lfilter

SEGMENT = 1024
SEGMENTS_PER_FILE = 250
# The outer, inner and ball fault frequencies of a 6205 at 1800 rpm, and a healthy bearing.
IMPACTS_PER_SECOND = [107.5, 162.5, 141.4, 0]


def vibration(samples: int, seed: int = 0, impact_rate: float = 107.5) -> NDArray[np.float64]:
    """Impacts that ring a resonance, under a shaft tone and noise."""
    seconds = np.arange(samples) / RATE
    impacts = np.diff(np.floor(impact_rate * seconds), prepend=0)
    ringing: NDArray[np.float64] = lfilter([1], [1, -1.7, 0.96], impacts)
    noise = np.random.default_rng(seed).normal(0, 0.2, samples)
    return ringing + 0.3 * np.sin(2 * np.pi * 30 * seconds) + noise


def clusters(rows: int, path: Path) -> None:
    """Four overlapping classes in twelve standardised columns, then the class."""
    random, classes = np.random.default_rng(0), np.arange(rows) % 4
    x = random.normal(0, 0.8, (4, 12))[classes] + random.normal(size=(rows, 12))
    np.save(path, np.column_stack([(x - x.mean(0)) / x.std(0), classes]))


def text(rows: int, path: Path) -> None:
    """Time and four channels: 50 bytes a row."""
    columns = [np.arange(rows) / 50_000] + [vibration(rows, seed) for seed in range(4)]
    np.savetxt(path, np.column_stack(columns), "%.6f", ",", header="time,a,b,c,d", comments="")


def channels(samples: int) -> dict[str, NDArray[np.float64]]:
    return {name: vibration(samples, seed) for seed, name in enumerate("abcd")}


def tdms(samples: int, path: Path) -> None:
    """A segment for each tenth of a second, as a logger writes it."""
    whole = channels(samples)
    with TdmsWriter(path) as file:
        for start in range(0, samples, RATE // 10):
            parts = {name: x[start : start + RATE // 10] for name, x in whole.items()}
            file.write_segment([ChannelObject("group", *part) for part in parts.items()])


def hdf5(samples: int, path: Path) -> None:
    with h5py.File(path, "w") as file:
        file.update(channels(samples))


def with_tachometer(samples: int, path: Path) -> None:
    pulses = np.arange(samples) * 30 / RATE % 1 < 0.1
    np.save(path, np.column_stack([vibration(samples), pulses]))


def matlab(compressed: bool) -> Callable[[int, Path], None]:
    def write(samples: int, path: Path) -> None:
        savemat(path, channels(samples), do_compression=compressed, oned_as="column")

    return write


def labelled(segments: int, path: Path) -> None:
    for file in range(segments // SEGMENTS_PER_FILE):
        folder, impact_rate = path / f"class-{file % 4}", IMPACTS_PER_SECOND[file % 4]
        folder.mkdir(parents=True, exist_ok=True)
        np.save(folder / f"{file}.npy", vibration(SEGMENTS_PER_FILE * SEGMENT, file, impact_rate))


def stream(seconds: int, path: Path) -> None:
    """One column at 25.6 kHz. A minute is repeated."""
    minute = "".join(f"{x:.4f}\n" for x in vibration(60 * 25_600, impact_rate=0))
    with path.open("w") as file:
        file.writelines(minute for _ in range(seconds // 60))


WRITERS: dict[str, Callable[[int, Path], None]] = {
    "signal.npy": lambda samples, path: np.save(path, vibration(samples)),
    "axes.npy": lambda n, path: np.save(path, np.column_stack([vibration(n, s) for s in range(3)])),
    "clusters.npy": clusters,
    "table.csv": text,
    "plain.mat": matlab(compressed=False),
    "zipped.mat": matlab(compressed=True),
    "logged.tdms": tdms,
    "plain.h5": hdf5,
    "table.parquet": lambda n, path: polars.DataFrame(channels(n)).write_parquet(path),
    "pulsed.npy": with_tachometer,
    "sound.wav": lambda n, path: wavfile.write(path, RATE, (4000 * vibration(n)).astype("<i2")),
    "segments": labelled,
    "stream.txt": stream,
}

if __name__ == "__main__":
    kind, size, target = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    unfinished = target.with_stem("unfinished-" + target.stem)
    WRITERS[kind](size, unfinished)
    unfinished.rename(target)
