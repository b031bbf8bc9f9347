"""Reads the files that the command line reads."""

import json
import warnings
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from . import _convert, _native, _results
from ._convert import Array, FilePath

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Channel(_results.Values):
    """One signal of a recording. Whatever takes an array takes it, with its rate, unit and speed.

    Attributes:
        samples: The signal, all finite.
        rate: The sample rate in Hz, if the file states one or has a time column.
        name: The header or variable name, or ``column N``.
        column: The number from 1 that selects this channel.
        unit: The unit of the samples, as the file writes it.
        rpm: The shaft speed, if the file states it.
        rate_doubt: Why `rate` is None although the file says something about time.
        time: When the recording began, in ISO 8601, if the file says.
    """

    samples: Array
    rate: float | None = None
    name: str = ""
    column: int = 0
    unit: str | None = None
    rpm: float | None = None
    rate_doubt: str | None = None
    time: str | None = None

    def __getitem__(self, part: slice) -> "Channel":
        """A stretch of it, such as ``channel[:2048]``."""
        if not isinstance(part, slice) or part.step not in (None, 1):
            raise TypeError("a channel takes a slice with no step; index its `samples` for more")
        return Channel(self.samples[part], self.rate, **facts_of(self, time=None))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the waveform."""
        times, title = _results.time_axis(len(self.samples), self.rate)
        height = (self.name or "Amplitude") + (f" ({self.unit})" if self.unit else "")
        ax = _results.axes(ax, xlabel=title, ylabel=_results.plain(height))
        ax.plot(times, self.samples, linewidth=0.6)
        return ax


def facts_of(signal: object, **changed: Any) -> dict[str, Any]:
    """What a channel that is made from a signal inherits, but for what has `changed`."""
    facts = {key: _convert.carried(signal, key) for key in ("unit", "rpm", "time")}
    return facts | {"name": _convert.carried(signal, "name") or ""} | changed


def read(path: FilePath, channel: str | int | None = None, *, rate: float | None = None) -> Channel:
    """Reads one channel of a recording, in any format that the command line reads.

    Args:
        channel: A name, a part of a name that fits one channel, or a column number from 1 that
            counts every column of the file. Needed only if there are several channels.
        rate: The sample rate in Hz, in place of any that the file states.

    Raises:
        OSError: The file cannot be opened.
        ValueError: It is damaged or holds no signal, or `channel` does not pick one channel.
    """
    found = Channel(**_native.read_channel(path, _convert.choice(channel)))
    return found if rate is None else replace(found, rate=rate, rate_doubt=None)


def read_all(path: FilePath) -> list[Channel]:
    """Reads every channel of a recording, and warns of each that is damaged."""
    channels, problems = _native.read_every_channel(path)
    for problem in problems:
        warnings.warn(problem, stacklevel=2)
    return [Channel(**fields) for fields in channels]


def inspect(
    path: FilePath,
    channel: str | int | None = None,
    *,
    rate: float | None = None,
    report: FilePath | None = None,
) -> dict[str, Any]:
    """What `vibdx inspect --json` prints: each channel's length, rate, level and condition.

    Args:
        report: An HTML file to write, with each channel's waveform, spectrum and IMFs.
    """
    page, choice = _convert.page(report), _convert.choice(channel)
    found: dict[str, Any] = json.loads(_native.inspect(path, choice, rate, page))
    return found
