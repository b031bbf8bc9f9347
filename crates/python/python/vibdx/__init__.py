"""Diagnosis of machines from vibration, on the same Rust code as the command line.

>>> import numpy as np, vibdx
>>> t = np.arange(1024)
>>> modes = vibdx.eemd(np.sin(t) + np.sin(t / 20), imfs=4)
>>> vibdx.permutation_entropy(modes).shape
(4,)

In a batch of signals, time runs along the last axis unless `axis` names another. An array of a few
long columns is read down them if it is a data frame with names, or holds modes. Otherwise it is
refused until `axis` is given.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._inputs import Hints
from ._native import VERSION
from .cluster import map_files
from .decomposition import Modes, WaveletPackets, ceemdan, eemd, emd, iceemdan, vmd, wavelet_packets
from .diagnosis import Answer, Model, diagnose, diagnose_all, presets, train
from .entropies import (
    Relevance,
    UndefinedEntropyWarning,
    approximate_entropy,
    dispersion_entropy,
    energy_entropy,
    envelope_entropy,
    fuzzy_entropy,
    imf_relevance,
    multiscale_entropy,
    permutation_entropy,
    refined_composite_entropy,
    sample_entropy,
    spectral_entropy,
)
from .envelopes import (
    Kurtogram,
    SpectralCoherence,
    Spectrum,
    envelope_spectrum,
    kurtogram,
    spectral_coherence,
)
from .extraction import Features, FeatureTable, feature_table, features, segment_table
from .filtering import Deconvolved, med, momeda, resample, segments
from .hilbert import HilbertSpectrum, Instantaneous, hilbert_spectrum, instantaneous
from .machines import (
    Simulated,
    Tracked,
    bearings,
    fault_frequencies,
    forcing_frequencies,
    order_track,
    simulate,
    velocity_rms,
)
from .plant import Plant, monitor
from .recordings import Channel, inspect, read, read_all

if TYPE_CHECKING:
    from .estimators import KLPP, LGPE, LLTSA, LPP, OLPP, BpnnSvm, EntropyFeatures, Robust
    from .evaluation import Evaluation, evaluate
else:

    def __getattr__(name: str) -> object:
        # Importing scikit-learn takes about a second, so what needs it loads on first use.
        if name in __all__:
            module = ".evaluation" if name in ("Evaluation", "evaluate") else ".estimators"
            return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__version__ = VERSION
__all__ = [
    "KLPP",
    "LGPE",
    "LLTSA",
    "LPP",
    "OLPP",
    "Answer",
    "BpnnSvm",
    "Channel",
    "Deconvolved",
    "EntropyFeatures",
    "Evaluation",
    "FeatureTable",
    "Features",
    "HilbertSpectrum",
    "Hints",
    "Instantaneous",
    "Kurtogram",
    "Model",
    "Modes",
    "Plant",
    "Relevance",
    "Robust",
    "Simulated",
    "SpectralCoherence",
    "Spectrum",
    "Tracked",
    "UndefinedEntropyWarning",
    "WaveletPackets",
    "approximate_entropy",
    "bearings",
    "ceemdan",
    "diagnose",
    "diagnose_all",
    "dispersion_entropy",
    "eemd",
    "emd",
    "energy_entropy",
    "envelope_entropy",
    "envelope_spectrum",
    "evaluate",
    "fault_frequencies",
    "feature_table",
    "features",
    "forcing_frequencies",
    "fuzzy_entropy",
    "hilbert_spectrum",
    "iceemdan",
    "imf_relevance",
    "inspect",
    "instantaneous",
    "kurtogram",
    "map_files",
    "med",
    "momeda",
    "monitor",
    "multiscale_entropy",
    "order_track",
    "permutation_entropy",
    "presets",
    "read",
    "read_all",
    "refined_composite_entropy",
    "resample",
    "sample_entropy",
    "segment_table",
    "segments",
    "simulate",
    "spectral_coherence",
    "spectral_entropy",
    "train",
    "velocity_rms",
    "vmd",
    "wavelet_packets",
]
