//! Dates in the names of files.

use jiff::civil::{Date, Time as Clock};
use measurement::Time;

use crate::dates;
use crate::error::quoted;
use crate::{Error, ErrorKind, Result};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Other numbers of four digits are speeds or counts.
const YEARS: std::ops::RangeInclusive<i16> = 1980..=2099;
/// Days taken for years spread a series over at least this many times its true span.
const STRETCHED: f64 = 5.0;

/// The places, among a name's times, of those with the day first and with the month first. The last
/// has the year first.
const DAY_FIRST: usize = 0;
const MONTH_FIRST: usize = 1;

/// A run of digits or of letters, after whatever parts it from the one before.
#[derive(Clone, Copy)]
struct Word<'a> {
    gap: &'a str,
    text: &'a str,
}

/// What a name may say.
struct Dated {
    /// Its time in each order of its numbers, where that makes a date.
    times: [Option<Time>; 3],
    /// Whether its numbers could as well be a count or a setting.
    is_doubtful: bool,
}

/// The time in each of a folder's file names. Whether the day or the month comes first is settled
/// by all of them together, and it is an error if they leave that open.
pub fn times_in_names(names: &[impl AsRef<str>]) -> Result<Vec<Option<Time>>> {
    let mut dated: Vec<Option<Dated>> = names.iter().map(|name| in_name(name.as_ref())).collect();
    let fits = |dated: &[Option<Dated>], order: usize| {
        dated.iter().flatten().all(|one| one.times[order].is_some())
    };
    if dated.iter().any(Option::is_none) || !(0..3).any(|order| fits(&dated, order)) {
        dated.iter_mut().for_each(|one| _ = one.take_if(|one| one.is_doubtful));
    }
    let in_order =
        |order: usize| Vec::from_iter(dated.iter().map(|one| one.as_ref()?.times[order]));
    let mut ways: Vec<Vec<Option<Time>>> =
        (0..3).filter(|&order| fits(&dated, order)).map(in_order).collect();
    let years = |times: &[Option<Time>]| {
        let years = Vec::from_iter(times.iter().flatten().map(|time| f64::from(time.clock.year())));
        let (first, last) =
            years.iter().fold((f64::MAX, f64::MIN), |(a, b), &year| (a.min(year), b.max(year)));
        (last - first).max(0.0) + 1.0
    };
    let fewest = ways.iter().map(|times| years(times)).fold(f64::MAX, f64::min);
    ways.retain(|times| years(times) < STRETCHED * fewest);
    ways.dedup();
    let remedy = "name the files as in 2026-03-14, or give their times in a manifest.csv";
    let name = |at: usize| quoted(names[at].as_ref());
    match &ways[..] {
        [only] => Ok(only.clone()),
        [] => {
            let lacking = |order: usize| {
                dated
                    .iter()
                    .position(|one| one.as_ref().is_some_and(|one| one.times[order].is_none()))
            };
            let [day, month] =
                [MONTH_FIRST, DAY_FIRST].map(|order| name(lacking(order).unwrap_or(0)));
            Err(Error::new(
                ErrorKind::Ambiguous,
                format!("the day comes first in {day}, and the month in {month}"),
                remedy,
            ))
        }
        [one, other, ..] => {
            let at = (0..names.len()).find(|&at| one[at] != other[at]).unwrap_or(0);
            let [one, other] = [one, other]
                .map(|way| way[at].map(|time| time.clock.date().to_string()).unwrap_or_default());
            let cause = format!(
                "the date in {} is ambiguous: it may be {one} or {other}, and no other name tells the day from the month",
                name(at)
            );
            Err(Error::new(ErrorKind::Ambiguous, cause, remedy))
        }
    }
}

fn words(name: &str) -> Vec<Word<'_>> {
    let kind = |c: char| (c.is_ascii_digit(), c.is_ascii_alphabetic());
    let (mut words, mut rest) = (Vec::new(), name);
    while let Some((start, first)) = rest.char_indices().find(|(_, c)| c.is_ascii_alphanumeric()) {
        let len = rest[start..].find(|c| kind(c) != kind(first)).unwrap_or(rest.len() - start);
        words.push(Word { gap: &rest[..start], text: &rest[start..start + len] });
        rest = &rest[start + len..];
    }
    words
}

/// The first sure date in a name, or else the first doubtful one.
fn in_name(name: &str) -> Option<Dated> {
    let words = words(name);
    let each = (0..words.len()).filter_map(|at| opening_date(&words[at..]));
    each.filter(|dated| dated.times.iter().any(Option::is_some))
        .min_by_key(|dated| dated.is_doubtful)
}

