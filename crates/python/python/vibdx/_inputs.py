"""Describes recordings, data sets and pipelines to the native module."""

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array, FilePath
from .recordings import Channel

Recording: TypeAlias = FilePath | Channel | ArrayLike
Gears: TypeAlias = tuple[int, int] | str
Pipeline: TypeAlias = FilePath | Mapping[str, Any]


class Hints(TypedDict, total=False):
    """What is known about a recording. It overrides what a file says.

    Attributes:
        machine: A machine file, in place of the ``machine.toml`` nearest to the recording. The
            other hints override it.
        catalogue: A CSV table of your own bearings.
        channel: The channel of a file, as in `read`.
        rate: The sample rate in Hz. It is never guessed.
        unit: The unit of a recording that states none, such as "g" or "mm/s".
        sensitivity: What turns volts into vibration, such as "100 mV/g".
        rpm: The shaft speed, or the lowest and the highest that it may be, such as
            ``(1500, 3300)``. `diagnose` searches that range, unless the file states a speed.
        bearing: A catalogue name, or a geometry such as
            ``{"elements": 9, "diameter": 7.94, "pitch": 39.04}``.
        orders: Its orders instead, such as ``{"bpfo": 3.585, "bpfi": 5.415}``.
        tach: A file's channel, or an array, with a tachometer's pulses or the speed in rpm.
        pulses_per_turn: The tachometer's pulses in one revolution; 1 by default.
    """

    machine: FilePath | None
    catalogue: FilePath | None
    channel: str | int | None
    rate: float | None
    unit: str | None
    sensitivity: str | None
    rpm: float | tuple[float, float] | None
    bearing: str | int | Mapping[str, float] | None
    orders: str | Mapping[str, float] | None
    tach: ArrayLike | None
    pulses_per_turn: int | None


@dataclass
class Stated:
    channel: str | None
    rate: float | None
    unit: str | None
    sensitivity: str | None
    rpm: float | None
    rpm_range: tuple[float, float] | None
    tach: str | None
    pulses_per_turn: int | None
    bearing: str | None
    gears: str | None
    machine: FilePath | None
    catalogue: FilePath | None


@dataclass
class Held:
    samples: Array
    name: str = ""
    column: int = 0
    rate: float | None = None
    unit: str | None = None
    rpm: float | None = None


@dataclass
class Source:
    path: FilePath
    held: Held | None
    tach_samples: Array | None
    stated: Stated


@dataclass
class Recipe:
    name: str | None
    json: str | None
    segment: int | None
    seed: int | None


Data: TypeAlias = Source | list[tuple[Source, str, str | None]]


def stated(hints: Hints, gears: Gears | None = None) -> Stated:
    if unknown := sorted(hints.keys() - Hints.__optional_keys__):
        known = ", ".join(Hints.__annotations__)
        raise TypeError(f"unexpected argument {unknown[0]!r}; a recording takes {known}")
    tach, rpm = hints.get("tach"), hints.get("rpm")
    return Stated(
        channel=_convert.choice(hints.get("channel")),
        rate=_positive("rate", hints.get("rate")),
        unit=hints.get("unit"),
        sensitivity=hints.get("sensitivity"),
        rpm=None if isinstance(rpm, tuple | list) else _positive("rpm", rpm),
        rpm_range=_speeds(rpm) if isinstance(rpm, tuple | list) else None,
        tach=str(tach) if isinstance(tach, str | numbers.Integral) else None,
        pulses_per_turn=_optional_count("pulses_per_turn", hints.get("pulses_per_turn")),
        bearing=_orders(hints),
        gears=gears if gears is None or isinstance(gears, str) else ",".join(map(str, gears)),
        machine=hints.get("machine"),
        catalogue=hints.get("catalogue"),
    )


def source(
    recording: Recording, hints: Hints, name: str = "the signal", gears: Gears | None = None
) -> Source:
    said, tach = stated(hints, gears), hints.get("tach")
    tach_samples = None if tach is None or said.tach else _convert.signal(tach)
    if isinstance(recording, str | os.PathLike):
        return Source(recording, None, tach_samples, said)
    if said.channel or said.tach:
        raise ValueError("only a file has channels to choose from; pass the arrays themselves")
    if not isinstance(recording, Channel):
        return Source(name, Held(_convert.signal(recording)), tach_samples, said)
    facts = recording.name, recording.column, recording.rate, recording.unit, recording.rpm
    return Source(name, Held(_convert.signal(recording.samples), *facts), tach_samples, said)


def references(
    given: Recording | list[Recording] | None, hints: Hints, gears: Gears | None
) -> list[Source]:
    if given is None:
        return []
    if not isinstance(hints.get("tach"), str | numbers.Integral | None):
        raise TypeError("an array for `tach` fits one recording only; give `rpm`, or use files")
    each: list[Any] = [given]
    if isinstance(given, list) and not any(isinstance(one, numbers.Real) for one in given):
        each = list(given)
    return [source(one, hints, "the reference", gears) for one in each]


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


def _speeds(rpm: Sequence[float]) -> tuple[float, float]:
    if len(rpm) != 2 or not 0 < rpm[0] <= rpm[1] < float("inf"):
        raise ValueError(f"`rpm` must be a speed, or two above 0 with the lower first, not {rpm}")
    return rpm[0], rpm[1]


def _optional_count(name: str, value: int | None) -> int | None:
    return None if value is None else _convert.count(name, value)
