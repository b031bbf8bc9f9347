"""Puts the caller's arrays and settings into the forms that the native module takes."""

import json
import math
import operator
import os
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
FilePath: TypeAlias = str | os.PathLike[str]


def floats(values: ArrayLike) -> Array:
    """Real numbers of any type and stride, as aligned C-ordered float64."""
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise ValueError("the array has masked values; remove or fill them in first")
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"expected an array of real numbers, not of {array.dtype}")
    array = np.asarray(array, dtype=np.float64, order="C")
    return array if array.flags.aligned else array.copy()


def signals(values: ArrayLike) -> Array:
    """One signal, or a row for each. A single column, as MAT files hold, is one signal."""
    array = floats(values)
    if array.ndim not in (1, 2):
        raise ValueError(f"expected a signal or a row for each signal, not shape {array.shape}")
    return array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array


def signal(values: ArrayLike) -> Array:
    """One signal, which may be a single row or column."""
    array = floats(values)
    if array.ndim != 1 and not (array.ndim == 2 and 1 in array.shape):
        raise ValueError(f"expected one signal, not shape {array.shape}; pass one at a time")
    return array.ravel()


def rows(values: ArrayLike) -> Array:
    """A row for each signal, even if there is only one."""
    return np.atleast_2d(signals(values))


def count(name: str, value: int) -> int:
    """A whole number that Rust can take as unsigned."""
    if not 0 <= operator.index(value) < 2**64:
        raise ValueError(f"`{name}` is out of range: {value}")
    return value


def choice(channel: str | int | None) -> str | None:
    """A channel's name or number, as it would be typed on the command line."""
    return None if channel is None else str(channel)


def settings(**values: object) -> str:
    """JSON for a Rust settings type. What is None keeps its default."""
    return json.dumps(_plain("settings", values))


def _plain(name: str, value: object) -> object:
    if isinstance(value, Mapping):
        given = ((key, inner) for key, inner in value.items() if inner is not None)
        return {key.replace("_", "-"): _plain(key, inner) for key, inner in given}
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(name, inner) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"`{name}` must be finite, not {value}")
    return value
