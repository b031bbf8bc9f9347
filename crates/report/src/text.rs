//! Users' text, made fit for each output format.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Replaces the characters that XML forbids, or that would reorder the text around them.
pub(crate) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        c if c.is_control() => '\u{fffd}',
        c => c,
    };
    text.chars().map(replace).collect()
}

/// Printable text of at most `columns` columns. The middle is what goes, since long labels tend to
/// differ at one of their ends.
pub(crate) fn shortened(text: &str, columns: usize) -> String {
    fn fitting(chars: impl Iterator<Item = char>, columns: usize) -> Vec<char> {
        let mut used = 0;
        let fits = |c: &char| {
            used += c.width().unwrap_or(0);
            used <= columns
        };
        chars.take_while(fits).collect()
    }
    let text = printable(text);
    if text.width() <= columns {
        return text;
    }
    let half = columns.saturating_sub(1) / 2;
    let (head, tail) = (fitting(text.chars(), half), fitting(text.chars().rev(), half));
    head.into_iter().chain(['…']).chain(tail.into_iter().rev()).collect()
}

/// A number with a fixed count of decimals, and never "-0".
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        Some(digits) if digits.chars().all(|c| matches!(c, '0' | '.')) => digits.to_owned(),
        _ => text,
    }
}

/// Escapes printable text for LaTeX, and spells the symbols that pdfLaTeX doesn't know.
pub(crate) fn latex(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // At the start of a row, these would be read as arguments of the preceding line break.
            '[' | '*' => escaped.extend(['{', c, '}']),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            '±' => escaped.push_str(r"$\pm$"),
            '−' => escaped.push_str("$-$"),
            'ρ' => escaped.push_str(r"$\rho$"),
            'γ' => escaped.push_str(r"$\gamma$"),
            '\u{fffd}' => escaped.push('?'),
            c => escaped.push(c),
        }
    }
    escaped
}

/// Escapes the characters that Markdown would read as markup within a line.
pub(crate) fn markdown(text: &str) -> String {
    let escape = |c| r"\`*_[]<>|&~#".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}
