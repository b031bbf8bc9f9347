"""A pipeline's features, as `vibdx features` computes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from . import _inputs, _native
from ._convert import Array, FilePath
from ._inputs import Hints, Pipeline, Recording


@dataclass(frozen=True, eq=False)
class Features:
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


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """The features of a data set.

    Attributes:
        values: A row for each segment, not standardised.
        names: The names of the columns.
        files: Each row's recording. Pass it as `groups` to keep a file on one side of a split.
        labels: Each row's label.
        segments: Each row's place in its recording, from 0.
    """

    values: Array
    names: list[str]
    files: NDArray[np.str_]
    labels: NDArray[np.str_]
    segments: NDArray[np.intp]


def features(
    recording: Recording,
    pipeline: Pipeline | None = None,
    *,
    segment: int | None = None,
    seed: int | None = None,
    common_rate: float | None = None,
    **hints: Unpack[Hints],
) -> Features:
    """Cuts one recording into segments, and computes a pipeline's features of each.

    `recording` and `hints` are those of `diagnose`; `pipeline`, `segment` and `seed` are those
    of `train`.

    Args:
        common_rate: For recordings at mixed rates, the lowest of them. Each is then resampled and
            filtered as in a data set, so that its own rate does not show in its features.
    """
    source, recipe = _inputs.source(recording, hints), _inputs.recipe(pipeline, segment, seed)
    return Features(*_native.features(source, recipe, common_rate))


def feature_table(
    dataset: FilePath | Iterable[Recording],
    labels: Iterable[object] | None = None,
    *,
    pipeline: Pipeline | None = None,
    segment: int | None = None,
    seed: int | None = None,
    **hints: Unpack[Hints],
) -> FeatureTable:
    """The features of every segment of a data set. The arguments are those of `train`."""
    values, names, files, classes, segments = _native.feature_table(
        _inputs.data(dataset, labels, None, hints), _inputs.recipe(pipeline, segment, seed)
    )
    return FeatureTable(values, names, np.array(files), np.array(classes), np.array(segments))
