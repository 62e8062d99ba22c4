//! The life of the device: opened when first needed, paused in silence, watched while it
//! plays, and looked for again when it has failed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use super::device::{Device, DeviceError, Feed};
use super::engine::Event;
use super::mixer::{Levels, Mixer};

/// How often a playing device is looked at.
const WATCH_INTERVAL: Duration = Duration::from_secs(1);
/// After this many looks without a pull, a device has stalled.
const STALLED_LOOKS: u8 = 3;
/// How long silence lasts before the device is paused; it has played its buffer by then.
const LINGER: Duration = Duration::from_secs(1);
/// How long sounds wait for the device to open.
const OPENING_PATIENCE: Duration = Duration::from_secs(3);
/// The wait before a new try doubles from the first of these to the second.
const FIRST_RETRY: Duration = Duration::from_millis(500);
const SLOWEST_RETRY: Duration = Duration::from_secs(8);

pub(super) type Opener = Arc<dyn Fn() -> Result<Box<dyn Device>, DeviceError> + Send + Sync>;

pub(super) struct Output {
    open: Opener,
    events: Sender<Event>,
    state: State,
    /// Why there is no device, once that is known. It stays set while another is looked for.
    failure: Option<DeviceError>,
    retry_after: Duration,
    /// Counts devices, so that the last words of an old one are not taken for the new one's.
    generation: u64,
}

enum State {
    Closed { until: Instant },
    Opening { since: Instant },
    Open(Box<Live>),
}

/// A device and the mixer that feeds it.
pub(super) struct Live {
    pub mixer: Mixer,
    pub device: Box<dyn Device>,
    pulled: Arc<AtomicBool>,
    has_played: bool,
    activity: Activity,
}

#[derive(Clone, Copy)]
enum Activity {
    Playing { next_look: Instant, idle_looks: u8 },
    Lingering { until: Instant },
    Paused,
}

impl Output {
    pub fn new(open: Opener, events: Sender<Event>) -> Self {
        Self {
            open,
            events,
            state: State::Closed {
                until: Instant::now(),
            },
            failure: None,
            retry_after: FIRST_RETRY,
            generation: 0,
        }
    }

    pub fn live(&mut self) -> Option<&mut Live> {
        match &mut self.state {
            State::Open(live) => Some(live),
            _ => None,
        }
    }

    pub fn failure(&self) -> Option<&DeviceError> {
        self.failure.as_ref()
    }

    pub fn is_opening(&self) -> bool {
        matches!(self.state, State::Opening { .. })
    }

    /// Takes the result of opening a device.
    pub fn opened(&mut self, device: Result<Box<dyn Device>, DeviceError>, levels: Levels) {
        self.generation += 1;
        match device.and_then(|device| self.start(device, levels)) {
            Ok(live) => {
                self.state = State::Open(Box::new(live));
                self.failure = None;
            }
            Err(error) => self.fail(error),
        }
    }

    /// Takes a device's word that it has stopped.
    pub fn lost(&mut self, generation: u64, error: DeviceError) {
        if generation == self.generation && self.live().is_some() {
            self.fail(error);
        }
    }

    /// Does what is due, given whether there is anything to play, and says when to come back.
    pub fn tend(&mut self, is_needed: bool) -> Option<Instant> {
        let now = Instant::now();
        match &mut self.state {
            State::Closed { .. } if !is_needed => None,
            State::Closed { until } if now < *until => Some(*until),
            State::Closed { .. } => {
                self.begin_opening();
                Some(now)
            }
            State::Opening { .. } if self.failure.is_some() => None,
            State::Opening { since } if now < *since + OPENING_PATIENCE => {
                Some(*since + OPENING_PATIENCE)
            }
            State::Opening { .. } => {
                self.failure = Some(DeviceError("the sound device does not answer".into()));
                Some(now)
            }
            State::Open(live) => match live.tend(is_needed, now) {
                Ok(next) => next,
                Err(error) => {
                    self.fail(error);
                    Some(now)
                }
            },
        }
    }

    fn begin_opening(&mut self) {
        self.state = State::Opening {
            since: Instant::now(),
        };
        let (open, events) = (self.open.clone(), self.events.clone());
        let opening = move || drop(events.send(Event::Opened(open())));
        if let Err(error) = thread::Builder::new().spawn(opening) {
            self.fail(DeviceError(error.to_string()));
        }
    }

    fn start(&self, mut device: Box<dyn Device>, levels: Levels) -> Result<Live, DeviceError> {
        let (mixer, renderer) = Mixer::new(device.sample_rate(), levels)
            .ok_or_else(|| DeviceError("the mixer did not start".into()))?;
        let pulled = Arc::new(AtomicBool::new(false));
        let (events, generation) = (self.events.clone(), self.generation);
        let alarm = move |error| drop(events.send(Event::Lost(generation, error)));
        device.start(
            Feed {
                renderer,
                pulled: pulled.clone(),
            },
            Box::new(alarm),
        )?;
        let activity = Activity::Lingering {
            until: Instant::now() + LINGER,
        };
        Ok(Live {
            mixer,
            device,
            pulled,
            has_played: false,
            activity,
        })
    }

    fn fail(&mut self, error: DeviceError) {
        // Only a device that really played earns a quick retry; one that opens and then
        // fails at once would otherwise be tried twice a second for ever.
        if self.live().is_some_and(|live| live.has_played) {
            self.retry_after = FIRST_RETRY;
        }
        self.state = State::Closed {
            until: Instant::now() + self.retry_after,
        };
        self.retry_after = (self.retry_after * 2).min(SLOWEST_RETRY);
        self.failure = Some(error);
    }
}

impl Live {
    fn tend(&mut self, is_needed: bool, now: Instant) -> Result<Option<Instant>, DeviceError> {
        let playing = |idle_looks| Activity::Playing {
            next_look: now + WATCH_INTERVAL,
            idle_looks,
        };
        self.activity = match (self.activity, is_needed) {
            (Activity::Paused, true) => {
                self.device.set_paused(false);
                playing(0)
            }
            (Activity::Lingering { .. }, true) => playing(0),
            (Activity::Playing { .. }, false) => Activity::Lingering {
                until: now + LINGER,
            },
            (Activity::Lingering { until }, false) if until <= now => {
                self.device.set_paused(true);
                Activity::Paused
            }
            (
                Activity::Playing {
                    next_look,
                    idle_looks,
                },
                true,
            ) if next_look <= now && self.device.is_live() => {
                if self.pulled.swap(false, Ordering::Relaxed) {
                    self.has_played = true;
                    playing(0)
                } else if idle_looks + 1 < STALLED_LOOKS {
                    playing(idle_looks + 1)
                } else {
                    return Err(DeviceError("the sound device has stopped playing".into()));
                }
            }
            (unchanged, _) => unchanged,
        };
        Ok(match self.activity {
            Activity::Playing { next_look, .. } => self.device.is_live().then_some(next_look),
            Activity::Lingering { until } => Some(until),
            Activity::Paused => None,
        })
    }
}
