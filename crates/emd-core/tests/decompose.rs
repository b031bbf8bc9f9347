//! What a user of the crate can rely on.

use emd_core::{Error, Method, Modes, Plan, Scratch, Settings, Stop, decompose, decompose_watched};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use std::sync::Mutex;

const METHODS: [Method; 4] = [Method::Emd, Method::Eemd, Method::Ceemdan, Method::Iceemdan];

/// Long enough for every method to use threads.
const LONG: usize = 2100;

fn settings(method: Method) -> Settings {
    Settings { method, trials: 10, ..Settings::default() }
}

fn noisy_tone(samples: usize) -> Vec<f64> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(samples as u64);
    (0..samples).map(|t| (t as f64 / 7.0).sin() + generator.random::<f64>()).collect()
}

fn scaled(values: &[f64], factor: f64) -> Vec<f64> {
    values.iter().map(|value| value * factor).collect()
}

/// NaN if either has one.
fn distance(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap_or(0.0)
}

fn bits(modes: &Modes) -> Vec<u64> {
    modes.imfs().chain([modes.residue()]).flatten().map(|value| value.to_bits()).collect()
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn emd_matches_the_reference() {
    let folder = std::env::var("VIBDX_DATA").expect("VIBDX_DATA names the data folder");
    let text =
        std::fs::read_to_string(format!("{folder}/reference/emd-5-imfs-10-sifts.csv")).unwrap();
    let column = |index| -> Vec<f64> {
        text.lines()
            .skip(1)
            .map(|line| line.split(',').nth(index).unwrap().parse().unwrap())
            .collect()
    };
    let modes =
        decompose(&column(0), &Settings { imfs: Some(5), ..settings(Method::Emd) }).unwrap();
    assert_eq!(modes.real_imfs(), 5);
    for (index, mode) in modes.imfs().chain([modes.residue()]).enumerate() {
        assert!(distance(mode, &column(index + 1)) < 1e-9, "mode {index}");
    }
}

#[test]
fn emd_parts_two_tones() {
    let tone =
        |period: f64| (0..2000).map(move |t| (f64::from(t) / period * std::f64::consts::TAU).sin());
    let signal: Vec<f64> = tone(23.3).zip(tone(190.0)).map(|(fast, slow)| fast + slow).collect();
    let modes = decompose(&signal, &settings(Method::Emd)).unwrap();
    for (imf, period) in modes.imfs().zip([23.3, 190.0]) {
        let tone: Vec<f64> = tone(period).collect();
        assert!(distance(&imf[600..1400], &tone[600..1400]) < 0.05, "period {period}");
    }
}

/// The residue is what the IMFs leave, so the sum alone would prove little: the residue must also
/// be a mere trend, with nothing of the signal's or the ensemble's noise in it.
#[test]
fn modes_sum_to_the_signal_and_leave_a_trend() {
    let signal = noisy_tone(1000);
    for method in METHODS {
        let modes = decompose(&signal, &settings(method)).unwrap();
        let residue = modes.residue();
        let sum: Vec<f64> =
            (0..1000).map(|t| modes.imfs().map(|imf| imf[t]).sum::<f64>() + residue[t]).collect();
        assert!(distance(&sum, &signal) < 1e-14, "{method:?}");
        let largest_step = distance(&residue[1..], &residue[..999]);
        assert!(largest_step < 0.01, "{method:?}: {largest_step}");
    }
}

#[test]
fn threads_and_plans_change_no_bit() {
    let signal = noisy_tone(LONG);
    // Shared by all methods, and by another length in between.
    let (mut scratch, mut modes) = (Scratch::default(), Modes::default());
    for method in METHODS {
        let settings = settings(method);
        let expected = bits(&pool(1).install(|| decompose(&signal, &settings)).unwrap());
        for threads in [2, 3, 8] {
            let modes = pool(threads).install(|| decompose(&signal, &settings)).unwrap();
            assert!(bits(&modes) == expected, "{method:?} on {threads} threads");
        }
        Plan::new(&settings, 77)
            .unwrap()
            .decompose_into(&signal[..77], &mut scratch, &mut modes)
            .unwrap();
        let plan = Plan::new(&settings, LONG).unwrap();
        for _ in 0..2 {
            plan.decompose_into(&signal, &mut scratch, &mut modes).unwrap();
            assert!(bits(&modes) == expected, "{method:?} with a plan");
        }
    }
}

#[test]
fn many_callers_share_a_pool() {
    let signal = noisy_tone(LONG);
    for method in [Method::Eemd, Method::Ceemdan] {
        let settings = Settings { imfs: Some(2), ..settings(method) };
        let expected = decompose(&signal, &settings).unwrap();
        let call = || assert!(decompose(&signal, &settings).unwrap() == expected);
        pool(3).install(|| (0..12).into_par_iter().for_each(|_| call()));
        std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(call))));
    }
}

