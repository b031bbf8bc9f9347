"""Batches, results that feed the next function, plots, and what follows from a machine."""

import pickle

import numpy as np
import pandas as pd
import pytest
import vibdx
from conftest import RATE, bearing
from numpy.testing import assert_allclose, assert_array_equal

X = np.array([bearing(label, 1, 2048) for label in ("outer", "inner", "normal")])


def test_time_down_the_rows_is_understood_or_refused():
    imfs = vibdx.emd(X[0], imfs=5).imfs
    assert_array_equal(vibdx.energy_entropy(imfs.T), vibdx.energy_entropy(imfs))
    assert_array_equal(vibdx.imf_relevance(X[0], imfs.T), vibdx.imf_relevance(X[0], imfs))
    upright = vibdx.instantaneous(imfs, RATE).frequency
    assert_array_equal(vibdx.instantaneous(imfs.T, RATE).frequency, upright.T)
    each = vibdx.spectral_entropy(X)
    assert_array_equal(vibdx.spectral_entropy(pd.DataFrame(X.T, columns=["x", "y", "z"])), each)
    assert_array_equal(vibdx.spectral_entropy(X.T, axis=0), each)
    for function in (vibdx.spectral_entropy, vibdx.emd, vibdx.wavelet_packets):
        with pytest.raises(ValueError, match="axis=0"):
            function(X.T)
    # More segments than samples in each is still a row for each.
    assert vibdx.spectral_entropy(np.tile(X[0, :256], (1000, 1))).shape == (1000,)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, **axis: vibdx.eemd(x, 4, trials=4, **axis).imfs,
        lambda x, **axis: vibdx.vmd(x, 3, **axis).centres,
        lambda x, **axis: vibdx.wavelet_packets(x, **axis).modes.imfs,
        lambda x, **axis: vibdx.energy_entropy(vibdx.emd(x, 4, **axis)),
        lambda x, **axis: vibdx.permutation_entropy(vibdx.wavelet_packets(x, **axis)),
        lambda x, **axis: vibdx.refined_composite_entropy(x, "dispersion", 3, **axis),
    ],
)
def test_a_batch_gives_what_its_signals_give(function):
    each = [function(x) for x in X]
    assert_array_equal(function(X), each)
    assert_array_equal(function(X.T, axis=0), each)


def test_a_batch_keeps_its_layout_and_pads_its_modes():
    assert_array_equal(
        vibdx.resample(X.T, RATE, to=8000, axis=0)[:, 1], vibdx.resample(X[1], RATE, to=8000)
    )
    assert_array_equal(
        vibdx.envelope_spectrum(X, RATE).amplitude[2], vibdx.envelope_spectrum(X[2], RATE).amplitude
    )
    mixed = np.array([X[0], np.sin(np.arange(2048) / 100)])
    modes = vibdx.emd(mixed)
    assert modes.real_imfs[0] > modes.real_imfs[1]
    assert_allclose(modes.imfs.sum(axis=1) + modes.residue, mixed, atol=1e-12)


def test_no_seed_is_new_noise_each_time():
    first, second = (vibdx.eemd(X[0], 2, trials=2, seed=None).imfs for _ in range(2))
    assert not np.array_equal(first, second)
    seeds = {vibdx.EntropyFeatures(trials=2, seed=None).fit(X).seed_ for _ in range(2)}
    assert len(seeds) == 2


def test_one_result_feeds_the_next():
    channel = vibdx.resample(vibdx.simulate("inner", 2, rate=24_000), to=RATE)
    bpfi = vibdx.fault_frequencies("6205", channel.rpm)["bpfi"]
    modes = vibdx.vmd(channel, 4)
    assert (modes.rate, *np.sort(modes.centres)[::-1]) == (RATE, *modes.centres)
    assert vibdx.instantaneous(modes).frequency[0].mean() == pytest.approx(
        modes.centres[0], rel=0.05
    )
    for spectrum in (
        vibdx.envelope_spectrum(channel, band=vibdx.kurtogram(channel)),
        vibdx.envelope_spectrum(vibdx.med(channel), whiten=True, squared=True),
        vibdx.spectral_coherence(channel).enhanced_envelope,
    ):
        above = spectrum.orders > 2.5
        assert spectrum.frequencies[above][spectrum.amplitude[above].argmax()] == pytest.approx(
            bpfi, rel=0.01
        )
    assert vibdx.diagnose(vibdx.med(channel), bearing="6205")["verdict"] == "inner"
    assert_array_equal(vibdx.segments(channel, 1000, 0.75)[2], channel.samples[500:1500])


