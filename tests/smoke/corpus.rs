//! Lute's examples, which are all sound.

use serde_json::json;

use crate::report_on;
use crate::support::{Folder, corpus};

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn nearly_every_line_of_each_example_is_reached_with_no_failure() {
    let games = [
        "games/tea-hollin",
        "games/seven-days",
        "games/lantern-academy",
    ];
    for example in games.into_iter().chain([
        "quayside",
        "flow-and-text",
        "free-text-input",
        "plugin-surfaces",
    ]) {
        let story = corpus(&format!("docs/examples/{example}"));
        let report = report_on(&Folder::empty(), story.to_str().unwrap(), &["--runs", "24"]);
        let lines = |count: &str| report["coverage"]["lines"][count].as_f64().unwrap();
        assert!(
            lines("seen") >= 0.95 * lines("total"),
            "{example}: {}",
            report["coverage"]
        );
        assert_eq!(report["failures"], json!([]), "{example}");
    }
}
