//! Numbers and lists as a sentence holds them.

/// A number to at most this many decimals, with its thousands parted: `4,502`, `0.05`.
pub fn number(value: f64, decimals: usize) -> String {
    let text = trimmed(value, decimals);
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let mut parted = whole.to_owned();
    let sign = usize::from(whole.starts_with('-'));
    for at in (sign + 1..whole.len()).rev().skip(2).step_by(3) {
        parted.insert(at, ',');
    }
    parted + fraction
}

/// A number to at most this many decimals, as programs read it.
pub fn trimmed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    ((value * scale).round() / scale + 0.0).to_string()
}

/// `1 cell`, `2,000 cells`.
pub fn count(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        number(count as f64, 0),
        if count == 1 { "" } else { "s" }
    )
}

/// `1 person`, `2.5 people`.
pub fn heads(heads: f64) -> String {
    format!(
        "{} {}",
        number(heads, 2),
        if heads == 1.0 { "person" } else { "people" }
    )
}

/// `90 s`, `10 min`.
pub fn duration(seconds: f64) -> String {
    match seconds.abs() >= 120.0 {
        true => format!("{} min", number(seconds / 60.0, 1)),
        false => format!("{} s", number(seconds, 1)),
    }
}

/// The first few items, and how many more there are.
pub fn some_of(items: &[String]) -> String {
    const SHOWN: usize = 10;
    match items.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{}; and {} more", shown.join("; "), rest.len()),
        _ => items.join("; "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_parted() {
        let written = [999.0, 1000.0, -123456.789, 1234567.0, -0.001].map(|value| number(value, 2));
        assert_eq!(written, ["999", "1,000", "-123,456.79", "1,234,567", "0"]);
    }
}
