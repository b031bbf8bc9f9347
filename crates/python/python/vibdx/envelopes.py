"""Envelope analysis, and the two maps that tell where to do it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native, _results
from ._convert import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A plot with marks shows this many harmonics of the highest.
_HARMONICS_SHOWN = 3.3


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum(_results.Result):
    """Amplitudes from 0 Hz. It unpacks as ``frequencies, amplitude``.

    Attributes:
        frequencies: In Hz.
        amplitude: One for each; for a batch, along the axis that time had.
        rpm: The signal's speed, if it carried one.
    """

    frequencies: Array
    amplitude: Array
    rpm: float | None = None

    def __iter__(self) -> Iterator[Array]:
        return iter((self.frequencies, self.amplitude))

    @property
    def orders(self) -> Array:
        """The frequencies in cycles a revolution."""
        if self.rpm is None:
            raise ValueError("the signal carried no speed; divide `frequencies` by rpm / 60")
        return self.frequencies * (60 / self.rpm)

    def plot(self, ax: "Axes | None" = None, marks: Mapping[str, float] | None = None) -> "Axes":
        """Draws it, with a line at each of `marks` in Hz, such as `fault_frequencies`."""
        if self.amplitude.ndim > 1:
            raise ValueError("these are the spectra of a batch; take that of one signal to plot it")
        ax = _results.axes(ax, xlabel="Frequency (Hz)", ylabel="Envelope amplitude")
        top = _HARMONICS_SHOWN * max(marks.values()) if marks else np.inf
        # The first lines hold the window's own shape.
        shown = (self.frequencies <= top) & (np.arange(len(self.frequencies)) > 2)
        ax.plot(self.frequencies[shown], self.amplitude[shown], linewidth=0.8, zorder=3)
        for place, (name, hz) in enumerate((marks or {}).items(), 1):
            label = f"{_results.plain(name)} {hz:.1f} Hz"
            ax.axvline(hz, color=f"C{place}", linestyle="--", linewidth=0.8, label=label)
        if marks:
            ax.legend(loc="upper right", fontsize="small")
        ax.set(xlim=(0, min(top, self.frequencies[-1])), ylim=(0, None))
        return ax


@dataclass(frozen=True, eq=False, repr=False)
class Kurtogram(_results.Result):
    """How impulsive each band is. `envelope_spectrum` takes it as its `band`.

    Attributes:
        kurtosis: A row for each level and a column for each of `frequencies`: 0 for Gaussian
            noise, -1 for a tone, and more for impacts.
        levels: Level k has 2 ** k bands: 0, 1, 1.6, 2, 2.6 and so on.
        frequencies: The middle of each column, in Hz.
        band: The edges in Hz of the most impulsive band.
        highest: Its kurtosis.
    """

    kurtosis: Array
    levels: Array
    frequencies: Array
    band: tuple[float, float]
    highest: float

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the map, with a frame around the best band."""
        ax = _results.axes(ax, xlabel="Frequency (Hz)", ylabel="Level")
        rows, (low, high) = np.arange(len(self.levels)), self.band
        mesh = ax.pcolormesh(self.frequencies, rows, self.kurtosis.clip(0), rasterized=True)
        row = float(self.kurtosis.max(axis=1).argmax())
        ax.barh(row, high - low, 1, low, fill=False, edgecolor="red")
        ax.set_yticks(rows, [f"{level:.2g}" for level in self.levels])
        ax.set_ylim(len(rows) - 0.5, -0.5)
        ax.figure.colorbar(mesh, ax=ax, label="Spectral kurtosis")
        return ax


