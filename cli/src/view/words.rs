//! Numbers and sentences as people read them.

const MAX_NAME_CHARS: usize = 120;

/// A number to at most two decimals, with commas between its thousands.
pub fn number(value: f64) -> String {
    let text = format!("{:.2}", value.abs());
    let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
    let mut out = String::from(if value < 0.0 { "-" } else { "" });
    for (at, digit) in whole.chars().enumerate() {
        if at > 0 && (whole.len() - at) % 3 == 0 {
            out.push(',');
        }
        out.push(digit);
    }
    match decimals.trim_end_matches('0') {
        "" => out,
        decimals => format!("{out}.{decimals}"),
    }
}

/// A number and its noun: "1 minute", "2 minutes".
pub fn count(value: f64, noun: &str) -> String {
    let plural = if value == 1.0 { "" } else { "s" };
    format!("{} {noun}{plural}", number(value))
}

/// A user's name for something, cut to a length that a page has room for.
pub fn clipped(name: &str) -> String {
    match name.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}

/// Puts items into lines of at most `room`, with `gap` between neighbours.
pub fn flow<T>(
    items: impl IntoIterator<Item = T>,
    width: impl Fn(&T) -> usize,
    gap: usize,
    room: usize,
) -> Vec<Vec<T>> {
    let (mut lines, mut used): (Vec<Vec<T>>, _) = (Vec::new(), 0);
    for item in items {
        let width = width(&item);
        match lines.last_mut() {
            Some(line) if used + gap + width <= room => {
                used += gap + width;
                line.push(item);
            }
            _ => {
                used = width;
                lines.push(vec![item]);
            }
        }
    }
    lines
}

/// The text in lines of at most `room` characters, broken at spaces.
pub fn wrap(text: &str, room: usize) -> Vec<String> {
    let lines = flow(text.split(' '), |word| word.chars().count(), 1, room);
    lines.iter().map(|words| words.join(" ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_trimmed() {
        let written = [0.0, 999.0, 498_000.0, -1234.5, 1.0 / 3.0].map(number);
        assert_eq!(written, ["0", "999", "498,000", "-1,234.5", "0.33"]);
    }

    #[test]
    fn lines_fill_their_room() {
        assert_eq!(wrap("one two three four", 7), ["one two", "three", "four"]);
    }
}
