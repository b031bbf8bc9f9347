"""Training, model files and verdicts, as `vibdx train` and `vibdx diagnose` give them."""

import html
import json
import os
import tomllib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, Unpack

from . import _convert, _inputs, _native, _results
from ._convert import FilePath
from ._inputs import Dataset, Gears, Hints, Pipeline, Recording
from ._trouble import warn_of_failures

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class Answer(dict[str, Any]):
    """What `vibdx diagnose --json` prints, as a dictionary.

    Attributes:
        text: What it prints without that flag. A notebook shows this.
    """

    text: str

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"


def _answer(said: tuple[str, str]) -> Answer:
    answer = Answer(json.loads(said[0]))
    answer.text = said[1]
    return answer


def presets() -> dict[str, dict[str, Any]]:
    """Each preset pipeline, the default first, as a dictionary to edit and pass back."""
    return {name: tomllib.loads(text) for name, text in _native.presets()}


class Model:
    """A trained pipeline, from `train` or `Model.load`. It can be pickled.

    Attributes:
        summary: After `train`, what `vibdx train --json` prints.
    """

    def __init__(self, native: _native.Model, summary: dict[str, Any] | None = None) -> None:
        if not isinstance(native, _native.Model):
            raise TypeError("a Model comes from vibdx.train(dataset) or Model.load(path)")
        self._native = native
        self.summary = summary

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

    @property
    def segment(self) -> int:
        """The samples in one of its segments."""
        return self._native.segment()

    @property
    def feature_names(self) -> list[str]:
        """The features that it reads."""
        return self._native.feature_names()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws some training segments on the first two axes of its embedding, or of a PCA."""
        ax, points = (
            _results.axes(ax, xlabel="Axis 1", ylabel="Axis 2"),
            self._native.training_points(),
        )
        drawn = []
        for index in range(len(self.labels)):
            own = [place for label, place in points if label == index]
            drawn.append(ax.scatter([x for x, _ in own], [y for _, y in own], s=10))
        ax.legend(drawn, [_results.plain(label) for label in self.labels])
        return ax

    def _repr_png_(self) -> bytes | None:
        return _results.png(self)

    def __repr__(self) -> str:
        return f"<vibdx.Model of {self.labels} at {self.rate:g} Hz>"


def train(
    dataset: Dataset,
    labels: Iterable[object] | None = None,
    *,
    groups: Iterable[object] | None = None,
    pipeline: Pipeline | None = None,
    segment: int | None = None,
    seed: int | None = None,
    report: FilePath | None = None,
    **hints: Unpack[Hints],
) -> Model:
    """Fits a pipeline to labelled recordings.

    Args:
        dataset: A folder with a subfolder for each label, a CSV manifest, a data frame with the
            columns of one, or a list of recordings.
        labels: For a list, the label of each recording. They become strings.
        groups: For a list, the machine or bearing of each. Validation keeps a group together,
            and the model earns its confidence on groups that it leaves out.
        pipeline: A preset's name (by default "robust"), a TOML file, or the same as a dictionary.
        segment: Overrides the pipeline's samples in a segment.
        seed: Overrides the pipeline's seed.
        report: An HTML file to write, which describes the model and draws its embedding.
        hints: As in `diagnose`, for every recording. A manifest's columns override them.
    """
    data = _inputs.data(dataset, labels, groups, hints)
    recipe = _inputs.recipe(pipeline, segment, seed)
    native, summary = _native.Model.train(data, recipe, _convert.page(report))
    return Model(native, json.loads(summary))


def diagnose(
    recording: Recording,
    model: Model | FilePath | None = None,
    *,
    reference: Recording | list[Recording] | None = None,
    gears: Gears | None = None,
    report: FilePath | None = None,
    false_alarm_rate: float | None = None,
    speed_tolerance: float | None = None,
    min_depth: float | None = None,
    **hints: Unpack[Hints],
) -> Answer:
    """Tells the condition of a recording, with a trained model or from the machine's kinematics.

    Args:
        recording: A file, a `Channel` or an array.
        model: A model or its file. Without one it takes the speed, and uses what else is known.
        reference: The same point in good condition: a recording, a folder, or a list of either.
            The hints hold for it too.
        gears: The teeth of the gear on the measured shaft, and of its mate.
        report: An HTML file to write, in which the evidence can be explored.
        false_alarm_rate, speed_tolerance, min_depth: As the flags of `vibdx diagnose`.
        hints: What is known about the recording and its machine; see `Hints`.

    Returns:
        What `vibdx diagnose --json` prints: "verdict", "confidence", "urgency", "action",
        "findings", "not_checked", "velocity_mm_s", "zone" and the evidence. With a model,
        "disagreement" is the verdict without it, if that does not go with the label.
    """
    page, thresholds = _convert.page(report), (false_alarm_rate, speed_tolerance, min_depth)
    source = _inputs.source(recording, hints, gears=gears)
    good = _inputs.references(reference, hints, gears)
    return _answer(_native.diagnose(source, good, _loaded(model), thresholds, page))


def diagnose_all(
    recordings: "FilePath | DataFrame",
    model: Model | FilePath | None = None,
    *,
    reference: FilePath | list[FilePath] | None = None,
    gears: Gears | None = None,
    report: FilePath | None = None,
    false_alarm_rate: float | None = None,
    speed_tolerance: float | None = None,
    min_depth: float | None = None,
    **hints: Unpack[Hints],
) -> list[Answer | Exception]:
    """`diagnose` on each file of a folder, a manifest or a data frame, on all cores.

    Returns:
        The answers in order. A file that failed has its exception in its place, and a warning
        counts those.
    """
    page, thresholds = _convert.page(report), (false_alarm_rate, speed_tolerance, min_depth)
    listing = _inputs.listing(recordings, hints, gears)
    if listing is None:
        raise TypeError("give a folder, a manifest or a data frame; or loop over `diagnose`")
    good = [reference] if isinstance(reference, str | os.PathLike) else reference or []
    each = _native.diagnose_all(listing, good, _loaded(model), thresholds, page)
    results = [outcome if isinstance(outcome, Exception) else _answer(outcome) for outcome in each]
    warn_of_failures(results)
    return results


def _loaded(model: Model | FilePath | None) -> _native.Model | None:
    if model is None:
        return None
    return (model if isinstance(model, Model) else Model.load(model))._native