@pytest.mark.parametrize("given", ["tach", "rpm"])
def test_order_tracking_sharpens_a_run_up(given):
    run_up = vibdx.simulate("outer", 3, rpm=(1400, 2200), slip=0.002)
    speed = {"tach": run_up.tach} if given == "tach" else {"rpm": run_up.speed}
    tracked = vibdx.order_track(run_up, per_revolution=400, **speed)
    assert tracked.rate == pytest.approx(400 * run_up.rpm / 60, rel=0.01)
    sharp, smeared = (vibdx.envelope_spectrum(x) for x in (tracked, run_up))
    above = sharp.orders > 2.5
    assert sharp.orders[above][sharp.amplitude[above].argmax()] == pytest.approx(3.585, rel=0.003)
    assert sharp.amplitude[above].max() > 3 * smeared.amplitude[smeared.orders > 2.5].max()


def test_velocity_and_fault_frequencies_follow_their_formulas(cli):
    tone = np.sin(2 * np.pi * 50 * np.arange(2 * RATE) / RATE)
    expected = 9806.65 / (2 * np.pi * 50) / np.sqrt(2)
    assert vibdx.velocity_rms(tone, RATE, "g") == pytest.approx(expected, rel=1e-3)
    assert vibdx.velocity_rms(tone, RATE, "g", band=(100, 1000)) < 1e-3
    hz = vibdx.fault_frequencies({"elements": 8, "diameter": 1, "pitch": 5}, 600)
    assert hz == pytest.approx({"bpfo": 32, "bpfi": 48, "bsf": 24, "ball": 48, "ftf": 4})
    assert vibdx.bearings() == cli("bearings", "--json")


def test_results_plot_print_briefly_and_pickle(dataset):
    x = vibdx.simulate({"outer": 1.5})
    for result in (
        x,
        vibdx.emd(x),
        vibdx.wavelet_packets(x),
        vibdx.hilbert_spectrum(vibdx.emd(x)),
        vibdx.kurtogram(x),
        vibdx.spectral_coherence(x),
        vibdx.envelope_spectrum(x),
        vibdx.momeda(x, [110, 111.8]),
        vibdx.train(dataset, rate=RATE),
    ):
        assert pickle.loads(pickle.dumps(result))._repr_png_().startswith(b"\x89PNG")
        assert isinstance(result, tuple) or len(repr(result)) < 400
    assert vibdx.emd(X)._repr_png_() is None
    answer = pickle.loads(pickle.dumps(vibdx.diagnose(x, bearing="6205")))
    assert "outer" in answer._repr_html_().lower()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: vibdx.envelope_spectrum(X[0]), "give `rate`"),
        (lambda: vibdx.envelope_spectrum(X[0], RATE, (2000, 7000)), "half the sample rate"),
        (lambda: vibdx.envelope_spectrum(X[0], RATE, (2000, 2001)), "width"),
        (lambda: vibdx.kurtogram(X[0], RATE, 7), "levels"),
        (lambda: vibdx.kurtogram(X, RATE), "one signal"),
        (lambda: vibdx.spectral_coherence(X[0, :500], RATE), "at least 1024"),
        (lambda: vibdx.med(np.ones(500)), "constant"),
        (lambda: vibdx.momeda(X[0], np.nan), "period"),
        (lambda: vibdx.wavelet_packets(X[0], 3, "morlet"), "db1 to db20"),
        (lambda: vibdx.wavelet_packets(X[0], 10), "at least 7168"),
        (lambda: vibdx.vmd(X[0], 0), "imfs"),
        (lambda: vibdx.refined_composite_entropy(X[0], "spectral"), "no refined composite"),
        (lambda: vibdx.velocity_rms(X[0], RATE), "`unit`"),
        (lambda: vibdx.velocity_rms(X[0, :500], RATE, "g"), "longer"),
        (lambda: vibdx.order_track(X[0], RATE), "tach"),
        (lambda: vibdx.simulate("broken-tooth"), "describe the gears"),
        (lambda: vibdx.simulate("rust"), "choose from outer"),
        (lambda: vibdx.segments(X[0], 100, 50), "share"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()
