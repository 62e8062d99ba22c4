//! What earlier releases of Lute spelt otherwise, so that an error can name today's spelling.

/// Owner, old attribute and new attribute.
const ATTRIBUTES: [(&str, &str, &str); 20] = [
    ("match", "on", "subject"),
    ("choice", "label", "text"),
    ("choice", "as", "into"),
    ("choice", "persist", "into"),
    ("quest", "after", "follows"),
    ("objective", "when", "visibleWhen"),
    ("reward", "on", "outcome"),
    ("music", "action", "playback"),
    ("music", "track", "assetId"),
    ("sfx", "name", "sound"),
    ("cg", "action", "display"),
    ("cg", "full", "layout"),
    ("video", "action", "display"),
    ("label", "id", "name"),
    ("camera", "zoom", "framing"),
    ("camera", "moveX", "move"),
    ("camera", "moveY", "move"),
    ("camera", "shake", "move"),
    ("camera", "reset", "framing"),
    ("camera", "easing", "transition"),
];

/// Whatever else has a new spelling, each as an author writes it.
const OTHERS: [(&str, &str); 10] = [
    ("::auto", "::actor"),
    ("::cut", "::cg"),
    ("::next", "::jump"),
    ("::mark", "::label"),
    ("<else>", "<otherwise>"),
    ("@speaker{id}", "::label{name}"),
    ("@speaker{delivery}", "@speaker{mono}`, `{os}` or `{vo}"),
    ("isSet()", "has()"),
    ("sequence:", "chapters:"),
    ("type: number", "type: int` or `type: double"),
];

/// The attribute of `owner` that has taken the place of `old`.
pub fn attribute(owner: &str, old: &str) -> Option<&'static str> {
    ATTRIBUTES
        .iter()
        .find(|row| (row.0, row.1) == (owner, old))
        .map(|row| row.2)
}

/// The error for `written`, if it is an old spelling.
pub fn complaint(written: &str) -> Option<String> {
    let (old, new) = OTHERS.iter().find(|(old, _)| *old == written)?;
    Some(format!("`{old}` is now written `{new}`"))
}
