"""Signals made from signals: deconvolution, resampling and segments."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from . import _convert, _native
from ._convert import Array
from .recordings import Channel, facts_of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Deconvolved(Channel):
    """A filter's output: ``np.convolve(x - x.mean(), taps, "valid")``, at the rate of `x`.

    It has no unit, since the filter has changed the spectrum.

    Attributes:
        taps: The filter, whose squares sum to 1.
        kurtosis: That of the output: 3 for Gaussian noise.
        period: From `momeda`, the period with the highest `multipoint_kurtosis`.
        multipoint_kurtosis: For each period that was tried: 1 for a perfect train of impulses.
    """

    taps: Array
    kurtosis: float
    period: float | None = None
    multipoint_kurtosis: Array | None = None


def med(
    x: ArrayLike, taps: int = 30, *, iterations: int = 100, tolerance: float = 1e-4
) -> Deconvolved:
    """Minimum entropy deconvolution (Wiggins 1978): the filter whose output has the most kurtosis.

    It prefers one large impact to many, so use `momeda` where their period is known.

    Args:
        taps: The filter's length.
        iterations: The most steps.
        tolerance: It stops once a step changes the kurtosis by less than this share.
    """
    counts = _convert.count("taps", taps), _convert.count("iterations", iterations)
    return _deconvolved(x, _native.med(_convert.signal(x), *counts, tolerance))


def momeda(
    x: ArrayLike, period: ArrayLike, taps: int | None = None, *, width: int = 1
) -> Deconvolved:
    """MOMEDA (McDonald and Zhao 2017): the filter whose output is most like a train of impulses.

    It makes such a train out of noise too. So try a range of periods, and believe one only if its
    multipoint kurtosis stands out from those around it.

    Args:
        period: In samples, whole or not: ``rate / frequency``. Of several, the best is taken.
        taps: The filter's length; by default one and a half of the longest period.
        width: The samples in each impulse. More bear with impacts that slip.
    """
    periods = _convert.floats(period).ravel()
    counts = _convert.optional_count("taps", taps), _convert.count("width", width)
    found, each = _native.momeda(_convert.signal(x), periods, *counts)
    return _deconvolved(x, found, period=float(periods[each.argmax()]), multipoint_kurtosis=each)


def _deconvolved(x: object, found: tuple[Array, Array, float], **more: Any) -> Deconvolved:
    (output, taps, kurtosis), facts = found, facts_of(x, unit=None)
    rate = _convert.carried(x, "rate")
    return Deconvolved(output, rate, **facts, taps=taps, kurtosis=kurtosis, **more)


def resample(
    x: ArrayLike, rate: float | None = None, *, to: float, axis: int | None = None
) -> Channel | Any:
    """The signal at the rate `to`: a `Channel` from a channel, and an array from an array.

    Nothing changes below 0.9 of the lower Nyquist frequency, and aliases are over 110 dB down.
    """
    signals = _convert.batch(x, axis)
    samples = signals.along_time(_native.resample(signals.rows, _convert.rate_of(x, rate), to))
    return Channel(samples, float(to), **facts_of(x)) if isinstance(x, Channel) else samples


def segments(x: ArrayLike, length: int, overlap: float = 0.0) -> Array:
    """A row for each segment of one signal, as a view that cannot be written to.

    Segments that overlap share samples, so keep a recording's on one side of a split.
    `segment_table` cuts a whole data set, and tells each row's group.

    Args:
        overlap: The share that a segment has in common with the next.
    """
    signal = _convert.signal(x)
    if not 0 < _convert.count("length", length) <= len(signal):
        raise ValueError(f"`length` must be from 1 to the signal's {len(signal)}, not {length}")
    if not 0 <= overlap < 1:
        raise ValueError(f"`overlap` must be a share from 0 to below 1, not {overlap}")
    step = max(int(np.floor(length * (1 - overlap) + 0.5)), 1)
    return sliding_window_view(signal, length)[::step]
