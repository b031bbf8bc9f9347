"""Puts the caller's arrays and settings into the forms that the native module takes."""

import json
import math
import operator
import os
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._results import Result

Array: TypeAlias = NDArray[np.float64]
FilePath: TypeAlias = str | os.PathLike[str]
Seed: TypeAlias = int | np.random.Generator | None

# Rows shorter than this may as well be the channels of one instant.
_LEAST_PLAIN_SAMPLES = 128
_MOST_MODES = 64


def floats(values: ArrayLike) -> Array:
    """Real numbers of any type and stride, as aligned C-ordered float64."""
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise ValueError("the array has masked values; remove or fill them in first")
    if isinstance(values, str | os.PathLike):
        raise TypeError("expected an array of real numbers; read a file with vibdx.read first")
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"expected an array of real numbers, not of {array.dtype}")
    array = np.asarray(array, dtype=np.float64, order="C")
    return array if array.flags.aligned else array.copy()


class Batch(NamedTuple):
    """Signals as the native module takes them.

    Attributes:
        rows: A row for each signal.
        shape: How the signals were arranged; () for a single one.
        axis: Where time was.
    """

    rows: Array
    shape: tuple[int, ...]
    axis: int

    def along_time(self, rows: Array) -> Array:
        """Results that run along time, or frequency, arranged as the signals were."""
        return np.moveaxis(rows.reshape(*self.shape, -1), -1, self.axis)


def batch(values: ArrayLike, axis: int | None, *, are_modes: bool = False) -> Batch:
    """Any number of signals. A single column, as MAT files hold, is one signal."""
    array = floats(values)
    if array.ndim == 0:
        raise ValueError(f"expected a signal or several, not shape {array.shape}")
    if axis is None and array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if axis is None:
        # Our own results always have time last.
        is_ours = isinstance(values, Result)
        axis = -1 if is_ours else _time_axis(values, array.shape, are_modes)
    array = np.moveaxis(array, axis, -1)
    rows = array.reshape(math.prod(array.shape[:-1]), array.shape[-1])
    return Batch(np.ascontiguousarray(rows), array.shape[:-1], axis)


def _time_axis(values: object, shape: tuple[int, ...], are_modes: bool) -> int:
    """The last, unless the array looks like a few long columns."""
    if len(shape) < 2 or shape[-1] >= _LEAST_PLAIN_SAMPLES or max(shape[:-1]) <= 2 * shape[-1]:
        return -1
    has_names = any(isinstance(name, str) for name in getattr(values, "columns", ()))
    if len(shape) == 2 and (has_names or (are_modes and shape[1] <= _MOST_MODES)):
        return 0
    longest = shape.index(max(shape))
    raise ValueError(
        f"an array of shape {shape} may hold signals of {shape[longest]} samples or of {shape[-1]};"
        f" give axis={longest} or axis=-1 to say along which time runs"
    )


def modes(values: ArrayLike, axis: int | None) -> Array:
    """A row for each mode of one signal."""
    found = batch(values, axis, are_modes=True)
    if len(found.shape) > 1:
        raise ValueError("these are the modes of several signals; pass those of one at a time")
    return found.rows


def signal(values: ArrayLike) -> Array:
    """One signal, which may be a single row or column."""
    array = floats(values)
    if array.ndim != 1 and not (array.ndim == 2 and 1 in array.shape):
        raise ValueError(f"expected one signal, not shape {array.shape}; pass one at a time")
    return array.ravel()


def carried(values: object, name: str) -> Any:
    """The rate, unit or rpm that one of our results carries, or that a list of them shares."""
    each = values if isinstance(values, list | tuple) else [values]
    found = {getattr(one, name, None) if isinstance(one, Result) else None for one in each}
    if name == "rate" and len(found) > 1:
        raise ValueError("the signals differ in sample rate; resample them, or pass one at a time")
    return found.pop() if len(found) == 1 else None


def rate_of(values: object, rate: float | None) -> float:
    """The rate that was given, or else the one that the signal carries."""
    rate = carried(values, "rate") if rate is None else rate
    if rate is None:
        raise ValueError("the signal states no sample rate; give `rate` in Hz")
    return float(rate)


def drawn(seed: Seed) -> int:
    """The seed itself, or one from a generator or, for None, from the system."""
    if isinstance(seed, int | np.integer):
        return count("seed", int(seed))
    return int(np.random.default_rng(seed).integers(2**63))


def output(path: FilePath | None, *endings: str) -> str | None:
    """The name of a file to write. Checking it also saves a recording that is named by mistake."""
    name = None if path is None else os.fspath(path)
    if name is not None and not name.lower().endswith(endings):
        raise ValueError(f"{name}: end its name in {endings[0]}")
    return name


def page(path: FilePath | None) -> str | None:
    """The name of a report."""
    return output(path, ".html", ".htm")


def optional_count(name: str, value: int | None) -> int | None:
    """A `count`, or None."""
    return None if value is None else count(name, value)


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
