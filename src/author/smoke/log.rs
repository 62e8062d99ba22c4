//! What a playthrough has met so far.

use fixedbitset::FixedBitSet;

use super::fault::Fault;
use super::marks::Mark;
use crate::bundle::Text;
use crate::runtime::Input;

#[derive(Default)]
pub(super) struct Log {
    /// The marks made here, and those known before.
    pub seen: FixedBitSet,
    /// The marks that were not known before, in order.
    pub fresh: Vec<Mark>,
    pub faults: Vec<Fault>,
    pub endings: Vec<Text>,
    pub lines: u64,
    /// Effort, in steps. Unlike time, it is the same on every machine.
    pub work: u64,
    /// The accepted inputs, when they are wanted.
    pub inputs: Option<Vec<Input>>,
}

impl Log {
    pub fn knowing(seen: FixedBitSet) -> Self {
        Self {
            seen,
            ..Self::default()
        }
    }

    pub fn mark(&mut self, mark: Mark) {
        if !self.seen.put(mark) {
            self.fresh.push(mark);
        }
    }

    /// Plays something for a try. Gives its result, and whether it made a fresh mark or met a
    /// fault that `is_new`. Only its work stays in the log.
    pub fn rehearse<T>(
        &mut self,
        is_new: impl Fn(&Fault) -> bool,
        play: impl FnOnce(&mut Self) -> T,
    ) -> (T, bool) {
        let (fresh, faults, endings, lines) = (
            self.fresh.len(),
            self.faults.len(),
            self.endings.len(),
            self.lines,
        );
        let result = play(self);
        let is_news =
            self.faults.drain(faults..).any(|fault| is_new(&fault)) || self.fresh.len() > fresh;
        self.fresh
            .drain(fresh..)
            .for_each(|mark| self.seen.remove(mark));
        self.endings.truncate(endings);
        self.lines = lines;
        (result, is_news)
    }
}
