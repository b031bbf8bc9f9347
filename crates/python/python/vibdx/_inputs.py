"""Describes recordings, data sets and pipelines to the native module."""

import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array, FilePath
from .recordings import Channel

Recording: TypeAlias = FilePath | Channel | ArrayLike
Pipeline: TypeAlias = FilePath | Mapping[str, Any]


class Hints(TypedDict, total=False):
    """What is known about a recording. It overrides what a file says.

    Attributes:
        channel: The channel of a file, as in `read`.
        rate: The sample rate in Hz. It is never guessed.
        rpm: The shaft speed.
        bearing: A catalogue name, or a geometry such as
            ``{"elements": 9, "diameter": 7.94, "pitch": 39.04}``.
        orders: The fault orders instead, such as ``{"outer": 3.585, "inner": 5.415}``.
        tach: A file's channel, or an array, with a tachometer's pulses or the speed in rpm.
        pulses_per_turn: The tachometer's pulses in one turn; 1 by default.
    """

    channel: str | int | None
    rate: float | None
    rpm: float | None
    bearing: str | int | Mapping[str, float] | None
    orders: str | Mapping[str, float] | None
    tach: ArrayLike | None
    pulses_per_turn: int | None


@dataclass
class Source:
    path: FilePath
    samples: Array | None = None
    unit: str | None = None
    channel: str | None = None
    rate: float | None = None
    rpm: float | None = None
    orders: str | None = None
    tach: str | None = None
    tach_samples: Array | None = None
    pulses_per_turn: int | None = None


@dataclass
class Recipe:
    name: str | None
    json: str | None
    segment: int | None
    seed: int | None


Data: TypeAlias = Source | list[tuple[Source, str, str | None]]


def source(recording: Recording, hints: Hints, name: str = "the signal") -> Source:
    if unknown := sorted(hints.keys() - Hints.__optional_keys__):
        known = ", ".join(Hints.__annotations__)
        raise TypeError(f"unexpected argument {unknown[0]!r}; a recording takes {known}")
    if isinstance(recording, str | os.PathLike):
        found = Source(recording)
    elif isinstance(recording, Channel):
        samples = _convert.signal(recording.samples)
        found = Source(name, samples, recording.unit, rate=recording.rate, rpm=recording.rpm)
    else:
        found = Source(name, _convert.signal(recording))
    found.channel = _convert.choice(hints.get("channel"))
    found.rate = _positive("rate", hints.get("rate")) or found.rate
    found.rpm = _positive("rpm", hints.get("rpm")) or found.rpm
    found.orders = _orders(hints)
    found.pulses_per_turn = _optional_count("pulses_per_turn", hints.get("pulses_per_turn"))
    tach = hints.get("tach")
    if isinstance(tach, str | numbers.Integral):
        found.tach = str(tach)
    elif tach is not None:
        found.tach_samples = _convert.signal(tach)
    if found.samples is not None and (found.channel or found.tach):
        raise ValueError("only a file has channels to choose from; pass the arrays themselves")
    return found


def data(
    dataset: FilePath | Iterable[Recording],
    labels: Iterable[object] | None,
    groups: Iterable[object] | None,
    hints: Hints,
) -> Data:
    if isinstance(dataset, str | os.PathLike):
        if labels is not None or groups is not None:
            raise ValueError("a folder or a manifest has its own labels and groups; give neither")
        stored = source(dataset, hints)
        if stored.tach_samples is not None:
            raise ValueError("for a folder or a manifest, `tach` must name a channel")
        return stored
    if labels is None:
        raise ValueError("a list of recordings needs `labels`, one for each")
    sources = [source(each, hints, f"recording {i}") for i, each in enumerate(dataset)]
    names = [str(label) for label in labels]
    kept = [None] * len(sources) if groups is None else [str(group) for group in groups]
    if not len(sources) == len(names) == len(kept):
        raise ValueError(f"`labels` and `groups` need one entry for each of {len(sources)} signals")
    return list(zip(sources, names, kept, strict=True))


def recipe(pipeline: Pipeline | None, segment: int | None, seed: int | None) -> Recipe:
    overrides = _optional_count("segment", segment), _optional_count("seed", seed)
    if isinstance(pipeline, Mapping):
        return Recipe(None, _convert.settings(**pipeline), *overrides)
    return Recipe(None if pipeline is None else os.fspath(pipeline), None, *overrides)


def _orders(hints: Hints) -> str | None:
    bearing, orders = hints.get("bearing"), hints.get("orders")
    if bearing is not None and orders is not None:
        raise ValueError("give `bearing` or `orders`, not both")
    given = orders if bearing is None else bearing
    if isinstance(given, Mapping):
        return ",".join(f"{key}={value}" for key, value in given.items())
    return None if given is None else str(given)


def _positive(name: str, value: float | None) -> float | None:
    if value is not None and not 0 < value < float("inf"):
        raise ValueError(f"`{name}` must be above 0 and finite, not {value}")
    return value


def _optional_count(name: str, value: int | None) -> int | None:
    return None if value is None else _convert.count(name, value)
