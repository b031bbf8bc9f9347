//! Sample rates from time columns and from statements.

use recordings::ErrorKind::Damaged;

use crate::{channel, read, refused, table};

fn timed(name: &str, rows: usize, stamp: impl Fn(f64) -> String) -> String {
    table(&format!("{name},x\n"), rows, |i, x| format!("{},{x}", stamp(i)))
}

#[track_caller]
fn rate(text: impl AsRef<[u8]>) -> Option<f64> {
    channel(text, None).unwrap().rate
}

#[test]
fn rounded_times_give_the_true_rate() {
    for true_rate in [5120.0, 12_000.0, 25_600.0, 48_000.0] {
        for decimals in 3..=7 {
            let text = timed("time", 12_000, |i| format!("{:.decimals$}", i / true_rate));
            assert_eq!(rate(text), Some(true_rate), "{decimals} decimals");
        }
        let single = timed("t", 12_000, |i| format!("{}", (300.0 + i / true_rate) as f32));
        let six_digits = timed("t", 12_000, |i| format!("{:.5e}", 9.9 + i / true_rate));
        assert_eq!([rate(single), rate(six_digits)], [Some(true_rate); 2]);
    }
}

#[test]
fn time_is_read_in_any_unit_and_as_dates() {
    let past_midnight = |i: f64| match i < 500.0 {
        true => format!("2024-03-01T23:59:59.{}Z", 500.0 + i),
        false => format!("2024-03-02T00:00:00.{:03}Z", i - 500.0),
    };
    for text in [
        timed("Time_ms", 900, |i| format!("{i}")),
        timed("Zeit [µs]", 900, |i| format!("{}", i * 1e3)),
        timed("Time (h)", 900, |i| format!("{}", i / 3.6e6)),
        timed("SampleTime", 900, |i| format!("{}", i / 1e3 - 0.2)),
        timed("timestamp", 900, |i| format!("{}", 1.7e12 + i)),
        timed("Time", 900, |i| format!("{:.11}", 45_352.5 + i / 8.64e7)),
        timed("Time", 900, |i| format!("10:00:00:{i:03}")),
        timed("Time", 900, |i| format!("Mar 01 2024 10:00:00.{i:03}")),
        timed("time", 900, |i| format!("{}", i / 1e3 + 1e-4 * (i * i).sin())),
        timed("when", 900, past_midnight),
    ] {
        assert_eq!(rate(&text), Some(1000.0), "{}", &text[..50]);
    }
    let latin1 = [b"Zeit [\xB5s]", timed("", 900, |i| format!("{}", i * 1e3)).as_bytes()].concat();
    assert_eq!(rate(latin1), Some(1000.0));
}

#[test]
fn uneven_time_is_an_error_at_its_line() {
    let after = |i: f64, by: f64| if i >= 3000.0 { i + by } else { i };
    let cases: [(&dyn Fn(f64) -> f64, _); 6] = [
        (&|i| after(i, 1.0), ["line 3002", "gap"]),
        (&|i| after(i, 500.0), ["line 3002", "gap"]),
        (&|i| after(i, -1.0), ["line 3002", "repeats"]),
        (&|i| after(i, -3000.0), ["line 3002", "backwards"]),
        (&|i| after(i, (i - 3000.0) / 4.0), ["line 3002", "pace"]),
        (&|i| i + (i / 20.0).floor(), ["line 22", "gap"]),
    ];
    for (sample, words) in cases {
        refused(
            read(timed("time", 5000, |i| format!("{:.8}", sample(i) / 12_800.0))),
            Damaged,
            &words,
        );
    }
    let late = timed("t", 5000, |i| format!("{:.8}", 36e3 + (i + (i / 50.0).floor()) / 12_800.0));
    refused(read(late), Damaged, &["line 52", "gap"]);
    refused(
        read(timed("t", 900, |i| format!("{}", i % 200.0 / 1e3))),
        Damaged,
        &["line 202", "backwards"],
    );
    let rounded = timed("time", 5000, |i| format!("{:.4}", after(i, 5.0) / 12_800.0));
    refused(read(rounded), Damaged, &["line 3002", "gap"]);
}

#[test]
fn stated_rates_are_understood() {
    for top in [
        "# Sampling frequency (Hz): 12800",
        "Sample Rate = 12.8 kS/s",
        "Sample rate: 12,800 Hz",
        "Sample rate [kHz];12,8",
        "Sample rate,12800,12800",
        "Sample interval: 78.125 us",
        "ADC sample rate: 1.28E+04",
        "Sampled at 12800 Hz",
        "# rate=12800",
        "采样频率：12800Hz",
    ] {
        assert_eq!(
            rate(table(&format!("{top}\n"), 50, |_, x| format!("{x}"))),
            Some(12_800.0),
            "{top}"
        );
    }
    assert_eq!(rate(table("x,fs\n", 50, |_, x| format!("{x},12800"))), Some(12_800.0));
    for top in ["# fs=12800, rpm=1797\n", "Sample rate,RPM\n12800,1797\nn,x\n"] {
        let found = channel(table(top, 50, |i, x| format!("{i},{x}")), None).unwrap();
        assert_eq!((found.rate, found.rpm), (Some(12_800.0), Some(1797.0)), "{top}");
    }
}

#[test]
fn a_rate_is_never_guessed() {
    for top in ["", "Rate: 25 Hz", "FS: 16 g", "Tacho sample rate: 100 Hz", "Frequency: 2000 Hz"] {
        assert_eq!(rate(table(&format!("{top}\n"), 50, |_, x| format!("{x}"))), None, "{top}");
    }
    for (text, doubt) in [
        (timed("time", 50, |i| format!("{}", i / 12.8)), "no unit"),
        (timed("time", 50, |_| "0".into()), "too coarse"),
        (timed("fs: 2000\ntime", 50, |i| format!("{}", i / 1e3)), "both 2000 Hz and 1000 Hz"),
        (table("Sample rate,12800,100\n", 50, |_, x| format!("{x}")), "both 12800 Hz and 100 Hz"),
    ] {
        let found = channel(text, None).unwrap();
        assert!(found.rate.is_none() && found.rate_doubt.unwrap().contains(doubt), "{doubt}");
    }
}
