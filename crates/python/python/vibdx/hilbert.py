"""Instantaneous frequency and the Hilbert spectrum."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native, _results
from ._convert import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the amplitude over time and frequency."""
        ax = _results.axes(ax, xlabel="Time (s)", ylabel="Frequency (Hz)")
        mesh = ax.pcolormesh(self.times, self.frequencies, self.amplitude, rasterized=True)
        ax.figure.colorbar(mesh, ax=ax, label="Amplitude")
        return ax

    def _repr_png_(self) -> bytes | None:
        return _results.png(self)


def instantaneous(
    imfs: ArrayLike, rate: float | None = None, *, axis: int | None = None
) -> Instantaneous:
    """The amplitude and frequency of one mode, or of each row, sampled at `rate` Hz.

    The frequency is the central difference of the analytic signal's phase. It can be negative
    where the signal is not a single mode.
    """
    modes = _convert.batch(imfs, axis, are_modes=True)
    found = _native.instantaneous(modes.rows, _convert.rate_of(imfs, rate))
    return Instantaneous(*map(modes.along_time, found))


def hilbert_spectrum(
    imfs: ArrayLike,
    rate: float | None = None,
    *,
    frames: int = 256,
    bins: int = 257,
    axis: int | None = None,
) -> HilbertSpectrum:
    """The Hilbert spectrum of modes, a row each, sampled at `rate` Hz.

    Each sample of each mode adds its amplitude to the nearest of `bins` frequencies, unless its
    frequency is negative. There are `frames` times, but at most one for each sample.
    """
    grid, marginal, duration, resolution = _native.hilbert_spectrum(
        _convert.modes(imfs, axis),
        _convert.rate_of(imfs, rate),
        _convert.count("frames", frames),
        _convert.count("bins", bins),
    )
    times = (np.arange(len(grid), dtype=np.float64) + 0.5) * duration
    return HilbertSpectrum(times, np.arange(bins, dtype=np.float64) * resolution, grid.T, marginal)
