"""EMD and its ensemble forms, VMD and wavelet packets.

Each takes one signal or a batch of them. `axis` says along which time runs: see `vibdx`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native, _results
from ._convert import Array, Seed
from .recordings import Channel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Modes(_results.Values):
    """A decomposition. ``imfs.sum(axis=-2) + residue`` is the signal.

    Whatever takes an array takes it as its IMFs. Those of a batch have the batch's axes first.

    Attributes:
        imfs: A row for each intrinsic mode function, fastest first.
        residue: What the IMFs leave of the signal.
        real_imfs: How many IMFs were found before the extrema ran out. Later rows are zero.
        centres: For VMD and wavelet packets, each mode's centre frequency: in Hz if there is a
            `rate`, and else in cycles a sample.
        rate: The signal's sample rate, if it carried one.
        rpm: Likewise its speed.
    """

    imfs: Array
    residue: Array
    real_imfs: int | Any
    centres: Array | None = None
    rate: float | None = None
    rpm: float | None = None

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the signal above its modes, each to its own scale, with its share of the energy."""
        if self.residue.ndim > 1:
            raise ValueError("these are the modes of a batch; decompose one signal to plot it")
        rows = np.vstack([self.imfs.sum(axis=0) + self.residue, self.imfs, self.residue])
        rows -= rows.mean(axis=1, keepdims=True)
        rows /= np.abs(rows).max() or 1
        shares = rows[1:].var(axis=1) / (rows[1:].var(axis=1).sum() or 1)
        names = [*(f"IMF {i + 1}" for i in range(len(self.imfs))), "Residue"]
        titles = ["Signal", *(f"{n} ({s:.0%})" for n, s in zip(names, shares, strict=True))]
        times, title = _results.time_axis(rows.shape[1], self.rate)
        ax = _results.axes(ax, xlabel=title)
        # A residue of rounding stays flat.
        heights = 2.2 * np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-6)
        ax.plot(times, (rows / heights).T - np.arange(len(rows)), color="C0", linewidth=0.6)
        ax.set_yticks(-np.arange(len(rows)), titles)
        ax.margins(x=0)
        return ax


