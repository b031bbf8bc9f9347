"""A pipeline's features, as `vibdx features` computes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _convert, _inputs, _native, _results
from ._convert import Array
from ._inputs import Dataset, Hints, Pipeline, Recording

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Features(_results.Values):
    """The features of one recording.

    Attributes:
        values: A row for each segment, not standardised.
        names: The names of the columns.
        rate: The sample rate of the segments, in Hz.
        segment: Their length in samples.
    """

    values: Array
    names: list[str]
    rate: float
    segment: int

    def to_frame(self) -> "DataFrame":
        """The values under their names."""
        from pandas import DataFrame

        return DataFrame(self.values, columns=self.names or None)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=10, max_cols=12, show_dimensions=True)


@dataclass(frozen=True, eq=False, repr=False)
class FeatureTable(Features):
    """The `Features` of a data set.

    Attributes:
        files: Each row's recording.
        labels: Each row's label.
        segments: Each row's place in its recording, from 0.
        groups: Each row's group, or else its recording. Pass this as `groups` to a splitter:
            two files of one bearing on both sides of a split give the answer away.
        step: Samples from the start of one segment to that of the next.
    """

    files: NDArray[np.str_]
    labels: NDArray[np.str_]
    segments: NDArray[np.intp]
    groups: NDArray[np.str_]
    step: int

    def to_frame(self) -> "DataFrame":
        """The values, indexed by each row's file, label, segment and group."""
        from pandas import MultiIndex

        index = [self.files, self.labels, self.segments, self.groups]
        names = ["file", "label", "segment", "group"]
        return super().to_frame().set_index(MultiIndex.from_arrays(index, names=names))


def table_of(fields: dict[str, Any]) -> FeatureTable:
    """From what the native module gives."""
    columns: dict[str, Any] = {
        name: np.array(fields[name]) for name in ("files", "labels", "segments", "groups")
    }
    return FeatureTable(**fields | columns)


def features(
    recording: Recording,
    pipeline: Pipeline | None = None,
    *,
    segment: int | None = None,
    seed: int | None = None,
    overlap: float = 0.0,
    common_rate: float | None = None,
    **hints: Unpack[Hints],
) -> Features:
    """Cuts one recording into segments, and computes a pipeline's features of each.

    `recording` and `hints` are those of `diagnose`; `pipeline`, `segment` and `seed` are those
    of `train`.

    Args:
        overlap: The share that a segment has in common with the next.
        common_rate: For recordings at mixed rates, the lowest of them. Each is then resampled and
            filtered as in a data set, so that its own rate does not show in its features.
    """
    source, recipe = _inputs.source(recording, hints), _inputs.recipe(pipeline, segment, seed)
    found = _native.features(source, recipe, overlap, common_rate)
    return Features(found["values"], found["names"], found["rate"], found["segment"])


def feature_table(
    dataset: Dataset,
    labels: Iterable[object] | None = None,
    *,
    groups: Iterable[object] | None = None,
    pipeline: Pipeline | None = None,
    segment: int | None = None,
    seed: int | None = None,
    overlap: float = 0.0,
    **hints: Unpack[Hints],
) -> FeatureTable:
    """The `features` of every segment of a data set. The other arguments are those of `train`."""
    data, recipe = (
        _inputs.data(dataset, labels, groups, hints),
        _inputs.recipe(pipeline, segment, seed),
    )
    return table_of(_native.feature_table(data, recipe, overlap))


def segment_table(
    dataset: Dataset,
    labels: Iterable[object] | None = None,
    *,
    groups: Iterable[object] | None = None,
    segment: int = 1024,
    overlap: float = 0.0,
    **hints: Unpack[Hints],
) -> FeatureTable:
    """As `feature_table`, but the values are the segments' samples, at one rate and in one unit."""
    data = _inputs.data(dataset, labels, groups, hints)
    return table_of(_native.feature_table(data, _convert.count("segment", segment), overlap))