/// The date that these words begin with.
fn opening_date(words: &[Word]) -> Option<Dated> {
    let dated = |dates: [Option<Date>; 3], clock: Clock, is_doubtful| {
        Some(Dated { times: dates.map(|date| Some(date?.to_datetime(clock).into())), is_doubtful })
    };
    let first = words[0].text;
    if let [a, b, c, rest @ ..] = words {
        let (clock, [a, b, c], gaps) =
            (time_of_day(rest), [a, b, c].map(|word| word.text), [b.gap, c.gap]);
        let is_even = gaps[0] == gaps[1] && gaps[0].len() == 1;
        let sure = match (month_named(a), month_named(b)) {
            (_, Some(_)) => {
                date(c, b, a).filter(|_| a.len() < 4).or(date(a, b, c).filter(|_| a.len() == 4))
            }
            (Some(_), _) => date(c, a, b).filter(|_| c.len() == 4),
            // Asian locales put a character of its own after each number.
            _ => date(a, b, c).filter(|_| a.len() == 4 && (is_even || !gaps[0].is_ascii())),
        };
        if sure.is_some() {
            return dated([sure; 3], clock, false);
        }
        let is_short = [a, b, c].iter().all(|number| number.len() == 2) && ".-".contains(gaps[0]);
        let dates = [date(c, b, a), date(c, a, b), date(a, b, c).filter(|_| is_short)];
        if is_even && (c.len() == 4 || is_short) && dates.iter().any(Option::is_some) {
            // Without a leading zero or a dot, `1_2_2000` is as likely a test's number and its speed.
            let is_bare = gaps[0] != "." && a.len().min(b.len()) < 2;
            return dated(dates, clock, is_short || is_bare);
        }
    }
    match (first.len(), words.get(1)) {
        (8 | 12 | 14, _) if first.as_bytes()[0].is_ascii_digit() => {
            let joined = Word { gap: "", text: &first[8..] };
            let clock = time_of_day(if first.len() > 8 {
                std::slice::from_ref(&joined)
            } else {
                &words[1..]
            });
            let [a, b, c, d] = [0, 2, 4, 6].map(|at| &first[at..at + 2]);
            match date(&first[..4], c, d) {
                Some(date) => dated([Some(date); 3], clock, false),
                None => {
                    dated([date(&first[4..8], b, a), date(&first[4..8], a, b), None], clock, true)
                }
            }
        }
        (10 | 13, _) if let Ok(count) = first.parse() => {
            Some(Dated { times: [dates::counted(count); 3], is_doubtful: true })
        }
        (_, Some(year)) if month_named(first).is_some() && year.text.len() == 4 => {
            dated([date(year.text, first, "1"); 3], Clock::MIN, true)
        }
        (4, Some(month)) if month.gap == "-" && month.text.len() >= 2 => {
            dated([date(first, month.text, "1"); 3], Clock::MIN, true)
        }
        _ => None,
    }
}

fn month_named(word: &str) -> Option<i8> {
    let word = word.to_lowercase();
    (1..)
        .zip(MONTHS)
        .find(|(_, name)| word.len() >= 3 && name.starts_with(&word))
        .map(|found| found.0)
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let century = match year.len() {
        2 => 2000,
        4 => 0,
        _ => return None,
    };
    let number = |text: &str| text.parse().ok().filter(|_| text.len() <= 2);
    let year = Some(century + year.parse::<i16>().ok()?).filter(|year| YEARS.contains(year))?;
    Date::new(year, month_named(month).or(number(month))?, number(day)?).ok()
}

/// The time of day that these words begin with, or midnight.
fn time_of_day(words: &[Word]) -> Clock {
    let is_filler =
        |word: &&Word| ["t", "at", "h", "m"].iter().any(|own| word.text.eq_ignore_ascii_case(own));
    let words: Vec<&str> =
        words.iter().filter(|word| !is_filler(word)).map(|word| word.text).collect();
    let is_number = |text: &&&str| text.as_bytes()[0].is_ascii_digit();
    let digits: String = match words.first() {
        Some(whole) if is_number(&whole) && [4, 6].contains(&whole.len()) => (*whole).into(),
        _ => words
            .iter()
            .take(3)
            .take_while(|text| is_number(text) && text.len() <= 2)
            .map(|text| format!("{text:0>2}"))
            .collect(),
    };
    let part = |at: usize| digits.get(at..at + 2).and_then(|part| part.parse::<i8>().ok());
    let half = words
        .iter()
        .take(4)
        .find_map(|word| ["am", "pm"].iter().position(|half| word.eq_ignore_ascii_case(half)));
    let hour = part(0).map(|hour| half.map_or(hour, |half| hour % 12 + 12 * half as i8));
    let clock = hour
        .zip(part(2))
        .and_then(|(hour, minute)| Clock::new(hour, minute, part(4).unwrap_or(0), 0).ok());
    clock.unwrap_or(Clock::MIN)
}
