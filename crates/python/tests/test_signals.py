import numpy as np
import pytest
import vibdx
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, stats
from scipy.spatial.distance import pdist

METHODS = [vibdx.emd, vibdx.eemd, vibdx.ceemdan, vibdx.iceemdan]
ENTROPIES = {
    kind: getattr(vibdx, f"{kind}_entropy")
    for kind in ["envelope", "permutation", "dispersion", "spectral", "sample", "fuzzy"]
}
X = np.random.default_rng(0).normal(size=600)


@pytest.mark.parametrize("method", METHODS)
def test_modes_have_the_shape_asked_for_and_sum_to_the_signal(method):
    modes = method(X, imfs=3, sifts=5)
    assert (modes.imfs.shape, modes.real_imfs) == ((3, 600), 3)
    assert_allclose(modes.imfs.sum(axis=0) + modes.residue, X, atol=1e-12)
    flat = method(np.ones(50))
    assert flat.imfs.shape == (0, 50)
    assert_array_equal(flat.residue, 1)


def test_every_setting_reaches_the_decomposition():
    changes = [{}, {"sifts": 3}, {"s_number": 2}, {"relative_change": 0.1}]
    results = [vibdx.emd(X, 2, **change) for change in changes]
    for method in METHODS[1:]:
        more = [{"trials": 4}, {"noise": 0.1}, {"seed": np.int64(1)}]
        results += [method(X, 2, **change) for change in changes + more]
    assert len({modes.imfs.tobytes() for modes in results}) == len(results)
    assert_array_equal(vibdx.eemd(X, seed=5).imfs, vibdx.eemd(X, seed=5).imfs)


WHOLE = np.random.default_rng(1).integers(0, 100, size=300)
FORMS = [
    *(WHOLE.astype(kind) for kind in ["u1", "i2", "i8", "f2", "f4", ">f8", np.longdouble]),
    WHOLE.tolist(),
    np.repeat(WHOLE * 1.0, 3)[::3],
    (WHOLE[::-1] * 1.0)[::-1],
    (WHOLE * 1.0)[:, None],
    np.frombuffer(b"\0" + (WHOLE * 1.0).tobytes(), offset=1),
    np.ma.array(WHOLE),
]


