"""Describes recordings, data sets and pipelines to the native module."""

import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array, FilePath
from .recordings import Channel

if TYPE_CHECKING:
    from pandas import DataFrame

Recording: TypeAlias = FilePath | Channel | ArrayLike
Gears: TypeAlias = tuple[int, int] | str
Pipeline: TypeAlias = FilePath | Mapping[str, Any]
Dataset: TypeAlias = "FilePath | DataFrame | Iterable[Recording]"


class Hints(TypedDict, total=False):
    """What is known about a recording. It overrides what a file says.

    With a list of recordings, a list of rates, speeds, units, channels or bearings gives each its
    own.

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
    channel: str | int | list[str | int] | None
    rate: float | list[float] | None
    unit: str | list[str] | None
    sensitivity: str | None
    rpm: float | tuple[float, float] | list[float] | None
    bearing: str | int | Mapping[str, float] | list[str] | None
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
    fatal: list[FilePath] = field(default_factory=list)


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


@dataclass
class Listing:
    path: FilePath
    text: str | None
    stated: Stated


@dataclass
class Route:
    path: FilePath
    baseline: int | None
    state: FilePath | None
    settle: float
    stated: Stated


Data: TypeAlias = Listing | list[tuple[Source, str, str | None]]
# The hints that may differ from one recording of a list to the next.
_OWN = ("rate", "rpm", "unit", "channel", "bearing")
_WORDS = ("label", "class", "group")


def stated(hints: Hints, gears: Gears | None = None) -> Stated:
    if unknown := sorted(hints.keys() - Hints.__optional_keys__):
        known = ", ".join(Hints.__annotations__)
        raise TypeError(f"unexpected argument {unknown[0]!r}; a recording takes {known}")
    given: dict[str, Any] = dict(hints)
    tach = given.get("tach")
    rpm: Any = given.get("rpm")
    is_range = np.ndim(rpm) == 1 and np.size(rpm) == 2
    for name in _OWN:
        if np.ndim(given.get(name, 0)) and not (name == "rpm" and is_range):
            raise ValueError(
                f"`{name}` takes one value here; several need a list of recordings, or a column of"
                " a manifest" + (". A speed at each sample is a `tach`" if name == "rpm" else "")
            )
    return Stated(
        channel=_convert.choice(given.get("channel")),
        rate=_positive("rate", given.get("rate")),
        unit=given.get("unit"),
        sensitivity=hints.get("sensitivity"),
        rpm=None if is_range else _positive("rpm", rpm),
        rpm_range=_speeds(*given["rpm"]) if is_range else None,
        tach=str(tach) if isinstance(tach, str | numbers.Integral) else None,
        pulses_per_turn=_convert.optional_count("pulses_per_turn", hints.get("pulses_per_turn")),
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


def listing(dataset: Dataset, hints: Hints, gears: Gears | None = None) -> Listing | None:
    """A folder, a manifest or a frame that stands for one. None for anything else."""
    if isinstance(dataset, str | os.PathLike):
        path, text = dataset, None
    elif hasattr(dataset, "to_csv") and hasattr(dataset, "columns"):
        path, text = "the frame", _manifest(cast("DataFrame", dataset))
    else:
        return None
    said = stated(hints, gears)
    if hints.get("tach") is not None and said.tach is None:
        raise ValueError("for a folder or a manifest, `tach` must name a channel")
    return Listing(path, text, said)


def _manifest(frame: "DataFrame") -> str:
    frame = frame.reset_index(drop=not any(frame.index.names)).convert_dtypes()
    # A speed with exactly three decimals would read as one with a thousands separator too.
    for name in frame.select_dtypes("float"):
        if str(name).lower() not in _WORDS:
            frame[name] = frame[name].map("{:.12f}".format, na_action="ignore")
    return frame.to_csv(index=False)


def data(
    dataset: Dataset, labels: Iterable[object] | None, groups: Iterable[object] | None, hints: Hints
) -> Data:
    if stored := listing(dataset, hints):
        if labels is not None or groups is not None:
            raise ValueError("a folder or a manifest has its own labels and groups; give neither")
        return stored
    if labels is None:
        raise ValueError("a list of recordings needs `labels`, one for each")
    recordings = list(cast("Iterable[Recording]", dataset))
    given: dict[str, Any] = dict(hints)
    # A pair of speeds is a range, as everywhere.
    own = {k: list(v) for k in _OWN if np.ndim(v := given.get(k, 0)) and not _is_pair(k, v)}
    names = [str(label) for label in labels]
    kept = [None] * len(recordings) if groups is None else [str(group) for group in groups]
    for name, values in [("labels", names), ("groups", kept), *own.items()]:
        if len(values) != len(recordings):
            raise ValueError(f"`{name}` needs one entry for each of {len(recordings)} signals")
    each = (cast(Hints, given | {k: v[i] for k, v in own.items()}) for i in range(len(names)))
    sources = map(source, recordings, each, (f"recording {i}" for i in range(len(names))))
    return list(zip(sources, names, kept, strict=True))


def _is_pair(name: str, value: object) -> bool:
    return name == "rpm" and isinstance(value, tuple) and len(value) == 2


def recipe(pipeline: Pipeline | None, segment: int | None, seed: int | None) -> Recipe:
    overrides = _convert.optional_count("segment", segment), _convert.optional_count("seed", seed)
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


def _speeds(lowest: float, highest: float) -> tuple[float, float]:
    if not 0 < lowest <= highest < float("inf"):
        raise ValueError(
            f"`rpm` must be a speed, or two above 0 with the lower first, not {lowest, highest}"
        )
    return lowest, highest
