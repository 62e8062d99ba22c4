//! Parses YAML into typed data, with the place of any error.

use serde::de::DeserializeOwned;

use super::{aliases, brackets};

/// Malformed or ill-shaped YAML. `line` and `column` count from 1.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct YamlError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// Parses one YAML document, within limits on its nesting and on what its aliases repeat.
pub fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T, YamlError> {
    if let Some(before) = brackets::too_deep(text).and_then(|offset| text.get(..offset)) {
        return Err(YamlError {
            line: before.split('\n').count(),
            column: before
                .chars()
                .rev()
                .take_while(|&letter| letter != '\n')
                .count()
                + 1,
            message: "brackets nest too deep".to_owned(),
        });
    }
    let parsed = aliases::check(text).and_then(|()| serde_yaml::from_str(text));
    parsed.map_err(|error| {
        let (line, column) = error
            .location()
            .map_or((1, 1), |at| (at.line(), at.column()));
        let message =
            error
                .to_string()
                .replacen(&format!(" at line {line} column {column}"), "", 1);
        let message = with_suggestion(message);
        YamlError {
            line,
            column,
            message: super::printable_line(&message).into_owned(),
        }
    })
}

/// Ends serde's "unknown field `x`, expected one of `a`, `b`" with the nearest name.
fn with_suggestion(message: String) -> String {
    let unknown = message
        .split_once("unknown field ")
        .or_else(|| message.split_once("unknown variant "));
    let mut names = unknown
        .map_or("", |(_, rest)| rest)
        .split('`')
        .skip(1)
        .step_by(2);
    match names.next().and_then(|name| super::closest(name, names)) {
        Some(near) => {
            let problem = message.split(", expected ").next().unwrap_or(&message);
            format!("{problem}; did you mean `{near}`?")
        }
        None => message,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Keys {
        #[serde(rename = "colour")]
        _colour: Option<String>,
    }

    #[test]
    fn a_misspelt_key_gets_its_place_and_a_suggestion() {
        let error = parse_yaml::<Keys>("# keys\ncolor: red").unwrap_err();
        assert_eq!(
            error.to_string(),
            "2:1: unknown field `color`; did you mean `colour`?"
        );
    }
}
