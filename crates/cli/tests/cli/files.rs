//! `inspect`, `decompose`, and what every command does with its files.

use crate::{Desk, assert_holds, column, export, rig};

#[test]
fn inspect_reports_every_channel_and_its_condition() {
    let desk = Desk::new();
    let row = |i: i32| {
        let tone = (f64::from(i) * 0.37).sin();
        format!("{};{tone};{};3\n", f64::from(i) / 2000.0, tone.clamp(-0.6, 0.6)).replace('.', ",")
    };
    desk.write(
        "a.txt",
        "Pump 3\n\nTime (s);tone;cut;still\n".to_owned() + &String::from_iter((0..4000).map(row)),
    );
    let channels = desk.run("inspect a.txt --json --report a.html").each("channels").remove(0);
    let each = |key| Vec::from_iter(channels.as_array().unwrap().iter().map(|c| c[key].clone()));
    assert_eq!(each("name"), ["tone", "cut", "still"]);
    assert_eq!((each("samples"), each("rate")), (vec![4000.into(); 3], vec![2000.0.into(); 3]));
    assert_eq!(each("clipped"), [false, true, false]);
    assert_eq!(each("dead"), [false, false, true]);
    assert!((channels[0]["rms"].as_f64().unwrap() - 0.5f64.sqrt()).abs() < 1e-3);
    assert_eq!(channels[2]["rms"], 3.0);
    assert_holds(&desk.read("a.html"), &["<svg", "imf1"]);

    let overridden = desk.run("inspect a.txt --json --rate 500").says(&["2000 Hz", "500 Hz"]);
    assert_eq!(overridden.each("channels")[0][0]["rate"], 500.0);
    desk.exits(1, "decompose a.txt --out m.csv").says(&["a.txt", "tone", "still", "--channel"]);
    desk.exits(1, "inspect a.txt --channel axial").says(&["axial", "tone"]);
}

#[test]
fn modes_sum_to_the_signal_and_are_the_same_in_either_format_on_any_threads() {
    let desk = Desk::new();
    desk.write("a.txt", column(&rig(None), 3000, 1));
    let table = |name: &str| -> Vec<Vec<f64>> {
        let channels = recordings::read(desk.path(name)).unwrap().channels;
        channels.into_iter().map(|channel| channel.samples).collect()
    };
    for method in ["emd", "eemd", "ceemdan", "iceemdan"] {
        let command = format!("decompose a.txt --method {method} --imfs 3 --trials 10");
        desk.run(&format!("{command} --out m.csv --threads 1"));
        desk.run(&format!("{command} --out m.npy --threads 3"));
        assert!(desk.read("m.csv").starts_with("imf1,imf2,imf3,residue\n"));
        let modes = table("m.csv");
        assert!(modes == table("m.npy"), "{method}");
        for (i, x) in table("a.txt")[0].iter().enumerate() {
            assert!((modes.iter().map(|mode| mode[i]).sum::<f64>() - x).abs() < 1e-12);
        }
    }
}

#[test]
fn a_tone_has_its_own_instantaneous_frequency() {
    let desk = Desk::new();
    let tone =
        (0..2000).map(|i| format!("{}\n", (f64::from(i) * std::f64::consts::TAU / 20.0).sin()));
    desk.write("a.txt", String::from_iter(tone));
    let command = "decompose a.txt --method emd --out m.csv --instantaneous i.csv";
    desk.exits(1, command).says(&["a.txt", "--rate"]);
    desk.run(&format!("{command} --rate 1000 --hilbert-spectrum h.csv --report m.html"));
    let frequency = recordings::read_channel(desk.path("i.csv"), Some("frequency1")).unwrap();
    assert!((frequency.samples[1000] - 50.0).abs() < 0.1);
    assert!(desk.read("h.csv").starts_with("time,frequency,amplitude\n"));
}

#[test]
fn outputs_survive_a_failure_and_never_replace_an_input() {
    let (desk, good) = (Desk::new(), export(&rig(None), 2000, 1));
    desk.write("a.csv", &good);
    desk.write("gap.csv", good.clone() + "NaN\n0.5\n");
    desk.write("out.csv", "earlier");
    desk.exits(1, "decompose gap.csv --out out.csv").says(&["gap.csv", "line 2003", "missing"]);
    desk.exits(1, "decompose a.csv --out ./a.csv").says(&["a.csv", "input"]);
    desk.exits(1, "decompose a.csv --out nowhere/b.csv").says(&["nowhere", "folder"]);
    assert_eq!((desk.read("out.csv"), desk.read("a.csv")), ("earlier".into(), good));
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 3);
}

#[test]
fn modes_share_the_energy_whatever_the_offset() {
    let desk = Desk::new();
    let sample = |i: i32| 1000.0 + 2.0 * (0.8 * f64::from(i)).sin() + (2.2 * f64::from(i)).sin();
    desk.write("x.csv", String::from_iter((0..1001).map(|i| format!("{}\n", sample(i)))));
    for method in ["emd", "vmd --imfs 3 --alpha 1000", "wavelet-packets --imfs 2 --wavelet db8"] {
        let found = desk
            .run(&format!("decompose x.csv --method {method} --out m.csv --json"))
            .objects()
            .remove(0);
        let share = |mode: usize| found["modes"][mode]["energy_share"].as_f64().unwrap();
        assert!(share(0) > 0.15 && share(0) + share(1) > 0.9, "{found}");
        assert_eq!(desk.read("m.csv").lines().count(), 1002);
    }
    desk.exits(2, "decompose x.csv --method vmd --out m.csv").says(&["imfs"]);
}
