use crate::Error;

/// A cursor over BVH text. Braces and colons are words of their own; comments are skipped.
#[derive(Clone)]
pub(super) struct Words<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text.trim_end(), line: 1 }
    }

    /// The line of the last word read.
    pub(super) fn line(&self) -> usize {
        self.line
    }

    pub(super) fn next(&mut self) -> Option<&'a str> {
        self.skip_gaps();
        let is_sign = |c| matches!(c, '{' | '}' | ':');
        let end = self.rest.find(|c: char| c.is_whitespace() || is_sign(c));
        let end = end.map_or(self.rest.len(), |end| end.max(1));
        Some(self.take(end)).filter(|word| !word.is_empty())
    }

    pub(super) fn is_done(&self) -> bool {
        self.clone().next().is_none()
    }

    pub(super) fn at_line_end(&self) -> bool {
        let rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() && !is_break(c));
        rest.is_empty() || rest.starts_with(is_break) || is_comment(rest)
    }

    /// The rest of the line up to any opening brace, since names may hold spaces.
    pub(super) fn name(&mut self) -> &'a str {
        self.take_until(|c| is_break(c) || c == '{').trim()
    }

    /// Reads the next word if it is `keyword`, in any case.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.next().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if found {
            *self = ahead;
        }
        found
    }

    pub(super) fn expect(&mut self, keyword: &str) -> Result<(), Error> {
        if self.accept(keyword) {
            Ok(())
        } else {
            Err(unexpected(self.next(), &format!("`{keyword}`")))
        }
    }

    pub(super) fn number(&mut self) -> Result<f32, Error> {
        let word = self.next();
        // Spaces part the numbers, so a comma can only be some locale's decimal point.
        let parse = |word: &str| word.parse().or_else(|_| word.replace(',', ".").parse()).ok();
        word.and_then(parse)
            .filter(|n: &f32| n.is_finite())
            .ok_or_else(|| unexpected(word, "a number"))
    }

    pub(super) fn count(&mut self) -> Result<u64, Error> {
        let word = self.next();
        word.and_then(|word| word.parse().ok()).ok_or_else(|| unexpected(word, "a whole number"))
    }

    fn skip_gaps(&mut self) {
        loop {
            let gap = self.take_until(|c| !c.is_whitespace());
            self.line += gap.matches('\n').count().max(gap.matches('\r').count());
            if !is_comment(self.rest) {
                return;
            }
            self.take_until(is_break);
        }
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }
}

fn is_break(c: char) -> bool {
    c == '\n' || c == '\r'
}

fn is_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

pub(super) fn unexpected(found: Option<&str>, wanted: &str) -> Error {
    Error::malformed(match found {
        Some(word) => format!("found `{word:.40}` where {wanted} should be"),
        None => format!("the file is cut short where {wanted} should be"),
    })
}
