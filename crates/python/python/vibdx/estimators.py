"""scikit-learn estimators: features, embeddings and the BPNN-SVM classifier."""

import json
import numbers
import re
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
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _convert, _native
from ._convert import Array

# The Rust settings that scikit-learn's users know by another name.
_KEYS = {"n_components": "dimensions", "n_neighbors": "neighbours"}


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
    """Entropies of the leading IMFs of each row, a segment of at least 128 samples.

    The defaults give the twelve features of the `eemd-lgpe` preset. An undefined entropy becomes
    its largest possible value, so every feature is finite.

    Args:
        method: The decomposition, or None for entropies of the segment itself.
        imfs: How many IMFs, or "auto" to choose from the training rows.
        entropies: Names, or dictionaries such as ``{"kind": "sample", "order": 3}``. The default
            is envelope, energy (for IMFs only) and permutation entropy.
        scales: Each but the energy entropy is taken at the scales from 1 to this.
        sifts, trials, noise, seed: As in `eemd`.
    """

    def __init__(
        self,
        method: Literal["emd", "eemd", "ceemdan", "iceemdan"] | None = "eemd",
        *,
        imfs: int | Literal["auto"] = 4,
        entropies: Sequence[str | Mapping[str, object]] | None = None,
        scales: int = 1,
        sifts: int = 10,
        trials: int = 100,
        noise: float = 0.2,
        seed: int = 0,
    ) -> None:
        self.method = method
        self.imfs = imfs
        self.entropies = entropies
        self.scales = scales
        self.sifts = sifts
        self.trials = trials
        self.noise = noise
        self.seed = seed

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Checks the settings, and chooses the number of IMFs if asked to. `y` is ignored."""
        segments = _samples(self, X, reset=True)
        block = self.get_params() | {"kind": "imf-entropies", "seed": None}
        if self.method is None:
            block = {"kind": "entropies", "entropies": self.entropies, "scales": self.scales}
        pipeline = _convert.settings(
            segment=segments.shape[1],
            seed=self.seed,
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


class BpnnSvm(ClassifierMixin, BaseEstimator):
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
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        network = self.get_params()
        seed, folds = network.pop("random_state"), network.pop("folds")
        swarm = {name: network.pop(name) for name in ("particles", "iterations")}
        if not isinstance(seed, numbers.Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        with _parameter_names(self):
            self.classifier_ = _native.Classifier.fit_bpnn_svm(
                _convert.floats(X),
                labels.tolist(),
                _convert.settings(network=network, swarm=swarm, folds=folds),
                _convert.count("random_state", int(seed)),
            )
        self.classes_: NDArray[Any] = classes
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """A row for each sample and a column for each of `classes_`."""
        samples = _samples(self, X, reset=False)
        return self.classifier_.probabilities(samples)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class of each sample."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
