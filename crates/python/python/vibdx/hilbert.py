"""Instantaneous frequency and the Hilbert spectrum."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native
from ._convert import Array


class Instantaneous(NamedTuple):
    """The envelope, and the frequency in Hz, at each sample of each mode."""

    amplitude: Array
    frequency: Array


class HilbertSpectrum(NamedTuple):
    """The amplitude of a set of modes over time and frequency.

    Attributes:
        times: The middle of each frame, in seconds.
        frequencies: The middle of each bin, from 0 Hz to the Nyquist frequency.
        amplitude: A row for each frequency and a column for each time, as `pcolormesh` takes it.
        marginal: The mean amplitude at each frequency over the whole signal.
    """

    times: Array
    frequencies: Array
    amplitude: Array
    marginal: Array


def instantaneous(imfs: ArrayLike, rate: float) -> Instantaneous:
    """The amplitude and frequency of one mode, or of each row, sampled at `rate` Hz.

    The frequency is the central difference of the analytic signal's phase. It can be negative
    where the signal is not a single mode.
    """
    modes = _convert.signals(imfs)
    amplitude, frequency = _native.instantaneous(np.atleast_2d(modes), rate)
    return Instantaneous(amplitude.reshape(modes.shape), frequency.reshape(modes.shape))


def hilbert_spectrum(
    imfs: ArrayLike, rate: float, *, frames: int = 256, bins: int = 257
) -> HilbertSpectrum:
    """The Hilbert spectrum of modes, a row each, sampled at `rate` Hz.

    Each sample of each mode adds its amplitude to the nearest of `bins` frequencies, unless its
    frequency is negative. There are `frames` times, but at most one for each sample.
    """
    grid, marginal, duration, resolution = _native.hilbert_spectrum(
        _convert.rows(imfs), rate, _convert.count("frames", frames), _convert.count("bins", bins)
    )
    times = (np.arange(len(grid), dtype=np.float64) + 0.5) * duration
    return HilbertSpectrum(times, np.arange(bins, dtype=np.float64) * resolution, grid.T, marginal)
