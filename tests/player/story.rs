//! A small project that each test adds its own scenes to.

use std::sync::Arc;

use lute_tui::runtime::Runtime;
use lute_tui::source;

use crate::support::Folder;

const MANIFEST: &str = "
pluginsDir: plugins/
defaultProfile: game
profiles: { game: { plugins: { ferry: true } } }
defaults: { luteVersion: '0.53.0', contentLang: en, pov: ida, uses: [world.schema.yaml] }
";

const WORLD: &str = "
enums:
  ending: [none, ashore, adrift]
  emotion: [calm, cross]
  anchor: { members: [left, right], default: left }
  action: { members: [enter, leave], exits: [leave] }
  musicPlayback: { members: [start, change, stop, fadeOut], stops: [stop, fadeOut] }
  mood: [tide, storm]
  volume: [soft, unbound]
  vfxType: [flash, spray]
  textStyle: [shout]
state:
  run.coins: { type: int, default: 0 }
  run.bells: { type: int, default: 0 }
  run.roll: { type: int, default: 0 }
  run.open: { type: bool, default: false }
  run.ending: { type: { domain: ending }, default: none }
  user.trips: { type: int, default: 0 }
terminal: \"run.ending != 'none'\"
cast:
  ida: { name: Ida }
  ove: { name: Old Ove }
";

const PLUGIN: &str = "
id: ferry
version: 0.1.0
kind: capability
depends: [{ id: lute.core, range: '^0.0.1' }]
exports: { directives: directives/, occasions: occasions/, bridge: bridge/, stampAttrs: stamps/ }
";

const DIRECTIVES: &str = "
directives:
  - name: sign
    attrs: [{ name: words, type: text }]
  - name: ring
    effects: { raises: [{ occasion: bell }] }
  - name: knock
    effects: { raises: [{ occasion: hatch }, { occasion: bell }] }
  - name: dice
    layer: bridge
    attrs: [{ name: ask, type: string }]
    semantics: [bridgeCall]
    bridge: { service: table, operation: roll }
    effects: { writes: [{ scope: run, path: [roll], value: { fromBridgeResult: pips } }] }
";

const OCCASIONS: &str = "
occasions:
  start: { select: first }
  deck: { select: first }
  gull: { select: first }
  bell: { select: first, raisedBy: declared }
  hatch: { select: first, raisedBy: declared, raisedWhen: run.open }
";

const BRIDGE: &str = "
bridgeCapabilities:
  - { service: table, operation: roll, replay: recorded, result: [{ name: pips, type: int }] }
";

pub const BINDINGS: &str = "
backgrounds: { quay: { image: quay.png, times: { night: quay-night.png } }, deck: { image: deck.png } }
characters: { ove: { sprite: { default: ove.png, emotions: { cross: ove-cross.png } }, nameColor: '#abc' } }
textStyles: { shout: { fontWeight: bold } }
vfx: { flash: { effect: flash, duration: 2 } }
music: { moods: { tide: tide.ogg, storm: storm.ogg } }
volumes: { soft: 0.25 }
sfx: { horn: horn.ogg }
voice: { pattern: 'voice/{voiceKey}.ogg' }
ui:
  title: { text: The Ferry }
  ended: { by: run.ending, screens: { ashore: { title: Ashore, text: Dry feet. } } }
flow:
  newGame: { occasion: start }
  idle: { menu: [{ label: Deck, occasion: deck }] }
";

/// A repeatable scene that answers the occasion of the same name.
pub fn scene(occasion: &str, body: &str) -> (String, String) {
    let text = format!(
        "---\nkind: scene\nid: {occasion}\non: {occasion}\nonce: false\n---\n\n## Scene\n\n{body}\n"
    );
    (format!("{occasion}.lute"), text)
}

/// The project with an opening scene, a deck to visit, and any other files.
pub fn story_with(opening: &str, files: &[(String, String)]) -> Arc<Runtime> {
    let folder = Folder::with(&[
        ("lute.project.yaml", MANIFEST),
        ("world.schema.yaml", WORLD),
        ("plugins/ferry/plugin.yaml", PLUGIN),
        ("plugins/ferry/directives/all.yaml", DIRECTIVES),
        ("plugins/ferry/occasions/all.yaml", OCCASIONS),
        ("plugins/ferry/bridge/all.yaml", BRIDGE),
        (
            "plugins/ferry/stamps/all.yaml",
            "stampAttrs: [{ name: tone, type: string, on: [hub, choice, dice] }]",
        ),
    ]);
    let standard = [
        scene("start", opening),
        scene("deck", "@narrator: On deck."),
    ];
    for (name, text) in standard.iter().chain(files) {
        folder.write(name, text);
    }
    load(&folder)
}

pub fn story(opening: &str) -> Arc<Runtime> {
    story_with(opening, &[])
}

pub fn load(folder: &Folder) -> Arc<Runtime> {
    let locale_bundle = Some(folder.join("locales/bundle.json")).filter(|file| file.exists());
    let project = source::load(folder.path(), &source::Options { locale_bundle })
        .unwrap_or_else(|error| panic!("{error}"));
    Arc::new(Runtime::load(project.bundle).unwrap())
}

/// Two lines, a fare to pay or dodge, and a line for each.
pub const FARE: &str = r#"
@narrator: One.
@narrator: Two.
<branch id="fare" prompt="Pay?">
  <choice id="pay" text="Pay">
    ::set{run.coins += 1}
    @narrator: Paid.
  </choice>
  <choice id="dodge" text="Dodge">
    @narrator: Dodged.
  </choice>
</branch>
@narrator: Coins: {{run.coins}}.
"#;
