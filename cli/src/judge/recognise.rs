//! Tells a format from its text: the first line narrows it down, and the symbols decide.

use anyhow::Result;

use super::fault::Line;
use super::format::{Cases, FORMATS, Format, Header};
use super::input::Input;

/// How much text the symbols are counted in.
const SAMPLE: usize = 1 << 14;

/// The format that the start of the input fits best.
pub fn from_start(input: &mut Input) -> Result<&'static Format> {
    let line = input.first_line()?;
    let numbers = count_numbers(line);
    let fault = line.fault(
        0,
        "no format begins like this: expected a map, or up to 3 numbers",
    );
    let text = input.peek(SAMPLE)?;
    let sample = &text[..text.len().min(SAMPLE)];
    let candidates = FORMATS
        .iter()
        .filter(|format| first_line_numbers(format) == numbers);
    let score = |format| {
        (
            known_symbols(format, sample),
            first_row_fits(format, sample),
        )
    };
    Ok(candidates
        .rev()
        .max_by_key(|format| score(format))
        .ok_or(fault)?)
}

/// A format that `fits` and that knows more of this text's symbols than the current one. A
/// large map's first rows may hold nothing but symbols that several formats share.
pub fn better(
    current: &Format,
    text: &[u8],
    fits: impl Fn(&Format) -> bool,
) -> Option<&'static Format> {
    let known = known_symbols(current, text);
    let candidates = FORMATS.iter().filter(|format| {
        let alike = format.cases == current.cases
            && format.header.fields().len() == current.header.fields().len();
        alike && known_symbols(format, text) > known && fits(format)
    });
    candidates
        .rev()
        .max_by_key(|format| known_symbols(format, text))
}

fn count_numbers(line: Line) -> usize {
    match line.symbols().next() {
        Some((_, '0'..='9')) => line.words().len(),
        _ => 0,
    }
}

fn first_line_numbers(format: &Format) -> usize {
    match format.cases {
        Cases::Counted => 1,
        Cases::One | Cases::UntilZeros => format.header.fields().len(),
    }
}

fn known_symbols(format: &Format, text: &[u8]) -> usize {
    let known: [bool; 256] =
        std::array::from_fn(|byte| format.symbols.kind(char::from(byte as u8)).is_some());
    text.iter()
        .filter(|&&byte| known[usize::from(byte)])
        .count()
}

/// Whether the first row is as long as the header says, which tells width-first headers
/// from height-first ones.
fn first_row_fits(format: &Format, sample: &[u8]) -> bool {
    let lines = sample
        .split(|byte| b"\r\n".contains(byte))
        .map(|text| Line { number: 0, text });
    let mut lines = lines.filter(|line| line.symbols().next().is_some());
    let header = lines.nth(usize::from(format.cases == Cases::Counted));
    let field = usize::from(!matches!(
        format.header,
        Header::ColsRows | Header::SideMoves
    ));
    let cols = header.and_then(|line| line.words().get(field)?.1.parse::<usize>().ok());
    lines
        .next()
        .is_some_and(|row| Some(row.symbols().count()) == cols)
}
