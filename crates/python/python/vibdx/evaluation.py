"""Our presets and any scikit-learn estimator, tested on the same folds."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from . import _convert, _inputs, _native, _results
from ._convert import Array, FilePath
from ._inputs import Dataset, Hints
from .extraction import FeatureTable, table_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SCORES = ["accuracy", "balanced_accuracy", "macro_f1", "auroc", "recordings"]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """How some methods did on recordings that they were not trained on. Scores are shares.

    Attributes:
        summary: A row for each method: the mean and the SD over the folds of each score, the
            `difference` in accuracy from the first method, and its `p_value`. That is from the
            corrected resampled t-test (Nadeau and Bengio 2003), with Holm's adjustment.
        scores: A row for each method and fold. `recordings` is the share of the recordings that
            the vote of their segments names rightly.
        predictions: A row for each method, repeat and segment, with a score for each label.
        split_by_time: The labels with a single file or group. It was split by time, so their
            figures say nothing about a new recording.
    """

    summary: pd.DataFrame
    scores: pd.DataFrame
    predictions: pd.DataFrame
    split_by_time: list[str]
    _tables: dict[str, str]

    @property
    def folds(self) -> pd.DataFrame:
        """The files that each fold tests. It trains on all the rest."""
        tested = self.predictions[["repeat", "fold", "file", "group", "label"]]
        return tested.drop_duplicates().reset_index(drop=True)

    def to_latex(self) -> str:
        """The table with its caption. It needs the package booktabs."""
        return self._tables["latex"]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws each method's accuracy on each fold, and its mean and SD."""
        ax, names = _results.axes(ax, xlabel="Accuracy (%)"), self.summary.index
        ax.scatter(
            100 * self.scores["accuracy"],
            names.get_indexer(pd.Index(self.scores["method"])),
            alpha=0.4,
        )
        mean, sd = (100 * self.summary[name] for name in ("accuracy", "accuracy_sd"))
        ax.errorbar(mean, np.arange(len(names)) + 0.2, xerr=sd, fmt="s", color="black", capsize=3)
        ax.set_yticks(range(len(names)), [_results.plain(name) for name in names])
        ax.set_ylim(len(names) - 0.4, -0.5)
        return ax

    def __repr__(self) -> str:
        return self._tables["text"]

    def _repr_html_(self) -> str:
        return self._tables["html"]


def evaluate(
    dataset: Dataset,
    methods: Any = None,
    *,
    labels: Iterable[object] | None = None,
    groups: Iterable[object] | None = None,
    folds: int = 5,
    repeats: int = 1,
    segment: int | None = None,
    seed: int | None = None,
    report: FilePath | None = None,
    **hints: Unpack[Hints],
) -> Evaluation:
    """Cross-validates methods on the same folds, with each group or file on one side of a split.

    `dataset`, `labels`, `groups` and `hints` are those of `train`.

    Args:
        methods: One, a list, or a dictionary that names them; by default the three presets. Each
            is a `pipeline` as in `train`, or a scikit-learn classifier of rows of raw samples. That
            is cloned for each fold, and given `groups` if it or its search takes them. The others
            are tested against the first.
        folds: The most folds. There are no more than the label with the most groups has.
        repeats: How often the groups are dealt into folds anew.
        segment: Samples in a segment, for every method. By default a pipeline has its own, and an
            estimator 1024.
        seed: Seeds the deals and our pipelines. An estimator has its own `random_state`.
        report: An HTML file to write, with the table and what our pipelines misjudged.
    """
    named, page = _named(methods), _convert.page(report)
    recipes = [
        None if hasattr(method, "fit") else _inputs.recipe(method, segment, seed)
        for method in named.values()
    ]
    counts = _convert.count("folds", folds), _convert.count("repeats", repeats)
    study = _native.Study(
        _inputs.data(dataset, labels, groups, hints),
        recipes,
        _convert.optional_count("segment", segment),
        (*counts, _convert.count("seed", seed or 0)),
    )
    classes, given = study.labels(), study.segments() if None in recipes else None
    for (name, method), recipe in zip(named.items(), recipes, strict=True):
        try:
            if given is None or recipe is not None:
                study.run(name)
            else:
                table = table_of(given[0])
                study.add(name, [_test(method, table, classes, *split) for split in given[1]])
        except Exception as error:
            error.add_note(f"while testing the method {name!r}")
            raise
    return _evaluation(*study.finish(page), classes)


