"""Times one stage in one Python package: `contenders.py PACKAGE STAGE INPUT` prints seconds.

Each function imports its package, so that no other adds to the peak memory.
"""

import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import baselines
import numpy as np
from baselines import HIGHEST, PERIODS, RATE, TAPS, WINDOW

Calls = dict[str, Callable[[Any], object]]
IMFS, SIFTS, TRIALS, NOISE = 9, 10, 100, 0.2
GAMMA = 0.05
# VMD's peers stop at this many steps, and a tolerance of 0 makes everyone take them all.
MODES, ALPHA, STEPS = 5, 2000, 499
LEVELS, SCALES = 5, 5
ENTROPIES = ["envelope", "permutation", "spectral", "dispersion", "sample", "fuzzy", "approximate"]


def embedding(make: Callable[[], Any]) -> Callable[[Any], object]:
    return lambda table: make().fit_transform(table[:, :-1])


def classifier(make: Callable[[], Any]) -> Callable[[Any], object]:
    return lambda table: make().fit(table[:, :-1], table[:, -1]).predict(table[:, :-1])


def vibdx() -> Calls:
    import vibdx

    calls: Calls = {"wav": vibdx.read}
    for method in ["emd", "eemd", "ceemdan", "iceemdan"]:
        calls[method] = partial(getattr(vibdx, method), imfs=IMFS, sifts=SIFTS)
    for kind in ENTROPIES:
        calls[kind] = getattr(vibdx, f"{kind}_entropy")
    for form in ["csv", "mat", "zipped-mat", "tdms", "hdf5", "parquet"]:
        calls[form] = lambda path: vibdx.read(path, "b")
    return calls | {
        "vmd": lambda x: vibdx.vmd(x, MODES, ALPHA, tolerance=0, iterations=STEPS),
        "wavelet-packets": lambda x: vibdx.wavelet_packets(x, LEVELS),
        "refined-composite": lambda x: vibdx.refined_composite_entropy(x, "sample", SCALES),
        "envelope-spectrum": lambda x: vibdx.envelope_spectrum(x, RATE),
        "kurtogram": lambda x: vibdx.kurtogram(x, RATE, LEVELS),
        "coherence": lambda x: vibdx.spectral_coherence(x, RATE, HIGHEST, window=WINDOW),
        "med": lambda x: vibdx.med(x, TAPS, iterations=baselines.STEPS, tolerance=0),
        "momeda": lambda x: vibdx.momeda(x, PERIODS),
        "resample": lambda x: vibdx.resample(x, 4, to=1),
        "lpp": embedding(lambda: vibdx.LPP()),
        "lltsa": embedding(lambda: vibdx.LLTSA()),
        "lgpe": embedding(lambda: vibdx.LGPE(gamma=GAMMA)),
    }


def modewise() -> Calls:
    import modewise

    rule: dict[str, Any] = {"stop": "fixed", "siftings": SIFTS, "max_imfs": IMFS}
    return {
        "emd": lambda x: modewise.emd(x[None], 1, **rule),
        "eemd": lambda x: modewise.eemd(x[None], 1, trials=TRIALS, noise_sd=NOISE, **rule),
    } | dict.fromkeys(
        ["ceemdan", "iceemdan"],
        lambda x: modewise.ceemdan(x[None], 1, trials=TRIALS, epsilon=NOISE, **rule),
    )


def pyemd_rs() -> Calls:
    import pyemd_rs

    # It has no fixed count of sifts, so its thresholds are put out of reach under a cap.
    rule: dict[str, Any] = {"max_imf": IMFS, "max_iteration": SIFTS + 1}
    rule |= dict.fromkeys(["svar_thresh", "energy_ratio_thresh", "std_thresh"], 0)
    return {"emd": lambda x: pyemd_rs.emd(x, **rule)} | dict.fromkeys(
        ["ceemdan", "iceemdan"],
        lambda x: pyemd_rs.ceemdan(x, TRIALS, seed=0, epsilon=NOISE, parallel=False, **rule),
    )


def pyemd() -> Calls:
    from PyEMD import EEMD, EMD

    def eemd(x: Any) -> object:
        width = NOISE * x.std() / np.ptp(x)
        return EEMD(TRIALS, width, EMD(FIXE=SIFTS), parallel=False).eemd(x, max_imf=IMFS)

    return {"emd": lambda x: EMD(FIXE=SIFTS).emd(x, max_imf=IMFS), "eemd": eemd}


def fast_vmdpy() -> Calls:
    from fast_vmdpy import VMD

    return {"vmd": lambda x: VMD(x, ALPHA, 0, MODES, False, 1, 0)}


def vmdrs_py() -> Calls:
    from vmdrs_py import VMD

    return {"vmd": lambda x: VMD(x, ALPHA, 0, MODES, 0, 1, 0)}


def pywavelets() -> Calls:
    from pywt import WaveletPacket

    return {"wavelet-packets": lambda x: WaveletPacket(x, "db4").get_level(LEVELS, "freq")}


def openconmo() -> Calls:
    from openconmo.kurtogram import fast_kurtogram

    return {"kurtogram": lambda x: fast_kurtogram(x, RATE, LEVELS)}


