"""Data sets with groups, and methods compared on them."""

import numpy as np
import pandas as pd
import pytest
import vibdx
from conftest import LABELS, RATE, bearing
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

SECOND = "emd-lpp-bpnn-svm"


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    """Four bearings of each label, recorded twice. Each has an offset that gives it away."""
    folder, rows = tmp_path_factory.mktemp("bearings"), []
    offsets = np.random.default_rng(0).permutation(12)
    for unit in range(12):
        for take in range(2):
            path, label = folder / f"{unit}-{take}.npy", LABELS[unit % 3]
            np.save(path, bearing(label, 2 * unit + take, 4096) + offsets[unit])
            rows.append({"path": path, "label": label, "group": f"b{unit}", "rpm": 1800.125})
    return pd.DataFrame(rows).assign(rate=float(RATE))


@pytest.fixture(scope="module")
def manifest(frame):
    path = frame["path"][0].with_name("manifest.csv")
    frame.to_csv(path, index=False, float_format="%.4f")
    return path


def by(feature, classifier):
    return make_pipeline(FunctionTransformer(lambda x: feature(x, axis=1)[:, None]), classifier)


def test_a_table_carries_the_groups_the_rate_and_the_length(frame, manifest, cli, tmp_path):
    table = vibdx.feature_table(frame, pipeline=SECOND, overlap=0.5)
    assert (table.rate, table.segment, table.step) == (RATE, 2048, 1024)
    assert_array_equal(table.groups, np.repeat(frame["group"], 3))
    [said] = cli(
        "features",
        manifest,
        "--pipeline",
        SECOND,
        "--overlap",
        0.5,
        "-o",
        tmp_path / "f.csv",
        "--json",
    )
    written = pd.read_csv(tmp_path / "f.csv", index_col=["file", "label", "segment", "group"])
    pd.testing.assert_frame_equal(written, table.to_frame(), check_index_type=False)
    assert (said["rate"], said["segment"], said["groups"]) == (RATE, 2048, 12)
    samples = vibdx.segment_table(frame, segment=2048, overlap=0.5)
    assert_array_equal(samples.values[:3], vibdx.segments(np.load(frame["path"][0]), 2048, 0.5))
    assert_allclose(vibdx.energy_entropy(vibdx.emd(samples, 5)), table.values)


def test_each_recording_of_a_list_has_its_own_speed(frame):
    signals, speeds = [np.load(path) for path in frame["path"]], [1800.0, 1790.0] * 12
    listed = vibdx.feature_table(signals, frame["label"], rpm=speeds, rate=RATE, bearing="6205")
    assert_array_equal(
        listed.values, vibdx.feature_table(frame.assign(rpm=speeds), bearing="6205").values
    )
    assert any(name.startswith("orders") for name in listed.names)
    with pytest.raises(ValueError, match="`rpm` needs one entry for each of 24"):
        vibdx.train(signals, frame["label"], rpm=speeds[:3], rate=RATE)
    with pytest.raises(ValueError, match="manifest"):
        vibdx.train(frame, rpm=speeds)


def test_a_feature_that_knows_the_bearing_scores_only_without_the_groups(frame):
    offset = by(np.mean, KNeighborsClassifier(1))
    assert (
        vibdx.evaluate(frame.drop(columns="group"), offset, folds=8).summary["accuracy"].item() == 1
    )
    assert vibdx.evaluate(frame, offset).summary["accuracy"].item() < 0.5


@pytest.fixture(scope="module")
def result(frame):
    methods = {
        "a_b & <c>": by(np.mean, KNeighborsClassifier(3)),
        "svm": by(stats.skew, SVC()),
        "ours": SECOND,
    }
    return vibdx.evaluate(frame, methods, repeats=3)


def test_every_method_meets_the_same_folds_and_no_group_is_split(result):
    tested = result.predictions.groupby(["method", "repeat", "group"])["fold"]
    assert (tested.nunique() == 1).all()
    assert (tested.first().groupby(["repeat", "group"]).nunique() == 1).all()
    deals = result.folds.groupby(["repeat", "fold"])["group"].agg(frozenset)
    assert len(deals) == 12 and deals.nunique() > 4
    assert not result.predictions.duplicated(["method", "repeat", "file", "segment"]).any()
    assert result.predictions.groupby("method").size().to_dict() == {
        "a_b & <c>": 288,
        "svm": 288,
        "ours": 144,
    }


