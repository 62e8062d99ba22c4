//! Plays cues on a real stage, with real files and its real thread, and reads the cells.

use std::sync::mpsc::{Receiver, channel};

use image::{Rgba, RgbaImage};
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;
use tempfile::TempDir;

use super::*;
use crate::intake::parse_yaml;
use crate::player::bindings::{Anchor, CgLayout, Fit, Framing};
use crate::player::{ActorView, BackgroundView, CgView, VideoView};

const AREA: Rect = Rect::new(0, 0, 80, 20);
const SECOND: Duration = Duration::from_secs(1);
const RED: Color = Color::Rgb(255, 0, 0);
const GREEN: Color = Color::Rgb(0, 255, 0);
const BLUE: Color = Color::Rgb(0, 0, 255);
const CATALOGUE: [&str; 20] = [
    "fade",
    "dissolve",
    "wipeLeft",
    "wipeRight",
    "wipeUp",
    "wipeDown",
    "slideLeft",
    "slideRight",
    "fadeIn",
    "fadeOut",
    "slideIn",
    "slideOut",
    "hop",
    "shake",
    "zoom",
    "pan",
    "flash",
    "blur",
    "tint",
    "custom",
];

/// A stage with a red room, a green actor a tenth of its width, and a blue CG.
struct Theatre {
    stage: Stage,
    woken: Receiver<()>,
    folder: TempDir,
    now: Instant,
}

impl Theatre {
    fn new() -> Self {
        Self::with_depth(ColorDepth::True)
    }

    fn with_depth(depth: ColorDepth) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, width, height, color) in [
            ("room.png", 200, 100, [255, 0, 0, 255]),
            ("ann.png", 20, 50, [0, 255, 0, 255]),
            ("cg.png", 200, 100, [0, 0, 255, 255]),
        ] {
            RgbaImage::from_pixel(width, height, Rgba(color))
                .save(folder.path().join(name))
                .unwrap();
        }
        let (wake, woken) = channel();
        let canvas = Canvas {
            width: 200,
            height: 100,
        };
        let options = StageOptions {
            assets: folder.path().into(),
            canvas,
            depth,
            remote: false,
        };
        let mut stage = Stage::new(options, move || wake.send(()).unwrap_or_default());
        stage.graphics = Graphics::from_environment(|_| String::new());
        Self {
            stage,
            woken,
            folder,
            now: Instant::now(),
        }
    }

    fn showing(view: &StageView) -> Self {
        let mut theatre = Self::new();
        theatre.stage.restore(view, theatre.now);
        theatre
    }

    fn play(&mut self, change: StageChange, effect: &str, view: &StageView) -> Duration {
        let effect = parse_yaml(&format!("effect: {effect}")).unwrap();
        let cue = StageCue {
            change,
            effect,
            duration: Some(SECOND),
            description: None,
        };
        self.stage.play(&cue, view, Pace::Normal, self.now)
    }

    /// The screen after `share` of a second more, once the worker has caught up.
    fn after(&mut self, share: f32) -> Buffer {
        self.now += SECOND.mul_f32(share);
        for _ in 0..100 {
            let mut buffer = Buffer::empty(Rect {
                height: AREA.height + 1,
                ..AREA
            });
            self.stage.render(AREA, &mut buffer, self.now);
            if self.stage.shown.as_ref().map(|shown| &shown.0)
                == self.stage.ordered.as_ref().map(|last| &last.0)
            {
                return buffer;
            }
            self.woken.recv_timeout(60 * SECOND).unwrap();
        }
        panic!("the stage is drawn again and again");
    }
}

fn room(file: &str) -> StageView {
    let background = BackgroundView {
        label: "Room".into(),
        file: Some(file.into()),
    };
    StageView {
        background: Some(background),
        ..StageView::default()
    }
}

fn with_actors(anchors: &[f32]) -> StageView {
    let actor = |(index, &x)| ActorView {
        character: format!("actor{index}"),
        name: "Ann".into(),
        name_color: None,
        emotion: None,
        costume: None,
        position: None,
        anchor: Anchor {
            x,
            y: None,
            scale: None,
        },
        file: Some("ann.png".into()),
    };
    StageView {
        actors: anchors.iter().enumerate().map(actor).collect(),
        ..room("room.png")
    }
}

fn camera(zoom: f32, transition: Option<&str>) -> StageChange {
    StageChange::Camera {
        focus: Some("actor0".into()),
        framing: Some(Framing {
            zoom,
            x: None,
            y: None,
        }),
        transition: transition.map(|name| parse_yaml(&format!("effect: {name}")).unwrap()),
    }
}

fn cells_of(color: Color, screen: &Buffer) -> usize {
    screen
        .content
        .iter()
        .filter(|cell| cell.bg == color)
        .count()
}

