//! One cell of text: its words, or a number as people write it.

/// The decimal mark of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Point = b'.' as isize,
    Comma = b',' as isize,
}

/// No number is longer, even with every digit of a double written out.
const LONGEST_NUMBER: usize = 64;

/// A cell without its spaces and quotes.
#[inline]
pub(super) fn bare(cell: &[u8]) -> &[u8] {
    match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'=', b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => {
            inner.trim_ascii()
        }
        cell => cell,
    }
}

pub(super) fn text(cell: &[u8]) -> String {
    let text = String::from_utf8_lossy(bare(cell)).replace("\"\"", "\"");
    crate::error::printable(&text).collect::<String>().trim().to_owned()
}

/// How many characters follow the decimal mark.
pub(super) fn decimals(cell: &[u8]) -> Option<usize> {
    cell.trim_ascii().iter().rev().position(|byte| b".,".contains(byte))
}

/// The finite number in a cell. With the other mark it is read only if it can mean one thing:
/// `0,5` and `1,234.5` can, `1,234` cannot.
pub(crate) fn number(cell: &[u8], mark: Mark) -> Option<f64> {
    let cell = bare(cell);
    let plain = match mark {
        // In `12, 5` it is a separator.
        _ if cell.ends_with(b",") || cell.len() > LONGEST_NUMBER => return None,
        Mark::Point => fast_float2::parse(cell).ok(),
        Mark::Comma => {
            let mut swapped = [0; LONGEST_NUMBER];
            // A point becomes a comma and fails, so that `decorated` judges it.
            for (to, &byte) in swapped.iter_mut().zip(cell) {
                *to = byte ^ if byte == b',' || byte == b'.' { b',' ^ b'.' } else { 0 };
            }
            fast_float2::parse(&swapped[..cell.len()]).ok()
        }
    };
    plain.or_else(|| decorated(cell, mark)).filter(|value| value.is_finite())
}

/// A number with digit groups, the other mark, a typeset minus, full-width digits or a Fortran exponent.
fn decorated(cell: &[u8], mark: Mark) -> Option<f64> {
    let plain = |c: char| match c {
        '＋'..='９' => char::from((u32::from(c) - 0xFEE0) as u8),
        '−' => '-',
        'D' | 'E' => 'e',
        c => c,
    };
    // Labels, times and whole rows are turned away before anything is copied.
    let count = |mark| cell.iter().filter(|&&byte| byte == mark).count();
    let may_be_number = !cell.first()?.is_ascii_alphabetic()
        && count(b'.').min(count(b',')) < 2
        && !cell.iter().any(|byte| matches!(byte, b';' | b'\t' | b':'));
    let text = str::from_utf8(cell).ok().filter(|_| may_be_number)?;
    let text: String = text.trim().chars().map(plain).collect();
    let (sign, rest) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (digits, exponent) = rest.split_at(rest.find('e').unwrap_or(rest.len()));
    let (whole, fraction) = match digits.rfind(['.', ',']) {
        Some(at) if digits.matches(&digits[at..=at]).count() > 1 => (digits, ""),
        Some(at) if digits.as_bytes()[at] != mark as u8 && is_grouped(rest) => return None,
        Some(at) => (&digits[..at], &digits[at + 1..]),
        None => (digits, ""),
    };
    let is_grouped = is_grouped(whole);
    let whole = whole.replace(|c: char| is_grouped && !c.is_ascii_digit(), "");
    format!("{sign}{whole}.{fraction}{exponent}").parse().ok()
}

/// Whether digits stand in groups of three, as in `12,345`.
fn is_grouped(digits: &str) -> bool {
    let is_group = |(index, group): (usize, &str)| {
        (group.len() == 3 || index == 0 && (1..3).contains(&group.len()))
            && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let gap = digits.chars().find(|c| ".,'’ \u{a0}\u{202f}".contains(*c));
    !digits.starts_with('0') && gap.is_some_and(|gap| digits.split(gap).enumerate().all(is_group))
}

/// The decimal mark that a cell proves, if any.
pub(super) fn proven_mark(cell: &[u8]) -> Option<Mark> {
    let last = *cell.iter().rfind(|byte| b".,".contains(byte))?;
    let (own, other) =
        if last == b'.' { (Mark::Point, Mark::Comma) } else { (Mark::Comma, Mark::Point) };
    let is_single = cell.iter().filter(|&&byte| byte == last).count() == 1;
    (is_single && number(cell, other).is_some()).then_some(own)
}
