"""Empirical mode decomposition and its ensemble forms."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from . import _convert, _native
from ._convert import Array


@dataclass(frozen=True, eq=False)
class Modes:
    """A decomposition. ``imfs.sum(axis=0) + residue`` is the signal.

    Attributes:
        imfs: A row for each intrinsic mode function, fastest first.
        residue: What the IMFs leave of the signal.
        real_imfs: How many IMFs were found before the extrema ran out. Later rows are zero.
    """

    imfs: Array
    residue: Array
    real_imfs: int


def emd(
    x: ArrayLike,
    imfs: int | None = None,
    sifts: int | None = None,
    *,
    s_number: int | None = None,
    relative_change: float | None = None,
) -> Modes:
    """Empirical mode decomposition (Huang et al. 1998).

    Args:
        x: The signal, of any real type.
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
    return _decompose(x, s_number, relative_change, method="emd", imfs=imfs, sifts=sifts)


def eemd(
    x: ArrayLike,
    imfs: int | None = None,
    sifts: int | None = None,
    *,
    trials: int = 100,
    noise: float = 0.2,
    seed: int = 0,
    s_number: int | None = None,
    relative_change: float | None = None,
) -> Modes:
    """Ensemble EMD (Wu and Huang 2009): the mean over EMDs of the signal plus white noise.

    The other arguments are those of `emd`.

    Args:
        trials: Members of the ensemble. They come in pairs of opposite noise, so an odd number
            is rounded up.
        noise: The standard deviation of the noise, as a share of that of the signal.
        seed: The same seed gives the same bits, on any number of threads.
    """
    given = {"imfs": imfs, "sifts": sifts, "trials": trials, "noise": noise, "seed": seed}
    return _decompose(x, s_number, relative_change, method="eemd", **given)


def ceemdan(
    x: ArrayLike,
    imfs: int | None = None,
    sifts: int | None = None,
    *,
    trials: int = 100,
    noise: float = 0.2,
    seed: int = 0,
    s_number: int | None = None,
    relative_change: float | None = None,
) -> Modes:
    """Complete EEMD with adaptive noise (Torres et al. 2011): one ensemble for each IMF.

    The arguments are those of `eemd`.
    """
    given = {"imfs": imfs, "sifts": sifts, "trials": trials, "noise": noise, "seed": seed}
    return _decompose(x, s_number, relative_change, method="ceemdan", **given)


def iceemdan(
    x: ArrayLike,
    imfs: int | None = None,
    sifts: int | None = None,
    *,
    trials: int = 100,
    noise: float = 0.2,
    seed: int = 0,
    s_number: int | None = None,
    relative_change: float | None = None,
) -> Modes:
    """Improved CEEMDAN (Colominas et al. 2014), which avoids its early spurious modes.

    The arguments are those of `eemd`.
    """
    given = {"imfs": imfs, "sifts": sifts, "trials": trials, "noise": noise, "seed": seed}
    return _decompose(x, s_number, relative_change, method="iceemdan", **given)


def _decompose(
    x: ArrayLike, s_number: int | None, relative_change: float | None, **given: object
) -> Modes:
    if s_number is not None and relative_change is not None:
        raise ValueError("`s_number` and `relative_change` are two stopping rules; give one")
    if s_number is not None or relative_change is not None:
        given["stop"] = {"s_number": s_number, "relative_change": relative_change}
    return Modes(*_native.decompose(_convert.signal(x), _convert.settings(**given)))
