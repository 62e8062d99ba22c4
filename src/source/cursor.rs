//! The scanning that all of the small parsers share.

use super::problem::Unplaced;

/// The unread rest of some text.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn bump(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.take(next.len_utf8());
        Some(next)
    }

    /// Takes `bytes` bytes, or all that is left.
    pub fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        taken
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    /// What was read since the cursor stood at `earlier`.
    pub fn since(&self, mut earlier: Self) -> &'a str {
        earlier.take(earlier.rest.len() - self.rest.len())
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    pub fn skip_space(&mut self) -> &mut Self {
        self.rest = self.rest.trim_start();
        self
    }

    /// Skips space, and each `/* … */` that is closed in what is left.
    pub fn skip_comments(&mut self) -> &mut Self {
        while let Some((_, rest)) = self
            .skip_space()
            .rest
            .strip_prefix("/*")
            .and_then(|rest| rest.split_once("*/"))
        {
            self.rest = rest;
        }
        self
    }

    /// Reads `token`, after any space.
    pub fn expect(&mut self, token: &str) -> Unplaced<()> {
        if self.skip_space().eat(token) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{token}`")))
        }
    }

    pub fn expect_end(&mut self) -> Unplaced<()> {
        if self.skip_space().rest.is_empty() {
            Ok(())
        } else {
            Err(self.expected("nothing more"))
        }
    }

    /// "expected `wanted`", and what stands here instead.
    pub fn expected(&self, wanted: &str) -> String {
        match self.rest.split_whitespace().next() {
            Some(found) => format!("expected {wanted}, found `{found}`"),
            None => format!("expected {wanted}, found the end"),
        }
    }

    /// Reads the quoted string that starts here and returns its inside, escapes and all.
    pub fn quoted(&mut self) -> Unplaced<&'a str> {
        let quote = self.bump();
        let start = *self;
        loop {
            self.take_while(|c| Some(c) != quote && c != '\\');
            let inside = self.since(start);
            match self.bump() {
                Some('\\') => _ = self.bump(),
                Some(_) => return Ok(inside),
                None => return Err("a quoted value is not closed".into()),
            }
        }
    }

    /// Reads up to where `stop` holds outside quotes and brackets, or to the end.
    pub fn balanced(&mut self, stop: impl Fn(&str) -> bool) -> Unplaced<&'a str> {
        let start = *self;
        let mut depth = 0usize;
        while let Some(next) = self.peek().filter(|_| depth > 0 || !stop(self.rest)) {
            match next {
                '"' | '\'' => {
                    self.quoted()?;
                    continue;
                }
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.bump();
        }
        Ok(self.since(start))
    }

    /// Reads items separated by commas, and then `close`.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Unplaced<T>,
    ) -> Unplaced<Vec<T>> {
        let mut items = Vec::new();
        while !self.skip_space().eat(close) {
            items.push(item(self)?);
            if !self.skip_space().eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }
}
