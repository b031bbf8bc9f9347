"""Entropies of a signal. None depends on the amplitude scale.

Each takes one signal and gives a float, or a batch and gives a value for each. `axis` says along
which time runs: see `vibdx`.
"""

import math
import warnings
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native
from ._convert import Array

Kind: TypeAlias = Literal[
    "envelope", "permutation", "dispersion", "spectral", "sample", "fuzzy", "approximate"
]
Undefined: TypeAlias = Literal["nan", "bound", "raise"]
# A float for one signal and an array for several, which a caller's types cannot tell apart.
Values: TypeAlias = float | Any


class UndefinedEntropyWarning(RuntimeWarning):
    """No two templates matched, so a sample or fuzzy entropy is NaN."""


def envelope_entropy(x: ArrayLike, *, axis: int | None = None) -> Values:
    """-sum(p log10 p), with p the Hilbert envelope over its sum. Impacts lower it."""
    return _entropy(x, axis, None, kind="envelope")


def permutation_entropy(
    x: ArrayLike,
    order: int = 5,
    delay: int = 1,
    *,
    normalise: bool = False,
    axis: int | None = None,
) -> Values:
    """-sum(p ln p) over the rank orders of `order` samples, `delay` apart.

    Of two equal samples the earlier ranks lower. `normalise` divides by ln(order!).
    """
    return _entropy(
        x, axis, None, kind="permutation", order=order, delay=delay, normalise=normalise
    )


def dispersion_entropy(
    x: ArrayLike,
    order: int = 2,
    delay: int = 1,
    *,
    classes: int = 6,
    normalise: bool = False,
    axis: int | None = None,
) -> Values:
    """-sum(p ln p) over the patterns of `order` samples, each in one of `classes` classes.

    The classes are equally likely under a normal distribution with the signal's mean and
    standard deviation. `normalise` divides by ln(classes ** order).
    """
    return _entropy(
        x,
        axis,
        None,
        kind="dispersion",
        order=order,
        delay=delay,
        classes=classes,
        normalise=normalise,
    )


def spectral_entropy(x: ArrayLike, *, normalise: bool = False, axis: int | None = None) -> Values:
    """-sum(p ln p) over the one-sided periodogram, with the mean removed and no window.

    `normalise` divides by the logarithm of the number of bins.
    """
    return _entropy(x, axis, None, kind="spectral", normalise=normalise)


def sample_entropy(
    x: ArrayLike,
    order: int = 2,
    delay: int = 1,
    *,
    tolerance: float = 0.2,
    undefined: Undefined = "nan",
    axis: int | None = None,
) -> Values:
    """-ln(A / B), where B pairs of templates match over `order` samples and A over one more.

    Args:
        tolerance: The largest difference that is a match, in standard deviations of the signal.
        undefined: What to do when nothing matches: give NaN with an `UndefinedEntropyWarning`,
            give the largest value possible at this length (use that for features), or raise
            ValueError.
    """
    return _entropy(
        x, axis, None, undefined, kind="sample", order=order, delay=delay, tolerance=tolerance
    )


def fuzzy_entropy(
    x: ArrayLike,
    order: int = 2,
    delay: int = 1,
    *,
    tolerance: float = 0.2,
    power: float = 2.0,
    undefined: Undefined = "nan",
    axis: int | None = None,
) -> Values:
    """As `sample_entropy`, but each template loses its mean and matches by degree.

    A pair whose largest difference is d standard deviations counts exp(-d**power / tolerance).
    """
    return _entropy(
        x,
        axis,
        None,
        undefined,
        kind="fuzzy",
        order=order,
        delay=delay,
        tolerance=tolerance,
        power=power,
    )


def approximate_entropy(
    x: ArrayLike, order: int = 2, delay: int = 1, *, tolerance: float = 0.2, axis: int | None = None
) -> Values:
    """Pincus's forerunner of `sample_entropy`, in which each template matches itself too."""
    return _entropy(
        x, axis, None, kind="approximate", order=order, delay=delay, tolerance=tolerance
    )


def multiscale_entropy(
    x: ArrayLike,
    kind: Kind = "sample",
    scales: int = 10,
    *,
    undefined: Undefined = "nan",
    axis: int | None = None,
    **settings: float,
) -> Array:
    """An entropy at scales 1 to `scales`, along a new last axis.

    At scale s the signal is the means of its consecutive runs of s samples. A tolerance stays that
    of scale 1. `settings` are those of that kind's own function.
    """
    curves: Array = _entropy(x, axis, scales, undefined, False, kind=kind, **settings)
    return curves


def refined_composite_entropy(
    x: ArrayLike,
    kind: Literal["sample", "fuzzy", "permutation", "dispersion"] = "sample",
    scales: int = 10,
    *,
    undefined: Undefined = "nan",
    axis: int | None = None,
    **settings: float,
) -> Array:
    """The refined composite `multiscale_entropy` (Wu et al. 2014), which steadies short signals.

    At scale s the runs start at each of s samples in turn, and their matches or patterns are
    counted together.
    """
    curves: Array = _entropy(x, axis, scales, undefined, True, kind=kind, **settings)
    return curves


def energy_entropy(imfs: ArrayLike, *, axis: int | None = None) -> Array:
    """Each IMF's term -p ln p, with p its share of their energy. The sum is the energy entropy."""
    rows, shape, _ = _convert.batch(imfs, axis, are_modes=True)
    signals = rows.reshape(math.prod(shape[:-1]), *shape[-1:] or [1], rows.shape[1])
    return np.reshape([_native.energy_entropy(modes) for modes in signals], shape or 1)


class Relevance(NamedTuple):
    """For each IMF, its correlation with the signal and the root of its share of the energy."""

    correlation: Array
    energy_index: Array


def imf_relevance(x: ArrayLike, imfs: ArrayLike, *, axis: int | None = None) -> Relevance:
    """The two figures by which IMFs are chosen for features."""
    return Relevance(*_native.imf_relevance(_convert.signal(x), _convert.modes(imfs, axis)))


def _entropy(
    x: ArrayLike,
    axis: int | None,
    scales: int | None,
    undefined: Undefined = "bound",
    is_composite: bool = False,
    /,
    **measure: object,
) -> Any:
    if undefined not in ("nan", "bound", "raise"):
        raise ValueError(f"`undefined` must be 'nan', 'bound' or 'raise', not {undefined!r}")
    (rows, shape, _), bounded = _convert.batch(x, axis), undefined == "bound"
    count = 1 if scales is None else _convert.count("scales", scales)
    values = _native.entropies(rows, _convert.settings(**measure), count, is_composite, bounded)
    if not bounded and np.isnan(values).any():
        message = (
            f"{measure['kind']} entropy is undefined, as no templates match; use a longer signal,"
            " a larger tolerance, or undefined='bound'"
        )
        if undefined == "raise":
            raise ValueError(message)
        warnings.warn(message, UndefinedEntropyWarning, stacklevel=3)
    if scales is None:
        return values.reshape(shape) if shape else float(values[0, 0])
    return values.reshape(*shape, scales)
