"""Entropies of a signal. None depends on the amplitude scale.

Each takes one signal and gives a float, or a row for each signal and gives a value for each.
"""

import warnings
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native
from ._convert import Array

Kind: TypeAlias = Literal["envelope", "permutation", "dispersion", "spectral", "sample", "fuzzy"]
Undefined: TypeAlias = Literal["nan", "bound", "raise"]
# A float for one signal and an array for several, which a caller's types cannot tell apart.
Values: TypeAlias = float | Any


class UndefinedEntropyWarning(RuntimeWarning):
    """No two templates matched, so a sample or fuzzy entropy is NaN."""


def envelope_entropy(x: ArrayLike) -> Values:
    """-sum(p log10 p), with p the Hilbert envelope over its sum. Impacts lower it."""
    return _entropy(x, None, kind="envelope")


def permutation_entropy(
    x: ArrayLike, order: int = 5, delay: int = 1, *, normalise: bool = False
) -> Values:
    """-sum(p ln p) over the rank orders of `order` samples, `delay` apart.

    Of two equal samples the earlier ranks lower. `normalise` divides by ln(order!).
    """
    return _entropy(x, None, kind="permutation", order=order, delay=delay, normalise=normalise)


def dispersion_entropy(
    x: ArrayLike, order: int = 2, delay: int = 1, *, classes: int = 6, normalise: bool = False
) -> Values:
    """-sum(p ln p) over the patterns of `order` samples, each in one of `classes` classes.

    The classes are equally likely under a normal distribution with the signal's mean and
    standard deviation. `normalise` divides by ln(classes ** order).
    """
    return _entropy(
        x, None, kind="dispersion", order=order, delay=delay, classes=classes, normalise=normalise
    )


def spectral_entropy(x: ArrayLike, *, normalise: bool = False) -> Values:
    """-sum(p ln p) over the one-sided periodogram, with the mean removed and no window.

    `normalise` divides by the logarithm of the number of bins.
    """
    return _entropy(x, None, kind="spectral", normalise=normalise)


def sample_entropy(
    x: ArrayLike,
    order: int = 2,
    delay: int = 1,
    *,
    tolerance: float = 0.2,
    undefined: Undefined = "nan",
) -> Values:
    """-ln(A / B), where B pairs of templates match over `order` samples and A over one more.

    Args:
        tolerance: The largest difference that is a match, in standard deviations of the signal.
        undefined: What to do when nothing matches: give NaN with an `UndefinedEntropyWarning`,
            give the largest value possible at this length (use that for features), or raise
            ValueError.
    """
    return _entropy(
        x, None, undefined, kind="sample", order=order, delay=delay, tolerance=tolerance
    )


def fuzzy_entropy(
    x: ArrayLike,
    order: int = 2,
    delay: int = 1,
    *,
    tolerance: float = 0.2,
    power: float = 2.0,
    undefined: Undefined = "nan",
) -> Values:
    """As `sample_entropy`, but each template loses its mean and matches by degree.

    A pair whose largest difference is d standard deviations counts exp(-d**power / tolerance).
    """
    return _entropy(
        x, None, undefined, kind="fuzzy", order=order, delay=delay, tolerance=tolerance, power=power
    )


def multiscale_entropy(
    x: ArrayLike,
    kind: Kind = "sample",
    scales: int = 10,
    *,
    undefined: Undefined = "nan",
    **settings: float,
) -> Array:
    """An entropy at scales 1 to `scales`, along a new last axis.

    At scale s the signal is the means of its consecutive runs of s samples. Sample and fuzzy
    entropy keep the tolerance of scale 1. `settings` are those of that kind's own function.
    """
    curves: Array = _entropy(x, _convert.count("scales", scales), undefined, kind=kind, **settings)
    return curves


def energy_entropy(imfs: ArrayLike) -> Array:
    """Each IMF's term -p ln p, with p its share of their energy. The sum is the energy entropy."""
    return _native.energy_entropy(_convert.rows(imfs))


class Relevance(NamedTuple):
    """For each IMF, its correlation with the signal and the root of its share of the energy."""

    correlation: Array
    energy_index: Array


def imf_relevance(x: ArrayLike, imfs: ArrayLike) -> Relevance:
    """The two figures by which IMFs are chosen for features."""
    return Relevance(*_native.imf_relevance(_convert.signal(x), _convert.rows(imfs)))


def _entropy(
    x: ArrayLike, scales: int | None, undefined: Undefined = "bound", **measure: object
) -> Any:
    if undefined not in ("nan", "bound", "raise"):
        raise ValueError(f"`undefined` must be 'nan', 'bound' or 'raise', not {undefined!r}")
    signals, bounded = _convert.signals(x), undefined == "bound"
    values = _native.entropies(
        np.atleast_2d(signals),
        _convert.settings(**measure),
        1 if scales is None else scales,
        bounded,
    )
    if not bounded and np.isnan(values).any():
        message = (
            f"{measure['kind']} entropy is undefined, as no templates match; use a longer signal,"
            " a larger tolerance, or undefined='bound'"
        )
        if undefined == "raise":
            raise ValueError(message)
        warnings.warn(message, UndefinedEntropyWarning, stacklevel=3)
    if scales is None:
        return float(values[0, 0]) if signals.ndim == 1 else values[:, 0]
    return values[0] if signals.ndim == 1 else values
