//! Decides how much movement and detail the link to the terminal can carry.

use std::time::Duration;

const FRAME: Duration = Duration::from_millis(33);
/// For real pixels, and for half-blocks on a remote link.
const HEAVY_FRAME: Duration = Duration::from_millis(80);
/// When a picture takes longer than this to arrive, effects jump to their end.
const TOO_SLOW_TO_ANIMATE: Duration = Duration::from_millis(250);
/// When real pixels take longer than this, half-blocks take over for good.
const TOO_SLOW_FOR_PIXELS: Duration = Duration::from_millis(1500);

/// How long pictures have lately taken to reach the screen.
#[derive(Debug, Default)]
pub struct Pacing {
    remote: bool,
    /// The slowest frame since each of the last two pictures was sent. An average would
    /// be flattered by the many frames that carry only a letter of text.
    slowest: [Duration; 2],
    pixels_too_slow: bool,
}

impl Pacing {
    pub fn new(remote: bool) -> Self {
        Self {
            remote,
            ..Self::default()
        }
    }

    pub fn picture_sent(&mut self) {
        self.slowest = [Duration::ZERO, self.slowest[0]];
    }

    pub fn frame_took(&mut self, time: Duration) {
        self.slowest[0] = self.slowest[0].max(time);
        // One stall may be a hiccup; two pictures in a row are the link.
        self.pixels_too_slow |= self.slowest.iter().all(|&time| time > TOO_SLOW_FOR_PIXELS);
    }

    pub fn allows_pixels(&self) -> bool {
        !self.pixels_too_slow
    }

    /// The time between the frames of an effect, unless effects should not play.
    pub fn interval(&self, pixels: bool) -> Option<Duration> {
        let cost = self.slowest[0].max(self.slowest[1]);
        let least = if pixels || self.remote {
            HEAVY_FRAME
        } else {
            FRAME
        };
        let affordable = cost < TOO_SLOW_TO_ANIMATE && !(pixels && self.remote);
        affordable.then(|| least.max(cost))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(pacing: &mut Pacing, milliseconds: u64) {
        pacing.picture_sent();
        pacing.frame_took(Duration::from_millis(milliseconds));
        pacing.frame_took(Duration::from_millis(1));
    }

    #[test]
    fn effects_slow_down_stop_and_return_with_the_link() {
        let mut pacing = Pacing::new(false);
        send(&mut pacing, 120);
        assert_eq!(pacing.interval(false), Some(Duration::from_millis(120)));
        send(&mut pacing, 600);
        assert_eq!(pacing.interval(false), None);
        send(&mut pacing, 5);
        send(&mut pacing, 5);
        assert_eq!(pacing.interval(false), Some(FRAME));
    }

    #[test]
    fn real_pixels_are_given_up_after_two_slow_pictures() {
        let mut pacing = Pacing::new(true);
        assert_eq!(pacing.interval(true), None);
        send(&mut pacing, 3000);
        assert!(pacing.allows_pixels());
        send(&mut pacing, 3000);
        assert!(!pacing.allows_pixels());
    }
}