def _named(methods: Any) -> dict[str, Any]:
    if methods is None:
        methods = [name for name, _ in _native.presets()]
    # A pipeline is a dictionary too.
    if isinstance(methods, Mapping) and not isinstance(methods.get("features"), list):
        named = {str(name): method for name, method in methods.items()}
    else:
        named = {}
        for method in methods if isinstance(methods, list | tuple) else [methods]:
            name = _name(method)
            named[f"{name} {len(named) + 1}" if name in named else name] = method
    for name, method in named.items():
        is_classifier = hasattr(method, "fit") and hasattr(method, "predict")
        if not is_classifier and not isinstance(method, str | os.PathLike | Mapping):
            raise TypeError(
                f"the method {name!r} is no preset, pipeline or classifier; for a feature of your"
                " own, pass make_pipeline(FunctionTransformer(feature), a classifier)"
            )
    return named


def _name(method: object) -> str:
    if isinstance(method, str | os.PathLike):
        return str(method)
    steps = [step for _, step in getattr(method, "steps", [("", method)])]
    return (
        "pipeline" if isinstance(method, Mapping) else " + ".join(type(s).__name__ for s in steps)
    )


def _test(
    estimator: Any, table: FeatureTable, classes: list[str], train: list[int], test: list[int]
) -> tuple[list[int], Array | None]:
    """The class that a fresh clone gives each test row, and any scores."""
    fitted = clone(estimator).fit(
        table.values[train], table.labels[train], **_groups(estimator, table.groups[train])
    )
    rows, place = table.values[test], {label: index for index, label in enumerate(classes)}
    predicted = [str(label) for label in fitted.predict(rows)]
    if len(predicted) != len(rows) or not place.keys() >= set(predicted):
        raise ValueError(f"`predict` must give each row one of the labels {classes}")
    scorer = getattr(fitted, "predict_proba", None) or getattr(fitted, "decision_function", None)
    scores, order = scorer and _convert.floats(scorer(rows)), getattr(fitted, "classes_", None)
    if scores is not None and scores.ndim == 1:
        scores = np.column_stack([-scores, scores])
    if scores is None or order is None or scores.shape[1] != len(classes):
        return [place[label] for label in predicted], None
    columns = np.argsort([place[str(label)] for label in order])
    return [place[label] for label in predicted], _convert.floats(scores[:, columns])


def _groups(estimator: Any, groups: Any) -> dict[str, Any]:
    """The argument by which an estimator, or each step of a pipeline, takes the groups."""
    if hasattr(estimator, "steps"):
        each = (
            (name, _groups(step, groups)) for name, step in estimator.steps if hasattr(step, "fit")
        )
        return {f"{name}__{key}": value for name, own in each for key, value in own.items()}
    # Only a splitter by groups has them among what it asks for.
    asks = hasattr(getattr(estimator, "cv", None), "set_split_request")
    return {"groups": groups} if asks or has_fit_parameter(estimator, "groups") else {}


def _evaluation(comparison: str, tables: list[str], rows: str, classes: list[str]) -> Evaluation:
    compared, summary, scores = json.loads(comparison), {}, []
    for method in compared["methods"]:
        row = {"segment": method["segment"]}
        for name in _SCORES:
            spread = method[name] or {}
            row |= {name: spread.get("mean", np.nan), f"{name}_sd": spread.get("sd", np.nan)}
        tests = {
            name: np.nan if method[name] is None else method[name]
            for name in ("difference", "p_value")
        }
        summary[method["method"]] = row | tests
        scores += [{"method": method["method"], **fold} for fold in method["folds"]]
    predictions = pd.DataFrame(json.loads(rows))
    padded = [own or [np.nan] * len(classes) for own in predictions.pop("scores")]
    predictions[[f"score_{label}" for label in classes]] = np.array(padded)
    return Evaluation(
        pd.DataFrame.from_dict(summary, orient="index").rename_axis("method"),
        pd.DataFrame(scores).astype({"auroc": float}),
        predictions,
        compared["split_by_time"],
        dict(zip(("text", "latex", "html"), tables, strict=True)),
    )