#[test]
fn fewer_imfs_are_the_first_of_more() {
    let signal = noisy_tone(400);
    for method in METHODS {
        let with =
            |imfs| decompose(&signal, &Settings { imfs: Some(imfs), ..settings(method) }).unwrap();
        let (few, many) = (with(3), with(40));
        assert!(few.imfs().eq(many.imfs().take(3)), "{method:?}");
        assert_eq!((few.imfs().len(), many.imfs().len()), (3, 40));
        assert!((5..15).contains(&many.real_imfs()), "{method:?} has {}", many.real_imfs());
        for (index, imf) in many.imfs().enumerate() {
            assert_eq!(
                imf.iter().any(|&value| value != 0.0),
                index < many.real_imfs(),
                "{method:?}"
            );
        }
    }
}

#[test]
fn the_seed_matters_only_with_noise() {
    let signal = noisy_tone(200);
    let emd = decompose(&signal, &settings(Method::Emd)).unwrap();
    for method in &METHODS[1..] {
        let with = |seed, noise| {
            decompose(&signal, &Settings { seed, noise, ..settings(*method) }).unwrap()
        };
        assert!(with(1, 0.2) != with(2, 0.2));
        assert!(with(1, 0.0) == emd);
    }
}

#[test]
fn modes_scale_with_the_signal() {
    let signal = noisy_tone(500);
    for method in METHODS {
        for stop in [Stop::Count, Stop::SNumber(3), Stop::RelativeChange(0.01)] {
            let settings = Settings { stop, trials: 4, ..settings(method) };
            let expected = decompose(&signal, &settings).unwrap().into_parts().0;
            for factor in [1e-6, 1e-300, 1e300, -1.0] {
                let imfs = decompose(&scaled(&signal, factor), &settings).unwrap().into_parts().0;
                let error = distance(&scaled(&imfs, factor.recip()), &expected);
                assert!(error < 1e-9, "{method:?}, {stop:?}, times {factor}: {error}");
            }
        }
    }
}

#[test]
fn a_constant_is_all_residue() {
    for (method, value) in
        METHODS.into_iter().flat_map(|method| [0.0, 0.1, -f64::MAX].map(|value| (method, value)))
    {
        let modes =
            decompose(&[value; 100], &Settings { imfs: Some(3), ..settings(method) }).unwrap();
        assert_eq!(modes.real_imfs(), 0);
        assert_eq!(modes.into_parts(), (vec![0.0; 300], vec![value; 100]));
    }
}

#[test]
fn rounding_error_is_no_imf() {
    let signal: Vec<f64> = (0..1000).map(|t| 0.3 + [0.1, 0.7, 0.1, -0.7, -0.2][t % 5]).collect();
    let ramp: Vec<f64> = (0..1000).map(f64::from).collect();
    let real = |signal: &[f64]| decompose(signal, &settings(Method::Emd)).unwrap().real_imfs();
    assert_eq!((real(&signal), real(&ramp)), (1, 0));
}

#[test]
fn odd_signals_get_modes_of_their_own_size() {
    let tone = noisy_tone(600);
    let mut signals: Vec<Vec<f64>> = (1..12).map(noisy_tone).collect();
    signals.push(tone.iter().map(|value| value.clamp(0.0, 0.8)).collect());
    signals.push(tone.iter().map(|value| value.signum()).collect());
    signals.push((0..600).map(|t| f64::from(t == 300)).collect());
    signals.push((0..600).map(|t| f64::from(t > 300)).collect());
    for (index, signal) in signals.iter().enumerate() {
        for method in METHODS {
            let modes = decompose(signal, &settings(method)).unwrap();
            let bounded =
                modes.imfs().chain([modes.residue()]).flatten().all(|value| value.abs() < 10.0);
            assert!(bounded, "{method:?} of signal {index}");
        }
    }
}

