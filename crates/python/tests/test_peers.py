"""The methods against independent implementations, or else NumPy written from the papers."""

import EntropyHub
import numpy as np
import pytest
import pywt
import vibdx
from conftest import RATE, bearing
from numpy.testing import assert_allclose
from openconmo import kurtogram as conmo
from scipy import signal
from vmdpy import VMD


def tones(samples):
    t = np.arange(samples)
    noise = 0.1 * np.random.default_rng(1).normal(size=samples)
    return np.cos(0.05 * t) + 0.5 * np.cos(0.7 * t + 1) + 0.3 * np.cos(2.1 * t) + noise


@pytest.mark.parametrize(
    ("x", "imfs", "alpha", "tau"),
    [
        (tones(1000), 3, 2000, 0),
        (tones(1024) + 5, 4, 500, 0),
        (bearing("inner", 1, 2048), 5, 2000, 0),
        (bearing("normal", 2, 1500), 6, 2000, 0),
        (tones(600), 3, 100, 0.5),
    ],
)
def test_vmd_is_vmdpys(x, imfs, alpha, tau):
    theirs, _, centres = VMD(x, alpha, tau, imfs, 0, 1, 1e-7)
    order = np.argsort(-centres[-1])
    ours = vibdx.vmd(x, imfs, alpha, tau=tau)
    for own, other in zip(ours.imfs, theirs[order], strict=True):
        assert np.corrcoef(own, other)[0, 1] > 0.999
        assert own.std() == pytest.approx(other.std(), rel=2e-3)
    assert_allclose(ours.centres, centres[-1][order], atol=1e-4)


NAMES = ["haar", *pywt.wavelist("db")[:20], *pywt.wavelist("sym")[:9], *pywt.wavelist("coif")[:5]]


@pytest.mark.parametrize("wavelet", NAMES)
@pytest.mark.parametrize("samples", [1024, 1001])
def test_wavelet_packets_are_pywavelets(wavelet, samples):
    x = tones(samples)
    nodes = pywt.WaveletPacket(x, wavelet, "symmetric").get_level(3, "freq")[::-1]
    ours = vibdx.wavelet_packets(x, 3, wavelet)
    assert_allclose(ours.coefficients, [node.data for node in nodes], atol=1e-9)
    alone = pywt.WaveletPacket(x, wavelet, "symmetric")
    for node in alone.get_level(3):
        node.data = node.data * (node.path == nodes[2].path)
    assert_allclose(ours.modes.imfs[2], alone.reconstruct()[:samples], atol=1e-9)
    assert abs(ours.modes.residue).max() < 1e-9


@pytest.mark.parametrize(("label", "samples", "levels"), [("outer", 12_000, 5), ("inner", 4099, 4)])
def test_the_kurtogram_is_openconmos(label, samples, levels, monkeypatch):
    x = bearing(label, 3, samples)
    ours = vibdx.kurtogram(x, RATE, levels)
    _, _, _, centre, width = conmo.fast_kurtogram(x.copy(), RATE, levels)
    assert ours.band == pytest.approx((centre - width / 2, centre + width / 2))
    # Unlike Antoni, it takes each band's mean off in place, and so off the next level's input.
    in_place = conmo._kurt
    monkeypatch.setattr(conmo, "_kurt", lambda band, kind: in_place(band.copy(), kind))
    grid, their_levels, frequencies, _, _ = conmo.fast_kurtogram(x.copy(), RATE, levels)
    assert_allclose(ours.kurtosis.clip(0), grid, atol=1e-9)
    assert_allclose(ours.levels, their_levels)
    assert_allclose(ours.frequencies, frequencies)


@pytest.mark.parametrize("samples", [4096, 4001])
@pytest.mark.parametrize("squared", [False, True])
def test_the_envelope_spectrum_is_scipys(samples, squared):
    x = bearing("outer", 4, samples) + 3
    envelope = abs(signal.hilbert(x - x.mean())) ** (1 + squared)
    frequencies, power = signal.periodogram(envelope, RATE, "hann", scaling="spectrum")
    ours = vibdx.envelope_spectrum(x, RATE, squared=squared)
    assert_allclose(ours.frequencies, frequencies)
    assert_allclose(ours.amplitude[1:-1], np.sqrt(2 * power[1:-1]), atol=1e-12)


