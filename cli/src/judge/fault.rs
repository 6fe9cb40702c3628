//! A line of input, and an error that points into one.

use std::fmt;

/// The characters shown on each side of the caret.
const CONTEXT: usize = 40;

/// One line, without its end.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    pub text: &'a [u8],
}

impl Line<'_> {
    /// Every character. A byte that is not UTF-8 is read as Latin-1, in which old editors
    /// save a no-break space.
    pub fn chars(&self) -> impl Iterator<Item = char> {
        self.text.utf8_chunks().flat_map(|chunk| {
            let stray = chunk.invalid().iter().map(|&byte| char::from(byte));
            chunk.valid().chars().chain(stray)
        })
    }

    /// Each character that is not blank, after its column, counted from 0.
    pub fn symbols(&self) -> impl Iterator<Item = (usize, char)> {
        self.chars()
            .enumerate()
            .filter(|&(_, symbol)| !is_blank(symbol))
    }

    /// Each run of characters between blanks, after its column.
    pub fn words(&self) -> Vec<(usize, String)> {
        let (mut words, mut next) = (Vec::<(usize, String)>::new(), 0);
        for (column, symbol) in self.symbols() {
            match words.last_mut() {
                Some((_, word)) if column == next => word.push(symbol),
                _ => words.push((column, symbol.into())),
            }
            next = column + 1;
        }
        words
    }

    /// The column just past the last symbol.
    pub fn end(&self) -> usize {
        self.symbols().last().map_or(0, |(column, _)| column + 1)
    }

    pub fn fault(&self, column: usize, cause: impl Into<String>) -> Fault {
        let skipped = column.saturating_sub(CONTEXT);
        let mut rest = self
            .chars()
            .skip(skipped)
            .map(|c| if c == '\t' { ' ' } else { c });
        let shown: String = rest.by_ref().take(2 * CONTEXT).collect();
        let before = if skipped > 0 { "… " } else { "" };
        let after = if rest.next().is_some() { " …" } else { "" };
        Fault {
            cause: cause.into(),
            file: String::new(),
            case: None,
            line: self.number,
            column: column + 1,
            excerpt: format!("{before}{shown}{after}"),
            caret: column - skipped + before.chars().count(),
        }
    }
}

/// White space, what pasting from a web page leaves behind, and DOS's end-of-file mark.
pub fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{200b}' | '\u{feff}' | '\x1a')
}

/// What is wrong with an input, and where.
#[derive(Debug)]
pub struct Fault {
    cause: String,
    file: String,
    case: Option<u64>,
    line: u64,
    column: usize,
    excerpt: String,
    caret: usize,
}

impl Fault {
    /// A fault at a line that is missing, or that has gone by and is given again as `text`.
    pub fn at_line(number: u64, text: &str, cause: impl Into<String>) -> Self {
        let text = text.as_bytes();
        Line { number, text }.fault(0, cause)
    }

    /// Adds the file and the case to an error, if it is a fault.
    pub fn place(mut error: anyhow::Error, file: &str, case: Option<u64>) -> anyhow::Error {
        if let Some(fault) = error.downcast_mut::<Self>() {
            (fault.file, fault.case) = (file.to_owned(), case);
        }
        error
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            cause,
            file,
            line,
            column,
            excerpt,
            ..
        } = self;
        let case = self
            .case
            .map_or(String::new(), |case| format!("case {case}, "));
        let (margin, caret) = (" ".repeat(line.to_string().len()), " ".repeat(self.caret));
        writeln!(out, "{file}: {case}line {line}, column {column}: {cause}")?;
        write!(out, " {line} | {excerpt}\n {margin} | {caret}^")
    }
}

impl std::error::Error for Fault {}
