"""scikit-learn estimators: features, embeddings, the BPNN-SVM classifier and `robust`."""

import json
import numbers
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from . import _convert, _inputs, _native
from ._convert import Array, Seed

# The Rust settings that scikit-learn's users know by another name.
_KEYS = {"n_components": "dimensions", "n_neighbors": "neighbours"}
_LEARNT = {"mean_", "components_", "X_fit_", "dual_coef_", "intercept_"}


@contextmanager
def _parameter_names(estimator: BaseEstimator) -> Iterator[None]:
    """Makes an error name the estimator's parameter, and not the Rust setting."""
    try:
        yield
    except ValueError as error:
        message = str(error)
        for name in estimator.get_params():
            key = re.escape(_KEYS.get(name, name).replace("_", "-"))
            message = re.sub(rf"(?<=`){key}(?=`)|^{key}(?=:)", name, message)
        raise ValueError(message) from None


def _samples(estimator: BaseEstimator, X: ArrayLike, *, reset: bool) -> Array:
    if not reset:
        check_is_fitted(estimator)
    return _convert.floats(validate_data(estimator, X, dtype=np.float64, reset=reset))


class EntropyFeatures(TransformerMixin, BaseEstimator):
    """Entropies of the leading IMFs of each row, a segment of at least 256 samples.

    The defaults give the twelve features of the `eemd-lgpe` preset. An undefined entropy becomes
    its largest possible value, so every feature is finite.

    Args:
        method: The decomposition, or None for entropies of the segment itself.
        imfs: How many IMFs, or "auto" to choose from the training rows.
        entropies: Names, or dictionaries such as ``{"kind": "sample", "order": 3}``. The default
            is envelope, energy (for IMFs only) and permutation entropy.
        scales: Each but the energy entropy is taken at the scales from 1 to this.
        composite: Whether those are refined composite scales.
        sifts, trials, noise, seed: As in `eemd`.
        alpha: As in `vmd`.
        wavelet: As in `wavelet_packets`, whose `imfs` must be a power of two.

    Attributes:
        imfs_: The number of IMFs.
        seed_: The seed, which `fit` draws if there is none.
    """

    def __init__(
        self,
        method: Literal["emd", "eemd", "ceemdan", "iceemdan", "vmd", "wavelet-packets"]
        | None = "eemd",
        *,
        imfs: int | Literal["auto"] = 4,
        entropies: Sequence[str | Mapping[str, object]] | None = None,
        scales: int = 1,
        sifts: int = 10,
        trials: int = 100,
        noise: float = 0.2,
        seed: Seed = 0,
        composite: bool = False,
        alpha: float = 2000.0,
        wavelet: str = "db4",
    ) -> None:
        self.method = method
        self.imfs = imfs
        self.entropies = entropies
        self.scales = scales
        self.sifts = sifts
        self.trials = trials
        self.noise = noise
        self.seed = seed
        self.composite = composite
        self.alpha = alpha
        self.wavelet = wavelet

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Checks the settings, and chooses the number of IMFs if asked to. `y` is ignored."""
        segments = _samples(self, X, reset=True)
        block = self.get_params() | {"kind": "imf-entropies", "seed": None}
        block["vmd"] = {"alpha": block.pop("alpha")}
        if self.method is None:
            block = {key: block[key] for key in ("entropies", "scales", "composite")}
            block["kind"] = "entropies"
        self.seed_ = _convert.drawn(self.seed)
        pipeline = _convert.settings(
            segment=segments.shape[1],
            seed=self.seed_,
            features=[block],
            # A pipeline must name one, but only its features are used.
            classifier={"method": "knn"},
        )
        self._pipeline, self._names = _native.fit_features(segments, pipeline)
        self.imfs_: int = json.loads(self._pipeline)["features"][0].get("imfs", 0)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """A row of features for each segment."""
        segments = _samples(self, X, reset=False)
        return _native.segment_features(segments, self._pipeline)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the columns, as `vibdx features` writes them."""
        check_is_fitted(self)
        return np.array(self._names, dtype=object)