def test_the_coherence_is_that_of_the_averaged_cyclic_periodogram():
    x, window = bearing("outer", 5, 48_000), 64
    ours = vibdx.spectral_coherence(x, RATE, 400, window=window)
    line = 50 + ours.enhanced_envelope.amplitude[50:].argmax()
    shift = np.exp(2j * np.pi * ours.cyclic_frequencies[line] * np.arange(len(x)) / RATE)
    options = {"nperseg": window, "noverlap": 56, "return_onesided": False, "detrend": False}
    cross, power = signal.csd(x, x * shift, **options)[1], signal.welch(x, **options)[1]
    theirs = (abs(cross) / power)[: window // 2 + 1]
    assert ours.cyclic_frequencies[line] == pytest.approx(3.585 * 30, abs=0.2)
    assert theirs.max() > 0.5
    assert np.corrcoef(ours.coherence[:, line], theirs)[0, 1] > 0.97


def windows(x, taps):
    return np.lib.stride_tricks.sliding_window_view(x - x.mean(), taps)[:, ::-1]


@pytest.mark.parametrize("taps", [30, 101])
def test_med_is_wiggins_iteration(taps):
    x = bearing("outer", 6, 3000)
    rows, filter_ = windows(x, taps), np.zeros(taps)
    filter_[taps - taps // 2 - 1 :][:2] = 1, -1
    for _ in range(12):
        filter_ = np.linalg.lstsq(rows, (rows @ filter_) ** 3)[0]
        filter_ /= np.linalg.norm(filter_)
    ours = vibdx.med(x, taps, iterations=12, tolerance=0)
    assert_allclose(ours.taps, filter_, atol=1e-6)
    assert_allclose(ours.samples, np.convolve(x - x.mean(), ours.taps, "valid"), atol=1e-12)


def test_momeda_is_the_least_squares_fit_to_a_train():
    x, true = bearing("outer", 7, 6000), RATE / 30 / 3.585
    periods = [100, 105.5, true, 118]
    ours = vibdx.momeda(x, periods, 200)
    train = np.zeros(len(x) - 199)
    train[np.arange(0, len(train) - 1, true).round().astype(int)] = 1
    filter_ = np.linalg.lstsq(windows(x, 200), train)[0]
    y = windows(x, 200) @ filter_
    assert ours.period == true
    assert_allclose(ours.taps, filter_ / np.linalg.norm(filter_), atol=1e-6)
    kurtosis = train.sum() * ((train * y) ** 4).sum() / (y**2).sum() ** 2
    assert ours.multipoint_kurtosis[2] == pytest.approx(kurtosis, rel=1e-5)


@pytest.mark.parametrize(("order", "delay", "tolerance"), [(2, 1, 0.2), (1, 1, 0.1), (3, 2, 0.5)])
def test_approximate_entropy_is_entropyhubs(order, delay, tolerance):
    x = bearing("inner", 8, 403)
    theirs = EntropyHub.ApEn(x, order, delay, tolerance * x.std())[0][-1]
    assert vibdx.approximate_entropy(x, order, delay, tolerance=tolerance) == pytest.approx(theirs)


@pytest.mark.parametrize("samples", [400, 403])
def test_refined_composite_sample_entropy_is_entropyhubs(samples):
    x = bearing("inner", 9, samples)
    method = EntropyHub.MSobject("SampEn", m=2, r=0.2 * x.std())
    theirs = EntropyHub.cMSEn(x, method, Scales=4, Refined=True)[0]
    assert_allclose(vibdx.refined_composite_entropy(x, "sample", 4), theirs)


def test_refined_composite_entropies_pool_what_each_start_counts():
    x = tones(600)
    starts = [x[start:][:597].reshape(-1, 3).mean(axis=1) for start in range(3)]
    patterns = np.vstack([windows(one, 3).argsort() for one in starts])
    shares = np.unique(patterns, axis=0, return_counts=True)[1] / len(patterns)
    ours = vibdx.refined_composite_entropy(x, "permutation", 3, order=3)
    assert ours[2] == pytest.approx(-(shares * np.log(shares)).sum())
    # EntropyHub's own refined fuzzy entropy takes the runs' deviations, and not their means.
    each = [EntropyHub.FuzzEn(one / x.std(), m=2, r=(0.2, 2)) for one in starts]
    shorter, longer = (sum(found[part][1] for found in each) for part in (1, 2))
    ours = vibdx.refined_composite_entropy(x, "fuzzy", 3)
    assert ours[2] == pytest.approx(np.log(shorter / longer))
