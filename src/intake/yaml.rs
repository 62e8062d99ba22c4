//! Parses YAML into typed data, with the place of any error.

use serde::de::DeserializeOwned;

/// Malformed or ill-shaped YAML. `line` and `column` count from 1.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct YamlError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// Parses one YAML document. The parser bounds nesting and alias expansion.
pub fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T, YamlError> {
    serde_yaml::from_str(text).map_err(|error| {
        let (line, column) = error
            .location()
            .map_or((1, 1), |at| (at.line(), at.column()));
        let message =
            error
                .to_string()
                .replacen(&format!(" at line {line} column {column}"), "", 1);
        YamlError {
            line,
            column,
            message: super::printable_line(&message).into_owned(),
        }
    })
}
