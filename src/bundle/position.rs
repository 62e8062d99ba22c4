//! The address of a command inside its artifact.

use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

/// An address such as `001-0300`. Positions of one artifact sort in execution order.
///
/// A target may lie one past the last command of its section; it then means the next command.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
)]
pub struct Position {
    /// The section or declaration, counted from 1.
    pub section: u32,
    /// The place within it: 100 for the first command, 200 for the second.
    pub offset: u32,
    /// How many digits each part is written with.
    pub widths: [u8; 2],
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, right] = self.widths.map(usize::from);
        write!(f, "{:0left$}-{:0right$}", self.section, self.offset)
    }
}

impl FromStr for Position {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let part = |digits: &str| Some((digits.parse().ok()?, u8::try_from(digits.len()).ok()?));
        // On so short a text, a loop beats the search that `split_once` sets up.
        let dash = text.bytes().position(|byte| byte == b'-');
        let parts = dash.and_then(|at| part(text.get(..at)?).zip(part(text.get(at + 1..)?)));
        let ((section, left), (offset, right)) =
            parts.ok_or("expected a position like `001-0300`")?;
        Ok(Self {
            section,
            offset,
            widths: [left, right],
        })
    }
}
