"""The methods that no package on PyPI offers, as a researcher would write them in NumPy and SciPy.

Each imports SciPy itself, so that it adds nothing to another contender's peak memory.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 48_000
HIGHEST, WINDOW = 500, 128
TAPS, STEPS = 30, 30
PERIODS = np.arange(440.0, 450.0, 0.5)


def coherence(x: Any) -> object:
    """The fast spectral coherence, at vibdx's hop and with one transform for each carrier."""
    from scipy import fft

    reach = int(np.ceil(HIGHEST * WINDOW / RATE))
    hop = WINDOW // (reach + 3)
    bins = fft.rfft(sliding_window_view(x, WINDOW)[::hop] * np.hanning(WINDOW)).T
    bins *= ((-1) ** np.arange(len(bins)) / np.sqrt((abs(bins) ** 2).mean(1)))[:, None]
    below = bins.copy()
    for step in range(1, reach + 1):
        below[step:] += bins[:-step]
    products = bins * below.conj() * np.hanning(bins.shape[1])
    lines = fft.fft(products, fft.next_fast_len(bins.shape[1]))
    return abs(lines[:, : int(HIGHEST * hop * lines.shape[1] / RATE) + 1])


def least_squares(x: Any, taps: int) -> tuple[Any, Any]:
    rows = np.ascontiguousarray(sliding_window_view(x - x.mean(), taps))
    return rows, np.linalg.inv(rows.T @ rows)


def med(x: Any) -> object:
    rows, inverse = least_squares(x, TAPS)
    taps = np.zeros(TAPS)
    taps[TAPS // 2 - 1 :][:2] = -1, 1
    for _ in range(STEPS):
        output = rows @ taps
        taps = inverse @ (output * output * output @ rows)
        taps /= np.linalg.norm(taps)
    return rows @ taps


def momeda(x: Any) -> object:
    rows, inverse = least_squares(x, int(1.5 * PERIODS.max()))
    trains = np.zeros((len(PERIODS), len(rows)))
    for train, period in zip(trains, PERIODS, strict=True):
        train[np.arange(0, len(train) - 1, period).round().astype(int)] = 1
    power = (trains @ rows @ inverse @ rows.T) ** 2
    return trains.sum(1) * (trains * power * power).sum(1) / power.sum(1) ** 2


def order_tracking(x: Any) -> object:
    """A run-up from 1500 to 2100 rpm, resampled by cubic spline to 2,000 samples a revolution."""
    from scipy.interpolate import CubicSpline

    revolutions = np.cumsum(np.linspace(1500, 2100, len(x))) / (60 * RATE)
    return CubicSpline(revolutions, x)(np.arange(revolutions[0], revolutions[-1], 1 / 2000))
