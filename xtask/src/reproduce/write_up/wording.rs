//! Turns measured numbers into cells and words.

use report::Cell;

use crate::reproduce::cases::Scoring;
use crate::reproduce::outcome::Summary;

/// A difference smaller than this, or than the spread of either side, is not called one.
const LEAST_DIFFERENCE: f64 = 0.01;

impl Scoring {
    /// Accuracy is shown in per cent and AUROC as it is.
    fn scale_and_decimals(self) -> (f64, usize) {
        match self {
            Self::Accuracy => (100.0, 1),
            Self::Detection => (1.0, 3),
        }
    }

    pub fn cell(self, summary: Option<Summary>) -> Cell {
        let (scale, decimals) = self.scale_and_decimals();
        summary
            .map_or_else(Cell::missing, |s| Cell::mean_sd(s.mean * scale, s.sd * scale, decimals))
    }

    pub fn plain_cell(self, value: f64) -> Cell {
        let (scale, decimals) = self.scale_and_decimals();
        Cell::number(value * scale, decimals)
    }

    pub fn text(self, value: f64) -> String {
        match self {
            Self::Accuracy => percent(value),
            Self::Detection => format!("{value:.3}"),
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Accuracy => "Accuracy (%)",
            Self::Detection => "Macro AUROC",
        }
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn clearly_above(a: Summary, b: Summary) -> bool {
    a.mean - b.mean > LEAST_DIFFERENCE.max(a.sd).max(b.sd)
}

/// The finding on a claim of perfect accuracy.
pub fn against_perfect(accuracy: Summary) -> String {
    match 1.0 - accuracy.mean {
        0.0 => "Holds".to_owned(),
        short if short <= LEAST_DIFFERENCE => "Holds to within a point".to_owned(),
        short => format!("Falls {:.1} points short", 100.0 * short),
    }
}

/// The finding on a claim that a method beats all of its rivals.
pub fn against_rivals(method: Summary, rivals: &[(String, Summary)]) -> String {
    let those =
        |test: &dyn Fn(Summary) -> bool| listed(rivals.iter().filter(|r| test(r.1)).map(|r| &r.0));
    let better = those(&|rival| clearly_above(rival, method));
    let worse = those(&|rival| clearly_above(method, rival));
    let level = those(&|rival| !clearly_above(rival, method) && !clearly_above(method, rival));
    match (better.as_str(), level.as_str(), worse.as_str()) {
        ("", "", _) => "Holds".to_owned(),
        ("", _, "") => "Not shown: no clear difference".to_owned(),
        ("", ..) => format!("Partly holds: ahead of {worse}, level with {level}"),
        _ => format!("Does not hold: behind {better}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn findings_follow_the_numbers() {
        let at = |mean, sd| Summary { mean, sd, runs: 3 };
        let rivals = [("A".to_owned(), at(0.7, 0.0)), ("B".to_owned(), at(0.8, 0.0))];
        let finding = |mean, sd| against_rivals(at(mean, sd), &rivals);
        assert_eq!(finding(0.9, 0.0), "Holds");
        assert_eq!(finding(0.805, 0.0), "Partly holds: ahead of A, level with B");
        assert_eq!(finding(0.9, 0.3), "Not shown: no clear difference");
        assert_eq!(finding(0.6, 0.0), "Does not hold: behind A and B");
        assert_eq!(against_perfect(at(1.0, 0.0)), "Holds");
        assert_eq!(against_perfect(at(0.995, 0.0)), "Holds to within a point");
        assert_eq!(against_perfect(at(0.9, 0.0)), "Falls 10.0 points short");
    }
}
