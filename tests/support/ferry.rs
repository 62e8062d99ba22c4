//! A short story with one of most things that a reader meets.

use super::Folder;

const PROJECT: &str = r#"pluginsDir: plugins/
defaultProfile: game
profiles:
  game:
    plugins: { river: true }
defaults:
  luteVersion: "0.53.0"
  contentLang: en
  pov: you
  uses: [world.schema.yaml]
"#;

const PLUGIN: &str = r#"id: river
version: 0.1.0
kind: capability
depends: [{ id: lute.core, range: "^0.0.1" }]
exports:
  occasions: occasions/
"#;

const OCCASIONS: &str = "occasions:\n  start: { select: first }\n";

const SCHEMA: &str = r#"enums:
  emotion: [calm, cross]
  mood: [shanty]
  anchor: { members: [left, right], default: left }
  action: { members: [enter, leave], exits: [leave] }
state:
  run.coins: { type: int, default: 0 }
  run.across: { type: bool, default: false }
terminal: "run.across"
cast:
  you: { name: You }
  ida: { name: Ida, emotions: [calm, cross] }
  radio: { name: Radio }
"#;

/// The story's one scene.
pub const CROSSING: &str = r#"---
kind: scene
id: crossing
title: The crossing
on: start
---

## The jetty

::bg{location="jetty" time="dusk"}
@narrator{code="0010"}: The last ferry is still tied up.
::actor{character="ida" action="enter" emotion="calm"}
@ida{code="0010"}: One coin, or you row.
@you{code="0010" mono}: I have no coin.
<branch id="fare" prompt="What do you do?">
  <choice id="pocket" text="Look in your pocket">
    @narrator{code="0020"}: Only string.
  </choice>
  <choice id="pay" text="Pay her" when="run.coins > 0">
    @ida{code="0020"}: Thank you.
  </choice>
  <choice id="sail" text="Set sail alone">
    @ida{code="0030" os}: Come back with my boat!
  </choice>
  <choice id="settle" text="Settle at the oars">
    ::actor{character="ida" emotion="cross"}
    @ida{code="0040"}: Mind the paint.
  </choice>
</branch>
::sfx{sound="horn"}
@radio{code="0010" vo}: Barge coming downstream.
<branch id="barge" timeout="1" default="drift">
  <choice id="pull" text="Pull hard">
    @narrator{code="0030"}: The barge slides past.
  </choice>
  <choice id="drift" text="Drift">
    @narrator{code="0040"}: The wash soaks you.
  </choice>
</branch>
::actor{character="ida" action="leave"}
@narrator{code="0050"}: You step onto the far bank.
::set{run.across = true}
"#;

const QUEST: &str = r#"---
kind: quest
id: errands
title: Errands
---

<quest id="cross" title="Cross the river" tier="run" start="true">
  <objective id="bank" title="Reach the far bank" done="run.across"/>
</quest>
"#;

const LOCALES: &str = r#"{
  "schemaVersion": 2,
  "locales": ["fr"],
  "entries": { "crossing.ida_0010": { "fr": "Une pièce, ou vous ramez." } }
}"#;

/// A folder that has the story in `ferry/`.
pub fn ferry() -> Folder {
    Folder::with(&[
        ("ferry/lute.project.yaml", PROJECT),
        ("ferry/plugins/river/plugin.yaml", PLUGIN),
        ("ferry/plugins/river/occasions/game.yaml", OCCASIONS),
        ("ferry/world.schema.yaml", SCHEMA),
        ("ferry/crossing.lute", CROSSING),
        ("ferry/errands.lute", QUEST),
        ("ferry/locales/bundle.json", LOCALES),
    ])
}