@pytest.mark.parametrize("x", FORMS)
def test_any_real_type_and_stride_gives_the_same(x):
    assert_array_equal(vibdx.emd(x).imfs, vibdx.emd(WHOLE * 1.0).imfs)
    assert vibdx.sample_entropy(x) == vibdx.sample_entropy(WHOLE * 1.0)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: vibdx.emd([]), ValueError, "empty"),
        (lambda: vibdx.emd([1, np.nan, 2]), ValueError, "index 1"),
        (lambda: vibdx.emd(X * 1j), TypeError, "real numbers"),
        (lambda: vibdx.emd("signal.csv"), TypeError, "real numbers"),
        (lambda: vibdx.emd(1.0), ValueError, "a signal"),
        (lambda: vibdx.emd(X.reshape(-1, 2)), ValueError, "axis"),
        (lambda: vibdx.emd(np.ma.masked_less(X, 0)), ValueError, "masked"),
        (lambda: vibdx.emd(X, imfs=-1), ValueError, "imfs"),
        (lambda: vibdx.emd(X, imfs=2.5), ValueError, "imfs"),
        (lambda: vibdx.emd(X, s_number=2, relative_change=0.1), ValueError, "give one"),
        (lambda: vibdx.eemd(X, noise=np.nan), ValueError, "noise"),
        (lambda: vibdx.eemd(X, trials=0), ValueError, "trials"),
        (lambda: vibdx.permutation_entropy([X, X * np.inf]), ValueError, "signal 1"),
        (lambda: vibdx.permutation_entropy(X, order=99), ValueError, "order"),
        (lambda: vibdx.permutation_entropy([]), ValueError, "0 samples"),
        (lambda: vibdx.multiscale_entropy(X, "simple"), ValueError, "simple"),
        (lambda: vibdx.multiscale_entropy(X, scales=0), ValueError, "scales"),
        (lambda: vibdx.multiscale_entropy(X, r=0.1), ValueError, "tolerance"),
        (lambda: vibdx.sample_entropy(X, undefined="zero"), ValueError, "undefined"),
        (lambda: vibdx.instantaneous(X, 0), ValueError, "rate"),
        (lambda: vibdx.hilbert_spectrum(X, 1, bins=-1), ValueError, "bins"),
    ],
)
def test_bad_input_is_an_ordinary_error(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_entropies_agree_with_independent_ones():
    assert vibdx.envelope_entropy(X) == pytest.approx(
        stats.entropy(abs(signal.hilbert(X)), base=10)
    )
    power = signal.periodogram(X)[1]
    assert vibdx.spectral_entropy(X, normalise=True) == pytest.approx(
        stats.entropy(power, base=len(power))
    )

    def patterns(rows):
        return stats.entropy(np.unique(rows, axis=0, return_counts=True)[1])

    windows = np.lib.stride_tricks.sliding_window_view(X, 5)[:, ::2]
    assert vibdx.permutation_entropy(X, 3, 2) == pytest.approx(patterns(windows.argsort()))
    classes = np.floor(4 * stats.norm.cdf(windows, X.mean(), X.std()))
    assert vibdx.dispersion_entropy(X, 3, 2, classes=4) == pytest.approx(patterns(classes))

    def log_ratio(similarity, centre):
        templates = [w - centre * w.mean(axis=1, keepdims=True) for w in (windows[:, :2], windows)]
        b, a = (similarity(pdist(w / X.std(), "chebyshev")).sum() for w in templates)
        return pytest.approx(np.log(b / a))

    assert vibdx.sample_entropy(X, 2, 2, tolerance=0.3) == log_ratio(lambda d: d <= 0.3, 0)
    assert vibdx.fuzzy_entropy(X, 2, 2, tolerance=0.3, power=3) == log_ratio(
        lambda d: np.exp(-(d**3) / 0.3), 1
    )


@pytest.mark.parametrize("kind", ENTROPIES)
def test_rows_and_scales_are_axes(kind):
    rows = np.asfortranarray([X, X.cumsum()])
    each = [ENTROPIES[kind](row) for row in rows]
    assert_array_equal(ENTROPIES[kind](rows), each)
    curves = vibdx.multiscale_entropy(rows, kind, 3)
    assert curves.shape == (2, 3)
    assert_array_equal(curves[:, 0], each)
    assert_array_equal(curves[1], vibdx.multiscale_entropy(rows[1], kind, 3))


def test_an_undefined_entropy_is_explicit():
    ramp = np.arange(10)
    with pytest.warns(vibdx.UndefinedEntropyWarning):
        assert np.isnan(vibdx.sample_entropy(ramp))
    with pytest.raises(ValueError, match="undefined"):
        vibdx.sample_entropy(ramp, undefined="raise")
    assert vibdx.sample_entropy(ramp, undefined="bound") == pytest.approx(np.log(8 * 7 / 2))


def test_energy_terms_and_relevance():
    imfs = vibdx.emd(X, 3).imfs
    energies = (imfs**2).sum(axis=1)
    assert vibdx.energy_entropy(imfs).sum() == pytest.approx(stats.entropy(energies))
    correlation, index = vibdx.imf_relevance(X, imfs)
    assert_allclose(correlation, np.corrcoef(X, imfs)[0, 1:])
    assert_allclose(index**2, energies / X.var() / len(X))


def test_tones_keep_their_frequency_and_amplitude():
    t = np.arange(1000) / 1000
    tones = [2 * np.sin(2 * np.pi * 200 * t), np.sin(2 * np.pi * 50 * t)]
    amplitude, frequency = vibdx.instantaneous(tones, 1000)
    assert_allclose([amplitude[:, 400], frequency[:, 400]], [[2, 1], [200, 50]])
    assert vibdx.instantaneous(tones[0], 1000).frequency.shape == (1000,)

    spectrum = vibdx.hilbert_spectrum(tones, 1000, frames=4, bins=11)
    assert_allclose(spectrum.times, [0.125, 0.375, 0.625, 0.875])
    assert_allclose(spectrum.frequencies[[1, 4, 10]], [50, 200, 500])
    assert_allclose(spectrum.amplitude[[1, 4]], [[1] * 4, [2] * 4])
    assert_allclose(spectrum.marginal, spectrum.amplitude.mean(axis=1))
