//! The console's commands that only read.

use super::{Context, Reply, first_word};
use crate::author::script::expect::quoted;
use crate::author::why::explain;
use crate::bundle::{IndexBeat, Text};
use crate::intake::did_you_mean;
use crate::runtime::{Candidate, ObjectiveView, QuestStatus, QuestView, Value};

/// How many rows a list shows before it asks for a narrower question.
const MAX_ROWS: usize = 200;

pub fn place(context: &Context, _: &str) -> Reply {
    let place = context.site.and_then(|site| context.subject.place(site));
    Ok(place.map_or_else(
        || "No line is on screen.".to_owned(),
        |place| format!("At {place}"),
    ))
}

pub fn state(context: &Context, filter: &str) -> Reply {
    let view = context.runtime.view(&context.state, false);
    let rows = view
        .state
        .iter()
        .map(|(path, value)| format!("{path} = {}", shown(value)));
    Ok(listing(rows, filter, "state"))
}

pub fn facts(context: &Context, filter: &str) -> Reply {
    let facts = context.runtime.view(&context.state, true).facts;
    Ok(listing(facts.into_iter().flatten(), filter, "facts"))
}

pub fn quests(context: &Context, filter: &str) -> Reply {
    Ok(listing(
        context
            .runtime
            .quests(&context.state)
            .map(|view| quest(&view)),
        filter,
        "quests",
    ))
}

fn quest(view: &QuestView) -> String {
    let mut text = format!("{}: {}", view.quest.id, view.status.as_str());
    let objectives = view.quest.objectives.iter().zip(&view.objectives);
    for (objective, progress) in objectives.filter(|_| view.status != QuestStatus::Unset) {
        let standing = match progress {
            ObjectiveView { done: true, .. } => "done".to_owned(),
            ObjectiveView { failed: true, .. } => "failed".to_owned(),
            _ => format!("waits for {}", objective.done.cel),
        };
        text += &format!("\n  {}: {standing}", objective.id);
    }
    text
}

pub fn clock(context: &Context, _: &str) -> Reply {
    let clock = context
        .runtime
        .clock_view(&context.state)
        .ok_or("This story has no clock.")?;
    let ended = clock
        .ended
        .filter(|ended| *ended)
        .map(|_| Text::from("ended"));
    let words = [
        Some(format!("Day {}", clock.day).into()),
        clock.weekday_label,
        clock.slot,
        ended,
    ];
    Ok(words.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

pub fn beats(context: &Context, line: &str) -> Reply {
    let (occasion, target) = first_word(line);
    let beats = &context.runtime.bundle().index.beats;
    let answers = |beat: &&IndexBeat| occasion.is_empty() || beat.on == occasion;
    if !occasion.is_empty() && !beats.iter().any(|beat| answers(&beat)) {
        return Err(format!(
            "No beat answers `{occasion}`{}",
            did_you_mean(occasion, beats.iter().map(|beat| beat.on.as_str()))
        ));
    }
    if !target.is_empty() {
        let candidates = context
            .runtime
            .candidates(&context.state, occasion, Some(target));
        let rows = candidates
            .iter()
            .map(|candidate| format!("{}: {}", candidate.id, verdict(candidate)));
        return Ok(listing(rows, "", "beats"));
    }
    Ok(listing(
        beats
            .iter()
            .filter(answers)
            .flat_map(|beat| beat_rows(context, beat)),
        "",
        "beats",
    ))
}

pub fn why(context: &Context, name: &str) -> Reply {
    let part = context.subject.part(name)?;
    if let Some(beat) = part.beat {
        return Ok(listing(beat_rows(context, beat), "", "members"));
    }
    let candidate = context.runtime.eligibility(&context.state, part.id, None);
    let standing = candidate.map_or_else(String::new, |candidate| {
        format!(": {}", explain(&candidate.verdict))
    });
    Ok(format!("{} answers no occasion{standing}", part.id))
}

/// A beat's verdict, once for each member if it is about a whole kind.
fn beat_rows<'a>(context: &'a Context, beat: &'a IndexBeat) -> impl Iterator<Item = String> {
    let kind = beat
        .for_kind
        .as_ref()
        .map(|kind| &kind.members)
        .or(beat.target_kind.as_ref().map(|kind| &kind.members));
    let members = kind
        .into_iter()
        .flatten()
        .map(|member| Some(member.as_str()))
        .chain(kind.is_none().then_some(None));
    members.filter_map(move |member| {
        let candidate = context
            .runtime
            .eligibility(&context.state, &beat.id, member)?;
        let about = member
            .or(beat.target.as_deref())
            .map_or_else(String::new, |about| format!(" for {about}"));
        Some(format!(
            "{} on {}{about}: {}",
            beat.id,
            beat.on,
            verdict(&candidate)
        ))
    })
}

fn verdict(candidate: &Candidate) -> String {
    match candidate.priority {
        0 => explain(&candidate.verdict),
        priority => format!("{} (priority {priority})", explain(&candidate.verdict)),
    }
}

pub fn evaluate(context: &Context, text: &str) -> Reply {
    let cel = crate::source::expression(text, context.runtime.bundle())?;
    let evaluation = context
        .runtime
        .evaluate(&context.state, &cel.expr)
        .map_err(|rejected| rejected.message)?;
    Ok(match evaluation.unresolved.as_slice() {
        [] => shown(&evaluation.value),
        reasons => format!("unknown: {}", reasons.join("; ")),
    })
}

fn shown(value: &Value) -> String {
    match value {
        Value::Str(_) => quoted(&value.to_scalar()),
        other => other.to_string(),
    }
}

/// The rows that contain `filter`, in any letter case.
fn listing(rows: impl Iterator<Item = String>, filter: &str, what: &str) -> String {
    let wanted = filter.to_lowercase();
    let mut rows = rows.filter(|row| row.to_lowercase().contains(&wanted));
    let mut shown: Vec<_> = rows.by_ref().take(MAX_ROWS).collect();
    if rows.next().is_some() {
        shown.push(format!(
            "These are the first {MAX_ROWS}. Add a word to narrow the list."
        ));
    }
    match (shown.is_empty(), filter) {
        (false, _) => shown.join("\n"),
        (true, "") => format!("No {what}."),
        (true, _) => format!("No {what} with `{filter}`."),
    }
}
