//! The console's commands that only read.

use super::{Context, Reply, first_word};
use crate::author::why::{Grounds, quoted};
use crate::bundle::{Expr, IndexBeat, Text};
use crate::intake::did_you_mean;
use crate::runtime::{Candidate, ObjectiveView, QuestStatus, QuestView, Value};

/// How many rows a list shows before it asks for a narrower question.
const MAX_ROWS: usize = 200;
/// The paths that Lute keeps by itself, which are listed after the author's.
const BOOKKEEPING: [&str; 6] = [
    "clock.",
    "entry.",
    "prev.",
    "quest.",
    "scene.choices.",
    "scene.visited.",
];

pub fn place(context: &Context, _: &str) -> Reply {
    let place = context.site.and_then(|site| context.subject.place(site));
    Ok(place.map_or_else(
        || "No line is on screen.".to_owned(),
        |place| format!("At {place}"),
    ))
}

pub fn state(context: &Context, filter: &str) -> Reply {
    let view = context.runtime.view(&context.state, false);
    let (kept, declared): (Vec<_>, Vec<_>) = view
        .state
        .iter()
        .partition(|(path, _)| BOOKKEEPING.iter().any(|start| path.starts_with(start)));
    let rows = declared
        .into_iter()
        .chain(kept)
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
        let rows = candidates.iter().map(|candidate| {
            format!(
                "{}: {}",
                candidate.id,
                verdict(context, candidate, member_of(target))
            )
        });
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
        format!(": {}", verdict(context, &candidate, None))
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
            verdict(
                context,
                &candidate,
                member.or(beat.target.as_deref().and_then(member_of))
            )
        ))
    })
}

/// The member in a target such as `npc.mira`.
fn member_of(target: &str) -> Option<&str> {
    Some(target.split_once('.')?.1)
}

fn verdict(context: &Context, candidate: &Candidate, member: Option<&str>) -> String {
    let member = candidate.for_member.as_deref().or(member);
    let why = Grounds {
        runtime: context.runtime,
        state: &context.state,
        member,
    }
    .explain(&candidate.verdict);
    match candidate.priority {
        0 => why,
        priority => format!("{why}; priority {priority}"),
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
        reasons => format!(
            "unknown: {}{}",
            reasons.join("; "),
            misspelt_path(context, &cel.expr)
        ),
    })
}

/// A suggestion for the first path of an expression that the story does not have.
fn misspelt_path(context: &Context, expr: &Expr) -> String {
    let mut unknown = None;
    expr.walk(&mut |part| match part {
        Expr::Path(path) if context.runtime.value(&context.state, path).is_none() => {
            unknown = unknown.or(Some(path))
        }
        _ => {}
    });
    let known = context.runtime.view(&context.state, false).state;
    unknown.map_or_else(String::new, |path| {
        did_you_mean(path, known.keys().map(Text::as_str))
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
