//! A log of inputs, written as a play script, replays as the same inputs.

use std::path::Path;

use lute_tui::author::script::{Claim, PlayScript, Subject, write_script};
use lute_tui::player::RuntimeSession;
use lute_tui::runtime::{AdvanceBy, Await, Input, OptionVerdict, Seed, State};
use serde_json::json;

use crate::support::Folder;
use crate::{ORCHARD, load_orchard};

/// Any input that fits what the story waits for. It may still be refused.
fn random_input(state: &State, random: &mut fastrand::Rng) -> Input {
    let writes =
        json!({ "state": [{ "path": "run.apples", "add": 1 }], "facts": ["carries(wyn, key)"] });
    let inputs = match state.waiting() {
        Await::Choice { request, menu } => {
            let open = menu
                .options
                .iter()
                .filter(|option| option.verdict == OptionVerdict::Open);
            let choices = open
                .map(|option| json!({ "type": "choose", "request": request, "option": option.id }));
            choices
                .chain([json!({ "type": "timeout", "request": request })])
                .collect()
        }
        Await::Bridge { request, .. } => vec![
            json!({ "type": "bridgeResult", "request": request, "fields": { "won": true } }),
            json!({ "type": "bridgeResult", "request": request, "fields": { "won": false }, "writes": writes }),
        ],
        _ => vec![
            json!({ "type": "raiseOccasion", "occasion": random.choice(["start", "shake", "wasp", "cellar"]) }),
            json!({ "type": "raiseOccasion", "occasion": "talk", "target": "npc.odo", "writes": writes }),
            json!({ "type": "raiseOccasion", "occasion": "weigh", "payload": { "kilos": 3 } }),
            json!({ "type": "raiseOccasion", "occasion": "board", "pick": { "beat": "notice" } }),
            json!({ "type": "raiseOccasion", "occasion": "board", "pick": "pass" }),
            json!({ "type": "presentScene", "scene": "shed" }),
            json!({
                "type": "advanceClock",
                "by": random.choice([json!("day"), json!(2), json!({ "to": { "slot": "noon" } })]),
            }),
            json!({ "type": "worldEvent", "name": "frost" }),
            json!({ "type": "hostWrite", "writes": writes }),
            json!({ "type": "newRun" }),
        ],
    };
    serde_json::from_value(random.choice(inputs).unwrap()).unwrap()
}

#[test]
fn any_log_replays_as_the_same_inputs_and_passes() {
    let (runtime, folder) = (load_orchard(), Folder::empty());
    let subject = Subject::new(&runtime, None, Path::new(ORCHARD));
    let seed = json!({ "state": [{ "path": "user.harvests", "value": 2 }], "save": { "visited": ["gate"] } });
    let seed: Seed = serde_json::from_value(seed).unwrap();
    for number in 0..200 {
        let mut random = fastrand::Rng::with_seed(number);
        let (mut state, _) = runtime.begin(&seed).unwrap();
        let mut inputs = Vec::new();
        for _ in 0..number % 40 {
            let (input, mut next) = (random_input(&state, &mut random), state.clone());
            if runtime
                .step(&mut next, &input)
                .is_ok_and(|output| !matches!(output.waiting, Await::Halted(_)))
            {
                state = next;
                inputs.push(input);
            }
        }
        let text = write_script(&runtime, &seed, &inputs, Claim::AsPlayed);
        let script = PlayScript::read(&folder.write("a.play.yaml", &text), &subject).unwrap();
        let replayed = script.session(&subject, runtime.clone()).unwrap();
        let original = RuntimeSession::after(runtime.clone(), seed.clone(), inputs).unwrap();
        assert_eq!(replayed.log(), original.log(), "{text}");
        assert_eq!(script.run(&subject).unwrap(), [""; 0], "{text}");
    }
}

#[test]
fn a_script_that_claims_to_finish_fails_at_the_refused_input() {
    let inputs = [
        Input::advance(AdvanceBy::Slot),
        Input::raise("cellar", None),
    ];
    let text = write_script(&load_orchard(), &Seed::default(), &inputs, Claim::Finishes);
    assert_eq!(
        text,
        "steps:\n- advance: slot\n- occasion: cellar\nexpect:\n  end: complete\n"
    );
    crate::assert_said(
        &crate::run_file("a.play.yaml", &text),
        1,
        "step 2 at cellar",
    );
}
