//! MAT files, and what their variables say about one another.

use recordings::ErrorKind::*;
use recordings::limits;

use crate::fixtures::{Big, Little, mat73};
use crate::{channel, channels, names, read, refused, signal};

fn times(rate: f64) -> Vec<f64> {
    (0..100).map(|i| f64::from(i) / rate).collect()
}

#[test]
fn of_two_variables_with_one_name_the_last_wins_in_every_version_and_byte_order() {
    let (old, new) = (signal(100, 0), signal(90, 1));
    for order in [Little, Big] {
        let v4 = [
            order.mat4("x", [100, 1], &old),
            order.mat4("Fs", [1, 1], &[8e3]),
            order.mat4("x", [1, 90], &new),
        ];
        let v5 = [order.vector("x", &old), order.vector("Fs", &[8e3]), order.vector("x", &new)];
        let v7 = v5.clone().map(|variable| order.compressed(&variable));
        for bytes in [v4.concat(), order.mat5(&v5), order.mat5(&v7)] {
            let found = channel(bytes, None).unwrap();
            assert_eq!((&found.samples, found.rate), (&new, Some(8e3)));
        }
    }
}

#[test]
fn every_numeric_type_is_read() {
    for order in [Little, Big] {
        for code in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"] {
            let values = [3.0, 120.0, if code.starts_with('u') { 200.0 } else { -100.0 }];
            let file = order.mat5(&[order.stored_as(code, "x", &[3, 1], &values)]);
            assert_eq!(channel(file, None).unwrap().samples, values, "{code}");
        }
    }
}

#[test]
fn time_runs_along_the_longer_side_of_a_matrix() {
    let (x, y) = (signal(9000, 0), signal(9000, 1));
    let turns: Vec<_> = x.iter().zip(&y).flat_map(|(&x, &y)| [x, y]).collect();
    for (shape, values) in [([9000, 2], [&x[..], &y].concat()), ([2, 9000], turns)] {
        let found = channels(Little.mat5(&[Little.stored_as("f8", "m", &shape, &values)]));
        assert_eq!(names(&found), ["m[1]", "m[2]"]);
        assert_eq!((&found[0].samples, &found[1].samples), (&x, &y));
    }
}

#[test]
fn each_struct_has_its_own_rate_and_unit() {
    for order in [Little, Big] {
        let run = |seed, rate, unit| {
            [
                order.vector("", &signal(50, seed)),
                order.vector("", &[rate]),
                order.vector("", &[25.0]),
                order.chars(unit),
            ]
        };
        let runs = [run(0, 8e3, "g"), run(1, 48e3, "m/s²")].concat();
        let nested = order.structure(
            "rig",
            &["runs"],
            &[order.structure("", &["gs", "sr", "rate", "unit"], &runs)],
        );
        for variable in [order.compressed(&nested), nested] {
            let found = channels(order.mat5(&[variable]));
            assert_eq!(names(&found), ["rig.runs(1).gs", "rig.runs(2).gs"]);
            assert_eq!((found[0].rate, found[1].rate), (Some(8e3), Some(48e3)));
            assert_eq!(
                (found[1].unit.as_deref(), &found[1].samples),
                (Some("m/s²"), &signal(50, 1))
            );
        }
    }
}

#[test]
fn rates_and_speeds_go_to_the_variables_that_they_name() {
    let x = signal(100, 0);
    let found = |variables: &[(&str, &[f64])]| {
        let variables: Vec<_> =
            variables.iter().map(|(name, values)| Little.vector(name, values)).collect();
        channels(Little.mat5(&variables))
    };
    let rates =
        |variables: &[(&str, &[f64])]| found(variables).iter().map(|c| c.rate).collect::<Vec<_>>();
    let both = [Some(1e3), Some(4e3)];
    assert_eq!(rates(&[("t1", &times(1e3)), ("t2", &times(4e3)), ("x1", &x), ("x2", &x)]), both);
    assert_eq!(rates(&[("fs", &[1e3]), ("fs_mic", &[4e3]), ("acc", &x), ("mic", &x)]), both);
    assert_eq!(rates(&[("t1", &times(1e3)), ("t2", &times(4e3)), ("x", &x)]), [None]);
    assert_eq!(rates(&[("Fs", &[1e3, 1e3]), ("x", &x)]), [Some(1e3)]);
    assert_eq!(rates(&[("Ts", &[1e-3]), ("x", &x)]), [Some(1e3)]);
    let runs = found(&[
        ("X1_DE_time", &x),
        ("X1RPM", &[1797.0]),
        ("X2_DE_time", &x),
        ("X2RPM", &[1750.0]),
    ]);
    assert_eq!((runs[0].rpm, runs[1].rpm), (Some(1797.0), Some(1750.0)));

    let header = Little.structure("info", &["SampleRate"], &[Little.vector("", &[1e3])]);
    assert_eq!(
        channel(Little.mat5(&[header, Little.vector("x", &x)]), None).unwrap().rate,
        Some(1e3)
    );
}

#[test]
fn version_7_3_has_structs_and_matrices() {
    let (x, y) = (signal(100, 0), signal(100, 1));
    let found = channels(mat73(&x, &y));
    assert_eq!(names(&found), ["pair[1]", "pair[2]", "run.x"]);
    assert_eq!([&found[0].samples, &found[1].samples, &found[2].samples], [&x, &y, &x]);
    assert_eq!((found[0].rate, found[2].rate), (None, Some(25_600.0)));
}

#[test]
fn faults_name_the_variable_and_the_sample() {
    let file = Little.mat5(&[Little.vector("x", &[1.0, f64::NAN, 2.0])]);
    refused(read(&file), Damaged, &["variable `x`, sample 2", "missing"]);
    refused(read(&file[..file.len() - 8]), Damaged, &["byte 128", "truncated"]);
    let mut gapped = times(1e3);
    gapped[60..].iter_mut().for_each(|time| *time += 0.5);
    let file = Little.mat5(&[Little.vector("t", &gapped), Little.vector("x", &signal(100, 0))]);
    refused(read(file), Damaged, &["variable `t`, sample 61", "gap"]);
}

#[test]
fn variables_that_are_no_signals_are_described() {
    let file = Little.mat5(&[
        Little.vector("gain", &[2.0]),
        Little.array("z", 0x806, &[4, 1], &[]),
        Little.array("s", 5, &[4, 4], &[]),
        Little.stored_as("f8", "cube", &[2, 2, 2], &[0.0; 8]),
    ]);
    refused(read(file), NoSignal, &["a scalar", "complex", "sparse", "more than two dimensions"]);
}

#[test]
fn limits_are_enforced() {
    let wrap = |inner, _| Little.structure("s", &["s"], &[inner]);
    let nested = |depth| Little.mat5(&[(0..depth).fold(Little.vector("", &[1.0, 2.0]), wrap)]);
    assert_eq!(channels(nested(limits::NESTING)).len(), 1);
    refused(read(nested(limits::NESTING + 1)), TooLarge, &["nesting"]);
    let claim = Little.compressed(&Little.encode("u4", &[14.0, 3e9]));
    refused(read(Little.mat5(&[claim])), TooLarge, &["2 GiB unpacked"]);
}
