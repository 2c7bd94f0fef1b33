//! Finds lines and columns, in a time that does not grow with the length of a line.

use std::ops::Range;

const STRETCH: usize = 1024;

/// An index of one text. A line ends in a line feed, a return, or both.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    starts: Vec<usize>,
    /// The width of the text before each stretch of it.
    before: Vec<Width>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Width {
    pub characters: usize,
    pub utf16_units: usize,
}

impl Width {
    fn and(self, bytes: &[u8]) -> Width {
        let characters = bytes.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count();
        let pairs = bytes.iter().filter(|byte| **byte >= 0xf0).count();
        Width {
            characters: self.characters + characters,
            utf16_units: self.utf16_units + characters + pairs,
        }
    }
}

impl Lines {
    pub fn new(text: &str) -> Lines {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let ends = ends.filter(|at| !bytes[*at..].starts_with(b"\r\n"));
        let mut before = vec![Width::default()];
        for (at, stretch) in bytes.chunks(STRETCH).enumerate() {
            before.push(before[at].and(stretch));
        }
        Lines { starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect(), before }
    }

    /// The number of the line that holds an offset, from 0, and where that line starts.
    pub fn line(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        (line, self.starts[line])
    }

    pub fn start(&self, line: usize) -> Option<usize> {
        self.starts.get(line).copied()
    }

    /// `text` is the one that was indexed.
    pub fn width(&self, text: &str, range: Range<usize>) -> Width {
        if range.len() < STRETCH {
            return Width::default().and(&text.as_bytes()[range]);
        }
        let [start, end] = [range.start, range.end]
            .map(|at| self.before[at / STRETCH].and(&text.as_bytes()[at - at % STRETCH..at]));
        Width {
            characters: end.characters - start.characters,
            utf16_units: end.utf16_units - start.utf16_units,
        }
    }
}

#[test]
fn a_long_line_is_measured_as_a_short_one_is() {
    let text = format!("a\r\nb\r{}", "é🂡x".repeat(900));
    let lines = Lines::new(&text);
    assert_eq!(lines.line(text.len()), (2, 5));
    for times in [1, 146, 147, 900] {
        let expected = Width { characters: 3 * times, utf16_units: 4 * times };
        assert_eq!(lines.width(&text, 5..5 + 7 * times), expected);
    }
}