def numpy() -> Calls:
    return {
        "coherence": baselines.coherence,
        "med": baselines.med,
        "momeda": baselines.momeda,
        "order-tracking": baselines.order_tracking,
    }


def antropy() -> Calls:
    import antropy

    return {
        "permutation": lambda x: antropy.perm_entropy(x, 5),
        "spectral": lambda x: antropy.spectral_entropy(x, 1),
        "sample": antropy.sample_entropy,
        "approximate": antropy.app_entropy,
    }


def entropyhub() -> Calls:
    import EntropyHub

    def refined_composite(x: Any) -> object:
        method = EntropyHub.MSobject("SampEn", m=2, r=0.2 * x.std())
        with redirect_stdout(None):
            return EntropyHub.cMSEn(x, method, Scales=SCALES, Refined=True)

    return {
        "refined-composite": refined_composite,
        "dispersion": lambda x: EntropyHub.DispEn(x, c=6),
        "fuzzy": lambda x: EntropyHub.FuzzEn(x / x.std()),
    }


def scipy() -> Calls:
    from scipy import fft, io, signal, special

    def envelope(x: Any) -> object:
        amplitude = abs(signal.hilbert(x))
        return special.entr(amplitude / amplitude.sum()).sum()

    def envelope_spectrum(x: Any) -> object:
        amplitude = abs(signal.hilbert(x - x.mean()))
        return abs(fft.rfft((amplitude - amplitude.mean()) * signal.get_window("hann", len(x))))

    return {
        "envelope": envelope,
        "envelope-spectrum": envelope_spectrum,
        "resample": lambda x: signal.resample_poly(x, 1, 4),
        "wav": lambda path: io.wavfile.read(path)[1] / 32768,
    } | dict.fromkeys(["mat", "zipped-mat"], lambda path: io.loadmat(path, variable_names=["b"]))


def pandas() -> Calls:
    import pandas

    return {"csv": lambda path: pandas.read_csv(path, usecols=["time", "b"])}


def polars() -> Calls:
    import polars

    return {
        "csv": lambda path: polars.read_csv(path, columns=["time", "b"]),
        "parquet": lambda path: polars.read_parquet(path, columns=["b"]),
    }


def pyarrow() -> Calls:
    from pyarrow import csv, parquet

    alone = csv.ReadOptions(use_threads=False)
    wanted = csv.ConvertOptions(include_columns=["time", "b"])
    return {
        "csv": lambda path: csv.read_csv(path, alone, convert_options=wanted),
        "parquet": lambda path: parquet.read_table(path, columns=["b"], use_threads=False),
    }


def nptdms() -> Calls:
    from nptdms import TdmsFile

    def read(path: str) -> object:
        with TdmsFile.open(path) as file:
            return file["group"]["b"][:]

    return {"tdms": read}


def h5py() -> Calls:
    import h5py

    def read(path: str) -> object:
        with h5py.File(path) as file:
            return file["b"][:]

    return {"hdf5": read}


def scikit_learn() -> Calls:
    from sklearn import decomposition, linear_model, neighbors, neural_network, svm

    kpca = partial(decomposition.KernelPCA, 2, kernel="rbf", gamma=GAMMA, eigen_solver="arpack")

    def bpnn(table: Any) -> object:
        # Without a tolerance it takes every epoch, as vibdx does on classes that overlap.
        settings = {"learning_rate_init": 0.01, "max_iter": 2000, "n_iter_no_change": 2000}
        network = neural_network.MLPClassifier([10], "tanh", batch_size=len(table), **settings)
        return classifier(lambda: network)(table)

    return {
        "pca": embedding(lambda: decomposition.PCA(2)),
        "kpca": embedding(kpca),
        "lgpe": embedding(kpca),
        "svm": classifier(lambda: svm.SVC(C=100, gamma=0.1)),
        "knn": classifier(neighbors.KNeighborsClassifier),
        "logistic": classifier(lambda: linear_model.LogisticRegression(tol=1e-7, max_iter=1000)),
        "bpnn": bpnn,
    }


def tapkee() -> Calls:
    import tapkee

    # Its quickest search on these inputs, and a width that suits them.
    settings: dict[str, Any] = {"neighbors_method": "brute", "eigen_method": "dense"}
    settings |= {"num_neighbors": 10, "gaussian_kernel_width": 10, "check_connectivity": False}

    def embed(method: str, table: Any) -> object:
        return tapkee.embed(np.asfortranarray(table[:, :-1].T), method, **settings)

    return {method: partial(embed, method) for method in ["lpp", "lltsa"]}


def least_seconds(call: Callable[[], object]) -> float:
    """As the library is timed: the best of a second's calls, and of three unless they are slow."""
    times: list[float] = []
    while (total := sum(times)) < 1 or (len(times) < 3 and total < 10):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    package, stage, path = sys.argv[1:]
    call = globals()[package.lower().replace("-", "_")]()[stage]
    print(least_seconds(partial(call, np.load(path) if path.endswith(".npy") else path)))