def test_the_scores_are_scikit_learns_and_the_test_is_nadeau_and_bengios(result):
    def scores(fold):
        each = [roc_auc_score(fold["label"] == label, fold[f"score_{label}"]) for label in LABELS]
        return pd.Series(
            {"accuracy": accuracy_score(fold["label"], fold["predicted"]), "auroc": np.mean(each)}
        )

    folds = result.predictions.groupby(["method", "repeat", "fold"], sort=False)
    theirs = folds.apply(scores, include_groups=False)
    assert_allclose(result.scores[["accuracy", "auroc"]], theirs)
    by_method = theirs["accuracy"].groupby("method", sort=False)
    assert_allclose(result.summary[["accuracy", "accuracy_sd"]], by_method.agg(["mean", "std"]))
    distinct = result.folds.groupby(["repeat", "fold"])["group"].agg(frozenset).nunique()
    accuracy = theirs["accuracy"].to_numpy().reshape(3, 12)
    gains = accuracy[1:] - accuracy[0]
    t = gains.mean(axis=1) / gains.std(axis=1, ddof=1) / np.sqrt(1 / distinct + 1 / 3)
    low, high = np.sort(2 * stats.t.sf(abs(t), distinct - 1))
    assert_allclose(np.sort(result.summary["p_value"][1:]), [2 * low, max(high, 2 * low)])


def test_names_stay_text(result):
    assert r"a\_b \&" in result.to_latex() and "<c>" not in result._repr_html_()
    assert result.plot().get_yticklabels()[0].get_text() == "a_b & <c>"


def test_the_command_line_gives_the_same_table(manifest, cli, tmp_path):
    options = ["--pipeline", "robust", "--pipeline", SECOND, "--folds", 3, "--repeats", 2]
    outputs = ["--out", tmp_path / "t.tex", "--predictions", tmp_path / "p.csv"]
    said = cli("evaluate", manifest, *options, *outputs, "--json")
    ours = vibdx.evaluate(manifest, ["robust", SECOND], folds=3, repeats=2)
    assert (tmp_path / "t.tex").read_text(encoding="utf-8") == ours.to_latex()
    assert [one["scores"]["auroc"]["mean"] for one in said] == list(ours.summary["auroc"])
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "p.csv"), ours.predictions, atol=1e-6)


class Spy(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, groups):
        self.seen_, self.label_ = {row.tobytes() for row in X}, y[0]
        assert len(groups) == len(X)
        return self

    def predict(self, X):
        assert not any(row.tobytes() in self.seen_ for row in X)
        return [self.label_] * len(X)


def test_estimators_get_groups_and_lone_files_are_cut_by_time(frame):
    search = GridSearchCV(by(np.std, SVC()), {"svc__C": [1, 10]}, cv=GroupKFold(2))
    result = vibdx.evaluate(frame, [make_pipeline(Spy()), search], folds=2)
    assert result.summary["auroc"].isna().tolist() == [True, False]
    lone = vibdx.evaluate(frame[:6:2], [Spy(), SECOND])
    assert sorted(lone.split_by_time) == LABELS and "split by time" in lone.to_latex()
    with pytest.raises(TypeError, match="FunctionTransformer"):
        vibdx.evaluate(frame, np.std)


def test_robust_as_an_estimator_reads_the_fault_orders(frame):
    table = vibdx.segment_table(frame, segment=4096)
    known = vibdx.Robust(RATE, 1800, "6205").fit(
        table.values[:12], table.labels[:12], table.groups[:12]
    )
    assert known.score(table.values[12:], table.labels[12:]) == 1
    assert any(name.startswith("orders") for name in known.features_)
    assert vibdx.evaluate(frame, vibdx.Robust()).summary["accuracy"].item() > 0.95