#[test]
fn a_cg_covers_the_actors_who_stand_at_their_anchors_before_the_background() {
    let layout = CgLayout {
        fit: Fit::Contain,
        scale: Some(0.5),
        x: None,
        y: None,
    };
    let cg = Some(CgView {
        label: "CG".into(),
        file: "cg.png".into(),
        layout,
    });
    let screen = Theatre::showing(&StageView {
        cg,
        ..with_actors(&[0.3])
    })
    .after(0.0);
    let colors = [(24, 2), (24, 12), (24, 19), (60, 19)].map(|at| screen[at].bg);
    assert_eq!(colors, [RED, BLUE, GREEN, RED]);
}

#[test]
fn actors_who_share_an_anchor_do_not_hide_each_other() {
    let green = |anchors| cells_of(GREEN, &Theatre::showing(&with_actors(anchors)).after(0.0));
    assert_eq!((green(&[0.5]), green(&[0.5, 0.5])), (80, 160));
}

#[test]
fn every_effect_shows_wherever_it_is_bound_and_then_leaves_the_stage_at_rest() {
    let (empty, present) = (room("room.png"), with_actors(&[0.3]));
    let actor = || "actor0".to_owned();
    for effect in CATALOGUE {
        for (change, before, after) in [
            (StageChange::Vfx, &present, &present),
            (StageChange::Background, &room("cg.png"), &present),
            (StageChange::ActorEnters(actor()), &empty, &present),
            (StageChange::ActorLeaves(actor()), &present, &empty),
        ] {
            let at_rest = Theatre::showing(after).after(0.0);
            let mut theatre = Theatre::showing(before);
            assert_eq!(theatre.play(change.clone(), effect, after), SECOND);
            assert!(theatre.stage.next_frame(theatre.now).is_some());
            let frames = [0.1, 0.2, 0.15].map(|share| theatre.after(share));
            assert!(
                frames.iter().any(|frame| *frame != at_rest),
                "{effect} on {change:?}"
            );
            assert_eq!(theatre.after(0.6), at_rest, "{effect} on {change:?}");
            assert_eq!(theatre.stage.next_frame(theatre.now), None);
        }
    }
}

#[test]
fn a_wipe_to_the_right_uncovers_the_left_first() {
    let mut theatre = Theatre::showing(&room("room.png"));
    theatre.play(StageChange::Background, "wipeRight", &room("cg.png"));
    let screen = theatre.after(0.25);
    assert_eq!([screen[(19, 9)].bg, screen[(21, 9)].bg], [BLUE, RED]);
}

#[test]
fn a_framing_lasts_until_the_stage_is_restored() {
    let view = with_actors(&[0.3]);
    let mut theatre = Theatre::showing(&view);
    theatre.play(camera(1.5, None), "none", &view);
    let close = theatre.after(2.0);
    assert_eq!([close[(18, 19)].bg, close[(29, 19)].bg], [GREEN; 2]);
    theatre.stage.restore(&view, theatre.now);
    assert_eq!(theatre.after(0.0)[(18, 19)].bg, RED);
}

#[test]
fn a_camera_transition_hides_the_actors_half_way() {
    let view = with_actors(&[0.3]);
    let mut theatre = Theatre::showing(&view);
    theatre.play(camera(1.5, Some("fade")), "none", &view);
    assert_eq!(cells_of(RED, &theatre.after(0.5)), 80 * 20);
    assert_eq!(theatre.after(0.6)[(18, 19)].bg, GREEN);
}

#[test]
fn reduced_motion_and_a_slow_link_snap_effects() {
    let settings: [fn(&mut Stage); 2] = [
        |stage| stage.set_reduced_motion(true),
        |stage| stage.frame_took(SECOND),
    ];
    for setting in settings {
        let mut theatre = Theatre::showing(&room("room.png"));
        setting(&mut theatre.stage);
        assert_eq!(
            theatre.play(StageChange::Vfx, "flash", &room("room.png")),
            Duration::ZERO
        );
        assert_eq!(cells_of(RED, &theatre.after(0.0)), 80 * 20);
        assert_eq!(theatre.stage.next_frame(theatre.now), None);
    }
}

#[test]
fn a_layout_without_pictures_is_told_of_shakes_and_flashes() {
    let mut theatre = Theatre::new();
    theatre.play(StageChange::Vfx, "shake", &StageView::default());
    theatre.play(StageChange::Vfx, "flash", &StageView::default());
    let effect = theatre.stage.text_effect(theatre.now + SECOND / 16);
    assert!(effect.shift > 0 && effect.wash.is_some());
    assert_eq!(
        theatre.stage.text_effect(theatre.now + SECOND),
        TextEffect::default()
    );
}

#[test]
fn numbers_that_make_no_sense_do_no_harm() {
    for number in [f32::NAN, f32::INFINITY, -1e30, 0.0, 1e30] {
        let mut view = with_actors(&[0.5]);
        view.actors[0].anchor = Anchor {
            x: number,
            y: Some(number),
            scale: Some(number),
        };
        let mut theatre = Theatre::showing(&view);
        theatre.play(camera(number, None), "zoom", &view);
        assert_ne!(theatre.after(0.5)[(0, 0)].bg, Color::Reset);
    }
}

