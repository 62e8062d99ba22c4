//! The thread that decodes, composes and encodes, so that the screen never waits for a file.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use image::RgbImage;
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::blocks::half_blocks;
use super::compose::compose;
use super::graphics::Pixels;
use super::picture::{Library, PictureError};
use super::scene::{Scene, Source};
use super::thumbnail;
use crate::player::bindings::Canvas;
use crate::tui::theme::ColorDepth;

/// A scene to draw, and the form it is wanted in.
#[derive(Debug, Clone, PartialEq)]
pub struct Order {
    pub scene: Scene,
    pub size: Size,
    /// Half-blocks when there is none.
    pub pixels: Option<Pixels>,
}

/// Takes a PNG, if one could be made.
pub type CaptureReply = Box<dyn FnOnce(Option<Vec<u8>>) + Send>;

/// Work to do.
pub enum Job {
    /// The scenes from now on are on this canvas.
    Canvas(Canvas),
    /// Replaces any order that has not been started.
    Draw(Order),
    /// Decodes these when there is nothing else to do.
    Prepare(Vec<Source>),
    Capture(Scene, CaptureReply),
}

/// Work done.
pub enum Done {
    /// With cells at the origin.
    Frame(Order, Buffer),
    Broken(Source, PictureError),
}

/// The way to the thread, which ends when this is dropped.
pub struct Worker {
    jobs: Sender<Job>,
    done: Receiver<Done>,
}

impl Worker {
    /// `wake` is called whenever there is something new to [`Self::collect`].
    pub fn start(canvas: Canvas, depth: ColorDepth, wake: impl Fn() + Send + 'static) -> Self {
        let (jobs, inbox) = mpsc::channel();
        let (outbox, done) = mpsc::channel();
        let report = Box::new(move |done| {
            if outbox.send(done).is_ok() {
                wake();
            }
        });
        // Without the thread there are no pictures, and the story still plays.
        let _ = std::thread::Builder::new()
            .name("stage".into())
            .spawn(move || {
                let library = Library::default();
                Studio {
                    canvas,
                    depth,
                    library,
                    report,
                    captured: None,
                }
                .run(&inbox);
            });
        Self { jobs, done }
    }

    pub fn send(&self, job: Job) {
        if let Err(mpsc::SendError(Job::Capture(_, reply))) = self.jobs.send(job) {
            reply(None);
        }
    }

    /// Everything finished so far, waiting up to `patience` for the first of it.
    pub fn collect(&self, patience: Duration) -> Vec<Done> {
        let first = self.done.recv_timeout(patience).ok();
        first.into_iter().chain(self.done.try_iter()).collect()
    }
}

struct Studio {
    canvas: Canvas,
    depth: ColorDepth,
    library: Library,
    report: Box<dyn Fn(Done) + Send>,
    /// The last thumbnail, since one stage is often saved many times.
    captured: Option<(Scene, Option<Vec<u8>>)>,
}

impl Studio {
    fn run(mut self, inbox: &Receiver<Job>) {
        let mut upcoming = VecDeque::new();
        loop {
            let first = match inbox.try_recv() {
                Ok(job) => job,
                Err(mpsc::TryRecvError::Empty) if let Some(source) = upcoming.pop_front() => {
                    // A failure is reported if the picture is ever shown.
                    let _ = self.library.get(&source);
                    continue;
                }
                Err(_) => match inbox.recv() {
                    Ok(job) => job,
                    Err(_) => return,
                },
            };
            let (mut order, mut captures) = (None, Vec::new());
            for job in std::iter::once(first).chain(inbox.try_iter()) {
                match job {
                    Job::Canvas(canvas) => (self.canvas, self.captured) = (canvas, None),
                    Job::Draw(newer) => order = Some(newer),
                    Job::Prepare(sources) => upcoming = sources.into(),
                    Job::Capture(scene, reply) => captures.push((scene, reply)),
                }
            }
            if let Some(order) = order {
                let cells = self.draw(&order);
                (self.report)(Done::Frame(order, cells));
            }
            for (scene, reply) in captures {
                reply(self.capture(scene));
            }
        }
    }

    fn draw(
        &mut self,
        Order {
            scene,
            size,
            pixels,
        }: &Order,
    ) -> Buffer {
        let encoded = pixels
            .and_then(|pixels| pixels.encode(self.compose(scene, pixels.size_of(*size)), *size));
        encoded.unwrap_or_else(|| {
            let image = self.compose(scene, [size.width.into(), u32::from(size.height) * 2]);
            half_blocks(&image, self.depth)
        })
    }

    fn capture(&mut self, scene: Scene) -> Option<Vec<u8>> {
        let png = match self.captured.take() {
            Some((last, png)) if last == scene => png,
            _ => thumbnail::encode(self.compose(&scene, thumbnail::size_for(self.canvas))),
        };
        self.captured = Some((scene, png.clone()));
        png
    }

    fn compose(&mut self, scene: &Scene, size: [u32; 2]) -> RgbImage {
        compose(scene, self.canvas, size, |layer| {
            let picture = self.library.get(&layer.source);
            picture
                .map_err(|error| (self.report)(Done::Broken(layer.source.clone(), error)))
                .ok()
        })
    }
}
