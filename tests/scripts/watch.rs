//! `--watch`: each kind of edit reaches the running story, which keeps its place.

use std::fs;

use crate::pty::{ENTER, Pty};
use crate::support::Folder;
use crate::{orchard_with, terminal};

const GATE: &str = "scenes/gate.lute";

/// Saves as most editors do, by renaming a new file over the old one.
fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = folder.read(name);
    assert!(text.contains(old), "{name} has no {old:?}");
    fs::rename(
        folder.write(&format!("{name}.tmp"), text.replace(old, new)),
        folder.join(name),
    )
    .unwrap();
}

/// The full screen, on the line that follows the choice to pick apples.
fn after_the_choice(folder: &Folder, story: &str) -> Pty {
    let mut pty = terminal(folder, &[story, "--watch", "--scene", "gate"], &[]);
    pty.advance_to("Pick apples");
    pty.press("1");
    pty.wait_for("Take the ladder.");
    pty
}

#[test]
fn an_edit_returns_to_the_same_line_after_the_same_choices() {
    let folder = orchard_with(&[]);
    let mut pty = after_the_choice(&folder, ".");
    edit(
        &folder,
        GATE,
        "@odo: Take the ladder.",
        "@odo: Wait.\n@odo: Take the ladder.\n@odo: And a hat.",
    );
    pty.wait_for("Reloaded.");
    pty.wait_until("the new line is above the old", |pty| {
        pty.text().contains("Wait.") && pty.text().contains("Take the ladder.")
    });
    assert!(!pty.text().contains("And a hat."));
    folder.write(GATE, folder.read(GATE).replace("the ladder", "the steps"));
    pty.wait_for("Take the steps.");
    pty.advance_to("And a hat.");
}

#[test]
fn lines_added_to_a_scene_that_was_read_to_its_end_are_played() {
    let folder = orchard_with(&[]);
    let mut pty = after_the_choice(&folder, ".");
    pty.advance_to("What next?");
    edit(
        &folder,
        GATE,
        "</branch>",
        "</branch>\n@wyn: A gull lands.\n@wyn: It leaves.",
    );
    pty.wait_until("the first new line is on", |pty| {
        pty.text().contains("A gull lands.") && !pty.text().contains("What next?")
    });
    assert!(!pty.text().contains("It leaves."));
}

#[test]
fn a_broken_edit_shows_its_error_and_the_old_story_runs_on() {
    let folder = orchard_with(&[]);
    let mut pty = after_the_choice(&folder, ".");
    edit(&folder, GATE, "run.apples += 1", "run.aples += 1");
    pty.wait_for("gate.lute:14");
    pty.press(ENTER);
    pty.wait_for("Take the ladder.");
    pty.advance_to("What next?");
}

#[test]
fn mending_an_edit_that_lost_the_place_brings_it_back() {
    let folder = orchard_with(&[]);
    let mut pty = after_the_choice(&folder, ".");
    edit(&folder, GATE, "id=\"pick\"", "id=\"pluck\"");
    pty.wait_for("It stopped after");
    pty.wait_for("Pick apples");
    edit(&folder, GATE, "id=\"pluck\"", "id=\"pick\"");
    pty.wait_for("Take the ladder.");
}

#[test]
fn a_declared_raise_that_a_script_made_is_not_made_twice_by_a_reload() {
    let folder = orchard_with(&[
        (
            "plugins/orchard/directives/stir.yaml",
            "directives: [{ name: stir, effects: { raises: [{ occasion: wasp }] } }]",
        ),
        (
            "a.play.yaml",
            "choose: { work: pick, sting: duck }\nsteps: [{ occasion: start }, { occasion: wasp }]",
        ),
    ]);
    edit(&folder, GATE, "</branch>", "</branch>\n::stir{}");
    let mut pty = terminal(
        &folder,
        &["--watch", "--from", "a.play.yaml", "--scene", "cellar"],
        &[],
    );
    pty.wait_for("Barrels line the wall.");
    edit(&folder, "scenes/cellar.lute", "Barrels", "Casks");
    pty.wait_for("Casks line the wall.");
}

