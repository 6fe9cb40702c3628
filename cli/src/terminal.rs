//! Keeps users' text as text when it is written to a terminal.

/// The text on one line, with a visible stand-in for each character that a terminal would
/// obey rather than show. The number of characters is unchanged, so carets still line up.
pub fn printable(text: &str) -> String {
    let stand_in = |symbol: char| match symbol {
        // Unicode's Control Pictures block has a glyph for each ASCII control.
        '\0'..='\x1f' => char::from_u32(0x2400 + symbol as u32).unwrap_or('\u{fffd}'),
        // The other controls, and the marks that reverse the direction of text.
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => symbol,
    };
    text.chars().map(stand_in).collect()
}

/// As [`printable`], but line breaks stay.
pub fn printable_lines(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    lines.join("\n")
}