#[test]
fn bad_signals_are_refused() {
    for method in METHODS {
        let settings = settings(method);
        assert_eq!(decompose(&[], &settings), Err(Error::Empty));
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            let result = decompose(&[0.0, 1.0, bad, 1.0], &settings);
            assert!(matches!(result, Err(Error::NotFinite { index: 2, .. })));
        }
        let huge: Vec<f64> =
            noisy_tone(300).iter().map(|value| (value - 0.5).clamp(-1.0, 1.0) * f64::MAX).collect();
        assert_eq!(decompose(&huge, &settings).err(), Some(Error::Overflow), "{method:?}");
        assert!(matches!(Plan::new(&settings, usize::MAX), Err(Error::TooLong { .. })));
        let plan = Plan::new(&settings, 4).unwrap();
        let result = plan.decompose_into(&[0.0; 5], &mut Scratch::default(), &mut Modes::default());
        assert_eq!(result, Err(Error::WrongLength { expected: 4, found: 5 }));
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let default = Settings::default;
    for (settings, expected) in [
        (Settings { imfs: Some(0), ..default() }, "imfs"),
        (Settings { imfs: Some(usize::MAX), ..default() }, "imfs"),
        (Settings { sifts: Some(0), ..default() }, "sifts"),
        (Settings { trials: 0, ..default() }, "trials"),
        (Settings { noise: -0.1, ..default() }, "noise"),
        (Settings { noise: f64::NAN, ..default() }, "noise"),
        (Settings { stop: Stop::SNumber(0), ..default() }, "s-number"),
        (Settings { stop: Stop::RelativeChange(2.0), ..default() }, "relative-change"),
    ] {
        let result = decompose(&[0.0, 1.0], &settings);
        assert!(
            matches!(result, Err(Error::Setting { name, .. }) if name == expected),
            "{settings:?}"
        );
    }
}

#[test]
fn a_watcher_sees_progress_and_can_cancel() {
    let signal = noisy_tone(LONG);
    for (method, threads) in METHODS.into_iter().flat_map(|method| [(method, 1), (method, 2)]) {
        let settings = Settings { imfs: Some(4), trials: 40, ..settings(method) };
        let shares = Mutex::new(Vec::new());
        let watch = |share: f64| {
            shares.lock().unwrap().push(share);
            share < 0.25
        };
        let result = pool(threads).install(|| decompose_watched(&signal, &settings, watch));
        assert_eq!(result, Err(Error::Cancelled), "{method:?}");
        let shares = shares.into_inner().unwrap();
        assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)));
        assert!(
            shares.iter().filter(|&&share| share >= 0.25).count() <= threads,
            "{method:?}: {shares:?}"
        );
    }
}

#[test]
fn a_warm_plan_does_not_allocate_as_it_sifts() {
    let signal = noisy_tone(5000);
    for method in METHODS {
        let allocations = |trials, sifts| {
            let settings = Settings {
                trials,
                sifts: Some(sifts),
                stop: Stop::RelativeChange(0.0),
                ..settings(method)
            };
            let plan = Plan::new(&settings, signal.len()).unwrap();
            let (mut scratch, mut modes) = (Scratch::default(), Modes::default());
            let mut run = || plan.decompose_into(&signal, &mut scratch, &mut modes).unwrap();
            run();
            allocation_counter::measure(run).count_total
        };
        // An ensemble makes one small list per signal.
        let expected = u64::from(method != Method::Emd);
        assert_eq!([allocations(2, 1), allocations(8, 5)], [expected; 2], "{method:?}");
    }
}

fn vmd(imfs: usize, iterations: usize, tolerance: f64) -> Settings {
    let vmd = emd_core::Vmd { iterations, tolerance, ..Default::default() };
    Settings { method: Method::Vmd, imfs: Some(imfs), vmd, ..Settings::default() }
}

#[test]
fn vmd_parts_tones_of_an_odd_length_in_any_unit() {
    let centres = [0.31, 0.12, 0.02];
    let tones = centres.map(|centre| {
        Vec::from_iter(
            (0..1001).map(|i| (std::f64::consts::TAU * centre * (f64::from(i) + 0.5)).cos()),
        )
    });
    for unit in [1.0, 1e-9, 1e200] {
        let signal =
            Vec::from_iter((0..1001).map(|i| unit * tones.iter().map(|tone| tone[i]).sum::<f64>()));
        let modes = emd_core::decompose(&signal, &vmd(3, 498, 1e-7)).unwrap();
        for (index, imf) in modes.imfs().enumerate() {
            assert!((modes.centres()[index] - centres[index]).abs() < 1e-3);
            assert!(
                (50..950).all(|i| (imf[i] / unit - tones[index][i]).abs() < 0.02)
                    && imf.len() == 1001
            );
        }
    }
    assert_eq!(emd_core::decompose(&[0.0; 9], &vmd(2, 498, 1e-7)).unwrap().real_imfs(), 0);
}

#[test]
fn the_memory_of_vmd_does_not_grow_with_its_steps() {
    let signal = Vec::from_iter((0..2000).map(|i| f64::from(i * i % 101)));
    let [_, few, many] = [1, 2, 300].map(|iterations| {
        allocation_counter::measure(|| {
            drop(emd_core::decompose(&signal, &vmd(4, iterations, 0.0)).unwrap())
        })
    });
    assert_eq!(few.bytes_total, many.bytes_total);
    assert!(many.bytes_max < 30 * 8 * 2000, "{}", many.bytes_max);
}