#[test]
fn a_new_folder_is_watched_and_so_are_new_bindings() {
    let folder = orchard_with(&[]);
    let mut pty = terminal(&folder, &["--watch"], &[]);
    pty.wait_for("New game");
    folder.write("player.bindings.yaml", "ui: { title: { text: Windfall } }");
    pty.wait_for("Windfall");
    folder.write("part.two/end.lute", "---\nkind: scene\nid: end\n---\n<oops");
    pty.wait_for("end.lute:5");
    edit(&folder, "part.two/end.lute", "<oops", "\n\n<oops");
    pty.wait_for("end.lute:7");
}

#[test]
fn a_compiled_story_is_reloaded_when_it_is_built_again() {
    let folder = orchard_with(&[]);
    let build = || {
        assert_eq!(
            folder.run(&["bundle", ".", "-o", "dist"], "").status,
            Some(0)
        )
    };
    build();
    let mut pty = after_the_choice(&folder, "dist");
    for (old, new) in [("the ladder.", "the steps."), ("the steps.", "the stool.")] {
        edit(&folder, GATE, old, new);
        fs::remove_dir_all(folder.join("dist")).unwrap();
        build();
        pty.wait_for(new);
    }
}

#[test]
fn a_translation_is_reloaded() {
    let bundle = r#"{ "schemaVersion": 1, "locales": ["fr"], "entries": { "gate.odo_0010": { "fr": "Te voilà." } } }"#;
    let folder = orchard_with(&[("locales/bundle.json", bundle)]);
    let mut pty = terminal(
        &folder,
        &["--watch", "--scene", "gate", "--locale", "fr"],
        &[],
    );
    pty.wait_for("Te voilà.");
    edit(&folder, "locales/bundle.json", "Te voilà", "Enfin");
    pty.wait_for("Enfin.");
}

#[test]
fn a_picture_is_drawn_again_when_its_file_changes() {
    let bindings = "assetsBase: art\nbackgrounds: { yard: { image: yard.png } }";
    let folder = orchard_with(&[("player.bindings.yaml", bindings), ("art/yard.png", "")]);
    edit(
        &folder,
        GATE,
        "## The gate",
        "## The gate\n::bg{location=\"yard\"}",
    );
    let paint = |colour| {
        image::RgbImage::from_pixel(16, 9, image::Rgb(colour))
            .save(folder.join("art/yard.png"))
            .unwrap()
    };
    let shows = |pty: &Pty, [red, green, blue]: [u8; 3]| {
        pty.screen()
            .cell(5, 50)
            .is_some_and(|cell| cell.bgcolor() == vt100::Color::Rgb(red, green, blue))
    };
    paint([200, 0, 0]);
    let mut pty = terminal(
        &folder,
        &["--watch", "--scene", "gate"],
        &[("COLORTERM", "truecolor")],
    );
    pty.wait_until("the yard is red", |pty| shows(pty, [200, 0, 0]));
    paint([0, 0, 200]);
    pty.wait_until("the yard is blue", |pty| shows(pty, [0, 0, 200]));
}

#[test]
fn plain_mode_watches_one_file_and_what_it_imports_from_elsewhere() {
    let scene = "---\nkind: scene\nid: a\nuses: [../shared/a.schema.yaml]\n---\n## A\n@narrator: {{run.n}} crows.\n\
        <branch id=\"b\">\n<choice id=\"c\" text=\"Count {{run.n}}\">\n@narrator: Done.\n</choice>\n</branch>\n";
    let folder = Folder::with(&[
        ("draft/a.lute", scene),
        (
            "shared/a.schema.yaml",
            "state: { run.n: { type: int, default: 3 } }",
        ),
    ]);
    let mut pty = terminal(
        &folder,
        &["draft/a.lute", "--plain", "--watch", "--scene", "a"],
        &[],
    );
    pty.wait_for("3 crows.");
    pty.send(ENTER);
    pty.wait_for("Count 3");
    edit(&folder, "shared/a.schema.yaml", "3", "4");
    pty.wait_for("Count 4");
    edit(&folder, "draft/a.lute", "<branch", "<brunch");
    pty.wait_for("did not load");
    edit(
        &folder,
        "draft/a.lute",
        "<brunch id=\"b\">",
        "<branch id=\"b\" prompt=\"Well?\">",
    );
    pty.wait_for("Well?");
    pty.send(&format!("1{ENTER}"));
    pty.wait_for("Done.");
}
