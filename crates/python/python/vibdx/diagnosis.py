"""Training, model files and verdicts, as `vibdx train` and `vibdx diagnose` give them."""

import json
import os
import tomllib
from collections.abc import Iterable
from typing import Any, Self, Unpack

from . import _inputs, _native
from ._convert import FilePath
from ._inputs import Gears, Hints, Pipeline, Recording


class Model:
    """A trained pipeline, from `train` or `Model.load`. It can be pickled."""

    def __init__(self, native: _native.Model) -> None:
        if not isinstance(native, _native.Model):
            raise TypeError("a Model comes from vibdx.train(dataset) or Model.load(path)")
        self._native = native

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Reads and checks a model file, written here or by the command line."""
        os.stat(path)  # Raises the usual OSError.
        return cls(_native.Model.load(path))

    def save(self, path: FilePath) -> None:
        """Writes the model file, whole or not at all."""
        self._native.save(path)

    @property
    def labels(self) -> list[str]:
        """The labels that it knows."""
        return self._native.labels()

    @property
    def rate(self) -> float:
        """The sample rate in Hz that it resamples its input to."""
        return self._native.rate()

    @property
    def pipeline(self) -> dict[str, Any]:
        """The pipeline, with the settings that training chose. `train` takes it too."""
        return tomllib.loads(self._native.pipeline())

    def __repr__(self) -> str:
        return f"<vibdx.Model of {self.labels} at {self.rate:g} Hz>"


def train(
    dataset: FilePath | Iterable[Recording],
    labels: Iterable[object] | None = None,
    *,
    groups: Iterable[object] | None = None,
    pipeline: Pipeline | None = None,
    segment: int | None = None,
    seed: int | None = None,
    **hints: Unpack[Hints],
) -> Model:
    """Fits a pipeline to labelled recordings.

    Args:
        dataset: A folder with a subfolder for each label, a CSV manifest, or a list of recordings.
        labels: For a list, the label of each recording. They become strings.
        groups: For a list, the machine or bearing of each. Validation keeps a group together,
            and the model earns its confidence on groups that it leaves out.
        pipeline: A preset's name (by default "robust"), a TOML file, or the same as a dictionary.
        segment: Overrides the pipeline's samples in a segment.
        seed: Overrides the pipeline's seed.
        hints: As in `diagnose`, for every recording. A manifest's columns override them.
    """
    data = _inputs.data(dataset, labels, groups, hints)
    return Model(_native.Model.train(data, _inputs.recipe(pipeline, segment, seed)))


def diagnose(
    recording: Recording,
    model: Model | FilePath | None = None,
    *,
    reference: Recording | list[Recording] | None = None,
    gears: Gears | None = None,
    report: FilePath | None = None,
    **hints: Unpack[Hints],
) -> dict[str, Any]:
    """Tells the condition of a recording, with a trained model or from the machine's kinematics.

    Args:
        recording: A file, a `Channel` or an array.
        model: A model or its file. Without one it takes the speed, and uses what else is known.
        reference: The same point in good condition: a recording, a folder, or a list of either.
            The hints hold for it too.
        gears: The teeth of the gear on the measured shaft, and of its mate.
        report: An HTML file to write, in which the evidence can be explored.
        hints: What is known about the recording and its machine; see `Hints`.

    Returns:
        What `vibdx diagnose --json` prints: "verdict", "confidence", "urgency", "action",
        "findings", "not_checked", "velocity_mm_s", "zone" and the evidence. With a model,
        "disagreement" is the verdict without it, if that does not go with the label.
    """
    page = None if report is None else os.fspath(report)
    # This also saves a recording that is named by mistake.
    if page is not None and not page.lower().endswith((".html", ".htm")):
        raise ValueError(f"{page}: a report is an HTML page; end its name in .html")
    source = _inputs.source(recording, hints, gears=gears)
    if model is not None and not isinstance(model, Model):
        model = Model.load(model)
    good = _inputs.references(reference, hints, gears)
    text = _native.diagnose(source, good, model._native if model else None, page)
    answer: dict[str, Any] = json.loads(text)
    return answer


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