class _Embedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    _method: ClassVar[str]

    def __init__(
        self, n_components: int = 2, *, n_neighbors: int = 10, exact_rows: int = 2000
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.exact_rows = exact_rows

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learns the embedding from a row for each sample. `y` is ignored."""
        given = {_KEYS.get(name, name): value for name, value in self.get_params().items()}
        samples = _samples(self, X, reset=True)
        with _parameter_names(self):
            settings = _convert.settings(method=self._method, **given)
            self.embedding_ = _native.Embedding.fit(samples, settings)
        self._n_features_out = self.embedding_.dimensions
        return self

    def __getattr__(self, name: str) -> Any:
        """What was learnt is unpacked when asked for, since that takes as long as a small fit."""
        learnt = self._learnt() if name in _LEARNT and "embedding_" in vars(self) else {}
        if name not in learnt:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return learnt[name]

    def _learnt(self) -> dict[str, Array]:
        state = json.loads(self.embedding_.state())
        mean, kernel, scale = np.array(state["mean"]), state["kernel"], state["scale"]
        supported, spare = len(state["offset"]), self._n_features_out - len(state["offset"])
        centres = np.reshape(kernel["centres"] if kernel else [], (-1, len(mean)))
        weights = np.reshape(state["weights"], (len(centres) or len(mean), supported))
        weights = np.pad(weights, [(0, 0), (0, spare)])
        if not kernel:
            return {"mean_": mean, "components_": weights.T / scale}
        return {
            "mean_": mean,
            "X_fit_": centres * scale + mean,
            "dual_coef_": weights,
            "intercept_": -np.pad(state["offset"], (0, spare)),
        }

    def transform(self, X: ArrayLike) -> Array:
        """Maps each row, whether or not it was among the training rows."""
        samples = _samples(self, X, reset=False)
        return self.embedding_.transform(samples)

    @property
    def n_supported_components_(self) -> int:
        """How many leading columns the training data supported. The others are always zero."""
        return self.embedding_.supported_dimensions


class LPP(_Embedding):
    """Locality preserving projections: linear axes on which neighbours stay close.

    Features are centred but not standardised; put a `StandardScaler` first if their units differ.

    Args:
        n_components: The number of output columns.
        n_neighbors: The neighbours of each sample in the graph.
        exact_rows: The search for neighbours is exact up to four times this many rows.

    Attributes:
        mean_, components_: A row maps to ``(x - mean_) @ components_.T``.
    """

    _method = "lpp"


class OLPP(_Embedding):
    """Orthogonal locality preserving projections. The parameters are those of `LPP`."""

    _method = "olpp"


class LLTSA(_Embedding):
    """Linear local tangent space alignment. The parameters are those of `LPP`."""

    _method = "lltsa"


class _KernelEmbedding(_Embedding):
    def __init__(
        self,
        n_components: int = 2,
        *,
        n_neighbors: int = 10,
        gamma: float | None = None,
        gamma_scale: float = 1.0,
        exact_rows: int = 2000,
        landmarks: int = 512,
    ) -> None:
        super().__init__(n_components, n_neighbors=n_neighbors, exact_rows=exact_rows)
        self.gamma = gamma
        self.gamma_scale = gamma_scale
        self.landmarks = landmarks

    @property
    def gamma_(self) -> float | None:
        """The gamma that was used; None if all the training rows were equal."""
        return self.embedding_.gamma


class KLPP(_KernelEmbedding):
    """`LPP` in the space of the Gaussian kernel exp(-gamma * squared distance).

    Args:
        gamma: By default, 1 / the median squared distance between the training rows.
        gamma_scale: Multiplies gamma. Search over this, as it does not depend on the data's units.
        exact_rows: The kernel is exact up to this many rows.
        landmarks: How many rows span the kernel's space beyond that.

    Attributes:
        X_fit_, dual_coef_, intercept_: A row maps to
            ``rbf_kernel(x, X_fit_, gamma_) @ dual_coef_ + intercept_``.
    """

    _method = "klpp"


class LGPE(_KernelEmbedding):
    """Local and global preserving embedding: kernel variance, less the spread among neighbours.

    It takes the parameters of `KLPP`, and these.

    Args:
        locality_weight: The weight of locality against variance. At 0 this is kernel PCA.
        orthogonality: What is orthogonal between axes: their directions in kernel space, or, as
            published, their coefficients.
    """

    _method = "lgpe"

    def __init__(
        self,
        n_components: int = 2,
        *,
        n_neighbors: int = 10,
        gamma: float | None = None,
        gamma_scale: float = 1.0,
        locality_weight: float = 1.0,
        orthogonality: Literal["directions", "coefficients"] = "directions",
        exact_rows: int = 2000,
        landmarks: int = 512,
    ) -> None:
        super().__init__(
            n_components,
            n_neighbors=n_neighbors,
            gamma=gamma,
            gamma_scale=gamma_scale,
            exact_rows=exact_rows,
            landmarks=landmarks,
        )
        self.locality_weight = locality_weight
        self.orthogonality = orthogonality


def _seed(random_state: int | np.random.RandomState | None) -> int:
    if isinstance(random_state, numbers.Integral):
        return _convert.count("random_state", int(random_state))
    return int(check_random_state(random_state).randint(2**31 - 1))


class _Classifier(ClassifierMixin, BaseEstimator):
    def _labelled(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, NDArray[Any], NDArray[Any]]:
        """The rows, the classes, and each row's place among those."""
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        return _convert.floats(X), *np.unique(y, return_inverse=True)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class of each sample."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


class BpnnSvm(_Classifier):
    """A support vector machine on a neural network's outputs, tuned by a particle swarm.

    Inputs are standardised, and the swarm chooses the machine's C and gamma on the training data.

    Args:
        hidden: The network's hidden units.
        learning_rate: Its step size.
        epochs: Its most passes over the data.
        goal: The mean squared error at which its training stops.
        penalty: Its weight decay. Try 0.3 to 1 with few samples or many features.
        particles: The size of the swarm.
        iterations: The swarm's most moves.
        folds: The folds of the cross-validation that it minimises.
        random_state: A seed, as `--seed` on the command line; or a generator, or None, to draw one.

    Attributes:
        C_, gamma_: What the swarm chose.
        mean_, scale_: The standardisation.
        coefs_, intercepts_: The network's two layers, as in `MLPClassifier`.
        support_vectors_: The machine's, among the network's outputs.
    """

    def __init__(
        self,
        hidden: int = 10,
        *,
        learning_rate: float = 0.01,
        epochs: int = 2000,
        goal: float = 1e-4,
        penalty: float = 0.0,
        particles: int = 20,
        iterations: int = 100,
        folds: int = 3,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.hidden = hidden
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.goal = goal
        self.penalty = penalty
        self.particles = particles
        self.iterations = iterations
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learns from a row and a label for each sample."""
        samples, classes, labels = self._labelled(X, y)
        network = self.get_params()
        seed, folds = network.pop("random_state"), network.pop("folds")
        swarm = {name: network.pop(name) for name in ("particles", "iterations")}
        with _parameter_names(self):
            self.classifier_ = _native.Classifier.fit_bpnn_svm(
                samples,
                labels.tolist(),
                _convert.settings(network=network, swarm=swarm, folds=folds),
                _seed(seed),
            )
        self.classes_: NDArray[Any] = classes
        state = json.loads(self.classifier_.state())
        (network, machine), scaler = state["model"]["BpnnSvm"], state["scaler"]
        self.C_, self.gamma_ = machine["c"], machine["gamma"]
        self.support_vectors_ = np.reshape(machine["vectors"], (-1, len(classes)))
        # A constant column has the factor 0.
        self.mean_ = np.array(scaler["centres"])
        self.scale_ = np.array([1 / factor if factor else np.inf for factor in scaler["factors"]])
        first, second = np.split(
            np.array(network["weights"]), [self.hidden * (samples.shape[1] + 1)]
        )
        layers = first.reshape(self.hidden, -1), second.reshape(len(classes), -1)
        self.coefs_ = [layer[:, :-1].T for layer in layers]
        self.intercepts_ = [layer[:, -1] for layer in layers]
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """A row for each sample and a column for each of `classes_`."""
        samples = _samples(self, X, reset=False)
        return self.classifier_.probabilities(samples)


class Robust(_Classifier):
    """The `robust` preset, as a classifier of rows of raw samples: 256 or more each.

    With a rate, a speed and a bearing, and rows of eight revolutions or more, it also reads the
    fault orders, which are what carries over to other bearings. For rows at several speeds, pass
    the preset's name to `evaluate` or `train`.

    Args:
        rate, rpm, bearing: As in `Hints`.
        random_state: As in `BpnnSvm`.

    Attributes:
        pipeline_: The pipeline, with what validation inside the training rows chose.
        features_: The names of the features that it reads.
    """

    def __init__(
        self,
        rate: float | None = None,
        rpm: float | None = None,
        bearing: str | int | Mapping[str, float] | None = None,
        *,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.rate = rate
        self.rpm = rpm
        self.bearing = bearing
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learns from a row and a label for each segment. Its validation keeps `groups` whole."""
        samples, classes, labels = self._labelled(X, y)
        kept = (
            np.zeros_like(labels) if groups is None else np.unique(groups, return_inverse=True)[1]
        )
        check_consistent_length(labels, kept)
        # The rows of a label and a group are laid end to end, as if they were one recording.
        pairs = np.unique(np.column_stack([labels, kept]), axis=0)
        rows = [samples[(labels == label) & (kept == group)].ravel() for label, group in pairs]
        data = _inputs.data(
            rows, pairs[:, 0], None if groups is None else pairs[:, 1], self._hints()
        )
        recipe = _inputs.recipe("robust", None, _seed(self.random_state))
        self._model = _native.Model.fit_rows(data, recipe, samples.shape[1])
        self.pipeline_, self.features_ = (
            tomllib.loads(self._model.pipeline()),
            self._model.feature_names(),
        )
        self.classes_: NDArray[Any] = classes
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """A row for each segment and a column for each of `classes_`."""
        rows = _samples(self, X, reset=False)
        return self._model.probabilities(_inputs.data([rows.ravel()], [""], None, self._hints()))

    def _hints(self) -> _inputs.Hints:
        if self.rate is None and self.rpm is not None:
            raise ValueError("`rpm` is of no use without the sample rate; give `rate`")
        rate = 1.0 if self.rate is None else self.rate
        return {"rate": rate, "rpm": self.rpm, "bearing": self.bearing}
