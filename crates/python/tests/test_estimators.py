import pickle

import numpy as np
import pytest
import vibdx
from conftest import LABELS, RATE, bearing
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from vibdx import KLPP, LGPE, LLTSA, LPP, OLPP, BpnnSvm, EntropyFeatures

SEGMENTS = np.concatenate([bearing(label, 0, 12 * 512).reshape(12, 512) for label in LABELS])
CLASSES = np.repeat(LABELS, 12)
X, Y = make_blobs(90, 5, cluster_std=6, random_state=0)


@parametrize_with_checks([LGPE(), KLPP(), LPP(), OLPP(), LLTSA(), BpnnSvm()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_lgpe_without_locality_is_kernel_pca():
    lgpe = LGPE(3, locality_weight=0).fit(X)
    expected = KernelPCA(3, kernel="rbf", gamma=lgpe.gamma_).fit_transform(X)
    assert_allclose(lgpe.transform(X), expected, atol=1e-6)


def test_methods_and_parameters_all_matter():
    embeddings = [KLPP(), LPP(), OLPP(), LLTSA(), LPP(n_neighbors=4), LGPE()]
    embeddings += [LGPE(gamma=0.01), LGPE(gamma_scale=2), LGPE(orthogonality="coefficients")]
    embeddings += [LGPE(exact_rows=0, landmarks=count) for count in (20, 30)]
    results = [embedding.fit_transform(X) for embedding in embeddings]
    changes = [{}, {"hidden": 3}, {"epochs": 5}, {"penalty": 1}, {"random_state": 1}]
    changes += [{"learning_rate": 0.1}, {"goal": 0.1}]
    results += [BpnnSvm(**change).fit(X, Y).predict_proba(X) for change in changes]
    assert len({result.tobytes() for result in results}) == len(results)


@pytest.mark.parametrize(
    ("estimator", "name"),
    [
        (LGPE(n_components=0), "n_components"),
        (LPP(n_neighbors=-1), "n_neighbors"),
        (KLPP(gamma_scale=0), "gamma_scale"),
        (BpnnSvm(learning_rate=0), "learning_rate"),
        (BpnnSvm(random_state=-1), "random_state"),
        (EntropyFeatures(entropies=["simple"]), "simple"),
        (EntropyFeatures(imfs="all"), "imfs"),
    ],
)
def test_an_error_names_the_parameter(estimator, name):
    with pytest.raises(ValueError, match=name):
        estimator.fit(SEGMENTS, CLASSES)


def test_a_whole_pipeline_is_searched_cloned_and_pickled():
    pipeline = make_pipeline(EntropyFeatures(trials=10), StandardScaler(), LGPE(), BpnnSvm())
    grid = {"entropyfeatures__imfs": [2, "auto"], "lgpe__n_components": np.arange(2, 4)}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(SEGMENTS, CLASSES)
    assert search.best_score_ > 0.9
    best = search.best_estimator_
    for copy in [pickle.loads(pickle.dumps(best)), clone(best).fit(SEGMENTS, CLASSES)]:
        assert_array_equal(copy.predict_proba(SEGMENTS), best.predict_proba(SEGMENTS))


def test_default_features_are_the_presets_and_the_functions():
    x = bearing("outer", 0, 3 * 1024)
    transformer = EntropyFeatures()
    values = transformer.fit_transform(x.reshape(3, 1024))
    preset = vibdx.features(x, "eemd-lgpe", rate=RATE)
    assert_array_equal(values, preset.values)
    assert list(transformer.get_feature_names_out()) == preset.names

    imfs = vibdx.eemd(x[:1024], 4).imfs
    entropies = [vibdx.envelope_entropy, vibdx.energy_entropy, vibdx.permutation_entropy]
    assert sorted(values[0]) == sorted(np.concatenate([entropy(imfs) for entropy in entropies]))


def test_the_imf_count_is_chosen_on_training_rows_alone():
    tone = np.tile(np.sin(np.arange(512)), (4, 1))
    transformer = EntropyFeatures("emd", imfs="auto", entropies=["spectral"]).fit(tone)
    assert transformer.imfs_ == 1 < clone(transformer).fit(SEGMENTS).imfs_
    assert transformer.transform(SEGMENTS).shape == (36, 1)


def test_an_undefined_entropy_is_a_finite_feature():
    transformer = EntropyFeatures(None, entropies=[{"kind": "sample", "tolerance": 1e-5}], scales=2)
    table = transformer.set_output(transform="pandas").fit_transform(SEGMENTS)
    assert table.shape == (36, 2)
    assert_allclose(table.iloc[:, 0], np.log(510 * 509 / 2))


def test_what_was_learnt_gives_the_same_results_by_hand():
    X = np.random.default_rng(0).normal(size=(60, 4)) * [1, 2, 3, 4] + 10
    linear, kernel = vibdx.LPP().fit(X), vibdx.LGPE().fit(X)
    np.testing.assert_allclose((X - linear.mean_) @ linear.components_.T, linear.transform(X))
    by_hand = rbf_kernel(X, kernel.X_fit_, kernel.gamma_) @ kernel.dual_coef_ + kernel.intercept_
    np.testing.assert_allclose(by_hand, kernel.transform(X), atol=1e-8)
    y = X[:, 0] + X[:, 1] > 20
    both = vibdx.BpnnSvm().fit(X, y)
    hidden = np.tanh((X - both.mean_) / both.scale_ @ both.coefs_[0] + both.intercepts_[0])
    assert ((hidden @ both.coefs_[1] + both.intercepts_[1]).argmax(axis=1) == y).all()
    assert both.C_ > 0 and both.support_vectors_.shape[1] == 2