#[test]
fn a_missing_file_or_one_outside_the_folder_is_no_picture() {
    let elsewhere = Theatre::new();
    let outside = elsewhere.folder.path().join("room.png");
    for file in ["nothing.png", ".", outside.to_str().unwrap()] {
        let theatre = Theatre::showing(&room(file));
        assert!(!theatre.stage.has_picture(theatre.now), "{file}");
    }
}

#[test]
fn a_file_that_cannot_be_decoded_is_named_once_and_left_out() {
    let mut theatre = Theatre::new();
    let folder = theatre.folder.path().to_owned();
    let whole = std::fs::read(folder.join("room.png")).unwrap();
    std::fs::write(folder.join("cut.png"), &whole[..whole.len() / 2]).unwrap();
    std::fs::write(folder.join("art.svg"), "<svg/>").unwrap();
    RgbaImage::new(20_000, 1)
        .save(folder.join("wide.png"))
        .unwrap();
    // A header that claims 16,000 by 16,000 pixels.
    let bomb = b"GIF89a\x80\x3e\x80\x3e\0\0\0,\0\0\0\0\x01\0\x01\0\x80\0\0\0\0\0\0\x02\x02D\x01\0;";
    std::fs::write(folder.join("bomb.gif"), bomb).unwrap();
    for (file, why) in [
        ("cut.png", "damaged"),
        ("art.svg", "not a PNG"),
        ("wide.png", "too large"),
        ("bomb.gif", "too large"),
    ] {
        for _ in 0..2 {
            theatre.stage.restore(&room(file), theatre.now);
            theatre.after(1.0);
        }
        let problems = theatre.stage.problems();
        assert!(
            matches!(&problems[..], [one] if one.contains(file) && one.contains(why)),
            "{problems:?}"
        );
        assert!(!theatre.stage.has_picture(theatre.now));
    }
}

#[test]
fn the_picture_outlasts_the_gap_between_two_scenes() {
    let mut theatre = Theatre::showing(&room("room.png"));
    let picture = theatre.after(0.0);
    theatre.stage.restore(&StageView::default(), theatre.now);
    assert_eq!(theatre.after(0.01), picture);
    let next = theatre.stage.next_frame(theatre.now).unwrap();
    assert!(theatre.stage.has_picture(theatre.now) && !theatre.stage.has_picture(next));
}

#[test]
fn a_sequence_shows_a_card_for_its_length() {
    let mut theatre = Theatre::showing(&room("room.png"));
    let film = VideoView {
        label: "The door opens".into(),
        file: None,
    };
    theatre.play(StageChange::Sequence(film), "none", &room("room.png"));
    let text = |screen: Buffer| {
        screen
            .content
            .iter()
            .map(|cell| cell.symbol())
            .collect::<String>()
    };
    assert!(text(theatre.after(0.5)).contains("The door opens"));
    assert!(!text(theatre.after(0.6)).contains("The door opens"));
}

#[test]
fn a_sixel_is_made_once_and_gives_way_to_half_blocks_when_covered() {
    let mut theatre = Theatre::showing(&room("room.png"));
    theatre.stage.terminal_reply(b"\x1b[6;8;4t");
    theatre.stage.terminal_reply(b"\x1b[?62;4c");
    let first = theatre.after(0.0);
    assert!(
        first
            .content
            .iter()
            .any(|cell| cell.symbol().contains("\x1bP"))
    );
    assert!(first.diff(&theatre.after(5.0)).is_empty());
    theatre.stage.set_covered(true);
    assert_eq!(theatre.after(0.0)[(40, 10)].bg, RED);
}

#[test]
fn a_terminal_with_few_colours_gets_only_those() {
    for (depth, red) in [
        (ColorDepth::Ansi256, Color::Indexed(196)),
        (ColorDepth::Ansi16, Color::Red),
    ] {
        let mut theatre = Theatre::with_depth(depth);
        theatre.stage.set_poster(Some("room.png"));
        assert_eq!(cells_of(red, &theatre.after(0.0)), 80 * 20);
    }
}

#[test]
fn a_thumbnail_shows_the_stage_at_rest() {
    let mut theatre = Theatre::showing(&room("room.png"));
    theatre.play(
        StageChange::ActorEnters("actor0".into()),
        "fadeIn",
        &with_actors(&[0.25]),
    );
    let (reply, captured) = channel();
    theatre.stage.capture(move |png| reply.send(png).unwrap());
    let png = captured.recv_timeout(60 * SECOND).unwrap().unwrap();
    let mut screen = Buffer::empty(Rect::new(0, 0, 32, 8));
    Thumbnail::decode(&png, ColorDepth::True)
        .unwrap()
        .render(screen.area, &mut screen);
    assert_eq!([screen[(8, 7)].bg, screen[(24, 7)].bg], [GREEN, RED]);
    assert!(Thumbnail::decode(&png[..20], ColorDepth::True).is_none());
}