@dataclass(frozen=True, eq=False, repr=False)
class WaveletPackets(_results.Values):
    """A signal in bands of equal width. Whatever takes an array takes it as its coefficients.

    Attributes:
        coefficients: A row for each band, the highest first. Reversed, they are PyWavelets'
            ``WaveletPacket(x, wavelet, "symmetric").get_level(level, "freq")``.
        wavelet: The wavelet's name.
    """

    coefficients: Array
    wavelet: str
    _signal: Channel

    @cached_property
    def modes(self) -> Modes:
        """What each band holds of the signal, at the signal's own rate."""
        given = {"imfs": self.coefficients.shape[-2], "wavelet": self.wavelet}
        return _decompose(self._signal, -1, method="wavelet-packets", **given)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the `modes`."""
        return self.modes.plot(ax)


def emd(
    x: ArrayLike,
    imfs: int | None = None,
    sifts: int | None = None,
    *,
    s_number: int | None = None,
    relative_change: float | None = None,
    axis: int | None = None,
) -> Modes:
    """Empirical mode decomposition (Huang et al. 1998).

    Args:
        x: The signal, of any real type, or a batch of them.
        imfs: Exactly this many IMFs. By default as many as the signal has, up to
            floor(log2(len(x))) - 1.
        sifts: Sifts for each IMF, 10 by default. With one of the rules below it is their cap,
            100 by default.
        s_number: Stop sifting once the numbers of extrema and zero crossings have differed by
            at most one, and stayed the same, for this many sifts.
        relative_change: Stop sifting once a sift's squared change, over the energy before it,
            is below this.

    Raises:
        ValueError: The signal is empty or not finite, or a setting is out of range.
    """
    stop = _stop(s_number, relative_change)
    return _decompose(x, axis, method="emd", imfs=imfs, sifts=sifts, stop=stop)


def eemd(
    x: ArrayLike,
    imfs: int | None = None,
    sifts: int | None = None,
    *,
    trials: int = 100,
    noise: float = 0.2,
    seed: Seed = 0,
    s_number: int | None = None,
    relative_change: float | None = None,
    axis: int | None = None,
) -> Modes:
    """Ensemble EMD (Wu and Huang 2009): the mean over EMDs of the signal plus white noise.

    The other arguments are those of `emd`.

    Args:
        trials: Members of the ensemble. They come in pairs of opposite noise, so an odd number
            is rounded up.
        noise: The standard deviation of the noise, as a share of that of the signal.
        seed: The same seed gives the same bits, on any number of threads. None, or a generator,
            gives new noise in each call.
    """
    given = {"imfs": imfs, "sifts": sifts, "stop": _stop(s_number, relative_change)}
    ensemble = {"trials": trials, "noise": noise, "seed": _convert.drawn(seed)}
    return _decompose(x, axis, method="eemd", **given, **ensemble)


def ceemdan(
    x: ArrayLike,
    imfs: int | None = None,
    sifts: int | None = None,
    *,
    trials: int = 100,
    noise: float = 0.2,
    seed: Seed = 0,
    s_number: int | None = None,
    relative_change: float | None = None,
    axis: int | None = None,
) -> Modes:
    """Complete EEMD with adaptive noise (Torres et al. 2011): one ensemble for each IMF.

    The arguments are those of `eemd`.
    """
    given = {"imfs": imfs, "sifts": sifts, "stop": _stop(s_number, relative_change)}
    ensemble = {"trials": trials, "noise": noise, "seed": _convert.drawn(seed)}
    return _decompose(x, axis, method="ceemdan", **given, **ensemble)


def iceemdan(
    x: ArrayLike,
    imfs: int | None = None,
    sifts: int | None = None,
    *,
    trials: int = 100,
    noise: float = 0.2,
    seed: Seed = 0,
    s_number: int | None = None,
    relative_change: float | None = None,
    axis: int | None = None,
) -> Modes:
    """Improved CEEMDAN (Colominas et al. 2014), which avoids its early spurious modes.

    The arguments are those of `eemd`.
    """
    given = {"imfs": imfs, "sifts": sifts, "stop": _stop(s_number, relative_change)}
    ensemble = {"trials": trials, "noise": noise, "seed": _convert.drawn(seed)}
    return _decompose(x, axis, method="iceemdan", **given, **ensemble)


def vmd(
    x: ArrayLike,
    imfs: int,
    alpha: float = 2000.0,
    *,
    tau: float = 0.0,
    tolerance: float = 1e-7,
    iterations: int = 498,
    axis: int | None = None,
) -> Modes:
    """Variational mode decomposition (Dragomiretskiy and Zosso 2014), highest centre first.

    The defaults are those of ``vmdpy.VMD(x, alpha, 0, imfs, 0, 1, 1e-7)``. An odd length is kept.

    Args:
        imfs: The number of modes.
        alpha: How narrow they are: the gain is a half at 1 / sqrt(alpha) cycles a sample from the
            centre.
        tau: The step by which the modes are made to sum to the signal. At 0, noise stays in the
            residue.
        tolerance: It stops once a step's squared change is below this. Unlike vmdpy's, it is
            relative to the signal's variance, so that the unit does not matter.
        iterations: The most steps.
    """
    own = {"alpha": alpha, "tau": tau, "tolerance": tolerance, "iterations": iterations}
    return _decompose(x, axis, method="vmd", imfs=imfs, vmd=own)


def wavelet_packets(
    x: ArrayLike, level: int = 3, wavelet: str = "db4", *, axis: int | None = None
) -> WaveletPackets:
    """The wavelet packet transform (Coifman and Wickerhauser 1992), in 2 ** `level` bands.

    Args:
        wavelet: "haar", "db1" to "db20", "sym2" to "sym10" or "coif1" to "coif5".
    """
    signals = _signals(x, axis)
    bands = _native.wavelet_packets(signals.rows, wavelet, _convert.count("level", level))
    # The modes are made later, by when the caller may have changed the array.
    kept = Channel(signals.rows.reshape(*signals.shape, -1).copy(), **_carried(x))
    return WaveletPackets(bands.reshape(*signals.shape, 2**level, -1), wavelet, kept)


def _stop(s_number: int | None, relative_change: float | None) -> dict[str, object] | None:
    if s_number is not None and relative_change is not None:
        raise ValueError("`s_number` and `relative_change` are two stopping rules; give one")
    is_given = s_number is not None or relative_change is not None
    return {"s_number": s_number, "relative_change": relative_change} if is_given else None


def _signals(x: ArrayLike, axis: int | None) -> _convert.Batch:
    """Unless an axis is named, a single row is one signal too."""
    signals = _convert.batch(x, axis)
    return signals._replace(shape=()) if axis is None and signals.shape == (1,) else signals


def _carried(x: object) -> dict[str, Any]:
    return {name: _convert.carried(x, name) for name in ("rate", "rpm")}


def _decompose(x: ArrayLike, axis: int | None, **given: object) -> Modes:
    (rows, shape, _), facts = _signals(x, axis), _carried(x)
    imfs, residues, real, centres = zip(
        *_native.decompose(rows, _convert.settings(**given)), strict=True
    )
    hertz = np.reshape(centres, (*shape, -1)) * (facts["rate"] or 1) if centres[0] else None
    if not shape:
        return Modes(imfs[0], residues[0], real[0], hertz, **facts)
    padded = np.zeros((len(rows), max(map(len, imfs)), rows.shape[1]))
    for own, found in zip(padded, imfs, strict=True):
        own[: len(found)] = found
    stacked = padded.reshape(*shape, *padded.shape[1:]), np.reshape(residues, (*shape, -1))
    return Modes(*stacked, np.reshape(real, shape), hertz, **facts)
