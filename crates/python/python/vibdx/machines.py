"""What follows from a machine: its frequencies, its angle, its velocity, and a simulated one."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _inputs, _native
from ._convert import Array, FilePath, Seed
from ._inputs import Gears, Hints, Recording
from .recordings import Channel, facts_of

Bearing = str | int | Mapping[str, float]


def bearings(catalogue: FilePath | None = None) -> list[dict[str, Any]]:
    """What `vibdx bearings --json` prints: each bearing's "name", "geometry" and "orders"."""
    listed: list[dict[str, Any]] = json.loads(
        _native.bearings(_inputs.stated({"catalogue": catalogue}))
    )
    return listed


def fault_frequencies(
    bearing: Bearing, rpm: float = 60.0, *, catalogue: FilePath | None = None
) -> dict[str, float]:
    """A bearing's "bpfo", "bpfi", "bsf", "ball" (twice that) and "ftf" in Hz: by default, orders.

    Args:
        bearing: A name, a geometry or orders, as in `Hints`.
    """
    stated = _inputs.stated({"bearing": bearing, "rpm": rpm, "catalogue": catalogue})
    if stated.rpm is None:
        raise ValueError(f"`rpm` must be one speed, not {rpm}")
    hz = json.loads(_native.bearings(stated))[0]["hz"]
    hz["spin"] = hz["ball"] / 2 if "ball" in hz else None
    names = {"bpfo": "outer", "bpfi": "inner", "bsf": "spin", "ball": "ball", "ftf": "cage"}
    return {name: hz[element] for name, element in names.items() if hz.get(element)}


def forcing_frequencies(
    *, gears: Gears | None = None, **hints: Unpack[Hints]
) -> list[dict[str, Any]]:
    """Every forcing frequency of a machine, described as for `diagnose`.

    >>> [round(one["hz"], 1) for one in forcing_frequencies(bearing="6205", rpm=1800)]
    [30.0, 107.5, 162.5, 70.7, 141.4, 11.9]

    Returns:
        What `vibdx bearings --machine FILE --json` prints: the "shaft", "part", "name", "order",
        "hz" and "rpm" of each.
    """
    text = _native.forcing_frequencies(_inputs.stated(hints, gears))
    frequencies: list[dict[str, Any]] = json.loads(text)
    return frequencies


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tracked(Channel):
    """A signal at even steps of the shaft's angle, as if that had turned steadily at `rpm`.

    Attributes:
        per_revolution: The samples in a revolution. As a sample rate, it gives spectra in orders.
    """

    per_revolution: int


def order_track(
    x: Recording,
    rate: float | None = None,
    *,
    tach: ArrayLike | None = None,
    rpm: ArrayLike | None = None,
    pulses_per_turn: int | None = None,
    per_revolution: int | None = None,
    channel: str | int | None = None,
) -> Tracked:
    """Computed order tracking (Fyfe and Munck 1997). Where the shaft stands still is left out.

    Args:
        x: A file, a `Channel` or an array.
        tach: A tachometer's pulses, or the speed in rpm at each sample; of a file, that channel.
        rpm: The speed at each sample. Or a speed that the shaft passes through, or its lowest and
            highest, from which it is followed in the vibration.
        per_revolution: By default as many as the slowest revolution has, so that nothing is lost.
    """
    hints: Hints = {"rate": rate, "channel": channel, "pulses_per_turn": pulses_per_turn}
    is_trace = rpm is not None and np.size(rpm) > 2
    if is_trace and tach is not None:
        raise ValueError("give `tach`, or the speed at each sample as `rpm`, and not both")
    speed: Any = {"tach": rpm} if is_trace else {"tach": tach, "rpm": rpm}
    source = _inputs.source(x, hints | speed)
    wanted = _convert.optional_count("per_revolution", per_revolution)
    samples, steps, mean, unit = _native.order_track(source, wanted)
    facts = facts_of(x, rpm=mean, unit=unit)
    return Tracked(samples, steps * mean / 60, **facts, per_revolution=int(steps))


def velocity_rms(
    x: Recording,
    rate: float | None = None,
    unit: str | None = None,
    *,
    band: tuple[float, float] | None = None,
    sensitivity: str | None = None,
    channel: str | int | None = None,
) -> float:
    """The RMS velocity in mm/s of one channel, by which ISO 20816 judges a machine.

    Args:
        unit: That of a signal which states none: of acceleration, velocity or displacement.
        band: Its edges in Hz. By default 10 to 1000, and from 2 for a signal that carries a
            speed below 600 rpm.
    """
    hints: Hints = {"rate": rate, "unit": unit, "sensitivity": sensitivity, "channel": channel}
    return _native.velocity_rms(_inputs.source(x, hints), band and list(band))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Simulated(Channel):
    """A recording of the simulated rig, in g.

    Attributes:
        tach: A tachometer's pulses, one in each revolution.
        speed: The rpm at each sample.
    """

    tach: Array
    speed: Array


def simulate(
    faults: str | Mapping[str, float] | None = None,
    seconds: float = 1.0,
    *,
    seed: Seed = 0,
    rate: float = 12_000.0,
    rpm: float | tuple[float, float] = 1797.0,
    bearing: Bearing = "6205",
    gears: Gears | None = None,
    blades: int | None = None,
    belt: tuple[float, float, float] | None = None,
    load: float = 1.0,
    noise: float = 0.05,
    slip: float = 0.01,
) -> Simulated:
    """Records the simulated rig. It shows that a method runs, and nothing about real machines.

    Args:
        faults: A name, or names with their severities: 0.3 is incipient, 1 plain and 3 near
            failure. They are outer, inner, ball, cage; wear, broken-tooth, broken-mate-tooth,
            eccentric-gear, eccentric-mate; unbalance, misalignment, looseness, belt, blade and
            electrical.
        rpm: The speed, or those at the start and the end of a run-up.
        belt: The diameters of the driving and the driven pulley, and the belt's length.
        load: As a share of the rated one.
        noise: The standard deviation of the white noise, in g.
        slip: That of the time between a bearing's impacts, as a share of it.
    """
    first, last = rpm if isinstance(rpm, tuple | list) else (rpm, None)
    named = {faults: 1.0} if isinstance(faults, str) else faults or {}
    running = {"faults": list(named.items()), "rate": rate, "rpm": first, "final_rpm": last}
    running |= {"load": load, "noise": noise, "slip": slip, "blades": blades, "belt": belt}
    stated = _inputs.stated({"bearing": bearing, "rate": rate}, gears)
    if not 0 < seconds * rate < 2**63:
        raise ValueError(f"`seconds` must be above 0 and finite, not {seconds}")
    samples = round(seconds * rate)
    vibration, tach, speed = _native.simulate(running, stated, samples, _convert.drawn(seed))
    mean = float(speed.mean()) if last else float(first)
    return Simulated(vibration, float(rate), "simulated", 0, "g", mean, tach=tach, speed=speed)