@dataclass(frozen=True, eq=False, repr=False)
class SpectralCoherence(_results.Result):
    """How strongly each carrier frequency is modulated at each cyclic frequency.

    Attributes:
        coherence: Its magnitude, with a row for each carrier and a column for each cyclic
            frequency. Noise whose amplitude swings by a share m reads m / (1 + m**2 / 2).
        frequencies: The carriers, in Hz.
        cyclic_frequencies: In Hz.
        enhanced_envelope: The enhanced envelope spectrum: the mean over the carriers of the band.
    """

    coherence: Array
    frequencies: Array
    cyclic_frequencies: Array
    enhanced_envelope: Spectrum

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the map. A column shows its highest value, so that no line is lost."""
        ax = _results.axes(ax, xlabel="Cyclic frequency (Hz)", ylabel="Carrier frequency (Hz)")
        lines = len(self.cyclic_frequencies)
        # Every signal is coherent at 0 Hz.
        starts = np.arange(min(3, lines - 1), lines, -(-lines // 300))
        peaks = np.maximum.reduceat(self.coherence, starts, axis=1)
        mesh = ax.pcolormesh(
            self.cyclic_frequencies[starts], self.frequencies, peaks, rasterized=True
        )
        ax.figure.colorbar(mesh, ax=ax, label="Coherence")
        return ax


Band: TypeAlias = tuple[float, float] | Kurtogram | None


def envelope_spectrum(
    x: ArrayLike,
    rate: float | None = None,
    band: Band = None,
    *,
    squared: bool = False,
    whiten: bool = False,
    axis: int | None = None,
) -> Spectrum:
    """The amplitude spectrum of a band's envelope, under a Hann window (Randall and Antoni 2011).

    A carrier of amplitude A that swings by a share m reads A * m.

    Args:
        band: Its edges in Hz, or a `kurtogram` for its best band. By default the whole signal.
        squared: Square the envelope, which adds no harmonics of its own.
        whiten: First flatten tones and resonances, as `diagnose` does, so that gears and hum do
            not pass for modulation. A line's amplitude is then its depth: a share of the mean.
    """
    signals, rate = _convert.batch(x, axis), _convert.rate_of(x, rate)
    rows, step = _native.envelope_spectrum(signals.rows, rate, _edges(band), squared, whiten)
    frequencies = np.arange(rows.shape[1], dtype=np.float64) * step
    return Spectrum(frequencies, signals.along_time(rows), _convert.carried(x, "rpm"))


def kurtogram(x: ArrayLike, rate: float | None = None, levels: int | None = None) -> Kurtogram:
    """The fast kurtogram (Antoni 2007) of one signal. A single knock can lead it astray.

    Args:
        levels: The narrowest of its bands are 2 ** `levels`. By default 7, or as many as leave
            each band 128 samples.
    """
    rate, depth = _convert.rate_of(x, rate), _convert.optional_count("levels", levels)
    rows, ((low, high), highest) = _native.kurtogram(_convert.signal(x), rate, depth)
    columns = 3 * len(rows[-1])
    grid = np.array([np.repeat(row, columns // len(row)) for row in rows])
    middles = (np.arange(columns, dtype=np.float64) + 0.5) * (rate / 2 / columns)
    return Kurtogram(grid, np.log2([len(row) for row in rows]), middles, (low, high), highest)


def spectral_coherence(
    x: ArrayLike,
    rate: float | None = None,
    highest: float | None = None,
    *,
    window: int = 128,
    band: Band = None,
) -> SpectralCoherence:
    """The fast spectral coherence (Antoni, Xin and Hamzaoui 2017) of one signal.

    Args:
        highest: The highest cyclic frequency in Hz; by default a sixteenth of the rate.
        window: Samples in the Hann window, which sets the carriers' resolution.
        band: The carriers of the enhanced envelope spectrum; by default all.
    """
    rate, length = _convert.rate_of(x, rate), _convert.count("window", window)
    (grid, step), resolution, envelope = _native.spectral_coherence(
        _convert.signal(x), rate, rate / 16 if highest is None else highest, length, _edges(band)
    )
    carriers, cyclic = (np.arange(count, dtype=np.float64) for count in grid.shape)
    enhanced = Spectrum(cyclic * step, envelope, _convert.carried(x, "rpm"))
    return SpectralCoherence(grid, carriers * resolution, enhanced.frequencies, enhanced)


def _edges(band: Band) -> list[float] | None:
    edges = band.band if isinstance(band, Kurtogram) else band
    if edges is not None and np.shape(edges) != (2,):
        raise ValueError(f"`band` must be its lower and upper edge in Hz, not {band}")
    return None if edges is None else [float(edge) for edge in edges]
